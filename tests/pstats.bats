#!/usr/bin/env bats
# Python's cProfile. The expected values are those of Python's pstats module.

load helper

CALC=$DATA/pstats/calc-3.13.prof

# row NAME: its self, total and calls, from the tsv in the file top.
row() {
	echo "$(cell "$1" self <top) $(cell "$1" total <top) $(cell "$1" calls <top)"
}

@test "self, total and calls are exact, in recursion too" {
	pt-top --format tsv "$CALC" >top
	[[ $(sum self <top) == 22722601 ]]
	[[ $(row 'main (calc.py:20)') == "1623792 22625119 1" ]]
	[[ $(row 'fib (calc.py:18)') == "5066103 5066103 13529" ]]
	[[ $(row 'expr (calc.py:13)') == "1234576 7080082 1024" ]]
	[[ $(row 'term (calc.py:9)') == "1937986 7074191 2047" ]]
	[[ $(row 'atom (calc.py:4)') == "2399819 7072007 3070" ]]
	[[ $(row 'größe (calc.py:19)') == "4959 5071062 1" ]]
	[[ $(row 'finditer (re/__init__.py:280)') == "8467 537597 1" ]]
	[[ $(row '<built-in method builtins.exec>') == "13084 22671165 1" ]]
}

@test "Python 2's encoding is read, from a pipe, and joined files are summed" {
	cat "$DATA"/pstats/report-2.7.prof{,} | pt-top --format tsv >top
	[[ $(row 'price (report.py:3)') == "204000 72644000 140" ]]
}

@test "reports that rest on stacks say that they are estimated" {
	[[ $(pt-tree "$CALC") == *"stacks are estimated"* ]]
	[[ $(pt-flame "$CALC") == *"stacks are estimated"* ]]
	[[ $(pt-top -f fib "$CALC") == *"stacks are estimated"* ]]
	[[ $(pt-filter -f fib "$CALC" | pt-top) == *"stacks are estimated"* ]]
	[[ $(pt-top "$CALC") != *estimated* ]]
}

@test "the writers and a bundle keep its values" {
	for format in pprof folded speedscope chrome; do
		pt-encode --to $format "$CALC" | pt-top --format tsv >top
		[[ $(cell 'expr (calc.py:13)' total <top) == 7080082 ]]
	done
	pt-bundle create calc.tar.zst "$CALC"
	pt-top --format tsv calc.tar.zst >top
	[[ $(row 'expr (calc.py:13)') == "1234576 7080082 1024" ]]
}

@test "callers that have only counts share the time by them" {
	local zero='i\0\0\0\0' one='i\1\0\0\0' three='i\3\0\0\0' four='i\4\0\0\0'
	local a=")\\3z\\1~${zero}z\\1a" b=")\\3z\\1~${zero}z\\1b" c=")\\3z\\1~${zero}z\\1c"

	# shellcheck disable=SC2059
	printf "{$c)\\5$four$four$four$four{$a$one$b$three%s" 00 >in
	same_as pt-encode --to folded in <<-'E'
		a;c 1000000000
		b;c 3000000000
	E
}

@test "a cut file is an error that says where, and --keep-going reads the start" {
	head -c 4000 "$CALC" >in
	run -2 pt-top in
	[[ $output == "pt-top: in: byte "*"cut short"* ]]
	run -2 pt-top --keep-going in
	[[ $output == *incomplete*"calc.py"* ]]
}

@test "lengths and references from the file are checked" {
	run -2 pt-top < <(printf '{)\3u\377\377\377\177')
	[[ $output == *"byte 4: a string of 2147483647 bytes"* ]]
	run -2 pt-top < <(printf '\373\251\3r\1\0\0\0')
	[[ $output == *"byte 4: reference 1 is to no usable object" ]]
}

@test "a file of python -m profile is refused, with the way out" {
	run -2 pt-top "$DATA/pstats/calc-profile-3.8.prof"
	[[ $output == *"record with python -m cProfile" ]]
}
