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
