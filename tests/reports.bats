#!/usr/bin/env bats
# What the reports share: headings, machine formats, endings and memory.

load helper

# capture METRIC WEIGHT [ATTR...]: a stream in which main calls work.
capture() {
	local IFS=$'\t'

	printf 'PT\t1%s\n' "${3+$'\t'${*:3}}"
	printf 'V\t%s\tcount\nF\t1\tmain\nF\t2\twork\nN\t1\t0\t1\nN\t2\t1\t2\n' "$1"
	printf 'S\t2\t0\t0\t\t\t%s\nEND\n' "$2"
}

@test "a heading says how long the captures lasted, and how many they are" {
	capture cpu 1 duration=2000000000 >one
	[[ $(pt-top one | sed -n 2p) == "the capture lasted 2.00 s" ]]
	for tool in pt-top pt-tree pt-flame; do
		[[ $(pt-merge one one | $tool - one) == *"the sum of 3 captures, which lasted 6.00 s in all"* ]]
	done
	[[ $(pt-top --since 10ms --until 30ms "$GAME") == *"lasted 286 ms; the window is 20.0 ms"* ]]
}

@test "a sum of gauges, and an incomplete capture, are pointed out" {
	capture inuse_objects 1 >heap
	[[ $(pt-top heap heap) == *"snapshots of one process should not be summed"* ]]
	[[ $(pt-top heap) != *snapshots* ]]
	capture cpu 1 incomplete=1 >partial
	[[ $(pt-tree partial) == *"incomplete: "* ]]
}

@test "a heading names the functions that -f matched, if there are several" {
	[[ $(pt-top -f Render "$GAME") == *$'\n-f matched Render and Render commands\n'* ]]
	[[ $(pt-top -f drawMesh "$GAME") != *matched* ]]
	seq -f 'f%g 1' 12 >many
	[[ $(pt-top -f f many) == *"-f matched f1, f2, f3, f4 and 8 more"* ]]
}

@test "a report that rests on estimated stacks says so" {
	capture cpu 1 estimated=1 >graph
	for command in pt-tree pt-flame 'pt-top -f work'; do
		[[ $($command graph) == *"stacks are estimated"* ]]
	done
	[[ $(pt-filter -f work graph | pt-top) == *"stacks are estimated"* ]]
	[[ $(pt-top graph) != *estimated* ]]
}

@test "percentages of a pprof difference are of its base" {
	[[ $(pt-top --format tsv "$DATA/pprof/diff-base.pb" | cell parse self_pct) == 25.00 ]]
	[[ $(pt-decode "$DATA/pprof/diff-base.pb" | pt-tree --format tsv | cell parse total_pct) == 25.00 ]]
	[[ $(pt-flame "$DATA/pprof/diff-base.pb") == *"self: 50 (25.00%)"* ]]
}

@test "a label's total covers the spans inside, and counts a nested value once" {
	cat >build.json <<-'END'
		[{"ph":"X","name":"Source","pid":1,"tid":1,"ts":0,"dur":100,"args":{"detail":"engine.h"}},
		{"ph":"X","name":"Source","pid":1,"tid":1,"ts":1,"dur":98,"args":{"detail":"regex"}},
		{"ph":"X","name":"Source","pid":1,"tid":1,"ts":2,"dur":10,"args":{"detail":"engine.h"}},
		{"ph":"X","name":"Parse","pid":1,"tid":1,"ts":3,"dur":4},
		{"ph":"X","name":"Source","pid":1,"tid":1,"ts":100,"dur":5,"args":{"detail":"tiny.h"}}]
	END
	pt-top --by label:detail -s total --format tsv build.json | cut -f 1,2,4 >got
	same_as cat got <<-'END'
		name|self|total
		engine.h|8000|100000
		regex|88000|98000
		tiny.h|5000|5000
		[no label]|4000|4000
	END
}

@test "a key that the input lacks gets a warning that says what to do" {
	run -0 --separate-stderr pt-top --by label:tenent "$DATA/pprof/run1.pb.gz"
	[[ $stderr == "pt-top: no sample has the label 'tenent'; nearest: 'tenant'" ]]
	for tool in pt-top pt-tree; do
		run -0 --separate-stderr "$tool" --by line - <<<'main;work 3'
		[[ $stderr == "$tool: the input has no line numbers; "* ]]
	done
}

@test "--by line has columns for its parts, and keeps a tree's lines apart" {
	row='main.mix example.com/shop/main.go:6'
	pt-top --by line --format tsv "$DATA/pprof/run1.pb.gz" >top
	[[ $(cell "$row" function <top) == main.mix ]]
	[[ $(cell "$row" file <top) == example.com/shop/main.go ]]
	[[ $(cell "$row" line <top) == 6 ]]
	[[ $(pt-tree --by line --inverted --depth 1 --format tsv "$DATA/pprof/run1.pb.gz" | cell "$row" self) == 160000000 ]]
}

@test "a narrow terminal drops a path's directories before its function" {
	[[ $(on_terminal 68 "NO_COLOR=1 pt-top -n 1 --by line '$DATA/pprof/run1.pb.gz'") == *" main.mix …/shop/main.go:6"* ]]
}

@test "ties in self sort by total, and names in natural order" {
	printf 'a;f10 1\nz;f9 1\nz;f100 1\n' >in
	[[ $(pt-top --format tsv in | cut -f 1 | xargs) == "name f9 f10 f100 z a" ]]
	[[ $(pt-tree --format tsv in | cut -f 3 | xargs) == "name z f9 f100 a f10" ]]
}

@test "machine formats end with the metric and its unit" {
	pt-top -n 1 --format json "$GAME" | jq -e '.[0] | .metric == "wall" and .unit == "nanoseconds"'
	[[ $(pt-tree -m calls --format csv "$GAME" | sed -n 2p) == *,calls,count ]]
}

@test "a leading quote and a change of direction are escaped, and can be pasted" {
	printf '"q 3\na\xe2\x80\xaeb 2\n' >odd
	[[ $(pt-top -f '\x22q' --format tsv odd | cell '\x22q' self) == 3 ]]
	[[ $(pt-top odd) == *'a\xe2\x80\xaeb'* ]]
}

@test "-o follows the ending, unless --format is given" {
	for ending in tsv csv json md:markdown txt:text log:text; do
		pt-top -o "top.${ending%:*}" "$GAME"
		pt-top --format "${ending#*:}" "$GAME" | cmp - "top.${ending%:*}"
	done
	grep -q '^| Mark |' top.md
	pt-top --format csv -o top.html "$GAME"
	cmp top.csv top.html
	for ending in html pb.gz svg; do
		run -2 pt-tree -o "tree.$ending" "$GAME"
		[[ $output == *"cannot write tree.$ending"* && ! -e tree.$ending ]]
	done
	run -2 pt-flame -o flame.png "$GAME"
}

@test "pt-info gives units, and lists bookmarks" {
	pt-info "$DATA/ptrace/game-v1.ptrace" >info
	grep -qE 'start +2020-04-26 00:00:00 UTC' info
	grep -qE 'period +122 us' info
	[[ $(capture cpu 1 clock_rate=2400000000 | pt-info) == *"2.4 GHz"* ]]
	pt-info --format tsv "$DATA/easyprof/bookmarks-2.1.0.prof" >info
	[[ $(cell 'level loaded' value <info) == 6484759 ]]
	[[ $(cell start unit <info) == nanoseconds ]]
}

@test "pt-flame --base compares time when the rates of sampling differ" {
	capture samples 100 period=10000000 period_type=cpu period_unit=nanoseconds >slow
	capture samples 1000 period=1000000 period_type=cpu period_unit=nanoseconds >fast
	run -0 --separate-stderr pt-flame --base slow fast
	[[ $stderr == *"different rates"* && $output == *"cpu: 1.00 s → 1.00 s<"* ]]
	run -2 pt-flame -m samples --base slow fast
	[[ $(pt-flame --base fast fast) == *"samples: 1,000 → 1,000<"* ]]
}

@test "--max-memory bounds what a report gathers from many captures" {
	awk -v OFS='\t' 'BEGIN { for (s = 0; s < 40; s++) {
		print "PT", 1; print "V", "n", "count"
		for (i = 1; i <= 500; i++) {
			print "F", i, "function_" s "_" i; print "N", i, 0, i
			print "S", i, 0, 0, "", "", 1
		}
		print "END" } }' >many
	awk -v OFS='\t' 'BEGIN { print "PT", 1; print "V", "n", "count"
		for (i = 1; i <= 200; i++) { print "F", i, "f" i; print "N", i, 0, i; print "T", i, "t" i }
		for (i = 0; i < 40000; i++) print "S", i % 200 + 1, int(i / 200) + 1, 0, "", "", 1
		print "END" }' >threads
	for command in 'pt-top many' 'pt-tree many' 'pt-flame many' \
		'pt-top --by thread,function threads' 'pt-tree threads'; do
		# shellcheck disable=SC2086
		run -2 $command --max-memory 1M
		[[ $output == *"the report needs more than the memory limit of 1.00 MiB"* ]]
	done
	[[ $(pt-top --max-memory 16M --format tsv many | sum self) == 20000 ]]
}
