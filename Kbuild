# SPDX-License-Identifier: GPL-2.0-only
obj-m := uncore_adapt.o
uncore_adapt-y := $(addprefix kmod/, author.o batch.o box.o box_chips.o caller.o change.o \
	channel.o chips.o describe.o device.o direct.o file.o hold.o hotplug.o ledger.o listing.o \
	log.o main.o netlink.o pace.o pmu.o policy.o port.o quota.o register.o ring.o rotation.o \
	round.o ruleset.o sample.o sampler.o software.o store.o stream.o topology.o undo.o \
	write.o)

ccflags-y := -std=gnu11 -Wno-declaration-after-statement -I$(obj)

# Version numbers say little about a kernel with backports, so try each feature.
uad-probes := CONST_DEVNODE CORES_PER_PACKAGE HRTIMER_SETUP PERF_TIME_CTX RDMSRQ_SAFE VM_FLAGS_CLEAR
uad-try = $(CC) $(c_flags) -Werror=implicit-function-declaration \
	-Werror=incompatible-pointer-types -fsyntax-only $<

quiet_cmd_uad_probe = PROBE   $@
      cmd_uad_probe = $(uad-try) && for probe in $(uad-probes); do \
	if $(uad-try) -DPROBE_$$probe 2>/dev/null; then echo "$(pound)define UAD_HAVE_$$probe"; fi; \
	done >$@

$(obj)/probed.h: $(src)/kmod/probe.c FORCE
	$(call if_changed,uad_probe)

$(addprefix $(obj)/, $(uncore_adapt-y)): $(obj)/probed.h
targets += probed.h
