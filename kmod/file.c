// SPDX-License-Identifier: GPL-2.0-only
/* The system calls on an open device. */
#include <linux/fdtable.h>
#include <linux/file.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "batch.h"
#include "describe.h"
#include "file.h"
#include "ledger.h"
#include "listing.h"
#include "register.h"
#include "stream.h"
#include "topology.h"
#include "write.h"

struct uad_file {
	struct uad_gateway gateway;
	struct uad_stream *stream; /* set once; see stream_of() */
	wait_queue_head_t readers;
	struct uad_listing listing;
	struct uad_verdicts verdicts;
};

static struct uad_stream *stream_of(const struct file *file)
{
	const struct uad_file *self = file->private_data;

	/* Pairs with the cmpxchg() in configure(). */
	return smp_load_acquire(&self->stream);
}

static int uad_open(struct inode *inode, struct file *file)
{
	const u32 device = iminor(inode);
	struct uad_file *self;

	if (device != UAD_DEVICE_ALL && uad_device_cpu(device) == UAD_NO_CPU)
		return -ENXIO;

	self = kzalloc(sizeof(*self), GFP_KERNEL_ACCOUNT);
	if (!self)
		return -ENOMEM;
	self->gateway.device = device;
	uad_caller_init(&self->gateway.caller, file);
	init_waitqueue_head(&self->readers);
	uad_verdicts_init(&self->verdicts);
	uad_listing_init(&self->listing);
	file->private_data = self;
	return 0;
}

/* Release would be too late: mappings and forked children keep the file open. */
static int uad_flush(struct file *file, fl_owner_t table)
{
	const struct uad_file *self = file->private_data;
	struct uad_stream *stream = stream_of(file);

	/* First, so that its last record does not see a box's counter being restored. */
	if (stream && table && READ_ONCE(stream->owner) == table)
		uad_stream_disown(stream);
	if (READ_ONCE(self->gateway.may_have_leases))
		uad_ledger_end_lease(&self->gateway, table);
	return 0;
}

static int uad_release(struct inode *inode, struct file *file)
{
	struct uad_file *self = file->private_data;

	if (self->stream)
		uad_stream_destroy(self->stream);
	uad_listing_free(&self->listing);
	uad_caller_free(&self->gateway.caller);
	kfree(self);
	return 0;
}

/* As msr(4): the offset is the address, and stays where it is. */
static ssize_t uad_read(struct file *file, char __user *buf, size_t count, loff_t *offset)
{
	struct uad_file *self = file->private_data;
	u64 value;
	int err;

	if (!*offset || *offset >= UAD_LISTING_OFFSET)
		return uad_listing_read(&self->listing, &self->gateway.caller, self->gateway.device,
					buf, count, offset);
	if (count < sizeof(value) || self->gateway.device == UAD_DEVICE_ALL)
		return -EINVAL;

	err = uad_register_read(&self->gateway.caller, &self->verdicts, self->gateway.device,
				*offset, &value);
	if (err)
		return err;
	return put_user(value, (u64 __user *)buf) ?: sizeof(value);
}

static ssize_t uad_write(struct file *file, const char __user *buf, size_t count, loff_t *offset)
{
	struct uad_file *self = file->private_data;
	struct uad_access access = { .address = *offset,
				     .device = self->gateway.device,
				     .operation = UAD_OP_WRITE };
	int err;

	if (count != sizeof(access.value) || access.device == UAD_DEVICE_ALL)
		return -EINVAL;
	if (get_user(access.value, (const u64 __user *)buf))
		return -EFAULT;
	err = uad_register_write_many(&self->gateway.caller, NULL, &access, 1) ?: access.error;
	return err ?: (ssize_t)count;
}

static int is_file(const void *wanted, struct file *file, unsigned int fd)
{
	return file == wanted;
}

static int batch(struct file *file, struct uad_batch __user *argp)
{
	struct uad_file *self = file->private_data;
	const int err = uad_batch_run(&self->gateway, argp);

	/* Another thread may have closed the file meanwhile, and then no flush is to come. */
	if (READ_ONCE(self->gateway.may_have_leases) &&
	    !iterate_fd(current->files, 0, is_file, file))
		uad_ledger_end_lease(&self->gateway, current->files);
	return err;
}

static int reset(const struct file *file)
{
	const struct uad_file *self = file->private_data;

	if (self->gateway.device != UAD_DEVICE_ALL)
		return -EINVAL;
	if (!self->gateway.caller.may_write)
		return -EBADF;
	return uad_ledger_reset(uad_responsible_user(file->f_cred),
				self->gateway.caller.privileged &&
					file_ns_capable(file, &init_user_ns, CAP_SYS_ADMIN));
}

static int configure(struct uad_file *self, struct uad_stream_config __user *argp)
{
	struct uad_stream_config config;
	struct uad_channel *channels;
	struct uad_stream *stream;
	size_t size;
	int err;

	if (copy_from_user(&config, argp, sizeof(config)))
		return -EFAULT;
	if (self->gateway.device == UAD_DEVICE_ALL || config.flags & ~UAD_STREAM_ON_DEMAND ||
	    memchr_inv(config.reserved, 0, sizeof(config.reserved)) || !config.channel_count)
		return -EINVAL;
	if (config.channel_count > UAD_MAX_CHANNELS)
		return -E2BIG;
	if (READ_ONCE(self->stream))
		return -EALREADY;

	size = config.channel_count * sizeof(*channels);
	channels = vmemdup_user(u64_to_user_ptr(config.channels), size);
	if (IS_ERR(channels))
		return PTR_ERR(channels);

	stream = uad_stream_create(&self->gateway.caller, self->gateway.device, &config, channels,
				   &self->readers);
	err = PTR_ERR_OR_ZERO(stream);
	if (copy_to_user(u64_to_user_ptr(config.channels), channels, size) ||
	    copy_to_user(argp, &config, sizeof(config)))
		err = -EFAULT;
	kvfree(channels);

	if (!err && cmpxchg(&self->stream, NULL, stream))
		err = -EALREADY;
	if (err && !IS_ERR(stream))
		uad_stream_destroy(stream);
	return err;
}

static int read_streams(const struct uad_stream_list __user *argp)
{
	struct uad_stream **streams;
	struct uad_stream_list list;
	const s32 __user *fds;
	struct file **files;
	u32 held = 0;
	int err = 0;

	if (copy_from_user(&list, argp, sizeof(list)))
		return -EFAULT;
	if (list.reserved || !list.count)
		return -EINVAL;
	if (list.count > UAD_MAX_BATCH)
		return -E2BIG;

	streams = kvmalloc_array(list.count, sizeof(*streams) + sizeof(*files), GFP_KERNEL_ACCOUNT);
	if (!streams)
		return -ENOMEM;
	files = (struct file **)(streams + list.count);
	fds = u64_to_user_ptr(list.fds);

	while (held < list.count && !err) {
		struct file *file;
		s32 fd;

		err = get_user(fd, fds + held);
		if (err)
			break;
		file = fget(fd);
		if (!file) {
			err = -EBADF;
			break;
		}
		files[held] = file;
		streams[held] = file->f_op == &uad_file_operations ? stream_of(file) : NULL;
		if (!streams[held++])
			err = -ENODATA;
	}
	if (!err)
		err = uad_streams_read_now(streams, list.count);

	while (held--)
		fput(files[held]);
	kvfree(streams);
	return err;
}

static long uad_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct uad_stream *stream = stream_of(file);
	struct uad_file *self = file->private_data;
	void __user *argp = (void __user *)argument;

	if (!(file->f_mode & FMODE_READ))
		return -EBADF;

	switch (command) {
	case UAD_IOC_MACHINE:
		return uad_describe_machine(&self->gateway.caller, argp);
	case UAD_IOC_CPUS:
		return uad_describe_cpus(&self->gateway.caller, argp);
	case UAD_IOC_REGISTERS:
		return uad_describe_registers(&self->gateway.caller, self->gateway.device, argp);
	case UAD_IOC_PMUS:
		return uad_describe_pmus(argp);
	case UAD_IOC_BATCH:
		return batch(file, argp);
	case UAD_IOC_RESET:
		return reset(file);
	case UAD_IOC_CONFIGURE:
		return configure(self, argp);
	case UAD_IOC_START:
		return stream ? uad_stream_start(stream) : -ENODATA;
	case UAD_IOC_STOP:
		return stream ? uad_stream_stop(stream) : -ENODATA;
	case UAD_IOC_READ_NOW:
		return stream ? uad_streams_read_now(&stream, 1) : -ENODATA;
	case UAD_IOC_READ_STREAMS:
		return self->gateway.device == UAD_DEVICE_ALL ? read_streams(argp) : -EINVAL;
	case UAD_IOC_HOLDERS:
		return self->gateway.device == UAD_DEVICE_ALL ?
			       uad_describe_holders(&self->gateway.caller, argp) :
			       -EINVAL;
	}
	return -ENOTTY;
}

static int uad_mmap(struct file *file, struct vm_area_struct *vma)
{
	const struct uad_stream *stream = stream_of(file);

	return stream ? uad_ring_mmap(&stream->sampler.ring, vma) : -ENODATA;
}

static __poll_t uad_poll(struct file *file, poll_table *wait)
{
	struct uad_file *self = file->private_data;
	const struct uad_stream *stream;

	poll_wait(file, &self->readers, wait);
	stream = stream_of(file);
	/* Without a stream this is a file of registers, which never block. */
	return stream ? uad_ring_poll(&stream->sampler.ring) : EPOLLIN | EPOLLRDNORM;
}

const struct file_operations uad_file_operations = {
	.owner = THIS_MODULE,
	.open = uad_open,
	.flush = uad_flush,
	.release = uad_release,
	.llseek = no_seek_end_llseek,
	.read = uad_read,
	.write = uad_write,
	.unlocked_ioctl = uad_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = uad_mmap,
	.poll = uad_poll,
};
