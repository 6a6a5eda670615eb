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

@test "a capture that a filter empties keeps its labels, and can still be deselected" {
	echo 'main;work 3' | pt-decode --set-label night=2 | pt-filter -f absent >empty || true
	[[ $(pt-info --format tsv empty | cell labels value) == night=2 ]]
	[[ $(pt-filter -l night=1 empty) == *runs=0* ]]
	[[ $(pt-filter -l night=2 empty) != *runs=0* ]]
}

@test "a label matches by its whole value, unless -E is given" {
	for night in 1 10 19; do
		echo "main $night" | pt-decode --set-label "night=$night"
	done >nights
	self() { pt-top --format tsv "$@" nights | cell main self; }
	[[ $(self -l night=1) == 1 ]]
	[[ $(self --exclude-label night=1) == 29 ]]
	[[ $(self -E -l night=1) == 30 ]]
}

@test "a thread can be named with its pid" {
	cat >two.json <<-'END'
		[{"ph":"X","name":"F","pid":1,"tid":1,"ts":0,"dur":1},
		{"ph":"X","name":"F","pid":2,"tid":1,"ts":0,"dur":20},
		{"ph":"X","name":"F","pid":2,"tid":1,"ts":10,"dur":300},
		{"ph":"X","name":"F","pid":2,"tid":11,"ts":0,"dur":4000}]
	END
	self() { pt-top --format tsv "$@" two.json | cell F self; }
	[[ $(self -t 1) == 321000 ]]
	# The two overlapping spans lie on two tracks of one thread.
	[[ $(self -t 2/1) == 320000 ]]
	[[ $(self -t 2/) == 4320000 ]]
	[[ $(self --exclude-thread 2/1) == 4001000 ]]
	[[ $(pt-info -t 2/1 --format tsv two.json | cell threads value) == 1 ]]
	[[ $(pt-tree -t 2/1 two.json | grep -c ^thread) == 1 ]]
}

@test "--frame-no keeps one frame on all threads, from a file, a pipe or a bundle" {
	pt-top --since 104.996194ms --until 115.824005ms --by thread,function --format tsv "$GAME" >want
	[[ $(cell Frame total <want) == 10827811 ]]
	pt-bundle create game.tar "$GAME"
	pt-top --frame-no 63 --by thread,function --format tsv game.tar | diff want -
	pt-decode "$GAME" | pt-top --frame-no worst --by thread,function --format tsv | diff want -
	[[ $(pt-top --frame-no worst "$GAME") == *"this is 10.8 ms of frame 63"* ]]
	[[ $(pt-top --frame-no 5 --frame 'Physics step' --format tsv "$GAME" | cell 'Physics step' calls) == 1 ]]
	run -1 --separate-stderr pt-top --frame-no 151 "$GAME"
	[[ $stderr == *"no frame 151: the main loop's frames are 0 to 150" ]]
	run -2 pt-top --frame Frame "$GAME"
	run -2 pt-top --frame-no best "$GAME"
}

@test "frame marks survive every filter, and --frame-no goes by them" {
	tabs >marks.pts <<-'EOF'
		PT|1|duration=100
		V|wall|nanoseconds
		V|calls|count
		T|1|Main
		F|1|work
		N|1|0|1
		S|1|1|0|0|100|100|1
		K|0|0|loop|kind=frame|main=1
		K|0|10|loop|kind=frame|main=1
		K|0|80|loop|kind=frame|main=1
		K|0|100|loop|kind=frame|main=1
		END
	EOF
	[[ $(pt-filter -t Main --since 20ns --until 30ns -f work marks.pts | grep -c kind=frame) == 4 ]]
	[[ $(pt-top --frame-no worst --format tsv marks.pts | cell work self) == 70 ]]
	[[ $(pt-info --format tsv marks.pts | cell bookmarks value) == 0 ]]
}

@test "--name-from renames a span in the stacks of the spans inside it" {
	cat >build.json <<-'END'
		[{"ph":"X","name":"Source","pid":1,"tid":1,"ts":0,"dur":100,"args":{"detail":"a.h"}},
		{"ph":"X","name":"Parse","pid":1,"tid":1,"ts":10,"dur":50},
		{"ph":"X","name":"Source","pid":1,"tid":1,"ts":20,"dur":7,"args":{"detail":"b.h"}},
		{"ph":"X","name":"Source","pid":1,"tid":1,"ts":100,"dur":5}]
	END
	pt-tree --name-from detail --format tsv build.json | cut -f 2-4 >got
	same_as cat got <<-'END'
		depth|name|self
		1|a.h|50000
		2|Parse|43000
		3|b.h|7000
		1|Source|5000
	END
	run -1 --separate-stderr pt-tree --name-from detial build.json
	[[ $stderr == *"no span has the label 'detial'; nearest: 'detail'" ]]
}

@test "--rename-metric lets captures merge that name a metric differently" {
	heap() { printf 'PT\t1\tdefault=%s\nV\tn\tcount\nV\t%s\tbytes\nF\t1\tf\nN\t1\t0\t1\nS\t1\t0\t0\t\t\t1\t%d\nEND\ttotal.%s=100\n' "$1" "$1" "$2" "$1"; }
	heap space 5 >old
	heap inuse_space 7 >new
	[[ $(pt-filter --rename-metric space=inuse_space old new | pt-merge | pt-top --format tsv | cell f self) == 12 ]]
	[[ $(pt-top --rename-metric space=live old) == "live: 5 B, 5.0% of the capture's 100 B"* ]]
	run -2 pt-top --rename-metric space=n old
	[[ $output == *"it has a metric n already" ]]
	run -2 pt-top --rename-metric space old
}

@test "--rename matches across invalid bytes, keeps them, and is linear" {
	printf 'load_caf\xe9_17 3\n' >odd
	[[ $(pt-top --rename '/^load_.*/load/' --format tsv odd | cell load self) == 3 ]]
	[[ $(pt-top --rename '/_17//' --format tsv odd | cell 'load_caf\xe9' self) == 3 ]]
	awk 'BEGIN { while (n++ < 200000) printf "std::"; print "b 1" }' >long
	[[ $(timeout 20 pt-top --rename '/std:://' --format tsv long | cell b self) == 1 ]]
}

@test "--simplify gives a Java lambda one name in every run" {
	# shellcheck disable=SC2016
	printf 'Shop$$Lambda%s.run 1\n' '$14/0x0000000800c03000' '$14.0x0000000800c03000' \
		.0x00007f1e04001220 /0x00007f1e04001220 '$4+0x00007f1e04001220.1831932724' \
		'$14/1831932724' '$14.1831932724' '$14_0x0000000800c03000' >lambdas
	# shellcheck disable=SC2016
	[[ $(pt-top --simplify --format tsv lambdas | cell 'Shop$$Lambda.run' self) == 8 ]]
}
