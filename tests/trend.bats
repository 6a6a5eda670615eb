#!/usr/bin/env bats
# pt-trend. tests/unit/power.c and changes.c test its statistics.
# shellcheck disable=SC2046 # the values of points are words

load helper

# points RUNS VALUE...: a folder for each value of f, from p01 on, beside a steady g.
points() {
	local runs=$1 n=0 value name run

	shift
	for value; do
		printf -v name p%02d $((++n))
		mkdir -p "$name"
		for ((run = 0; run < runs; run++)); do
			printf 'main;f %d\nmain;g %d\n' $((value + (n + run) % 3)) $((1000 + n * run % 5)) >"$name/$run"
		done
	done
}

# repeat COUNT VALUE: the value so many times.
repeat() {
	yes "$2" | head -n "$1" || :
}

# changes ARGUMENT...: the name, kind and place of each change, on one line.
changes() {
	pt-trend --format tsv "$@" | sed 1d | cut -f 1-3 | xargs
}

# nights: a bundle for each folder of points, labelled 1, 2...
nights() {
	local n=0 folder

	mkdir nights
	for folder in p??; do
		n=$((n + 1))
		pt-bundle create "nights/$n.tar" --set-label "night=$n" "$folder"/*
	done
}

# suggested ARGUMENT...: run the first command that pt-trend suggests.
suggested() {
	eval "$(pt-trend "$@" | grep -m 1 '^  pt-diff') --format tsv"
}

@test "a step is found at its night, in natural order, from medians and not sums" {
	points 3 $(repeat 9 100) $(repeat 3 150)
	for extra in 3 4 5 6 7 8; do cp p04/0 "p04/$extra"; done
	nights
	same_as sh -c 'pt-trend --over label:night --format tsv nights | cut -f 1-6,8-' <<-'END'
		name|kind|at|before|after|change_pct|metric|unit
		f|step|10|101|151|49.50|samples|count
	END
	run -0 pt-trend --over label:night nights
	[[ $output == *"12 points of 3 to 9 runs, from 1 to 12"*"▁▁▁▁▁▁▁▁▁┊███  f"* ]]
	[[ $output == *"pt-diff nights/6.tar nights/7.tar nights/8.tar nights/9.tar --vs nights/10.tar"* ]]
	[[ $(pt-decode nights | changes --over label:night) == 'f step 10' ]]
	pt-decode nights >all.pts
	[[ $(suggested --over label:night --total all.pts | cell f delta) == 50 ]]
}

@test "files are points in the order given" {
	points 5 100 100 100 200 200
	[[ $(changes p0?) == 'f step p04' ]]
	[[ $(pt-trend --format tsv p05 p04 p03 p02 p01 | cell f after) == 101 ]]
	[[ $(suggested p0? | cell f delta) == 100 ]]
	[[ $(changes --by thread,function -f f p0? | cut -d ' ' -f 3,4) == 'f step' ]]
}

@test "the gate fails only while a rise stands" {
	points 3 $(repeat 6 100) $(repeat 6 150) $(repeat 6 100)
	[[ $(changes p??) == 'f step p07 f step p13' ]]
	run -0 pt-trend --fail-above 10 p??
	run -1 pt-trend --fail-above 10 p0? p1[0-2]
	[[ $output == *"regression: f: step at p07: 101.0 to 151.0 (+49.5%)"* ]]
	run -0 pt-trend --fail-above 50 p0? p1[0-2]
	run -0 pt-trend --fail-above 10 --ignore f p0? p1[0-2]
	run -0 pt-trend --fail-above 10 --min-delta 60 p0? p1[0-2]
	run -0 pt-trend --fail-above 10 p0? p1[0-2] p13
	run -1 pt-trend --fail-above 10 p0? p1[0-2] -o comment.md
	[[ $(head -n 1 comment.md) == '**The gate fails: 1 rise'* ]]
}

@test "the gate follows a function through its renames" {
	points 3 $(repeat 18 100)
	sed -i 's/;f /;h /' p0[7-9]/* p1[0-2]/*
	sed -i 's/;f /;i /' p1[3-8]/*
	run -0 pt-trend --fail-above 10 p??
	[[ $output == *"h takes the place of f"*"i takes the place of h"* ]]
	pt-trend --fail-above 10 p?? -o chart.svg
	run -1 grep -F '\n' chart.svg
	[[ $(changes p0? p1[0-2]) == *'f step p07'* ]]
	# A rise still stands under the new name.
	sed -i 's/;f 10/;f 6/' p0[1-3]/*
	run -1 pt-trend --fail-above 10 p??
	[[ $output == *"regression: i: step at p04"* ]]
	# So does one that comes with the rename.
	sed -i 's/;i 10/;i 12/' p1[3-8]/*
	run -1 pt-trend --fail-above 10 p0[4-9] p1?
	[[ $output == *"regression: i: step at p13: 101.0 to 121.0"* ]]
}

@test "small rises fail together, and so does a whole that grew in small parts" {
	points 5 $(repeat 5 500) $(repeat 5 530) $(repeat 5 560)
	run -1 pt-trend --fail-above 10 p??
	[[ $output == *"regression: f: step at p06"* ]]
	points 5 $(repeat 15 500)
	for file in p1?/*; do seq -f 'small%g 2' 100 >>"$file"; done
	run -1 pt-trend --fail-above 10 p??
	[[ $output == *"regression: [whole]: step at p10"* ]]
}

@test "steady growth is one drift, with one run a point" {
	points 1 $(seq 100 5 245)
	[[ $(changes p??) == 'f drift p01' ]]
	[[ $(pt-trend --format tsv p?? | cell f after) == 24[4-8]* ]]
	run -1 pt-trend --fail-above 100 p??
}

@test "too few points are said to be so, and are trouble in a gate" {
	points 1 100 100 100 200 200 200
	run -0 --separate-stderr pt-trend p??
	[[ $output == *"too few points"* && $stderr == *"too few points"* ]]
	run -2 pt-trend --fail-above 5 p??
	[[ $output == *"too few"* ]]
}

@test "a dead run or a dead last point is trouble in a gate" {
	points 5 100 100 100 200 200
	echo 'main;init 1' >p02/0
	run -2 pt-trend --fail-above 5 p0?
	[[ $output == *"p02/0: the run looks dead"* ]]
	run -0 pt-trend p0?
	[[ $output == *"p02/0: the run looks dead"* ]]
	run -2 pt-trend --fail-above 5 p0[1345] p02/0
	[[ $output == *"the last point looks dead"* ]]
	run -2 pt-trend --expect-runs 4 p0[1345]
}

@test "--list gives each series, with a zero where a filter left nothing" {
	points 3 100 200
	echo 'main;g 1000' >p02/2
	nights
	same_as sh -c 'pt-trend --over label:night --list -f f --format tsv nights | cut -f 1-6' <<-'END'
		name|point|runs|median|min|max
		f|1|3|101|100|102
		f|2|3|200|0|202
		[whole]|1|3|101|100|102
		[whole]|2|3|200|0|202
	END
	[[ $(pt-filter -f f nights | pt-trend --over label:night --list --format tsv | cell f min | xargs) == '100 0' ]]
}

@test "a capture needs one value of the label" {
	points 1 100 200
	nights
	run -2 pt-trend --over label:build nights
	[[ $output == *"1.tar"*"has no label build"* ]]
	pt-merge nights -o merged.pts
	run -2 pt-trend --over label:night merged.pts
	[[ $output == *"several values"* ]]
	run -2 pt-trend --over night nights
}

@test "--over frame finds a step at its frame, and takes no burst for one" {
	awk -v OFS='\t' 'BEGIN {
		print "PT", 1; print "V", "wall", "nanoseconds"; print "T", 1, "Main"
		split("Frame Physics Load", name, " ")
		for (i = 1; i <= 3; i++) { print "F", i, name[i]; print "N", i, (i > 1), i }
		for (i = 0; i < 5000; i++) {
			physics = (i < 3217 ? 2000 : 3000) + i * 37 % 100
			print "S", 1, 1, 0, i * 10000, 9000, 1000
			print "S", 2, 1, 0, i * 10000, physics, physics
			if (i % 500 < 40) print "S", 3, 1, 0, i * 10000 + 4000, 4000, 4000
		}
		print "END" }' >game
	[[ $(pt-trend --over frame --format tsv game | sed 1d | cut -f 1-3) == $'Physics\tstep\t3217' ]]
}

@test "--over frame finds what creeps within one run" {
	cp "$DATA/hitches.pts.zst" game
	pt-trend --over frame --format tsv game >table
	[[ $(sed 1d table | cut -f 1-3) == $'Particles\tdrift\t0' ]]
	[[ $(cell Particles p <table | awk '{ print $1 < 0.001 }') == 1 ]]
	(($(cell Particles before <table | cut -d . -f 1) / 50000 == 2))
	(($(cell Particles after <table | cut -d . -f 1) / 100000 == 13))
	[[ $(suggested --over frame game | sed -n 2,3p | cut -f 1) == *Particles* ]]
	run -2 pt-trend --over frame "$DATA/gate/same-01.folded"
	[[ $output == *"finds no frames"* ]]
}

@test "--stat follows the durations of spans" {
	for n in {10..29}; do
		echo '[{"ph":"X","name":"a","pid":1,"tid":1,"ts":0,"dur":'$((n < 20 ? 50 : 90))'},
			{"ph":"X","name":"a","pid":1,"tid":2,"ts":0,"dur":'$((n < 20 ? 50 : 10))'}]' >"n$n"
	done
	[[ $(changes --stat max n??) == 'a step n20' ]]
	[[ -z $(changes n??) ]]
}

@test "the picture has the spread and the step, and names stay text" {
	points 5 100 100 100 200 200
	sed -i 's/;f /;<script>\&x /' p0?/*
	pt-trend p0? -o trend.svg
	grep -qF '&lt;script&gt;&amp;x' trend.svg
	grep -qF '<title>step at p04: 101.0 to 201.0 (+99.0%)</title>' trend.svg
	grep -qF '<title>file p01: 101.0, the median of 5 from 100.0 to 102.0</title>' trend.svg
	run -1 grep -c '<script\|nan' trend.svg
}
