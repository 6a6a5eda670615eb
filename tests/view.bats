#!/usr/bin/env bats
# pt-view, on a real terminal. tests/unit/view.c tests its keys one by one.

load helper
load tmux

# view ARGUMENTS [COLUMNS ROWS]: start it, with p printing to the file printed.
view() {
	ln -sf "$GAME" "$DATA/before.prof" "$DATA/after.prof" .
	start "pt-view $1 >printed" "${@:2}"
	see '^\$ pt-'
}

# The rows of a table of numbers, with single spaces.
rows() {
	grep -E '^ *[-+]?[0-9.]+ [mun]?s ' | tr -s ' ' | sed 's/^ //'
}

# print_pipeline: press p, and run what it printed into the file report.
print_pipeline() {
	screen >shown
	press p
	see '^status 0'
	bash -e -o pipefail printed >report
}

terminal_is_restored() {
	[[ $(term display -p '#{alternate_on}#{cursor_flag}#{mouse_any_flag}#{keypad_cursor_flag}') == 0100 ]]
	press 'stty -g | cmp - modes && echo same modes' Enter
	see '^same modes'
}

@test "without a terminal it exits 2 and names pt-top" {
	run -2 --separate-stderr pt-view "$GAME"
	[[ $output == "" && $stderr == "pt-view: the output is not a terminal; for a report in text, use pt-top" ]]
	start "TERM=dumb pt-view '$GAME'" 120
	see "'dumb' cannot move the cursor; .* use pt-top" '^status 2'
}

@test "the five views fit 80 by 24, and keep the selection" {
	view game.prof
	see '^ wall: 266 ms' '36.4 ms +13.7% +36.4 ms +13.7% +6  Mark$' '^\$ pt-top game.prof'
	press j
	see '^ +36.4 ms +13.7%  collectGarbage'
	press 2
	see '49.6 ms +18.7% +1.26 ms .* collectGarbage$' '^\$ pt-tree game.prof'
	press Tab
	see '^▏Update +▏Render' '^ Mark  total 36.4 ms \(13.7%\)' '^\$ pt-flame --threads game.prof -o flame.svg'
	press Tab
	see '^ Mark  self 36.4 ms' '36.4 ms +20 │' '^\$ pt-list -f Mark --exact game.prof'
	press Tab
	see '^ Mark  7.71 ms .* on Main' '^\$ pt-timeline game.prof'
	press '?'
	see 'next worst frame' 'quit and print'
	press q q
	see '^status 0'
	[[ ! -s printed ]]
	terminal_is_restored
}

@test "p prints a pipeline that runs as it is, and gives the table on screen" {
	view game.prof 100 40
	press /render Enter f /shader Enter x /mesh Enter H Escape
	see '^\$ pt-filter -f Render --exact game.prof \| pt-top -x .Compile shader. --hide drawMesh --exact'
	print_pipeline
	[[ $(<printed) == "pt-filter -f Render --exact game.prof | pt-top -x 'Compile shader' --hide drawMesh --exact" ]]
	grep -q '^ wall: 48.8 ms, 18.4% of' shown
	grep -q '^wall: 48.8 ms, 18.4% of' report
	diff <(rows <report | head -n 10) <(LC_ALL=C tr -d '\200-\377' <shown | rows | head -n 10)
}

@test "the worst frame is explained, and becomes a filter for the table" {
	view game.prof
	press 5 w
	see 'frame 63: 10.8 ms, 10.5 ms over the median' '\+7.45 ms  Frame > Update > runScripts > collectGarbage > Mark'
	press Space 1
	see '^\$ pt-top --since 104.996194ms --until 115.824005ms game.prof' '7.45 ms .* Mark$'
	print_pipeline
	diff <(rows <report | head -n 10) <(rows <shown | head -n 10)
}

@test "--frame chooses the frames, and only the timeline's pipeline has it" {
	ln -s "$DATA/tracy/game.tracy" .
	view '-i --frame network game.tracy' 100 30
	see '^\$ pt-top game.tracy'
	press 5 w
	see 'frame 39: 6.82 ms, 4.99 ms over the median · worst 1 of 74' '^\$ pt-timeline --frame network --since .* -i game.tracy'
	press 0 1 x 5
	see '^\$ pt-filter -x DrawMesh --exact game.tracy \| pt-timeline --frame network -i '
	print_pipeline
	grep -q 'main loop Network' report
	view '--frame Netwrok game.tracy'
	press 5
	see "warning: .*'Netwrok'"
}

@test "with a base, the table and the flame graph show the change" {
	view '--base before.prof after.prof'
	see '^ wall: 205 ms → 208 ms  \+1.7%' '10.5 ms +13.7 ms +\+3.13 ms +\+29.7% .* cullObjects$'
	press 3 k
	see '^ Render  total .* → .* \(\+[0-9.]+%\)' '▏Render \+3.10 ms'
	press f 1 /allocate Enter x
	see 'pt-diff -x allocate'
	print_pipeline
	[[ $(<printed) == *'| pt-diff -x allocate --exact <(pt-filter -f Render --exact before.prof) -' ]]
	grep -qE '10.5 ms +13.7 ms +\+3.13 ms +\+29.7% +cullObjects$' report
}

@test "it reads a pipe, with keys from the terminal and its flags in the pipeline" {
	printf 'main;a 30\nmain;b 10\n' >in
	start 'cat in | pt-view --from folded -x b >printed'
	see 'standard input' '30 +100.0% +30 +100.0%  a$'
	press s p
	see '^status 0'
	[[ $(<printed) == 'pt-top -s total -x b --from folded' ]]
}

@test "the mouse selects, sorts, changes the view and drags over time" {
	view game.prof
	mouse 0 60 6
	see '24.4 ms +9.2%  Opaque pass'
	mouse 0 26 3
	see '^\$ pt-top -s total'
	mouse 0 40 1
	see '^\$ pt-timeline game.prof'
	mouse 0 33 9 48
	see '^\$ pt-timeline --since 77.[0-9]ms --until 14[67].?[0-9]?ms game.prof'
	mouse 2 30 9
	see '^\$ pt-timeline game.prof'
	mouse 64 15 9
	see '^\$ pt-timeline --since .* --until 14[0-9]ms game.prof'
}

@test "a quick tap, whose press and release come together, is a click" {
	start "TERM=xterm-256color pt-view '$GAME'"
	see '^\$ pt-top'
	press $'\e[<0;60;6M\e[<0;60;6m'
	see '24.4 ms +9.2%  Opaque pass'
}

@test "names stay text, on screen and in the pipeline, and wide ones line up" {
	# shellcheck disable=SC2016
	printf 'main;\033]2:title\007\033[2J$(touch ran)'\'' 30\nmain;日本語 20\n' >in
	view in
	see '  \\x1b]2:title\\x07\\x1b\[2J\$\(touch ran\).$'
	press 3
	see '^▏.{47}▏日本語 *$'
	press 1 f
	see 'pt-top -f'
	print_pipeline
	grep -q '^samples: 30, 60.0% of' report
	[[ ! -e ran && $(<printed) != *$'\033'* ]]
}

@test "it follows a resize, and survives a tiny terminal" {
	view game.prof
	press 3
	term resize-window -x 3 -y 2
	press 5 2 4 1 3
	term resize-window -x 130 -y 40
	eventually test "$(term display -p '#{pane_width}')" = 130
	see '^ 1 top.{110,}game.prof$' '^\$ pt-flame'
	[[ $(screen | sed -n 40p) == '$ pt-flame'* ]]
}

@test "NO_COLOR leaves no colour" {
	colored=$'\e\\[([0-9;]*;)?[34][0-8][;m]'
	view game.prof
	[[ $(screen -e) =~ $colored ]]
	start 'NO_COLOR=1 pt-view game.prof'
	for key in 1:top 3:flame 5:timeline; do
		press "${key%:*}"
		see "^\\$ pt-${key#*:}"
		[[ $(screen -e) == *$'\e['* && ! $(screen -e) =~ $colored ]]
	done
}

@test "the terminal is restored after a signal" {
	for signal in TERM INT SEGV; do
		start "ulimit -c 0; sh -c 'echo \$\$ >pid; exec pt-view \"\$GAME\"'"
		see '^\$ pt-top'
		kill -s "$signal" "$(<pid)"
		see 'ready> ?$'
		terminal_is_restored
	done
}

@test "it gives the terminal back on suspend, and takes it again" {
	view game.prof
	press C-z
	see Stopped
	terminal_is_restored
	press fg Enter
	see '^\$ pt-top'
	press 2
	see '^\$ pt-tree'
}

@test "warnings show inside it, and an error outside" {
	view '-x Rendr game.prof'
	see '! 1 warning' "^ warning: no function matches 'Rendr'"
	press '!'
	see '^ Warnings' "^ no function matches 'Rendr'.*Render"
	ln -s "$DATA/tracy/game.tracy" .
	view game.tracy
	see '^ warning: left out 600 GPU zones, .*… +! more  \? help$'
	start 'pt-view -m cycles game.prof' 120
	see "^pt-view: no input has the metric 'cycles'" '^status 2'
	terminal_is_restored
}

@test "it holds no zone text" {
	"$BUILD/bench/make-tracy" -lt 50000 a.tracy
	view '--max-memory 1M a.tracy'
	see ' DrawMesh$'
}

@test "past --max-memory it keeps the sums, and says what the timeline needs" {
	view '--max-memory 300K game.prof'
	see '^ wall: 266 ms'
	press 5
	see 'No timeline: ' 'narrower window'
}
