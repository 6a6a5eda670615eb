#!/usr/bin/env bats
# What must hold from one tool to the next, in a pipe or through a conversion.

load helper

@test "figures per frame are the same after a filter in a pipe" {
	local filter

	cp "$DATA/hitches.pts.zst" game
	for filter in '-f Autosave' '-f Autosave -k' '-t Streamer' '--since 1s --until 2s -f Particles'; do
		# shellcheck disable=SC2086
		pt-filter $filter game | pt-stat --per frame >piped
		# shellcheck disable=SC2086
		pt-stat --per frame $filter game | cmp - piped
		grep -qE '^main loop: Frame on Main, (600|60|59) frames$' piped
	done
	pt-filter -t Main game | pt-filter -f Autosave >autosave
	pt-diff --per frame autosave autosave | grep -qx 'the main loop is Frame, with 600 and 600 frames'
	pt-info autosave >info
	pt-merge autosave >merged
	run -1 grep -E 'loop|frames=' info merged
}

@test "a filtered stream with no record of its loop gives no quiet figure per frame" {
	pt-filter -f Autosave "$DATA/hitches.pts.zst" | sed 's/\tloop=[^\t]*//' >old
	run -0 --separate-stderr pt-stat --per frame old
	[[ $stderr == *"an earlier filter may have removed frames of the main loop"* ]]
	run -2 pt-diff --per frame old old
	[[ $output == *"a filter may have removed the main loop"* ]]
}

@test "input that --keep-going skipped stops a gate at the end of a pipe" {
	local bad

	printf 'PT\t1\nV\twall\n' >damaged
	for bad in missing damaged; do
		run -2 pt-decode --keep-going "$GAME" "$bad" -o kept.pts
		pt-filter -t Main kept.pts >piped
		run -2 pt-diff --fail-above 5 piped piped
		[[ $output == *"could hide a regression" ]]
		run -2 pt-frames --budget 10s --fail-above 1 piped
		[[ $output == *"incomplete, so it cannot pass a gate" ]]
		pt-merge piped | pt-top >top
		grep -q '^incomplete' top
		run -1 grep 'sum of' top
	done
}

@test "every report says that its input is incomplete" {
	local tool

	run -2 pt-decode --keep-going "$GAME" missing -o kept.pts
	for tool in top tree stat 'stat --'{threads,counters,waits} 'stat --histogram Frame' \
		'stat --per frame --list' frames 'frames --meanwhile' 'frames --list' 'diff kept.pts' trend; do
		# shellcheck disable=SC2086
		pt-$tool --format tsv kept.pts 2>err >out
		[[ $(grep -c 'incomplete: part of the input could not be read' err) == 1 ]]
		[[ -s out ]]
		# shellcheck disable=SC2086
		pt-$tool kept.pts >out
		[[ $(grep -c '^incomplete: ' out) == 1 ]]
	done
}

@test "the arguments in py-spy's process frames stay private" {
	cat >spy.folded <<-'EOF'
		process 1:"python3 app.py --password hunter2";process 2:"python -c import a; a.go('hunter2')";work (a.py:1) 3
		process 3:"/usr/bin/python -m celery -b hunter2";idle (b.py:2) 2
	EOF
	[[ $(pt-encode --to folded spy.folded) == 'process 1:"python3 app.py";process 2:"python";work (a.py:1) 3
process 3:"/usr/bin/python -m celery";idle (b.py:2) 2' ]]
	pt-info spy.folded | grep -q 'password hunter2'
	cat >spy.json <<-'EOF'
		[{"ph":"X","ts":0,"dur":5,"name":"process 1:\"sshpass hunter2\""}]
	EOF
	cat >spy.speedscope.json <<-'EOF'
		{"$schema":"https://www.speedscope.app/file-format-schema.json",
		"shared":{"frames":[{"name":"process 1:\"sshpass hunter2\""}]},
		"profiles":[{"type":"sampled","name":"p","unit":"none","startValue":0,"endValue":1,"samples":[[0]],"weights":[1]}]}
	EOF
	[[ $(pt-decode spy.json spy.speedscope.json | grep -c 'process 1:"sshpass"') == 2 ]]
}

@test "the command line in an old stream of perf text stays private" {
	echo 'main 3' | pt-decode | sed '1s/format=folded/format=perf\tcomment=perf record app hunter2/' >old.pts
	pt-info old.pts | grep -q 'command .*hunter2'
	pt-encode --to pprof old.pts | pt-decode >new.pts
	grep -q 'total.samples=3' new.pts
	run -1 grep hunter2 new.pts
}

@test "PyTorch's span for the whole recording is not work" {
	cat >torch.json <<-'EOF'
		[{"ph":"X","cat":"cpu_op","name":"aten::mm","pid":1,"tid":1,"ts":10,"dur":5},
		{"ph":"X","cat":"Trace","name":"PyTorch Profiler (0)","pid":"Spans","tid":"PyTorch Profiler","ts":0,"dur":100}]
	EOF
	[[ $(pt-top torch.json | head -n 2) == $'wall: 5.00 us\nthe capture lasted 100 us' ]]
}

@test "a heading says that spans overlap only if a filter has left any that do" {
	cat >overlap.json <<-'EOF'
		[{"ph":"X","name":"A","pid":1,"tid":1,"ts":0,"dur":10},{"ph":"X","name":"B","pid":1,"tid":1,"ts":5,"dur":10}]
	EOF
	pt-top overlap.json | grep -q '^overlapping spans'
	pt-top -f A overlap.json >top
	pt-filter -f A overlap.json | pt-top | cmp - top
	run -1 grep overlapping top
}

@test "after a merge, async slices are still calls only of the metric async" {
	cat >async.json <<-'EOF'
		[{"ph":"X","name":"A","pid":1,"tid":1,"ts":0,"dur":10},
		{"ph":"b","cat":"c","id":1,"name":"GET","pid":1,"tid":1,"ts":1},{"ph":"e","cat":"c","id":1,"name":"GET","pid":1,"tid":1,"ts":50}]
	EOF
	pt-merge async.json async.json >merged
	[[ $(pt-top --format tsv merged | sed 1d | cut -f 1,6) == $'A\t2' ]]
	[[ $(pt-top -m async --format tsv merged | sed 1d | cut -f 1,6) == $'GET\t2' ]]
}
