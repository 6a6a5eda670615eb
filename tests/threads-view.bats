#!/usr/bin/env bats
# pt-view explains frames on a thread of its own.

load helper
load tmux

@test "frames are explained while the user filters and moves" {
	start "pt-view '$GAME'"
	see '^\$ pt-top'
	press 5 w x 1 u 3 5 w
	see 'frame 86: 10.4 ms, 10.0 ms over the median'
	press q
	see '^status 0'
}

@test "quitting does not wait for the explanation, or race with it" {
	start "pt-view '$GAME' >printed"
	see '^\$ pt-top'
	press 5 w p
	see '^status 0'
	[[ $(<printed) == 'pt-timeline --since 104.996194ms --until 115.824005ms '* ]]
}

@test "a large tree is built, dropped and awaited while the user filters" {
	awk 'BEGIN { for (i = 0; i < 100; i++) deep = deep ";f"
		for (i = 0; i < 3200; i++) print "job" i deep (i % 4 ? ";read 1" : ";draw;blit 2") }' >large
	start 'pt-view large'
	see '^\$ pt-top'
	press H u j x u
	see '^ +1,600 +40.0%  draw'
	press x 3
	see '^\$ pt-flame -x blit'
	press 1 u q
	see '^status 0'
}
