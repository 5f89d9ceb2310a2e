#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# PAPI's presets count what PAPI's table says that they stand for.
# machines: haswell
# kernels: newest
. selftests/lib/ktap.sh
. selftests/lib/sim.sh
. selftests/lib/tool.sh
. selftests/lib/names.sh

sim box all cpu event 0x01c4 7e6
sim box all cpu event 0x10c4 2e6
count papi_tot_ins,PAPI_BR_CN,PAPI_BR_TKN -d cpu1
counts cpu1 papi_tot_ins "$(sim get cpu1 instructions)" count
counts cpu1 PAPI_BR_CN 7e6
counts cpu1 PAPI_BR_TKN 5e6
rejects PAPI_TOT_ISN "did you mean 'PAPI_TOT_INS'"
rejects PAPI_FP_OPS 'papi_events.csv does not define it for hsw_ep'

export PAPI_CSV_EVENT_FILE="$TMPDIR/table.csv"
rejects PAPI_SUM 'table.csv: cannot read it'
sed 's/$/\r/' >"$PAPI_CSV_EVENT_FILE" <<'END'
CPU,hsw_ep
# A comment does not end a heading.
CPU,bdw

PRESET,PAPI_SUM,NOT_DERIVED,UNHALTED_CORE_CYCLES
preset, PAPI_SUM, derived_add,	BR_INST_RETIRED:CONDITIONAL, BR_INST_RETIRED:NOT_TAKEN ,NOTE,"a, b"
PRESET,PAPI_WEIGHTED,DERIVED_POSTFIX,N0|N1|4|*|+|,BR_INST_RETIRED:CONDITIONAL,BR_INST_RETIRED:NOT_TAKEN
PRESET,PAPI_OTHER_PMU,NOT_DERIVED,PERF_COUNT_HW_INSTRUCTIONS
PRESET,PAPI_BROKEN,DERIVED_POSTFIX,N0|N1|+|,INST_RETIRED
CPU,skx
PRESET,PAPI_SUM,NOT_DERIVED,UNHALTED_CORE_CYCLES
END
count PAPI_SUM,PAPI_WEIGHTED,PAPI_OTHER_PMU -d cpu1
counts cpu1 PAPI_SUM 9e6
counts cpu1 PAPI_WEIGHTED 15e6
counts cpu1 PAPI_OTHER_PMU "$(sim get cpu1 instructions)"
rejects PAPI_BROKEN 'is malformed'
ktap_done
