#!/usr/bin/env bats
# pt-filter's options on the other tools, and what a filter tells later tools.

load helper

@test "a filter option gives the same bytes as the pipeline" {
	[[ $(pt-top -f Render --format tsv "$GAME" | cell drawMesh calls) == 1208 ]]
	for tool in pt-top 'pt-top --by thread,function' pt-tree pt-flame pt-info; do
		for options in '-f Render' '-t Main --since 40ms --until 90ms --hide Update' \
			'-E -i --during collect.* --max-depth 2'; do
			echo "$tool $options"
			# shellcheck disable=SC2086
			cmp <(set -f; $tool $options "$GAME") <(set -f; pt-filter $options "$GAME" | $tool)
		done
	done
}

@test "a pattern that matches nothing exits 1, with one warning" {
	for tool in pt-top pt-tree pt-flame pt-info; do
		run -1 --separate-stderr "$tool" -f Rendr "$GAME"
		[[ $stderr == "$tool: no function matches 'Rendr'; nearest: 'Render'"* ]]
		[[ $(wc -l <<<"$stderr") == 1 ]]
	done
	run -1 pt-top -f Render -f Nothing "$GAME"
	run -1 pt-top --since 10s "$GAME"
}

@test "pt-flame filters both sides, and a match on one side is enough" {
	echo 'main;old 3' >base
	printf 'main;old 3\nmain;fresh 4\n' >new
	pt-flame -f fresh --base base new >out.svg
	grep -q fresh out.svg
	run -1 grep -w old <(grep -F '<title>' out.svg)
}

@test "--help spends one line on the filters, and completions offer them" {
	[[ $(pt-top --help | grep -c -e pt-filter -e --hide) == 1 ]]
	[[ $("$ROOT/scripts/completions" zsh "$BUILD/bin/pt-top" | grep -c -e '--hide=' -e '--from=') == 2 ]]
}

@test "a capture that its own label deselects has no runs" {
	echo 'main;work 3' >run
	pt-decode --set-label night=1 run >nights
	pt-decode --set-label night=2 run >>nights
	runs() { pt-filter "$@" nights | pt-info --format tsv | grep -cP '\truns\t0'; }
	[[ $(runs -l night=1) == 1 ]]
	[[ $(runs --exclude-label night=1) == 1 ]]
	[[ $(runs -l night=1 -l night=2) == 0 ]]
	[[ $(runs -f absent) == 0 ]]
	# Here the label differs between samples, so the capture is a run of 0.
	[[ $(pt-filter -l tenant=nobody "$DATA/pprof/run1.pb.gz") != *runs=0* ]]
}

@test "a filter by time records the length of its window" {
	window() { grep -oP '\twindow=\K\d+'; }
	[[ $(pt-filter --since 10ms --until 30ms "$GAME" | window) == 20000000 ]]
	[[ $(pt-filter --since 10ms "$GAME" | pt-filter --until 15ms | window | tail -n 1) == 5000000 ]]
	total=$(pt-top --format tsv "$GAME" | cell collectGarbage total)
	[[ $(pt-filter --during collectGarbage "$GAME" | window) == "$total" ]]
}
