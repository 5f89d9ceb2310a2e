# SPDX-License-Identifier: BSD-3-Clause
# Nests one test's output in the run's KTAP, judges it, and appends its counts to a file.

BEGIN { print "  KTAP version 1"; print "  # Subtest: " name }
/^K?TAP version/ { next }
/^1\.\.[0-9]+/ { planned = substr($1, 4) + 0; has_plan = 1 }
/^ok .*# SKIP/ { skipped++ }
/^ok / && !/# SKIP/ { passed++ }
/^not ok / { failed++ }
{ print (/^((not )?ok |1\.\.[0-9]|#)/ ? "  " : "  # ") $0 }

END {
	results = passed + failed + skipped
	while ((getline line < kernel_log) > 0) {
		print "  # kernel: " line
		dirty = 1
	}
	if (status == "lost")
		problem = "the guest hung or crashed"
	else if (status == 124 && name ~ / on host$/)
		problem = "timed out"
	else if (dirty)
		problem = "dirtied the kernel log"
	else if (status != 0 && !(status == 1 && failed))
		problem = "exit status " status
	else if (!has_plan)
		problem = "no plan"
	else if (results != planned)
		problem = results " results, " planned " planned"

	if (problem) {
		failed++
		note = " # " problem
	} else if (!passed && !failed) {
		skipped += !results
		note = " # SKIP"
	}
	print (failed ? "not ok " : "ok ") number " " name note
	print passed + 0, failed + 0, skipped + 0, name note >> counts
}
