// SPDX-License-Identifier: GPL-2.0-only
/*
 * Diverts the kernel's MSR accessors, which Debian's kernels all reach through pv_ops.
 *
 * Each gets a plain jump. A kprobe would trap, and a CPU that is coming online writes MSRs before it
 * can take a trap.
 */
#include <linux/mm.h>
#include <linux/stop_machine.h>
#include <linux/vmalloc.h>
#include <asm/msr.h>
#include <asm/paravirt.h>
#include <asm/text-patching.h>

#include "sim.h"

/* ENDBR64, and the NOP that replaces it where no indirect call can land. */
#define ENDBR_WORD  0xfa1e0ff3
#define SEALED_WORD 0x001f0f66

/* The APIC, the segment bases and their neighbours: hot, and used with no per-CPU area. */
static bool is_plumbing(u32 address)
{
	return (address >= 0x800 && address <= 0x8ff) ||
	       (address >= MSR_EFER && address <= MSR_SYSCALL_MASK) ||
	       (address >= MSR_FS_BASE && address <= MSR_TSC_AUX);
}

static u64 read_safe(unsigned int address, int *err)
{
	u64 value;

	*err = is_plumbing(address) ? SIM_NATIVE : sim_msr_read(address, &value);
	/* The emulator has the instruction, but reads the register as 0. */
	if (*err == SIM_NATIVE && address == MSR_IA32_TSC) {
		*err = 0;
		return rdtsc();
	}
	return *err == SIM_NATIVE ? native_read_msr_safe(address, err) : value;
}

static int write_safe(unsigned int address, u32 low, u32 high)
{
	const int err =
		is_plumbing(address) ? SIM_NATIVE : sim_msr_write(address, (u64)high << 32 | low);

	return err == SIM_NATIVE ? native_write_msr_safe(address, low, high) : err;
}

/* Linux too survives an unchecked access that faults, and complains. */
static u64 read_unchecked(unsigned int address)
{
	int err;
	const u64 value = read_safe(address, &err);

	if (err)
		pr_warn_ratelimited("unchecked MSR access error: RDMSR from %#x\n", address);
	return err ? 0 : value;
}

static void write_unchecked(unsigned int address, u32 low, u32 high)
{
	if (write_safe(address, low, high))
		pr_warn_ratelimited("unchecked MSR access error: WRMSR to %#x\n", address);
}

struct patch {
	u8 *function;
	void *replacement;
	u8 *writable;
};

static int apply(void *patches)
{
	for (struct patch *patch = patches; patch->function; patch++) {
		const s32 distance = (u8 *)patch->replacement - patch->function - JMP32_INSN_SIZE;

		patch->writable[0] = JMP32_INSN_OPCODE;
		memcpy(patch->writable + 1, &distance, sizeof(distance));
	}
	return 0;
}

int sim_hook_init(void)
{
	struct patch patches[] = { { (u8 *)pv_ops.cpu.read_msr, read_unchecked },
				   { (u8 *)pv_ops.cpu.write_msr, write_unchecked },
				   { (u8 *)pv_ops.cpu.read_msr_safe, read_safe },
				   { (u8 *)pv_ops.cpu.write_msr_safe, write_safe },
				   {} };

	BUILD_BUG_ON(!__same_type(pv_ops.cpu.read_msr_safe, &read_safe) ||
		     !__same_type(pv_ops.cpu.write_msr_safe, &write_safe));
	for (struct patch *patch = patches; patch->function; patch++) {
		const u32 first = *(u32 *)patch->function;
		struct page *page = virt_to_page(patch->function);
		u8 *alias = vmap(&page, 1, VM_MAP, PAGE_KERNEL);

		if (!alias)
			return -ENOMEM;
		if (first == ENDBR_WORD || first == SEALED_WORD)
			patch->function += sizeof(first);
		/* Functions are aligned, so the jump stays within the page. */
		patch->writable = alias + offset_in_page(patch->function);
	}
	stop_machine(apply, patches, NULL);
	for (struct patch *patch = patches; patch->function; patch++)
		vunmap(PTR_ALIGN_DOWN(patch->writable, PAGE_SIZE));
	return 0;
}
