#!/usr/bin/env bats
# Profiles that pt knows by sight and does not read.

load helper

# refused PATTERN: standard input is refused with a message that matches.
refused() {
	cat >in
	run -2 --separate-stderr pt-top <in
	echo "$stderr"
	# shellcheck disable=SC2053
	[[ -z $output && $stderr == "pt-top: standard input: "$1 ]]
}

@test "other profilers' files are refused by name, with the way to convert them" {
	while read -r file pattern; do
		refused "$pattern" <"$DATA/unsupported/$file.head"
	done <<-'E'
		ghc-json.prof *GHC*speedscope*
		ghc-text.prof *GHC*+RTS -pj*
		gmon.out *gmon.out*gprof BINARY*
		go-goroutine-debug1.txt *debug=1*go tool pprof -proto*
		go-goroutine-debug2.txt *stack dump*without debug=
		go-mutex-debug1.txt *debug=1*go tool pprof -proto*
		go-trace.out *execution trace*go tool trace -pprof*
		gperftools-cpu.prof *gperftools CPU*pprof -proto*
		gperftools.heap *heap profile of gperftools*pprof -proto*
		jemalloc.heap *jemalloc*jeprof --collapsed*
	E
}

@test "further formats are known by their first bytes" {
	while IFS='|' read -r pattern bytes; do
		printf '%b' "$bytes" | refused "*$pattern*"
	done <<-'E'
		perf report|# Samples: 4\n#\n# Overhead  Command\n    50.00%  Worker 2\n
		ftrace|# tracer: nop\n  bash-12 [000] d..2. 12.000001: sched_switch: a\n
		bpftrace|Attaching 1 probe...\n@[\n    main+12\n]: 5\n
		macOS|Analysis of sampling game (pid 7) every 1 millisecond\n
		massif|desc: (none)\ncmd: ./game\ntime_unit: i\n
		Firefox|\xdc\xdfJSLB\x01\0
		V8 log|v8-version,11,3\n
		HPROF|JAVA PROFILE 1.0.2\0
		LLVM|\x81rforpl\xff\x08\0\0\0
		Mono log|\x01ZPM\x03\0
		V8 heap|{"snapshot":{"meta":{"node_fields":[]}}}
		Unreal|2CRT\x04\0
		simpleperf|SIMPLEPERF\x01\0
		Android method|*version\n3\ndata-file-overflow=false\n
		Android method|SLOW\xf3\0
		systrace|<html><head><title>Android System Trace</title>
		Safari|{"version":1,"recording":{"instrumentTypes":[]}}
		stackprof|{"mode":"wall","samples":9,"missed_samples":0}
		DTrace|CPU     ID      FUNCTION:NAME\n  0  64   :tick-1s\n\n  a`f\n  3\n
		Instruments|Weight\tSelf Weight\tSymbol Names\n1 s\t0 s\t Worker 2\n
		xctrace|<?xml version="1.0"?>\n<trace-query-result>\n
		VTune|Function Stack,CPU Time:Self,Module\n
		Visual Studio|\xef\xbb\xbfLevel,Function Name,Number of Calls\r\n
	E
}

@test "a Perfetto trace is not taken for pprof, whose first field it shares" {
	printf '\n\x28\x40\x01\x12\x24%036d' 1 2 3 4 | refused '*Perfetto*traceconv json*'
}

@test "they are known inside compression too" {
	gzip <"$DATA/unsupported/gmon.out.head" | refused '*gprof*'
}

@test "lines that end in CR alone are refused, not read as one" {
	printf 'main;a 1\rmain;b 2\r' | refused "*CR alone*tr '*"
	tr '\n' '\r' <"$DATA/perf/arena-inline.perf.txt" | refused '*CR alone*'
}

@test "--from reads a file that only looks like one of them" {
	echo 'v8-version,;main 3' >in
	run -2 pt-top in
	same_as pt-encode --from folded --to folded in <<<'v8-version,;main 3'
}
