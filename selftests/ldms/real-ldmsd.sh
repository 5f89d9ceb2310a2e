#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# The example of Documentation/ldms.md under the LDMS in $1, in the guest: "make check-ldms".
. selftests/lib/ktap.sh
. selftests/lib/sim.sh

[ -n "$UNCADAPT_KERNEL" ] || exit

user=2001
store=store/csv/uncadapt
export PATH="$1/sbin:$PATH" LDMS_JOBINFO_DATA_FILE=/tmp/ldms/job
plugins=$UNCADAPT_BUILD/lib/ovis-ldms:$(echo "$1"/lib*/ovis-ldms)

# example N: the page's Nth block of code.
example() {
	awk -v block="$1" '/^```/ { fences++; next } fences == 2 * block - 1' \
		"$UNCADAPT_TOP/Documentation/ldms.md"
}

# stored COLUMN: in the last row.
stored() {
	awk -F , -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i }
		END { if (column) print $column }' $store
}

# holds COLUMN EXPRESSION [PERCENT]
holds() {
	ktap_within "$1" "$(stored "$1")" "$(awk "BEGIN { printf \"%f\", $2 }")" "${3:-1}"
}

# job ID START END
job() {
	printf 'JOB_ID=%s\nJOB_START=%s\nJOB_END=%s\n' "$@" >$LDMS_JOBINFO_DATA_FILE
}

start_daemons() {
	rm -rf store ./*.log
	example 4 | sed "s|\(LIBPATH=\).*|\1$plugins|; s|&\$|\& echo \$! >>pids|" |
		setpriv --reuid=$user --regid=$user --clear-groups sh
	for _ in $(seq 60); do
		sleep 1
		[ ! -s $store ] || break
	done
	sleep 3
	ktap_ok "rows reach the store" test -s $store
}

stop_daemons() {
	xargs kill <pids
	rm pids
	sleep 5
	sed 's/^/# /' ./*.log
}

insmod "$UNCADAPT_MODULE"
busybox ip link set lo up
uncadapt policy load --user $user profile
install -d -o $user /tmp/ldms
cd /tmp/ldms || exit
ktap_note "$1 on $UNCADAPT_MACHINE"
example 2 >node.conf
example 3 >aggregator.conf
job 0 0 0
sim set node0 mem.read 7e9
start_daemons
holds mem.read0 7e9
holds mem.write0 5e9
holds power.package0 100
holds PAPI_TOT_INS3 "$(sim get cpu3 instructions) * $(stored interval_seconds)"
if [ "$UNCADAPT_MACHINE" = knl ]; then
	holds hbm.total0 120e9
else
	holds mem.read1 10e9
	ktap_equal "hbm.total is NaN" "$(stored hbm.total0)" nan
fi
ktap_equal "no totals before a job" "$(stored job_total.mem.read)" nan

start=$(date +%s)
bytes=$(sim total all mem.read)
job 41 "$start" 0
sleep 100
job 41 "$start" "$(date +%s)"
bytes="$(sim total all mem.read) - $bytes"
sleep 10
ktap_equal "the totals outlast the job" "$(stored job_id) $(stored job_total_id)" "0 41"
holds job_total_seconds 100 2
holds job_total.mem.read "$bytes" 2
stop_daemons

echo '{"schema": "uncadapt", "events": ["PAPI_TOT_CYC", "INST_RETIRED:ANY_P"]}' >syspapi.json
cat >node.conf <<'END'
load name=uncadapt_sampler
config name=uncadapt_sampler producer=node1 instance=node1/first events=mem.read
term name=uncadapt_sampler
load name=uncadapt_sampler
config name=uncadapt_sampler producer=node1 instance=node1/syspapi schema=other cfg_file=syspapi.json cumulative=1 auto_pause=0 events=cpu/event=0x3c,umask=0/,mem.*
start name=uncadapt_sampler interval=1000000 offset=0
END
start_daemons
before=$(stored PAPI_TOT_CYC1)
sleep 50
holds PAPI_TOT_CYC1 "$before + 50 * $(sim get cpu1 cycles)" 2
holds mem.total0 12e9
holds cpu/event=0x3c_umask=0/1 "$(stored PAPI_TOT_CYC1)" 2
stop_daemons

echo 'load name=uncadapt_sampler
config name=uncadapt_sampler producer=node1 instance=node1/bad events=mem.raed' >bad.conf
LDMSD_PLUGIN_LIBPATH=$plugins timeout 60 ldmsd -F -l bad.log -x sock:10444:127.0.0.1 -c bad.conf
ktap_match "a misspelt event is named in the log" "$(cat bad.log)" "did you mean 'mem.read'"
ktap_done
