#!/usr/bin/env bats
# Each kind of threading, on an input large enough to start its threads.
# make test-threads runs the files tests/threads*.bats under ThreadSanitizer.

load helper

@test "a merge on four threads equals a merge on one" {
	mkdir runs
	samples=$("$BUILD/bench/make-pprof" 200 runs/{1..40})
	pt-merge -j 1 runs >one
	pt-merge -j 4 runs | cmp - one
	[[ $(pt-top -m samples --format tsv one | sum self) == "$samples" ]]
}

@test "JSON that is parsed on a second thread loses no event" {
	awk 'BEGIN {
		printf "["
		for (i = 0; i < 100000; i++)
			printf "{\"ph\":\"X\",\"name\":\"f\",\"ts\":%d,\"dur\":1},\n", 2 * i
		print "{}]"
	}' >trace.json
	[[ $(pt-top --format tsv trace.json | cell f calls) == 100000 ]]
}

@test "easy_profiler chunks that are nested on worker threads lose no block" {
	awk 'BEGIN {
		printf "["
		for (i = 0; i < 50000; i++)
			printf "{\"ph\":\"X\",\"name\":\"f\",\"ts\":%d,\"dur\":1},\n", 2 * i + 1
		print "{\"ph\":\"X\",\"name\":\"main\",\"ts\":0,\"dur\":100001}]"
	}' | pt-encode -o long.prof
	pt-top --format tsv long.prof >top
	[[ $(cell f calls <top) == 50000 && $(cell main self <top) == 50001000 ]]
}

@test "perf script text that is split on worker threads loses no sample" {
	read -r samples _ < <("$BUILD/bench/make-perf" 4000000 perf.txt)
	pt-decode perf.txt | tail -n +2 >from-file
	pt-decode < <(cat perf.txt) | tail -n +2 | cmp - from-file
	[[ $(pt-top -m samples --format tsv perf.txt | sum self) == "$samples" ]]
}
