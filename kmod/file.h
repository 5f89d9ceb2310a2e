/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_FILE_H
#define UAD_FILE_H

#include <linux/fs.h>

extern const struct file_operations uad_file_operations;

#endif
