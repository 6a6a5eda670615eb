#!/usr/bin/env bats
# The gate of pt-diff never passes, or fails, for the wrong reason.

load helper

# side FOLDER LINE...: six runs of these folded lines, each a little heavier.
side() {
	mkdir "$1"
	printf '%s\n' "${@:2}" | awk -v dir="$1" '{
		for (i = 0; i < 6; i++) print $1, $2 + ($2 >= 100) * i >(dir "/" i)
	}'
}

gate() {
	pt-diff --fail-above 5 "$@"
}

# recording FILE COUNT PERIOD [EVENT]: perf's text, with that many samples of hot.
recording() {
	for ((t = 1; t <= $2; t++)); do
		printf 'app 1 1.0%d0000: %d %s:\n\t1 hot (/app)\n\n' "$t" "$3" "${4:-cpu-clock}"
	done >"$1"
}

# trace FILE "NAME TID START DURATION"...: a Chrome trace, in microseconds.
trace() {
	printf '%s\n' "${@:2}" | awk '{
		printf "%s{\"ph\":\"X\",\"name\":\"%s\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"dur\":%d}\n",
			(NR > 1 ? "," : "["), $1, $2, $3, $4
	} END { print "]" }' >"$1"
}

@test "a capture that its label deselects is no run, but a missing function is a zero" {
	side old 'main;work 100'
	side slow 'main;work 200' 'main;extra 100'
	mkdir nights
	for night in 1 2 3 10; do
		pt-bundle create "nights/$night.tar" --set-label "night=$night" old/*
	done
	pt-bundle create nights/11.tar --set-label night=11 slow/*
	run -1 gate --expect-runs 6 <(pt-filter -l night=1 nights) <(pt-filter -l night=11 nights)
	[[ $output == *"medians of 6 and 6 runs"* ]]
	run -1 gate --expect-runs 6 -f extra old slow
	[[ $output == *"regression: extra: +102.5 (from 0)"* ]]
	run -2 gate -l night=11 nights/1.tar nights/11.tar
	[[ $output == *"the base side has no run"* ]]
}

@test "one wild run sways the gate neither way, and shows in the spread" {
	for i in {0..9}; do
		echo "work $((100 + i % 3))" >"base$i"
		echo "work $((120 + i % 3))" >"slow$i"
		echo "work $((103 + i % 3))" >"fine$i"
	done
	echo 'work 1000' >fine0
	run -0 gate base? --vs fine?
	echo 'work 400' >base0
	run -1 --separate-stderr gate --format tsv base? --vs slow?
	for want in base=101 new=121 base_mad=1 base_min=100 base_max=400 new_max=122 reason=grew; do
		[[ $(cell work "${want%=*}" <<<"$output") == "${want#*=}" ]]
	done
}

@test "a dead, empty, unreadable or incomplete run is trouble that names the file" {
	side base 'main;work 1000'
	side new 'main;work 1000'
	echo notes >new/README.md
	run -0 gate base new
	for content in 'main;init 249\n' '' '\1\2\3' \
		'PT\t1\tincomplete=1\nV\tsamples\tcount\nF\t1\twork\nN\t1\t0\t1\nS\t1\t0\t0\t\t\t1000\nEND\n'; do
		printf '%b' "$content" >new/3
		run -2 gate base new
		[[ $output == *"pt-diff: new/3: "* ]]
		run -2 gate new base
		run -0 pt-diff base new
	done
	[[ $(gate base new 2>&1) == *"marked incomplete"* ]]
	: >new/3
	run -2 gate --keep-going base new
	[[ $output != *passes* ]]
}

@test "a run is dead by its weight before filters" {
	side base 'main;work 1000' 'main;rare 100'
	side new 'main;work 1000' 'main;rare 100'
	echo 'main;work 1000' >new/3
	run -0 gate -f rare --expect-runs 6 base new
	[[ $output == *"medians of 6 and 6 runs"* ]]
}

@test "--expect-runs checks each side, and counts the runs in a merge" {
	side base 'work 100'
	side new 'work 200'
	rm new/0
	run -2 gate --expect-runs 6 base new
	[[ $output == *"the new side has 5 runs, but --expect-runs is 6" ]]
	pt-merge base -o base.pb.gz
	pt-merge new -o new.pb.gz
	run -2 gate --expect-runs 6 base.pb.gz new.pb.gz
	run -1 gate base.pb.gz new.pb.gz
	[[ $output == *"merged from 6 and 5 runs"*"work: +100.5 (+98.0%)"* ]]
}

@test "samples taken at different rates are compared by their event" {
	recording fast 3 1000000
	recording slow 2 2000000
	run -1 gate fast slow
	[[ $output == *"self cpu-clock"*"different rates"*"hot: +1.00 ms (+33.3%)"* ]]
	run -2 gate -m samples fast slow
	[[ $(pt-diff --format tsv fast fast | cell hot metric) == samples ]]
	recording cycles 3 1000000 cycles
	run -2 gate fast cycles
	[[ $output == *"different events"* ]]
}

@test "the event is each sample's own, or else the capture's period" {
	recording base 2 100 cycles
	recording new 2 100 cycles
	printf 'app 1 1.090000: 5000 cycles:\n\t1 cold (/app)\n\n' >>new
	[[ $(pt-diff --format tsv base new | cell hot new) == 200 ]]
	for n in 1 2; do
		printf '%s\n' "PT|1|period=${n}000000|period_type=cpu|period_unit=nanoseconds" \
			'V|samples|count' 'F|1|hot' 'N|1|0|1' "S|1|0|0|||$((4 - n))" END | tabs >"$n.pts"
	done
	[[ $(pt-diff --format tsv 1.pts 2.pts | cell hot delta) == 1000000 ]]
}

@test "shorter runs that pass only per run make the gate ask what is meant" {
	trace base 'serve 1 0 10000' 'work 1 0 4000'
	trace cut 'serve 1 0 5000' 'work 1 0 3000'
	trace alike 'serve 1 0 5000' 'work 1 0 2000'
	run -2 gate base cut
	[[ $output == *"last 5.00 ms and the base runs 10.0 ms"*"--per run"*"--per second"* ]]
	run -0 gate --per run base cut
	run -1 gate --per second base cut
	run -0 gate base alike
}

@test "idle threads do not push a row under --min-share, whatever they are called" {
	idle=()
	for tid in {2..30}; do idle+=("park$tid $tid 0 16000"); done
	trace base 'Frame 1 0 2000' 'Cull 1 0 50' "${idle[@]}"
	trace new 'Frame 1 0 2000' 'Cull 1 0 70' "${idle[@]}"
	run -1 gate base new
	[[ $output == *"regression: Cull: +20.0 us (+40.0%)"* ]]
}

@test "the verdict counts the rows that grew but did not fail" {
	side base 'big 10000' 'tiny 2' 'noisy 100' 'log 100' 'few 100'
	side new 'big 10000' 'tiny 4' 'log 2000' 'few 110'
	for i in {0..5}; do echo "noisy $((i < 2 ? 50 : 150))" >>"new/$i"; done
	run -0 gate --ignore log --min-delta 11 base new
	[[ $output == *"4 rows grew by more than 5% without failing: 1 within noise, 1 untested (under --min-share), 1 under --min-delta, 1 ignored."* ]]
	run -1 gate --ignore log --min-delta 10 base new
	run -1 gate --min-delta 11 base new
}

@test "an ignored row fails neither the whole nor its callers, but its callees can fail" {
	side base 'main;work 1000' 'main;gc 100' 'main;gc;mark 100'
	side new 'main;work 1000' 'main;gc 900' 'main;gc;mark 100'
	side worse 'main;work 1000' 'main;gc 900' 'main;gc;mark 120'
	run -0 gate --ignore gc base new
	run -0 gate --ignore gc --total base new
	run -1 gate --ignore gc base worse
	[[ $(pt-diff --ignore gc --format tsv base new | cell gc delta) == 800 ]]
}

@test "--min-delta takes the metric's unit" {
	run -1 gate --min-delta 3ms "$DATA"/{before,after}.prof
	run -0 gate --min-delta 4ms "$DATA"/{before,after}.prof
	run -2 gate --min-delta 4MB "$DATA"/{before,after}.prof
	run -2 gate --min-delta soon "$DATA"/{before,after}.prof
}

@test "a total that grew through small callees fails, at the innermost function" {
	side base 'main;other 100000' "main;draw;widgets;w"{1..100}" 20"
	side new 'main;other 100000' "main;draw;widgets;w"{1..100}" 30"
	run -1 --separate-stderr gate --alpha 0.01 --format tsv base new
	[[ $stderr == "pt-diff: regression: widgets: +1,000.0 (+50.0%) in total, through callees too small to test" ]]
	[[ $(cell widgets reason <<<"$output") == total ]]
	run -1 gate base/0 new/0
	[[ $output == *"FAIL (total)  widgets"* ]]
}

@test "a total that only changed callers does not fail" {
	side base 'main;other 100000' "main;old;w"{1..100}" 20"
	side new 'main;other 100000' "main;renamed;w"{1..100}" 20"
	run -0 gate base new
	[[ $output == *"The gate passes"* ]]
}

@test "a new row that takes the place of a gone one says so" {
	side base 'main;a;parse 200' 'main;b;unrelated 210' 'main;rest 1000'
	side new 'main;a;parse2 210' 'main;rest 1000'
	run -0 gate base new
	[[ $output == *"parse2 takes the place of parse, which is gone (+4.9%)"* ]]
	run -0 --separate-stderr gate --format tsv base new
	[[ $(cell parse2 reason <<<"$output") == renamed ]]
	[[ $(cell parse2 replaces <<<"$output") == parse ]]
	printf 'main;rest 20\nmain;%s 1\n' one >rare1
	printf 'main;rest 20\nmain;%s 1\n' another >rare2
	run -1 gate rare1 rare2
	[[ $output != *"takes the place"* ]]
}

@test "a renamed function is tested against its old name" {
	side base 'main;A::run;A::parse 200' 'main;A::run 400' 'main;rest 90000'
	side class 'main;B::run;B::parse 200' 'main;B::run 400' 'main;rest 90000'
	side slower 'main;A::run;read 230' 'main;A::run 400' 'main;rest 90000'
	side double 'main;A::run;read 400' 'main;A::run 400' 'main;rest 90000'
	side twice 'main;A::run;read'{1,2}' 200' 'main;A::run 400' 'main;rest 90000'
	side apart 'main;rest;read 200' 'main;A::run 400' 'main;rest 90000'
	run -0 gate --min-share 0.1 base class
	[[ $output == *"without failing: 2 renamed."* ]]
	run -0 gate --min-share 0.1 base/0 class/0
	run -1 gate --min-share 0.1 base slower
	[[ $output == *"regression: read: "*"place of A::parse, which is gone (+14.8%)"* ]]
	run -1 gate --min-share 0.1 base double
	[[ $output == *"place of A::parse, which is gone (+98.8%)"* ]]
	run -1 gate --min-share 0.1 base twice
	[[ $output == *"The gate fails: 1 of"* ]]
	run -1 gate --min-share 0.1 base apart
}

@test "a renamed function's total is tested against its old name too" {
	side base 'other 100000' 'A 2000' "A;a"{1..100}" 100"
	side same 'other 100000' 'B 2000' "B;b"{1..100}" 100"
	side more 'other 100000' 'B 2000' "B;a"{1..100}" 115"
	run -0 gate base same
	run -1 gate base more
	[[ $output == *"regression: B: "*"through callees too small to test"* ]]
}

@test "a wrapper may be renamed along with its small callees" {
	side base 'other 100000' "A;a"{1..20}" 100"
	side same 'other 100000' "B;b"{1..20}" 100"
	side added 'other 100000' "B;b"{1..20}" 100" "other;a"{1..20}" 100"
	run -0 gate base same
	[[ $output == *"B takes the place of A, which is gone (0%)"* ]]
	run -1 gate base added
	pt-filter --rename /^/engine::/ "$GAME" >renamed
	run -0 gate "$GAME" renamed
}

@test "the comment starts with the verdict, has no hints, and is written on trouble too" {
	side base 'work 100' 'a 300' 'b 400'
	side new 'work 200' 'a 301' 'b 401'
	run -1 gate -n 1 base new -o comment.md
	[[ $(head -n 1 comment.md) == '**The gate fails: 2 of the 4 rows tested grew by more than 5%.**' ]]
	grep -qx '2 more rows changed less' comment.md
	: >new/2
	run -2 gate base new -o comment.md
	[[ $(<comment.md) == '**The gate could not decide.**'*new/2* ]]
	run -2 gate missing base/0 --format markdown -o base/0
	[[ $(head -n 1 base/0) == 'work 100' ]]
}

@test "the recipe for CI in pt(7) runs from captures to a comment" {
	sed -n '/^# perf-gate.sh/,/^\.Ed/p' "$ROOT/man/pt.7" | sed '$d; s/\\e/\\/g' >perf-gate.sh
	mkdir bin
	# Stand-ins: perf records the next of the real runs, and gh keeps the comment.
	cat >bin/perf <<-'END'
		#!/bin/bash
		[[ "$1 $2 $3" == 'record -g -o' ]] || exit 9
		kind=same
		[[ $5 == new/* ]] && kind=$NEW
		run=${4##*/}
		cp "$DATA/gate/$kind-${run%.data}.folded" "$4" || : >"$4"
	END
	# shellcheck disable=SC2016
	printf '#!/bin/sh\n[ "$1 $2 $3 $4" = "pr comment 7 --body-file" ] && cp "$5" posted\n' >bin/gh
	chmod +x bin/*
	for case in 'same 0 passes' 'slower 1 fails' 'crashed 2 could not decide'; do
		read -r kind want verdict <<<"$case"
		run "-$want" env PATH="$PWD/bin:$PATH" NEW="$kind" PR=7 sh perf-gate.sh
		[[ $(head -n 1 posted) == "**The gate $verdict"* ]]
		[[ $kind != slower ]] || grep -q '^| Shadows |.*| FAIL |$' posted
	done
}
