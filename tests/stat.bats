#!/usr/bin/env bats
# pt-stat. The figures for game.prof are from easy_profiler's own reader.

load helper
load spans

CSWITCH=$DATA/easyprof/cswitch-2.1.0.prof

tsv() {
	pt-stat --format tsv "$@"
}

@test "calls, min, median and max are easy_profiler's, with the true median" {
	tsv "$GAME" | columns thread name calls min median max >got
	grep -Fx 'Main Frame 151 287996 371933 10827811' got
	grep -Fx 'Main Mark 6 4415604 5882861 7708309' got
	grep -Fx 'Main Compile shader 3 7627157 8138610 8646059' got
	grep -Fx 'Main sortDrawKeys 755 2815 6309 299444' got
	grep -Fx 'Main VSync 151 0 0 0' got
	grep -Fx 'Job Run job 152 20812 43495 1253488' got
	[[ $(wc -l <got) == 80 ]]
}

@test "sum adds recursive calls again, and self adds up to the whole" {
	[[ $(tsv "$GAME" | cell sortDrawKeys sum) == 8423390 ]]
	[[ $(tsv "$GAME" | sum self) == 265824202 ]]
}

@test "percentiles are by nearest rank, and max_at is the first of the longest" {
	for i in $(seq 200); do
		echo "t f $((i * 1000)) $((i == 7 ? 200 : i)) 1"
	done | spans >in
	same_as tsv in <<-EOF
		thread|name|calls|sum|self|min|mean|median|p90|p99|max|max_at|metric|unit
		t|f|200|20293|200|1|101|101|181|199|200|7000|wall|nanoseconds
	EOF
}

@test "a pipe, and several inputs, give what the records add up to" {
	tsv "$GAME" >want
	pt-decode "$GAME" | tsv | diff want -
	[[ $(tsv "$GAME" "$GAME" | cell Mark calls) == 12 ]]
	[[ $(pt-decode "$GAME" "$GAME" | tsv | cell Mark median) == 5882861 ]]
}

@test "--sort orders each thread's rows, and -n says what it left out" {
	[[ $(tsv -s median -n 1 "$GAME" | columns name | sed -n 1p) == "Compile shader" ]]
	[[ $(tsv -s calls -n 1 "$GAME" | columns name | sed -n 1p) == bindMaterial ]]
	[[ $(tsv -s name -n 1 "$GAME" | columns thread | sed -n 1p) == Audio ]]
	run -0 pt-stat -n 3 "$GAME"
	[[ $output == *"39 more rows with a sum of 358 ms; -n 0 shows all"* ]]
}

@test "--per parent keeps a block's callers apart" {
	tsv --per parent "$GAME" | columns thread parent name calls >got
	grep -Fx 'Main [top level] Frame 151' got
	grep -Fx 'Main findPath allocate 230' got
	grep -Fx 'Physics Solver allocate 151' got
	pt-filter -k -f Mark "$GAME" | tsv --per parent >kept
	[[ $(columns parent name calls <kept) == "collectGarbage Mark 6" ]]
}

@test "--per frame gives calls and time a frame, with recursion once" {
	spans >in <<-EOF
		t F 0 100 60
		t F/r 10 30 20
		t F/r/r 15 10 10
		t F/r 50 10 10
		t F 100 10 10
		t F 200 50 30
		t F/r 210 20 20
	EOF
	tsv --per frame in >got
	same_as cut -f 1-15 got <<-EOF
		thread|name|calls|sum|self|min|mean|median|p90|p99|max|max_at|frames|mean_calls|max_calls
		t|F|3|160|100|10|53|50|100|100|100|0|3|1|1
		t|r|4|60|60|0|20|20|40|40|40|0|2|1.33|3
	EOF
	tsv --per frame --list in | columns frame start name calls sum self >got
	diff - got <<-EOF
		0 0 F 1 100 60
		0 0 r 3 40 40
		1 100 F 1 10 10
		2 200 F 1 50 30
		2 200 r 1 20 20
	EOF
}

@test "--frame names frames that are inside another span" {
	tsv --per frame --frame Mix "$GAME" >got
	[[ $(cell Reverb frames <got) == 151 ]]
	columns thread name <got | grep -Fx 'Main Frame'
	run -1 pt-stat --per frame --frame Mixx "$GAME"
	[[ $output == *"no span matches 'Mixx'; nearest: 'Mix'"* ]]
}

@test "--per frame cuts every thread at the main loop's frames" {
	tsv --per frame "$DATA/frames/frame-number.json" >got
	columns name frames median mean <got | grep -Fx 'Frame 4 10000000 17500000'
	tsv --per frame "$DATA/frames/per-frame.json" | columns thread name mean >got
	grep -Fx 'Main Cull 4000000' got
	grep -Fx 'Worker Idle 18000000' got
	pt-stat --per frame "$DATA/frames/per-frame.json" |
		grep -x 'main loop: Frame on Main, 2 frames'
	[[ $(tsv --per frame -f Autosave "$DATA/hitches.pts.zst" | columns frames median) == "10 0" ]]
	pt-stat --per frame --since 10ms "$DATA/frames/per-frame.json" | grep ', 1 frame$'
	spans >in <<-EOF
		w Load 5 20 14
		w Load/Read 8 6 6
		t Frame 0 10 10
		t Frame 10 10 10
		t Frame 20 10 10
	EOF
	tsv --per frame --list in | columns frame name calls sum self | grep -v Frame >got
	diff - got <<-EOF
		0 Load 1 5 3
		0 Read 1 2 2
		1 Load 0 10 6
		1 Read 0 4 4
		2 Load 0 5 5
	EOF
}

@test "tracks are one thread, and async slices are listed but not profiled time" {
	cat >in.json <<-EOF
		[{"ph":"X","pid":1,"tid":1,"name":"a","ts":0,"dur":10},
		{"ph":"X","pid":1,"tid":1,"name":"a","ts":5,"dur":20},
		{"ph":"b","pid":1,"tid":1,"name":"GET","cat":"c","id":1,"ts":1},
		{"ph":"e","pid":1,"tid":1,"name":"GET","cat":"c","id":1,"ts":501}]
	EOF
	[[ $(tsv in.json | columns name calls sum | paste -s -d ,) == "GET 1 500000,a 2 30000" ]]
	[[ $(tsv --threads in.json | columns profiled frames calls) == "30000 1 3" ]]
}

@test "--merge-threads pools the calls of all threads, and names sort naturally" {
	printf '%s 0 %s\n' 'a f10' '10 10' 'b f10' '30 30' 'c f9' '5 5' | spans >in
	tsv --merge-threads -s name in | columns thread name calls median >got
	diff - got <<-EOF
		[all threads] f9 1 5
		[all threads] f10 2 20
	EOF
}

@test "--by label:KEY has a row for each value, of its outermost spans" {
	cat >in.json <<-EOF
		[{"ph":"X","pid":1,"tid":1,"name":"Request","ts":0,"dur":10,"args":{"route":"/cart"}},
		{"ph":"X","pid":1,"tid":1,"name":"Query","ts":1,"dur":2,"args":{"route":"/cart"}},
		{"ph":"X","pid":1,"tid":2,"name":"Request","ts":0,"dur":30,"args":{"route":"/cart"}},
		{"ph":"X","pid":1,"tid":2,"name":"Request","ts":40,"dur":5,"args":{"route":"/"}}]
	EOF
	tsv --merge-threads --by label:route in.json | columns name calls median >got
	diff - got <<-EOF
		/cart 2 20000
		/ 1 5000
	EOF
	run -0 pt-stat --by label:rout in.json
	[[ $output == *"no span has that label"* ]]
	run -2 pt-stat --by line in.json
}

@test "a hidden or clipped span is no call, but its self time stays" {
	pt-filter --hide bindMaterial "$GAME" | tsv >hidden
	[[ $(cell drawMesh calls <hidden | paste -s -d ' ') == "906 302" ]]
	[[ $(sum self <hidden) == 265824202 ]]
	pt-filter --until 110ms "$GAME" | tsv >early
	pt-filter --since 110ms "$GAME" | tsv >late
	(($(sum calls <early) + $(sum calls <late) == 11529))
	(($(sum self <early) + $(sum self <late) == 265824202))
	echo 't f 0 9 9 0' | spans >remnant
	[[ $(pt-stat --format json remnant | jq -c '.[0] | [.calls, .self, .max]') == '[0,9,null]' ]]
}

@test "--histogram counts each call of the rows that match in one bin" {
	printf 't f %s\n' '0 0 0' '10 12 12' '100 14 14' '200 900 900' | spans >in
	same_as tsv --histogram f in <<-EOF
		thread|name|from|to|count
		t|f|0|1|1
		t|f|1|10|0
		t|f|10|15|2
		t|f|15|700|0
		t|f|700|1000|1
	EOF
	[[ $(tsv --histogram drawMesh "$GAME" | sum count) == 1208 ]]
	[[ $(tsv --histogram render -i --exact "$GAME" | sum count) == 151 ]]
	[[ $(tsv --histogram Mark --per frame "$GAME" | sum count) == 151 ]]
	pt-stat --histogram Mark "$GAME" | grep '█'
	run -1 pt-stat --histogram Marc "$GAME"
	[[ $output == *"no span matches 'Marc'"* ]]
}

@test "--threads gives profiled time, frames and time switched out" {
	tsv --threads "$GAME" | columns thread tid profiled frames >got
	grep -Fx 'Main 31764 164657172 151' got
	grep -Fx 'Audio 31779 56342630 151' got
	[[ $(grep -c '^Job 3178[12] [0-9]* 76$' got) == 2 ]]
	tsv --threads "$CSWITCH" | columns thread waits switched_out >got
	grep -Fx 'Main 31 8064158' got
	pt-stat "$CSWITCH" | grep '^thread Main: .* 56 frames, 8.06 ms switched out$'
}

@test "--waits gives statistics of context switches, even without spans" {
	tsv --waits "$CSWITCH" | columns thread waits sum >got
	grep -Fx 'Physics 9 87506389' got
	tabs >in <<-EOF
		PT|1
		T|1|t
		W|1|5|30|process=a\\tb
		W|1|50|10
		END
	EOF
	same_as tsv --waits in <<-'EOF'
		thread|name|waits|sum|min|mean|median|p90|p99|max|max_at
		t|a\tb|1|30|30|30|30|30|30|30|5
		t|[unknown]|1|10|10|10|10|10|10|10|50
	EOF
	[[ $(pt-stat --waits "$GAME") == "no waits" ]]
}

@test "--counters keeps 64-bit values exact, and passes over what is no number" {
	tsv --counters "$GAME" | columns name count min mean max last >got
	grep -Fx "v uint64 5$(printf ' %s' 18446744073709551615{,,,})" got
	grep -Fx "v int64 5$(printf ' %s' -9223372036854775808{,,,})" got
	grep -Fx 'a int8 5 -1 0 1 -1,0,1' got
	grep -Fx 'v bool 5 1 1 1 true' got
	grep -Fx 'v nan 5    nan' got
	grep -Fx 'a char 5    abc' got
}

@test "a counter's last value is the latest of the last input" {
	counter() {
		printf 'PT\t1\nF\t1\tc\nN\t1\t0\t1\n'
		printf 'C\t1\t0\t%s\tf64\t%s\n' "$@"
		echo END
	}
	{ counter 900 7 && counter 20 0.5 10 inf 5 -3; } >in
	same_as tsv --counters in <<-EOF
		thread|name|type|count|min|mean|max|last
		[no thread]|c|f64|4|-3|1.5|7|0.5
	EOF
}

@test "every report is one table in tsv, csv and json, and fits 80 columns" {
	for flags in '' '--per parent' '--per frame' '--per frame --list' \
		--threads --waits --counters '--histogram a'; do
		read -ra words <<<"$flags"
		tsv "${words[@]}" "$CSWITCH" >table
		rows=$(($(wc -l <table) - 1))
		((rows > 0))
		[[ $(awk -F'\t' '{ print NF }' table | sort -u | wc -l) == 1 ]]
		[[ $(pt-stat "${words[@]}" --format csv "$CSWITCH" | wc -l) == $((rows + 1)) ]]
		[[ $(pt-stat "${words[@]}" --format json "$CSWITCH" | jq length) == "$rows" ]]
		(($(on_terminal 80 "NO_COLOR=1 pt-stat $flags '$CSWITCH'" | widest) <= 80))
	done
}

@test "a narrow terminal drops columns, says so, and keeps the sorted one" {
	on_terminal 80 "NO_COLOR=1 pt-stat -s p90 '$GAME'" >got
	grep '^calls .* p90 .* name$' got
	grep '^no room for: min mean max_at' got
	on_terminal 140 "pt-stat '$GAME'" >wide
	run -1 grep 'no room' wide
}

@test "input without spans points to pt-top, unless it is empty or has company" {
	samples >in
	run -2 --separate-stderr pt-stat in
	[[ $stderr == "pt-stat: the input has no spans"*"use pt-top" ]]
	pt-merge "$GAME" >merged
	run -2 pt-stat merged
	[[ $output == *pt-top ]]
	[[ $(spans </dev/null | pt-stat) == "no spans" ]]
	run -0 --separate-stderr tsv -m wall in "$GAME"
	[[ $stderr == *"in: left out"* ]]
}

@test "spans count as calls when the stream has no metrics" {
	printf 'PT\t1\nF\t1\tf\nN\t1\t0\t1\nS\t1\t0\t0\t5\t7\nEND\n' >in
	[[ $(tsv in | columns calls sum self) == "1 7 0" ]]
}

@test "a sum past 64 bits is an error, and spans out of order get a warning" {
	printf '%s f 0 9000000000000000000 1\n' t:1 t:2 | spans >in
	run -2 tsv in
	[[ $output == *"overflows 64 bits"* ]]
	printf 't f %s 5 5\n' 10 0 | spans >in
	run -0 tsv in
	[[ $output == *"not in order of start"* ]]
}

@test "the durations count against --max-memory" {
	"$BUILD"/bench/make-game 400000 big.prof
	pt-top --max-memory 1M big.prof >/dev/null
	run -2 pt-stat --max-memory 1M big.prof
	[[ $output == "pt-stat: big.prof: "*"raise it with --max-memory" ]]
}

@test "what many captures add up to counts against --max-memory" {
	awk -v OFS='\t' 'BEGIN { for (s = 0; s < 100; s++) {
		print "PT\t1\nV\twall\tns\nF\t1\tFrame\nN\t1\t0\t1"
		for (i = 2; i < 300; i++) {
			print "F", i, "function_" s "_" i; print "N", i, 1, i
			print "S", 1, 0, 0, i * 1000, 110, 10
			print "S", i, 0, 0, i * 1000 + 5, 100, 100
		}
		print "END" } }' >in
	for tool in pt-stat pt-frames; do
		run -2 "$tool" --max-memory 1M in
		[[ $output == *"the report needs more than"*"--max-memory" ]]
	done
}

@test "flags that cannot go together are refused" {
	run -2 pt-stat --threads --waits "$GAME"
	run -2 pt-stat --per parent --counters "$GAME"
	run -2 pt-stat --list "$GAME"
	run -2 pt-stat --threads --histogram x "$GAME"
}

@test "text has 20 threads, unless -n is given" {
	awk -v OFS='\t' 'BEGIN {
		print "PT", 1; print "V", "wall", "ns"; print "F", 1, "f"; print "N", 1, 0, 1
		for (i = 1; i <= 23; i++) { print "T", i, "t" i; print "S", 1, i, 0, 0, i, i }
		print "END" }' >in
	pt-stat in >out
	[[ $(grep -c '^thread' out) == 20 ]]
	[[ $(tail -n 1 out) == "3 more threads; -n 0 shows all" ]]
	[[ $(pt-stat -n 1 in | grep -c '^thread') == 23 ]]
}
