#!/usr/bin/env bats
# pt-frames. The worst frames of game.prof are from easy_profiler's own reader.

load helper
load spans

tsv() {
	pt-frames --format tsv "$@"
}

# run_first_command: run the first command that the report on standard input
# suggests, and print the total of what that shows.
run_first_command() {
	local command

	command=$(sed -n 's/^  pt-tree/pt-tree/p' | sed -n 1p)
	eval "$command --format tsv" >tree.tsv
	sum self <tree.tsv
}

@test "the worst frames of the game are Main's 63, 86, 17, 71 and 112" {
	tsv -n 5 --paths 1 "$GAME" | columns thread frame start duration path >got
	diff - got <<-EOF
		Main 63 104996194 10827811 Frame;Update;runScripts;collectGarbage;Mark
		Main 86 161139456 10406854 Frame;Update;runScripts;collectGarbage;Mark
		Main 17 36246973 9705242 Frame;Update;runScripts;collectGarbage;Mark
		Main 71 125336240 8965593 Frame;Render;Opaque pass;Compile shader
		Main 112 217528205 8690946 Frame;Render;Opaque pass;Compile shader
	EOF
}

@test "the first screen of a terminal has the distribution and both causes" {
	on_terminal 80 "NO_COLOR=1 pt-frames --budget 5ms '$GAME'" >all
	(($(widest <all) <= 80))
	head -n 24 all >screen
	grep '^ *151  *372 us .* 10.8 ms  *10  Main: Frame$' screen
	grep '▃.*█' screen
	grep '^Main frame 63: 10.8 ms, 10.5 ms over the median$' screen
	grep ' Frame > Update > runScripts > collectGarbage > Mark$' screen
	grep '^Compile shader: every 41 frames' screen
	on_terminal 60 "NO_COLOR=1 pt-frames '$GAME'" >narrow
	grep ' … > collectGarbage > Mark$' narrow
}

@test "a path is held to its median over all frames, with 0 where it is absent" {
	spans >in <<-EOF
		t F 0 10 4
		t F/a 1 6 6
		t F 100 12 4
		t F/a 101 8 8
		t F 200 90 3
		t F/a 201 20 20
		t F/b 230 50 50
		t F/a 280 10 10
		t F/c 290 0 0
		t F 300 10 10
	EOF
	tsv in >got
	same_as cut -f 1-9 got <<-EOF
		thread|frame|start|duration|path|self|median|excess|tid
		t|2|200|90|F;b|50|0|50|
		t|2|200|90|F;a|30|7|23|
		t|1|100|12|F;a|8|7|1|
		t|0|0|10|||||
		t|3|300|10|F|10|4|6|
	EOF
	pt-frames -n 1 --paths 1 in | grep -x '  and 23 ns of excess in 1 more path'
}

@test "the printed command leaves the frame and nothing else" {
	[[ $(pt-frames "$GAME" | run_first_command) == 10827811 ]]
	[[ $(pt-frames -t Audio "$GAME" | run_first_command) == 262317 ]]
}

@test "the printed command copes with odd thread names, and with namesakes" {
	for thread in "it's\$(x)" 'a\tb\\c' -x w:2; do
		spans >in <<-EOF
			w:1 Idle -9 100 100
			${thread/:/x:}x Idle -9 100 100
			$thread Frame -9 1 1
			$thread Frame -5 50 50
			$thread Frame 45 1 1
		EOF
		[[ $(pt-frames in | run_first_command) == 50 ]]
	done
}

@test "the printed command names a thread with its pid, and a file in a bundle" {
	[[ $(pt-frames "$DATA/frames/same-tid.json" | run_first_command) == 900000 ]]
	pt-decode -o 'night [1].pts' "$DATA/frames/frame-number.json"
	pt-bundle create b.tar.zst "$GAME" 'night [1].pts'
	pt-frames b.tar.zst >report
	grep -F -- --member report
	[[ $(run_first_command <report) == 40000000 ]]
}

@test "--list has the main loop's frames, and -t or --frame picks another loop" {
	[[ $(tsv --list "$GAME" | columns thread name | uniq -c) == *" 151 Main Frame" ]]
	tsv --list -t 31781 "$GAME" | columns frame name start duration >got
	grep -Fx '68 Run job 28733158 47081' got
	tsv --list --frame 'Physics step' "$GAME" | columns thread >got
	[[ $(uniq -c got) == *" 151 Physics" ]]
}

@test "--summary gives each kind's distribution, and how many are over --budget" {
	printf 't %s\n' 'F 0 10 10' 'G 10 99 99' 'F 200 20 20' 'F 300 21 21' |
		spans >in
	same_as tsv --summary --budget 20ns in <<-EOF
		thread|name|frames|sum|min|mean|median|p90|p99|max|over_budget|tid
		t|F|3|51|10|17|20|21|21|21|1|
		t|G|1|99|99|99|99|99|99|99|1|
	EOF
	[[ $(pt-frames --summary --format json in | jq '.[0].over_budget') == null ]]
	pt-frames --summary in | grep -x ' *▄██'
}

@test "a span around a whole thread is no frame, but what repeats in it is" {
	tsv -n 1 --frame Mix "$GAME" | columns frame duration path | sed -n 1p >got
	[[ $(<got) == "120 262317 Mix;Decode ogg" ]]
	pt-filter -t Audio "$GAME" | pt-frames | grep -x 'main loop: Mix on Audio, 151 frames'
	run -1 pt-frames --frame Rendr "$GAME"
	[[ $output == *"no span matches 'Rendr'; nearest: 'Render'"* ]]
}

@test "--frame takes the outermost match, under any caller" {
	printf 't %s\n' 'a 0 50 30' 'a/R 0 20 10' 'a/R/R 5 10 10' \
		'b 50 50 45' 'b/R 60 5 5' | spans >in
	tsv -n 1 --frame R in | columns frame path self median >got
	diff - got <<-EOF
		0 R;R 10 5
		0 R 10 7
	EOF
}

@test "kept callers and --frame agree" {
	tsv --frame Render --exact "$GAME" >want
	grep -q Render want
	pt-filter -k -f Render --exact "$GAME" | tsv | diff want -
	pt-filter -f Render --exact "$GAME" | tsv | diff want -
}

@test "the rest of a clipped frame is no frame, but a hidden span's callees are" {
	pt-filter -t Main --since 110ms "$GAME" | tsv --summary >got
	[[ $(columns name frames <got) == "Frame 87" ]]
	pt-filter -t Audio --hide 'Audio thread loop' "$GAME" | tsv --summary >got
	[[ $(columns name frames <got) == "Mix 151" ]]
	pt-filter --hide Mark "$GAME" | tsv -n 1 --paths 1 >got
	[[ $(columns frame path <got) == "63 Frame;Update;runScripts;collectGarbage" ]]
}

@test "several captures are ranked together, each by its own medians" {
	printf 't F %s\n' '0 100 100' '100 100 100' '200 110 110' | spans >slow
	printf 't F %s\n' '0 10 10' '100 50 50' '200 10 10' | spans >quick
	tsv -n 2 slow quick | columns source frame excess >got
	diff - got <<-EOF
		quick 1 40
		slow 2 10
	EOF
	pt-frames slow quick | grep '^quick: t frame 1: '
}

@test "a Chrome trace has frames too" {
	cat >trace.json <<-EOF
		[{"ph":"X","pid":1,"tid":1,"name":"Tick","ts":0,"dur":10},
		{"ph":"i","pid":1,"tid":1,"name":"Key","ts":15},
		{"ph":"X","pid":1,"tid":1,"name":"GC","ts":25,"dur":70},
		{"ph":"X","pid":1,"tid":1,"name":"Tick","ts":20,"dur":80},
		{"ph":"X","pid":1,"tid":1,"name":"Tick","ts":200,"dur":10}]
	EOF
	[[ $(tsv -n 1 trace.json | columns frame path excess) == "1 Tick;GC 70000" ]]
	[[ $(pt-frames trace.json | run_first_command) == 80000 ]]
}

@test "-m calls finds the paths that were called more often than usual" {
	printf 't %s\n' 'F 0 5 5' 'F 10 5 5' 'F 20 9 7' 'F/a 21 1 1' 'F/a 23 1 1' |
		spans >in
	[[ $(tsv -n 1 -m calls in | columns path excess) == "F;a 2" ]]
}

@test "a stack 100,000 deep is no trouble" {
	awk -v OFS='\t' 'BEGIN {
		print "PT\t1\nV\twall\tns\nF\t1\tf\nN\t1\t0\t1"
		print "S\t1\t0\t0\t0\t1\t1"
		for (i = 1; i <= 100000; i++) {
			if (i > 1) print "N", i, i - 1, 1
			print "S", i, 0, 0, 10, 500, (i == 100000) * 500
		}
		print "END"
	}' >in
	[[ $(tsv -n 1 in | columns path | tr -cd f | wc -c) == 100000 ]]
	on_terminal 80 "NO_COLOR=1 pt-frames in" | grep '250 ns  … > f > f.* > f$'
}

@test "every report is one table in tsv, csv and json, from a file or a pipe" {
	for flag in --rows=9 --summary --list --meanwhile; do
		tsv "$flag" "$GAME" >table
		pt-decode "$GAME" | tsv "$flag" | diff table -
		rows=$(($(wc -l <table) - 1))
		[[ $(awk -F'\t' '{ print NF }' table | sort -u | wc -l) == 1 ]]
		[[ $(pt-frames "$flag" --format csv "$GAME" | wc -l) == $((rows + 1)) ]]
		[[ $(pt-frames "$flag" --format json "$GAME" | jq length) == "$rows" ]]
		(($(on_terminal 80 "NO_COLOR=1 pt-frames $flag '$GAME'" | widest) <= 80))
	done
}

@test "names stay text" {
	printf 'a\\x1b[2J b\\x1b[2J %s\n' '0 1 1' '5 9 9' | spans >in
	pt-frames in >got
	grep -F 'a\x1b[2J frame 1' got
	run -1 grep $'\e' got
}

@test "input without spans points to pt-top, and empty input has no frames" {
	samples >in
	run -2 --separate-stderr pt-frames in
	[[ $stderr == "pt-frames: the input has no spans"*"use pt-top" ]]
	[[ $(spans </dev/null | pt-frames) == "no frames" ]]
	[[ $(spans </dev/null | pt-frames --format json) == "[]" ]]
}

@test "bad flags are refused" {
	run -2 pt-frames --summary --list "$GAME"
	run -2 pt-frames --budget 16 "$GAME"
	run -2 pt-frames --budget -1ms "$GAME"
	run -2 pt-frames --budget 0fps "$GAME"
	run -2 pt-frames --fail-above 1 "$GAME"
}
