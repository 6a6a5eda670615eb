#!/usr/bin/env bats
# The writers of timelines: easyprof, chrome and speedscope.

load helper

EASY=$BATS_TEST_DIRNAME/data/easyprof
FORMATS=(easyprof chrome speedscope)

# The weight of each stack in each thread.
weights() {
	pt-tree --format tsv "$@" | awk -F'\t' 'NR > 1 && $5 != 0' | cut -f1-5
}

# Each span's name, start and length.
slices() {
	pt-decode "$@" | awk -F'\t' '
		$1 == "F" { name[$2] = $3 }
		$1 == "N" { leaf[$2] = name[$4] }
		$1 == "S" { print leaf[$2], $5, $6 }'
}

# via FORMAT: the slices that standard input becomes.
via() {
	pt-encode --to "$1" 2>stderr | slices
}

# stream METRIC...: a section whose records are standard input. Its stacks are
# 1 a, 2 a;b, 3 a;c and 4 a;c;d, and 5 a;b with b at another address.
stream() {
	{
		echo 'PT|1'
		printf 'V|%s\n' "$@"
		printf '%s\n' 'F|1|a|0|||' 'F|2|b|0|||0x10' 'F|3|c|0|||' \
			'F|4|d|0|||' 'F|5|b|0|||0x20' 'N|1|0|1' 'N|2|1|2' 'N|3|1|3' \
			'N|4|3|4' 'N|5|1|5' 'T|1|main'
		cat
		echo END
	} | tabs
}

# a is 0 to 100, and holds b (10 to 30) and c (50 to 90), which holds d.
nested() {
	stream 'wall|nanoseconds' 'calls|count' <<-'EOF'
		S|1|1|0|0|100|40|1
		S|2|1|0|10|20|20|1
		S|3|1|0|50|40|30|1
		S|4|1|0|60|10|10|1
	EOF
}

# lays_out FILTER...: in each format, nested becomes the slices on standard input.
lays_out() {
	cat >want
	for format in "${FORMATS[@]}"; do
		nested | pt-filter "$@" | via "$format" >got
		# The JSON readers count from the first slice.
		diff <(from_first <want) <(from_first <got)
	done
}

from_first() {
	awk 'NR == 1 { first = $(NF - 1) } { $(NF - 1) -= first; print }'
}

@test "an easy_profiler capture loses nothing to its own format" {
	for file in "$GAME" "$EASY"/{bookmarks,chrono,clipped,cswitch,deep,ties}-2.1.0.prof \
		"$EASY"/{game-1.0.0,cswitch-1.2.0}.prof; do
		pt-decode <"$file" |
			sed 's/format_version=[0-9.]*/format_version=2.1.0/; s/\tclock_rate=[0-9]*//' >want
		pt-encode -o again.prof <want
		pt-decode <again.prof | cmp - want
	done
}

@test "the header's counts are exact, as easy_profiler's reader demands" {
	pt-encode -o out.prof "$EASY/cswitch-2.1.0.prof"
	read -r record_bytes descriptor_bytes < <(od -An -tu8 -j40 -N16 out.prof)
	read -r records descriptors threads < <(od -An -tu4 -j56 -N12 out.prof)
	[[ $records == 4510 ]]
	names=$(pt-decode out.prof | awk -F'\t' '$1 == "T" { n += length($3) + 1 } END { print n }')
	(($(wc -c <out.prof) == 72 + 2 * descriptors + descriptor_bytes + 18 * threads + names + 2 * records + record_bytes + 4))
}

@test "every format keeps the self, total and calls of whole spans" {
	pt-top --format tsv "$GAME" >want
	[[ $(cell drawMesh calls <want) == 1208 ]]
	for format in "${FORMATS[@]}"; do
		pt-encode --to "$format" "$GAME" | pt-top --format tsv | cmp - want
	done
}

@test "after any filter, every stack keeps its self and total" {
	while read -ra filter; do
		pt-filter "${filter[@]}" "$GAME" >filtered
		weights filtered >want
		(($(wc -l <want) > 1))
		for format in "${FORMATS[@]}"; do
			pt-encode --to "$format" filtered | weights | diff want -
		done
	done <<-'EOF'
		-x allocate
		-f drawMesh -k
		--hide Frame --hide Render
		--since 20ms --until 31ms --collapse-recursion
		--during Physics --hide Update -x Particles --max-depth 3
	EOF
}

@test "a span whose child was dropped gets shorter" {
	lays_out -x b <<-'EOF'
		a 0 80
		c 40 40
		d 50 10
	EOF
}

@test "a hidden span gives its time to its caller, and nothing moves" {
	lays_out --hide c <<-'EOF'
		a 0 100
		b 10 20
		d 60 10
	EOF
}

@test "hidden time with no caller fills the gaps" {
	lays_out --hide a <<-'EOF'
		[hidden] 0 10
		b 10 20
		[hidden] 30 20
		c 50 40
		d 60 10
		[hidden] 90 10
	EOF
}

@test "a caller that is only a frame wraps its callees and no more" {
	lays_out -k -f b -f d <<-'EOF'
		a 10 20
		b 10 20
		a 60 10
		c 60 10
		d 60 10
	EOF
}

@test "the user is told of spans that were added, resized or moved" {
	for format in "${FORMATS[@]}"; do
		nested | pt-filter -k -f b -f d | via "$format" >got
		grep 'added 3 spans .* each will count as a call' stderr
		nested | pt-filter -x b | via "$format" >got
		grep 'resized or moved 3 spans' stderr
		nested | pt-filter --hide c | via "$format" >got
		run -1 grep span stderr
	done
}

@test "spans are not drawn in a metric that is not theirs" {
	stream 'wall|nanoseconds' 'calls|count' 'samples|count' >in.pts <<-'EOF'
		S|1|1|0|500|9000|9000|1
		S|3|1|0|1000||0|0|1
		S|3|1|0|2000||0|0|1
	EOF
	pt-encode -m samples -o out.prof in.pts 2>stderr
	slices out.prof | diff - <(printf '%s\n' 'a 1000 2000' 'c 1000 2000')
	grep 'the metrics wall, calls$' stderr
}

@test "a filtered capture is read back with its own totals and version" {
	pt-filter -t Main "$EASY/game-1.0.0.prof" >filtered
	pt-encode --to easyprof filtered | pt-decode >again
	[[ $(head -n 1 again) == *format_version=2.1.0* ]]
	[[ $(tail -n 1 again) == *"total.wall=$(pt-top --format tsv filtered | sum self)"$'\t'* ]]
}

@test "speedscope keeps its own frames apart, and its threads on one axis" {
	pt-decode <"$DATA/speedscope/pyspy.speedscope.json" >want
	pt-encode --to speedscope want | pt-decode | cmp - want
	pt-encode --to speedscope "$GAME" 2>stderr | slices | sort >got
	grep -q drawMesh got
	slices "$GAME" | sort | cmp - got
}

@test "samples with times become a flame chart, by function, with gaps" {
	stream 'samples|count' >in.pts <<-'EOF'
		S|2|1|0|0||1
		S|5|1|0|1000||1
		S|3|1|0|2010||1
		S|3|1|0|3000||1
		S|2|1|0|9000||1
	EOF
	for format in easyprof chrome; do
		via $format <in.pts | diff - <(printf '%s\n' 'a 0 4000' 'b 0 2000' \
			'c 2000 2000' 'a 9000 1000' 'b 9000 1000')
		grep 'flame chart.*1.00 us stands for 1 in the metric samples' stderr
	done
}

@test "samples without times are gathered by stack" {
	printf '%s\n' 'a;b 1' 'z 5' 'a;c 2' 'a;b 0.5' | via easyprof >got
	diff got - <<-'EOF'
		a 0 3500000
		b 0 1500000
		c 1500000 2000000
		z 3500000 5000000
	EOF
}

@test "speedscope keeps samples as samples, in their own unit" {
	stream 'space|bytes' >in.pts <<-'EOF'
		S|2|1|0|||5000000000
		S|0|1|0|||1
		S|4|1|0|||2.5
	EOF
	pt-encode -o out.speedscope.json in.pts
	[[ $(jq -c '.profiles[] | [.type, .unit, .name, .samples, .weights, .endValue]' out.speedscope.json) == \
		'["sampled","bytes","main",[[0,1],[],[0,2,3]],[5000000000,1,2.5],5000000003.5]' ]]
	[[ $(jq -r '[.shared.frames[].name] | join("")' out.speedscope.json) == abcd ]]
}

@test "Chrome JSON has thread names, labels, counters, bookmarks and waits" {
	stream 'wall|nanoseconds' 'calls|count' >in.pts <<-'EOF'
		L|1|cat=io|file=x"y|file=z|size#bytes=7
		S|1|1|1|1500|2001|2001|1
		C|2|1|2000|f64[]|0.5,-3
		C|3|1|2100|f64|nan
		W|1|2200|300|to=9
		K|0|2500|boss fight
	EOF
	pt-encode -o out.json in.pts
	jq -c '.traceEvents[] | [.ph, .name, .ts, .dur, .cat, .args]' out.json >got
	diff got - <<-'EOF'
		["M","thread_name",0,null,null,{"name":"main"}]
		["X","a",1.5,2.001,"io",{"file":"x\"y","file 2":"z","size":7}]
		["C","b",2,null,null,{"0":0.5,"1":-3}]
		["i","c",2.1,null,null,{"value":"nan"}]
		["b","main waits",2.2,null,"wait",{"to":"9"}]
		["e","main waits",2.5,null,"wait",null]
		["i","boss fight",2.5,null,null,null]
	EOF
}

@test "a Chrome trace keeps its instants and its CPU profiles" {
	for name in profiles.json node20.json; do
		pt-encode -o out.json "$DATA/chrome/$name"
		(($(slices out.json | wc -l) > 0))
		diff <(slices "$DATA/chrome/$name" | sort) <(slices out.json | sort)
	done
	pt-encode -o out.json "$DATA/chrome/profiles.json"
	diff <(weights -m samples "$DATA/chrome/profiles.json") \
		<(weights -m samples out.json)
}

@test "threads of two captures stay apart though their ids are the same" {
	for format in "${FORMATS[@]}"; do
		pt-encode --to "$format" "$GAME" "$GAME" | pt-decode >both
		[[ $(grep -c '^T' both) == 14 ]]
		[[ $(pt-top --format tsv both | sum self) == 531648404 ]]
	done
	[[ $(pt-encode --to easyprof "$GAME" "$GAME" | pt-decode | grep -o 'tid=.*' | sort -u | wc -l) == 14 ]]
}

@test "a counter that suits no type of easy_profiler's becomes text" {
	stream 'wall|nanoseconds' 'calls|count' >in.pts <<-'EOF'
		C|1|1|5|i8|-128
		C|1|1|6|i8|128
		C|1|1|4|u16[]|
	EOF
	pt-encode -o out.prof in.pts 2>stderr
	pt-decode out.prof | grep '^C' | cut -f4- |
		diff - <(tabs <<<$'5|i8|-128\n6|text|128\n6|u16[]|')
	grep 'wrote 1 counter as text' stderr
	grep 'moved 1 counter later' stderr
}

@test "the user is told of a stack that easy_profiler will not load" {
	run -0 pt-encode -o out.prof "$EASY/deep-2.1.0.prof"
	[[ $output == *"1001 deep"*"--max-depth"* ]]
}

@test "negative weights and endless spans are refused" {
	for format in "${FORMATS[@]}"; do
		stream 'samples|count' <<<'S|2|1|0|||-1' >in.pts
		run -2 pt-encode --to "$format" in.pts
		[[ $output == *"b has a negative weight"* ]]
		stream 'wall|nanoseconds' <<<'S|1|1|0|0|5|9000000000000000000' >in.pts
		run -2 pt-encode --to "$format" in.pts
		[[ $output == *"73 years"* ]]
	done
}

@test "a long capture goes through TMPDIR, and a missing one is an error" {
	awk 'BEGIN {
		print "S|1|1|0|0|2000000|1000000|1"
		for (i = 0; i < 100000; i++)
			print "S|2|1|0|" 20 * i + 5 "|10|10|1"
	}' | stream 'wall|nanoseconds' 'calls|count' >in.pts
	for format in "${FORMATS[@]}"; do
		pt-encode --to "$format" in.pts | weights | diff <(weights in.pts) -
		TMPDIR=$PWD/missing run -2 pt-encode --to "$format" -o out in.pts
		[[ $output == *"temporary file in $PWD/missing"* ]]
	done
}

# overlapping: b and d overlap a on its thread, and two requests are in flight.
overlapping() {
	echo '[{"ph":"M","name":"thread_name","tid":7,"args":{"name":"main"}},
		{"ph":"X","tid":7,"name":"a","ts":0,"dur":50},{"ph":"X","tid":7,"name":"b","ts":30,"dur":60},
		{"ph":"X","tid":7,"name":"c","ts":35,"dur":5},{"ph":"X","tid":7,"name":"d","ts":45,"dur":60},
		{"ph":"b","tid":7,"name":"get","cat":"http","id":1,"ts":1,"args":{"load":0.5}},
		{"ph":"b","tid":7,"name":"db","cat":"http","id":1,"ts":2},
		{"ph":"b","tid":7,"name":"put","cat":"http","id":2,"ts":3},
		{"ph":"e","tid":7,"name":"put","cat":"http","id":2,"ts":4},
		{"ph":"e","tid":7,"name":"db","cat":"http","id":1,"ts":6},
		{"ph":"e","tid":7,"name":"get","cat":"http","id":1,"ts":9}]'
}

@test "a thread's tracks stay one thread, and each span keeps its length" {
	for format in "${FORMATS[@]}"; do
		overlapping | pt-encode --to "$format" | pt-decode >again
		pt-encode --to folded again | diff - <(printf '%s\n' 'a 50000' 'b 55000' 'b;c 5000' 'd 60000')
		[[ $(grep '^T' again | grep -vc track=) == 1 ]]
		[[ $format == speedscope || $(grep -o 'tid=[0-9]*' again | sort -u) == tid=7 ]]
	done
	[[ $(overlapping | pt-encode --to ptrace | pt-decode | grep -c '^T') == 1 ]]
}

@test "a span stays on its track though a filter makes it fit another" {
	overlapping | pt-filter --until 48us | pt-encode --to chrome | pt-encode --to folded >got
	diff got <(printf '%s\n' 'a 48000' 'b 13000' 'b;c 5000' 'd 3000')
}

@test "async slices survive Chrome to Chrome, and -m async draws them in any format" {
	printf '%s\n' 'get 4000' 'get;db 4000' 'put 1000' >want
	overlapping | pt-encode -o out.json 2>stderr
	[[ ! -s stderr ]]
	pt-encode -m async --to folded out.json | diff want -
	[[ $(jq -c '.traceEvents[] | select(.name == "get") | [.ph, .cat, .args]' out.json) == \
		$'["b","http",{"load":0.5}]\n["e","http",null]' ]]
	for format in easyprof speedscope; do
		overlapping | pt-encode -m async --to "$format" | pt-encode --to folded | diff want -
	done
}

@test "numeric args survive Chrome to Chrome, whether they are few or many" {
	jq -nc '[range(600) | {ph: "X", name: "op", ts: ., dur: 1,
		args: {id: (1000 + .), device: (. % 2), rate: (. / 8), ok: true, text: "5"}}]' >in.json
	pt-decode in.json | pt-encode -o out.json
	diff <(jq -Sc '.[].args' in.json) <(jq -Sc '.traceEvents[].args' out.json)
	stream 'wall|nanoseconds' <<<'S|1|1|0|0|5|5|arg.x=1},{' | pt-encode -o out.json
	[[ $(jq -r '.traceEvents[1].args.x' out.json) == '1},{' ]]
}

@test "waits and frame marks survive Chrome, and a frame mark never becomes a bookmark" {
	stream 'wall|nanoseconds' 'calls|count' >in.pts <<-'EOF'
		S|1|1|0|0|50|50|1
		W|1|10|30|to=9
		K|0|20|Frame|kind=frame|duration=16|main=1
	EOF
	pt-encode --to chrome in.pts | pt-decode | grep '^[WK]' | sort | diff - <(grep '^[WK]' in.pts | sort)
	pt-encode --to easyprof in.pts 2>stderr | pt-decode >again
	run -1 grep '^K' again
	grep 'lost: frame marks' stderr
}

@test "the JSON formats keep the count of runs, and the mark of an incomplete capture" {
	for format in chrome speedscope; do
		nested | sed '$s/$/\truns=3\tincomplete=1/' >in.pts
		run pt-encode --to "$format" -o out in.pts
		run pt-decode out
		[[ $output == *runs=3* && $output == *incomplete=1* ]]
	done
}

@test "tids that Perfetto cannot hold become small ones that differ" {
	echo '[{"ph":"X","pid":7,"tid":140000000004096,"ts":0,"dur":9},
		{"ph":"X","pid":7,"tid":140000000008192,"ts":5,"dur":9}]' | pt-encode -o out.json
	[[ $(jq -c '[.traceEvents[] | select(.ph == "X") | .tid]' out.json) == '[1,2]' ]]
}
