#!/usr/bin/env bats
# Which loop is the main one, and how pt-frames explains its hitches.

load helper
load spans

FRAMES=$DATA/frames
HITCHES=$DATA/hitches.pts.zst

tsv() {
	pt-frames --format tsv "$@"
}

heading() {
	pt-frames "$@" | sed -n 1p
}

# repeat COUNT PERIOD THREAD STACK START DURATION [SELF]: lines for spans.
repeat() {
	awk -v count="$1" -v period="$2" -v what="$3 $4" -v start="$5" \
		-v duration="$6" -v self="${7:-$6}" 'BEGIN {
		for (i = 0; i < count; i++)
			print what, start + i * period, duration, self
	}'
}

# in_order: spans, from lines in any order.
in_order() {
	sort -s -k 3,3n | spans
}

# with LINE...: the stream on standard input, with more lines before its end.
with() {
	sed '$d'
	printf '%s\n' "$@" END | tabs
}

@test "one command finds the planted lock and the planted spike" {
	pt-frames "$HITCHES" >got
	grep -x 'main loop: Frame on Main, 600 frames' got
	grep '^Autosave: every 60 frames' got
	grep -A 5 '^Main frame 437: ' got >worst
	grep ' Frame > Lock assets$' worst
	grep 'meanwhile  Streamer: DecompressTexture 22.5 ms$' worst
	grep ' Main: switched out 22.6 ms$' worst
	grep ' Main: stream queue = 14, usually 1$' worst
	run -1 grep 'Idle\|WaitForMain\|particles' got
}

@test "--meanwhile gives the same as rows, and none for a plain spike" {
	tsv --meanwhile -n 12 "$HITCHES" >got
	[[ $(columns frame <got | uniq | paste -s -d ' ') == "437 240" ]]
	columns frame kind thread name usual <got >rows
	grep -Fx '240 work Streamer DecompressTexture 0' rows
	grep -Fx '240 counter Main stream queue 1' rows
}

@test "the numbers of frames are those that --frame-no takes" {
	for frame in 437 worst; do
		[[ $(pt-top --frame-no $frame -t Main --format tsv "$HITCHES" | sum self) == \
			"$(tsv -n 1 --paths 1 "$HITCHES" | columns duration)" ]]
	done
	[[ $(tsv -n 1 "$FRAMES/frame-number.json" | columns frame duration) == "3 40000000" ]]
}

@test "idle workers, a wrapper and what a frame calls are not the main loop" {
	{
		echo 't main 0 5000 3400'
		echo 't main/Init 0 900 900'
		echo 't main/Run 1000 4000 2400'
		repeat 40 100 t main/Run/Simulate 1000 40 20
		repeat 40 100 t main/Run/Simulate/draw 1001 10
		repeat 40 100 t main/Run/Simulate/draw 1020 10
		repeat 50 100 a Idle 0 99
		repeat 50 100 b WaitForNextFrame 0 99
		repeat 50 100 c Poll 0 99 1
		repeat 50 100 c Poll/sleep 0 98
	} | in_order >in
	[[ $(heading in) == "main loop: Simulate on t, 40 frames" ]]
	[[ $(heading -t a in) == "no frames" ]]
	[[ $(heading --frame Idle in) == "main loop: Idle on a, 50 frames" ]]
}

@test "numbered frames, and frames in several wrappers, are one loop" {
	{
		printf 't %s\n' 'Menu 0 300 150' 'Level 300 2000 1000' 'Level 2300 2000 1000'
		repeat 3 100 t Menu/Frame 0 50
		repeat 40 100 t Level/Frame 300 50 | awk '{ $2 = $2 "#" NR } 1'
	} | in_order >in
	[[ $(heading in) == "main loop: Frame on t, 43 frames" ]]
}

@test "--frame prefers a whole name to a longer span that contains it" {
	{
		repeat 3 100 t Draw 0 10
		repeat 5 100 Main DrawAll 0 90
	} | spans >in
	[[ $(heading --frame Draw in) == "main loop: Draw on t, 3 frames" ]]
	[[ $(heading --frame Dra in) == "main loop: DrawAll on Main, 5 frames" ]]
}

@test "frames run from one instant to the next" {
	for flag in --frame=FrameMark --rows=1; do
		tsv -n 1 "$flag" "$FRAMES/frame-marks.json" >got
		[[ $(columns frame duration path <got) == "2 60000000 Update" ]]
	done
}

@test "frame marks win, and --frame can name other marks or a bookmark" {
	repeat 9 10 Main Frame 0 5 | spans | sed '1s/$/\tduration=100/' | with \
		'K|0|'{0,30,90}'|Game|kind=frame|main=1' \
		'K|0|'{0,10,20,30}'|Sound|kind=frame|duration=4' \
		'K|0|'{40,0}'|Lap' >in
	[[ $(tsv --list in | columns thread name duration | paste -s -d ,) == "Main Game 30,Main Game 60" ]]
	[[ $(tsv --list --since 30ns in | columns frame duration) == "0 60" ]]
	[[ $(tsv --list --frame Sound in | sum duration) == 16 ]]
	[[ $(tsv --list --frame Lap in | columns start duration) == "0 40" ]]
	tsv -n 1 in | columns path excess | grep -Fx '[outside spans] 8'
}

@test "a long gap counts toward the frame before it, only at a steady pace" {
	tsv -n 1 "$FRAMES/gap.json" | columns frame duration path self >got
	[[ $(<got) == "3 216000000 [between frames] 200000000" ]]
	[[ $(tsv --summary --budget 16.7ms "$FRAMES/gap.json" | columns over_budget) == 1 ]]
	printf 't Request %s 5 5\n' 0 20 120 170 2000 2400 | spans >in
	[[ $(tsv --summary in | columns max) == 5 ]]
	{ repeat 5 10 t Frame 0 9 && printf 't %s\n' 'Save 50 80 80' 'Frame 140 9 9'; } | spans >in
	tsv -n 1 in | columns path self >got
	diff - got <<-EOF
		[between frames];Save 80
		[between frames] 11
	EOF
}

@test "spans on extra tracks are not frames" {
	cat >in.json <<-EOF
		[{"ph":"X","pid":1,"tid":1,"name":"Frame","ts":0,"dur":10},
		{"ph":"X","pid":1,"tid":1,"name":"Frame","ts":5,"dur":90},
		{"ph":"X","pid":1,"tid":1,"name":"Frame","ts":100,"dur":10}]
	EOF
	[[ $(tsv --summary in.json | columns frames max) == "2 10000" ]]
}

@test "a counter's value is in force until the next one" {
	{ repeat 20 100 t Frame 0 10 && echo 't Frame 2000 90 90'; } | spans |
		with 'F|22|heap' 'N|22|0|22' 'C|22|1|0|i32|5' 'C|22|1|1950|i32|70' >in
	[[ $(tsv --meanwhile in | columns frame name value usual) == "20 heap 70 5" ]]
}

@test "hitches at uneven intervals are not said to recur" {
	hitches() {
		awk -v at=" $* " 'BEGIN { for (i = 0; i < 200; i++) {
			slow = index(at, " " i " ") > 0
			print "t Frame", i * 100, 10 + 30 * slow, 10
			if (slow) print "t Frame/Save", i * 100, 30, 0
			if (slow) print "t Frame/Save/Write", i * 100, 30, 30
		} }' | spans | pt-frames
	}
	hitches 10 50 90 130 | grep -x 'Save: every 40 frames, 4 times'
	hitches 10 51 90 130 | grep '^Save: about every 40 frames'
	hitches 10 20 90 130 >got
	grep 'Frame > Save > Write' got
	run -1 grep every got
}

@test "the sparkline fills the terminal, marks the budget and keeps its detail" {
	on_terminal 120 "NO_COLOR=1 pt-frames --budget 60fps '$HITCHES'" >got
	[[ $(grep '█' got | widest) == 120 ]]
	[[ $(grep '^[ ^]*$' got | tr -cd ^ | wc -c) == 11 ]]
	printf 't Frame %s\n' '0 10 10' '100 10 10' '200 20 20' '300 10 10' '400 9000 9000' |
		spans >in
	pt-frames in >got
	grep -x '  ▃▃▅▃█' got
}

@test "--fail-above exits 1 if too many frames are over, and 2 without frames" {
	run -1 pt-frames --budget 60fps --fail-above 1 "$HITCHES"
	[[ ${lines[-1]} == "FAIL: 12 of 600 frames (2.00%) are over 16.7 ms; the limit is 1%" ]]
	run -0 pt-frames --budget 16.7ms --fail-above 2 "$HITCHES"
	run -1 --separate-stderr tsv --summary --budget 60fps --fail-above 0 "$HITCHES"
	[[ $stderr == *"12 of 600 frames"* ]]
	echo 't main 0 9 9' | spans >in
	run -2 pt-frames --budget 60fps --fail-above 1 "$GAME" in
	[[ $output == *"in: no frames"* ]]
	run -2 pt-frames --budget 60fps --fail-above 1 --frame Nothing "$GAME"
	run -2 pt-frames --budget 60fps --fail-above 1 -t Main -t Nothing "$GAME"
}
