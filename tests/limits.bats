#!/usr/bin/env bats
# Input past a stated limit is refused quickly, and the message names the limit.

load helper

# capped COMMAND...: run it in 1 GB and 20 s of processor time.
capped() {
	(
		[[ -n ${PT_SANITIZED-} ]] || ulimit -v 1000000
		ulimit -t 20
		exec "$@"
	)
}

# bomb HEAD TEXT: a small file that unpacks to the head and 4 GB of the text.
bomb() {
	printf '%b' "$1" | zstd -q >bomb
	awk -v text="$2" 'BEGIN {
		while (length(text) < 2 ^ 21) text = text text
		printf "%s", text
	}' | zstd -q >part
	printf 'part\n%.0s' {1..2048} | xargs cat >>bomb
	(($(wc -c <bomb) < 1000000))
}

# A stream's opening, and then what the awk statements print.
stream() {
	awk -v OFS='\t' "BEGIN { print \"PT\", 1; $1; print \"END\" }"
}

@test "gigabytes in one line are refused" {
	needs_plain_build
	bomb 'PT\t1\nF\t1\t' x
	run -2 capped pt-top bomb
	[[ $output == "pt-top: bomb: line 2: longer than the limit of 64 MiB" ]]
	bomb '' x
	run -2 capped pt-top bomb
}

@test "gigabytes of nesting are refused" {
	bomb '{"traceEvents":[{"ph":"X","args":{"a":' '['
	run -2 capped pt-top bomb
	[[ $output == *"limit of 100000"* ]]
}

@test "gigabytes for a reader that holds its capture are refused" {
	bomb '{"traceEvents":[' '{"ph":"X","ts":1,"dur":1,"name":"a"},'
	run -2 capped pt-top --max-memory 20M bomb
	[[ $output == *"memory limit of 20.0 MiB; raise it with --max-memory" ]]
	bomb '' $'\x32\x01a'
	run -2 capped pt-top --from pprof --max-memory 20M bomb
	[[ $output == *"memory limit of 20.0 MiB; raise it with --max-memory" ]]
}

@test "gigabytes that would wait in TMPDIR are refused" {
	{ printf 'PK\3\4' && head -c 2M /dev/zero; } | gzip >part
	printf 'part\n%.0s' {1..2048} | xargs cat | zstd -q >bomb
	run -2 capped pt-top bomb
	[[ $output == "pt-top: bomb: unpacks to more than the limit of 1000 times its size"* ]]
}

@test "one limit bounds the capture and the report together" {
	local tool

	needs_plain_build
	stream 'print "V", "n", "count"; for (i = 1; i <= 250000; i++) {
		print "F", i, "function_number_" i; print "N", i, 0, i; print "S", i, 0, 0, "", "", 1 }' >names
	for tool in top tree merge 'encode --to folded'; do
		# shellcheck disable=SC2086
		run -2 command time -f %M -o peak pt-$tool --max-memory 32M names
		(($(tail -n 1 peak) < 42000))
		[[ $output == *"memory limit of 32.0 MiB"* ]]
	done
	stream 'print "V", "n", "count"
		for (i = 1; i <= 800; i++) { print "F", i, i; print "N", i, 0, i; print "T", i, i }
		for (t = 1; t <= 800; t++) for (i = 1; i <= 800; i++) print "S", i, t, 0, "", "", 1' >threads
	run -2 command time -f %M -o peak pt-tree --max-memory 32M threads
	(($(tail -n 1 peak) < 42000))
}

@test "running out of memory is a clear error, and leaves no file" {
	needs_plain_build
	bomb '' $'\x32\x01a'
	mkdir out
	run -2 bash -c 'ulimit -v 200000 && pt-top --from pprof --max-memory 8G -o out/top bomb'
	[[ $output == "pt-top: "*"out of memory" ]]
	[[ $(ls -A out) == "" ]]
}

@test "a name, a stack, metrics and attrs each have a limit" {
	run -2 pt-top < <(stream 'for (s = "x"; length(s) <= 2 ^ 22;) s = s s; print "F", 1, s')
	[[ $output == *"line 2: a name is longer than the limit of 4 MiB" ]]
	run -2 pt-top < <(stream 'for (i = 1; i <= 1000001; i++) print "N", i, i - 1, 0')
	[[ $output == *"line 1000002: a stack is deeper than the limit of 1000000 frames" ]]
	run -2 pt-top < <(stream 'for (i = 0; i < 1025; i++) print "V", i, "count"')
	[[ $output == *"line 1026: more metrics than the limit of 1024" ]]
	run -2 pt-top < <(printf 'PT\t1' && printf '\t%d=1' {1..4096} && echo)
	[[ $output == *"line 1: more attrs than the limit of 4096" ]]
}

@test "a regular expression has a limit on its memory" {
	stream 'for (s = "a"; length(s) < 2 ^ 22;) s = s s; print "V", "n", "count"
		print "F", 1, s; print "N", 1, 0, 1; print "S", 1, 0, 0, "", "", 1' >long
	run -2 capped pt-filter -E -f '(a|b)*[xy]' -o out long
	[[ $output == "pt-filter: pattern '(a|b)*[xy]': heap limit exceeded" ]]
}

@test "counts in a header size nothing" {
	{ head -c 40 "$GAME" && head -c 30 /dev/zero | tr '\0' '\377' && printf '\0\0'; } >boast
	run -2 capped pt-top boast
	[[ $output == "pt-top: boast: byte 72: cut short"* ]]
}

@test "results are the same in any locale" {
	command -v localedef >/dev/null || skip "no localedef"
	printf '%s\n' LC_NUMERIC 'decimal_point ","' 'thousands_sep "."' 'grouping 3' \
		'END LC_NUMERIC' >comma.def
	localedef -c -i ./comma.def ./comma 2>/dev/null || :
	[[ $(LOCPATH=$PWD LC_ALL='' LC_NUMERIC=comma env printf %.1f 1) == 1,0 ]]
	for tool in pt-top pt-tree pt-stat pt-frames pt-flame pt-info pt-decode; do
		LC_ALL=C.UTF-8 "$tool" "$GAME" >want
		grep -q 'Main\|drawMesh' want
		LC_ALL=C "$tool" "$GAME" | cmp want -
		LOCPATH=$PWD LC_ALL='' LC_NUMERIC=comma "$tool" "$GAME" | cmp want -
	done
}
