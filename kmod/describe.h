/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UAD_DESCRIBE_H
#define UAD_DESCRIBE_H

#include "policy.h"

int uad_describe_machine(struct uad_caller *caller, struct uad_machine __user *argp);
int uad_describe_cpus(struct uad_caller *caller, struct uad_list __user *argp);
int uad_describe_registers(struct uad_caller *caller, u32 device, struct uad_list __user *argp);
int uad_describe_pmus(struct uad_list __user *argp);
int uad_describe_holders(struct uad_caller *caller, struct uad_holders __user *argp);

#endif
