// SPDX-License-Identifier: GPL-2.0-only
/*
 * The allowlist: the union of the loaded rule sets and the built-in one, which
 * lets a privileged caller read this CPU model's registers and the counting
 * events of the kernel's PMUs.
 */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/topology.h>

#include "chips.h"
#include "policy.h"
#include "topology.h"

/* In an event of Intel's cores: count the sibling thread too. */
#define ANY_THREAD BIT_ULL(21)

/* What is assumed of a register that only a rule knows. */
static const struct uad_register unknown_register = {
	.flags = UAD_REGISTER_WIDE,
	.scope = UAD_SCOPE_THREAD,
	.width = 64,
};

/* @entry if it is a rule for @address, or else the next that is. A box has its type's too. */
static const struct uad_view_entry *rule_from(const struct uad_view *view,
					      const struct uad_view_entry *entry, u64 address)
{
	const struct uad_view_entry *const end = view->entries + view->count;
	const u64 every = uad_in_every_box(address);

	if (entry < end && entry->address == address)
		return entry;
	if (entry < end && entry->address < every)
		entry = uad_view_find(view, every);
	return entry < end && entry->address == every ? entry : NULL;
}

static const struct uad_view_entry *first_rule(const struct uad_view *view, u64 address)
{
	return rule_from(view, uad_view_find(view, address), address);
}

static bool includes_device(const struct uad_grant *grant, u32 device)
{
	const u32 number = UAD_DEVICE_NUMBER_OF(device);

	if (!grant->cpus)
		return true;
	return UAD_DEVICE_IS_CPU(device) ? cpumask_test_cpu(number, grant->cpus) :
					   cpumask_intersects(uad_node_cpus(number), grant->cpus);
}

/* Whether the grant has every CPU whose work shows in a counter of @scope. */
static bool includes_scope(const struct uad_grant *grant, u32 device, enum uad_scope scope)
{
	if (!grant->cpus || scope == UAD_SCOPE_THREAD)
		return true;
	return cpumask_subset(scope == UAD_SCOPE_NODE ?
				      uad_node_cpus(uad_device_node(device)) :
				      topology_sibling_cpumask(UAD_DEVICE_NUMBER_OF(device)),
			      grant->cpus);
}

static u64 floor_of(const struct uad_rule *rule, const struct uad_request *request)
{
	if (request->reg->flags & UAD_REGISTER_ENERGY &&
	    !includes_scope(rule->grant, request->device, request->reg->scope))
		return max(rule->reg.floor_ns, UAD_SHARED_ENERGY_FLOOR_NS);
	return rule->reg.floor_ns;
}

/* The shortest floor at which the rules together have all the bits, so that none takes any away. */
static int match_register(const struct uad_view *view, struct uad_request *request)
{
	const struct uad_view_entry *const first = first_rule(view, request->address);
	const u64 whole = GENMASK_ULL(request->reg->width - 1, 0);
	/* Bits above the register's width need no rule, as they are shown only with one. */
	const u64 wanted = (request->bits & whole) ?: request->bits ?: whole;

	request->readable = 0;
	for (u64 next = 0; next != U64_MAX;) {
		request->floor_ns = next;
		next = U64_MAX;
		for (const struct uad_view_entry *entry = first; entry;
		     entry = rule_from(view, entry + 1, request->address)) {
			const struct uad_rule *rule = entry->rule;
			u64 floor;

			if (!(rule->reg.read_mask & wanted) ||
			    !includes_device(rule->grant, request->device))
				continue;
			floor = floor_of(rule, request);
			if (floor <= request->floor_ns)
				request->readable |= rule->reg.read_mask;
			else
				next = min(next, floor);
		}
		if (!(wanted & ~request->readable))
			return 0;
	}
	return request->any_bits && request->readable ? 0 : -EACCES;
}

static bool names_event(const struct uad_event_rule *rule, const struct uad_request *request)
{
	const size_t prefix = strcspn(rule->pmu, "*");
	const u64 *config = request->config;

	if (rule->pmu[prefix] ? strncmp(rule->pmu, request->pmu, prefix) :
				strcmp(rule->pmu, request->pmu))
		return false;
	return !config || !rule->config_mask ||
	       ((config[0] & rule->config_mask) == rule->config && !config[1] && !config[2]);
}

/* Some events show the work of other CPUs so closely that the grant must have those too. */
static enum uad_scope guarded_scope(const struct uad_request *request)
{
	if (request->family->is_energy)
		return request->family->scope;
	if (request->family->scope == UAD_SCOPE_THREAD && request->config &&
	    request->config[0] & ANY_THREAD)
		return UAD_SCOPE_CORE;
	return UAD_SCOPE_THREAD;
}

static int match_event(const struct uad_view *view, struct uad_request *request)
{
	request->floor_ns = U64_MAX;
	for (u32 i = 0; i < view->count && view->entries[i].rule->is_event; i++) {
		const struct uad_rule *rule = view->entries[i].rule;

		if (names_event(&rule->event, request) &&
		    includes_device(rule->grant, request->device) &&
		    includes_scope(rule->grant, request->device, guarded_scope(request)))
			request->floor_ns = min(request->floor_ns, rule->event.floor_ns);
	}
	return request->floor_ns == U64_MAX ? -EACCES : 0;
}

static int match_rules(struct uad_caller *caller, struct uad_request *request, bool reaches)
{
	const struct uad_view *view = uad_view_enter(caller);
	int err;

	if (!view)
		err = -ENOMEM;
	else if (!reaches)
		err = caller->privileged || view->count ? -EXDEV : -EACCES;
	else
		err = request->pmu ? match_event(view, request) : match_register(view, request);
	rcu_read_unlock();
	return err;
}

static enum uad_scope read_scope(const struct uad_register *reg)
{
	return reg->flags & UAD_REGISTER_CLOCK ? UAD_SCOPE_NODE : reg->scope;
}

/* The one check, which every path to the hardware goes through. May sleep. */
int uad_policy_check(struct uad_caller *caller, struct uad_request *request)
{
	enum uad_scope scope;
	bool reaches;
	int err;

	if (request->pmu) {
		request->family = uad_pmu_family(request->pmu);
		if (!request->family)
			return -EACCES;
		scope = request->family->scope;
	} else {
		request->reg = uad_chip_find_register(request->address);
		if (unlikely(!request->reg)) {
			request->reg = &unknown_register;
			/* Address 0 would find the events' rules. */
			err = request->address ? match_rules(caller, request, true) : -EACCES;
			if (!err && UAD_BOX_TYPE_OF(request->address))
				return -ENODEV;
			if (!err && !UAD_DEVICE_IS_CPU(request->device))
				return -EXDEV;
			return err ?: uad_policy_check_lockdown();
		}
		scope = read_scope(request->reg);
	}

	reaches = uad_device_reaches(request->device, scope);
	if (!caller->privileged || !reaches)
		return match_rules(caller, request, reaches);
	request->readable = U64_MAX;
	request->floor_ns = 0;
	return 0;
}

/* The shortest period at which @rule lets something be sampled on @device, or U64_MAX. */
static u64 shortest_period(const struct uad_rule *rule, u32 device)
{
	struct uad_request request = { .device = device };

	if (!includes_device(rule->grant, device))
		return U64_MAX;
	if (!rule->is_event) {
		request.reg = uad_chip_find_register(rule->reg.address) ?: &unknown_register;
		if (!rule->reg.read_mask || !uad_device_reaches(device, read_scope(request.reg)))
			return U64_MAX;
		return floor_of(rule, &request);
	}
	request.family = uad_pmu_family(rule->event.pmu);
	/* A pattern may stand for several families, and a CPU reaches them all. */
	if (!request.family)
		return UAD_DEVICE_IS_CPU(device) ? rule->event.floor_ns : U64_MAX;
	if (!uad_device_reaches(device, request.family->scope) ||
	    !includes_scope(rule->grant, device, guarded_scope(&request)))
		return U64_MAX;
	return rule->event.floor_ns;
}

/*
 * Software channels show callers only their own memory, but their timer takes a
 * CPU's time. So it may run only where, and as often as, some rule allows one.
 */
int uad_policy_check_timer(struct uad_caller *caller, u32 device, u64 period_ns, u64 *floor_ns)
{
	const struct uad_view *view;
	u64 shortest = U64_MAX;

	*floor_ns = 0;
	if (caller->privileged)
		return 0;
	view = uad_view_enter(caller);
	for (u32 i = 0; view && shortest && i < view->count; i++)
		shortest = min(shortest, shortest_period(view->entries[i].rule, device));
	rcu_read_unlock();
	if (shortest == U64_MAX)
		return view ? -EACCES : -ENOMEM;
	*floor_ns = shortest;
	return period_ns && period_ns < shortest ? -ERANGE : 0;
}

/* A rule with values holds only for a write of its whole field. */
static bool allows_value(const struct uad_register_rule *rule, u64 bits, u64 value)
{
	const u64 field = (value & rule->write_mask) >> __ffs64(rule->write_mask);

	return (!rule->lowest && rule->highest == U64_MAX) ||
	       (!(rule->write_mask & ~bits) && field >= rule->lowest && field <= rule->highest);
}

static void match_write(const struct uad_view *view, const struct uad_request *request, u64 value,
			struct uad_leave *leave)
{
	const enum uad_scope scope =
		request->reg->flags & UAD_REGISTER_WIDE ? UAD_SCOPE_NODE : request->reg->scope;

	for (const struct uad_view_entry *entry = first_rule(view, request->address); entry;
	     entry = rule_from(view, entry + 1, request->address)) {
		const struct uad_rule *rule = entry->rule;
		const u64 bits = rule->reg.write_mask & request->bits;

		leave->depends_on_device |= !!rule->grant->cpus;
		if (!bits || !includes_device(rule->grant, request->device))
			continue;
		if (!includes_scope(rule->grant, request->device, scope))
			leave->shared |= bits;
		else if (!allows_value(&rule->reg, request->bits, value))
			leave->out_of_range |= bits;
		else
			leave->writable |= bits;
	}
}

/*
 * The same for a write, to which nobody has a built-in right. Passes if some of
 * the bits are writable: the others must then keep their value.
 */
int uad_policy_check_write(struct uad_caller *caller, struct uad_request *request, u64 value,
			   struct uad_leave *leave)
{
	const struct uad_view *view;
	const int err = security_locked_down(LOCKDOWN_MSR);

	*leave = (struct uad_leave){};
	if (err || !request->address)
		return err ?: -EACCES;
	request->reg = uad_chip_find_register(request->address) ?: &unknown_register;
	view = uad_view_enter(caller);
	if (view)
		match_write(view, request, value, leave);
	rcu_read_unlock();
	if (!view)
		return -ENOMEM;
	if (!(leave->writable | leave->out_of_range | leave->shared))
		return -EACCES;
	if (UAD_BOX_TYPE_OF(request->address) && request->reg == &unknown_register)
		return -ENODEV;
	if (!uad_device_reaches(request->device, request->reg->scope))
		return -EXDEV;
	return leave->writable ? 0 : uad_leave_refusal(leave, leave->out_of_range | leave->shared);
}

/* For a description. Whether a write passes is up to uad_policy_check_write(). */
bool uad_policy_has_write_rule(struct uad_caller *caller, u32 device, u64 address)
{
	const struct uad_request request = {
		.device = device, .address = address, .bits = U64_MAX, .reg = &unknown_register
	};
	const struct uad_view *view = uad_view_enter(caller);
	struct uad_leave leave = {};

	if (view)
		match_write(view, &request, 0, &leave);
	rcu_read_unlock();
	return leave.writable | leave.out_of_range | leave.shared;
}

/* The CPUs on which the caller may read anything at all. */
int uad_policy_granted_cpus(struct uad_caller *caller, struct cpumask *cpus)
{
	const struct uad_view *view;

	cpumask_copy(cpus, cpu_possible_mask);
	if (caller->privileged)
		return 0;
	view = uad_view_enter(caller);
	cpumask_clear(cpus);
	for (u32 i = 0; view && i < view->count; i++)
		cpumask_or(cpus, cpus, view->entries[i].rule->grant->cpus ?: cpu_possible_mask);
	rcu_read_unlock();
	return view ? 0 : -ENOMEM;
}

/* Returns how many there are, and fills in as many as there is room for. */
static u32 merge_registers(const struct uad_view *view, struct uad_register *registers, u32 room)
{
	const struct uad_view_entry *entry = uad_view_find(view, 1);
	const struct uad_view_entry *const end = view->entries + view->count;
	u32 known = 0, count = 0;

	while (known < uad_register_count || entry < end) {
		struct uad_register next = unknown_register;

		if (known < uad_register_count &&
		    (entry == end || uad_registers[known].address <= entry->address))
			next = uad_registers[known++];
		else
			next.address = entry->address;
		while (entry < end && entry->address == next.address)
			entry++;
		if (count < room)
			registers[count] = next;
		count++;
	}
	return count;
}

/* This CPU model's registers and those in the caller's rules, by address. Free with kvfree(). */
struct uad_register *uad_policy_registers(struct uad_caller *caller, u32 *count)
{
	for (u32 room = uad_register_count; room; room = *count) {
		struct uad_register *registers =
			kvmalloc_array(room, sizeof(*registers), GFP_KERNEL_ACCOUNT);
		const struct uad_view *view = uad_view_enter(caller);

		*count = view && registers ? merge_registers(view, registers, room) : 0;
		rcu_read_unlock();
		if (*count && *count <= room)
			return registers;
		kvfree(registers);
	}
	return ERR_PTR(-ENOMEM);
}
