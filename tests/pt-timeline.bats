#!/usr/bin/env bats
# pt-timeline. The writers of timeline formats are in timeline.bats.

load helper

HITCHES=$DATA/hitches.pts.zst

# At --width 50 a column is 100 ns.
small() {
	tabs <<-EOF
		PT|1
		V|wall|nanoseconds
		V|calls|count
		F|1|Load
		F|2|${1-騎士の城}
		F|3|tick
		F|4|queue
		N|1|0|1
		N|2|1|2
		N|3|1|3
		N|4|0|4
		T|1|Main|tid=1
		T|2|Main|tid=1|track=1
		S|1|1|0|0|4000|2899|1
		S|2|1|0|500|1100|1100|1
		S|3|1|0|3000|1|1|1
		S|1|2|0|2000|1000|1000|1
		W|1|2000|1000
		K|0|1000|level loaded
		C|4|1|0|i32|2
		C|4|1|3500|i32|9
		END
	EOF
}

@test "spans, tracks, waits, bookmarks and counters lie at their times" {
	small | pt-timeline --width 50 >got
	diff -u - got <<-'EOF'
		0.00 us to 4.00 us (4.00 us)
		          |0 us     |1 us     |2 us     |3 us
		bookmarks           *level loaded
		Main      [Load 4.00 us                          ]
		               [騎士の城 ]              .tick
		  track 1                     [Load    ]
		  waits                       [waiting ]
		  queue   __________________________ 2 to 9 _#####
	EOF
}

@test "equal stacks of timed samples make runs, which a long gap ends" {
	tabs <<-EOF | pt-timeline --width 50 | sed 1,2d >got
		PT|1|period=100|period_unit=nanoseconds
		V|samples|count
		F|1|main
		F|2|a|0|a.c|1
		F|3|a|0|a.c|2
		F|4|b
		N|1|0|1
		N|2|1|2
		N|3|1|3
		N|4|1|4
		T|1|T
		S|2|1|0|0||1
		S|4|1|0|200||1
		S|3|1|0|100||1
		S|4|1|0|700||1
		END
	EOF
	diff -u - got <<-'EOF'
		T         [main 300 ns  ]                    [mai]
		          [a 200 ns][b  ]                    [b  ]
	EOF
}

@test "the worst frame shows the lock, and who held it, also through a pipe" {
	pt-timeline --frame-no worst "$HITCHES" >got
	grep -q '^7.3503 s to 7.3807 s (30.4 ms), main loop Frame: frame 437$' got
	grep -qF '[Lock assets 22.6 ms ' got
	grep -A1 ^Streamer got | grep -qF '[DecompressTexture 25.1 ms '
	pt-filter --frame-no worst "$HITCHES" | pt-timeline | diff -u got -
}

@test "frames keep their numbers in a window and on other threads" {
	pt-timeline --since 7.33s --until 7.4s -t Streamer "$HITCHES" >got
	grep -q 'worst #437 (30.4 ms)$' got
	grep -q '^frames .*\[#436.*\[#437 30.4 ms' got
	grep -q '^Streamer .*|' got
	run -1 grep ^Main got
}

@test "a window is the same whether or not the capture states its duration" {
	small | pt-timeline --since 400ns --until 3.2us >got
	grep -qF '[騎士の城 1.10 us ' got
	small | sed '1s/$/\tduration=4000/' >stated.pts
	pt-timeline --since 400ns --until 3.2us stated.pts | diff -u got -
	pt-timeline --since 0s --until 1s stated.pts | grep -q '(4.00 us)$'
}

@test "hidden spans give their lanes to their callees" {
	small | pt-timeline --width 50 --hide Load >got
	grep -qxF 'Main           [騎士の城 ]              .tick' got
	run -1 grep -e Load -e hidden got
}

@test "lines fit the width, and what is left out is counted" {
	for width in 30 81 200; do
		pt-timeline --width $width "$GAME" | sed '1d; $d' >got
		[[ $(LC_ALL=C.UTF-8 wc -L <got) == "$width" ]]
	done
	pt-timeline --depth 1 -n 2 "$HITCHES" >got
	[[ $(tail -n 1 got) == 'not shown: 2 deeper lanes (--depth), 3 more tracks (-n)' ]]
	grep -q ^Main got
}

@test "only a terminal gets colours and blocks, and names never act on it" {
	small 'a\x1b[2Jb' >in.pts
	LC_ALL=C.UTF-8 on_terminal 120 'TERM=xterm-256color pt-timeline in.pts' >got
	grep -qF $'48;5;' got
	grep -qF '░' got
	grep -qF 'a\x1b[2Jb' got
	LC_ALL=C.UTF-8 NO_COLOR=1 on_terminal 120 'pt-timeline in.pts' >got
	grep -qF '█' got
	run -1 grep $'\e' got
	LC_ALL=C on_terminal 120 'NO_COLOR=1 pt-timeline in.pts' >got
	pt-timeline --width 120 in.pts | diff -u - got
}

@test "several captures are drawn under their names" {
	small >a.pts
	small >b.pts
	[[ $(pt-timeline a.pts b.pts | grep -x '.\.pts' | xargs) == 'a.pts b.pts' ]]
}

@test "the SVG has tooltips, and names stay text" {
	small '<b>&' | pt-timeline -o got.svg
	grep -qF '<title>&lt;b&gt;&amp;: 1.10 us, from 0.500 us</title>' got.svg
	grep -qF '<title>tick: 1 ns, from 3.000 us</title>' got.svg
	small '<b>&' | pt-timeline --svg | cmp - got.svg
}

@test "times at the ends of 64 bits are drawn" {
	tabs <<-EOF | pt-timeline >got
		PT|1
		V|wall|nanoseconds
		F|1|first
		F|2|last
		N|1|0|1
		N|2|0|2
		S|1|0|0|-9223372036854775807|5|5
		S|2|0|0|9223372036854775802|5|5
		END
	EOF
	grep -q '\.first  *\.$' got
}

@test "untimed input, bad options and empty results say why" {
	echo 'a;b 1' >a.folded
	run -2 pt-timeline a.folded -o out.svg
	[[ $output == *'a.folded: its samples have no times'* && ! -e out.svg ]]
	run -2 pt-timeline --width 5 "$GAME"
	[[ $output == *'--width must be from 30 to 10000 columns'* ]]
	run -2 pt-timeline -m nope "$GAME"
	[[ $output == *"no input has the metric 'nope'"* ]]
	run -1 pt-timeline -t nope "$GAME"
	[[ $output == "pt-timeline: no thread matches 'nope'" ]]
	run -1 pt-timeline --frame nope "$GAME"
	[[ $output == *"no span matches 'nope'"* ]]
}

@test "an incomplete capture says so" {
	small | sed '1s/$/\tincomplete=1/' >in.pts
	[[ $(pt-timeline in.pts | tail -n 1) == 'incomplete: part of the input could not be read' ]]
	pt-timeline --svg in.pts | grep '>incomplete: part'
}
