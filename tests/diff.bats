#!/usr/bin/env bats
# pt-diff: comparing, and the gate.

load helper

RUNS=$BATS_TEST_DIRNAME/data/gate

# runs PREFIX VALUE...: a capture for each value of f, beside a steady g.
runs() {
	local prefix=$1 n=0 value

	shift
	for value; do
		n=$((n + 1))
		printf 'main;f %s\nmain;g 1000\n' "$value" >"$prefix$n"
	done
}

# The share, in percent, of seeded draws of ten runs a side in which the command
# succeeds on the gate's table. The new side is from the runs with this prefix.
draws() {
	local hits=0 files

	while read -ra files; do
		pt-diff --fail-above 5 --format tsv "${files[@]}" >table 2>/dev/null ||
			(($? == 1))
		if grep -qP "$2" table; then hits=$((hits + 1)); fi
	done < <(awk -v new="$1" -v dir="$RUNS" 'BEGIN {
		for (i = 1; i <= 20; i++) run[i] = i
		for (seed = 1; draw++ < 200;) {
			for (i = 20; i > 1; i--) {
				seed = seed * 16807 % 2147483647
				j = 1 + seed % i
				t = run[i]; run[i] = run[j]; run[j] = t
			}
			for (i = 1; i <= 10; i++) printf "%s/same-%02d.folded ", dir, run[i]
			printf "--vs"
			for (i = 1; i <= 10; i++)
				printf " %s/%s-%02d.folded", dir, new, new == "same" ? run[10 + i] : i
			print ""
		}
	}')
	echo $(((hits + 1) / 2))
}

@test "rows join by name, largest change first, with new and gone marked" {
	printf 'main;a 100\nmain;b 50\nmain;old 30\nmain;same 5\n' >base
	printf 'main;a 200\nmain;b 25\nmain;fresh 40\nmain;same 5\n' >new
	same_as pt-diff --format tsv base new <<-'END'
		name|base|new|delta|change_pct|status
		a|100|200|100|100.00|
		fresh|0|40|40||new
		old|30|0|-30|-100.00|gone
		b|50|25|-25|-50.00|
		main|0|0|0|0.00|
		same|5|5|0|0.00|
		[whole]|185|270|85|45.95|
	END
	same_as pt-diff -n 3 base new <<-'END'
		self samples

		base  new  delta   change  function
		 100  200   +100  +100.0%  a
		   0   40    +40      new  fresh
		  30    0    -30     gone  old
		 185  270    +85   +45.9%  [whole]
		1 more row changed less; -n 0 shows all
		2 rows did not change
	END
	[[ $(pt-diff --total --format tsv base new | cell main delta) == 85 ]]
	pt-diff --format json base new | jq -e '.[1].change_pct == null'
}

@test "the function that got slower is the first row" {
	pt-diff --format tsv "$DATA"/{before,after}.prof >table
	[[ $(sed -n 2p table | cut -f1) == cullObjects ]]
	[[ $(cell cullObjects change_pct <table) == 29.[67]? ]]
}

@test "--by works as in pt-top, and formats may differ" {
	pt-encode --to pprof "$DATA/after.prof" -o after.pb.gz
	pt-diff --by thread,function --format tsv "$DATA/before.prof" after.pb.gz >table
	[[ $(sed -n 2p table | cut -f1,2) == $'Main\tcullObjects' ]]
	pt-diff --by thread,function --format tsv "$DATA"/{before,after}.prof | diff - table
	runs a 1
	run -2 pt-diff a1 "$GAME"
	[[ $output == *"choose with -m"* ]]
	run -2 pt-diff -m wall a1 "$GAME"
	[[ $output == *"the base side has no run with the metric 'wall'" ]]
}

@test "--per makes a longer run of the same work no change" {
	pt-merge "$GAME" "$GAME" | sed 's/\truns=2//' >twice.pts
	[[ $(pt-diff --format tsv "$GAME" twice.pts | cell Mark change_pct) == 100.00 ]]
	for per in frame second share; do
		pt-diff --per "$per" --format tsv "$GAME" twice.pts >out
		mv out "$per"
		[[ $(cell Mark delta <"$per") == 0 ]]
	done
	[[ $(cell '[whole]' base <frame) == 1760425.178808 ]] # 265824202 / 151
	[[ $(cell '[whole]' base <second) == 929482723.487628 ]]
	[[ $(cell '[whole]' base <share) == 100 ]]
	pt-diff --frame Mark --exact --format tsv "$GAME" "$GAME" >table
	[[ $(cell '[whole]' base <table) == 44304033.666667 ]]
}

@test "--per without frames or a duration is an error" {
	runs a 1
	run -2 pt-diff --per frame a1 a1
	[[ $output == "pt-diff: a1: --per frame finds no frames"* ]]
	run -2 pt-diff --per second a1 a1
	[[ $output == *"needs a duration"* ]]
}

@test "markdown is a table in which names stay text" {
	printf '<b>|@all*x* 1\n' >base
	printf '<b>|@all*x* 3\n' >new
	pt-diff --format markdown base new >comment
	grep -qxF '|:--|--:|--:|--:|--:|' comment
	grep -qxF '| &#60;b&#62;\|&#64;all\*x\* | 1 | 3 | +2 | +200.0% |' comment
}

@test "numbers are means, with 0 for a run that lacks the function" {
	mkdir base
	runs base/ 10 20
	echo 'main;g 1000' >base/3
	runs new 40
	[[ $(pt-diff --format tsv base new1 | cell f base) == 10 ]]
	tar -cf base.tar base
	[[ $(pt-diff --format tsv base.tar new1 | cell f base) == 10 ]]
}

@test "a merge is one observation, of the mean of its runs" {
	runs a 10 20 30
	pt-merge a? >merged.pts
	same_as pt-diff -n 1 --format tsv merged.pts a3 <<-'END'
		name|base|new|delta|change_pct|status
		f|20|30|10|50.00|
		[whole]|1020|1030|10|0.98|
	END
}

@test "a row fails only if it is both significant and large" {
	runs a 100 101 102 103 104
	runs b 110 111 112 113 114
	runs c 90 95 100 200 300
	run -1 --separate-stderr pt-diff --fail-above 5 --format tsv a? --vs b?
	[[ $stderr == "pt-diff: regression: f: +10.0 (+9.8%)" ]]
	[[ $(cell f p <<<"$output") == 0.00396825 ]] # 1 in 252
	[[ $(cell f p_holm <<<"$output") == 0.0119048 ]]
	[[ $(cell f gate <<<"$output") == fail ]]
	run -0 pt-diff --fail-above 10 a? --vs b?
	run -0 pt-diff --fail-above 5 a? --vs c?
	run -0 pt-diff --fail-above 5 b? --vs a?
	run -0 pt-diff --fail-above 5 --min-share 20 a? --vs b?
}

@test "a new function fails, and so does a whole that grew in small parts" {
	runs a 0 0 0 0 0
	runs b 100 100 100 100 100
	run -1 pt-diff --fail-above 50 a? --vs b?
	[[ $output == *"regression: f: "* ]]
	run -1 pt-diff --fail-above 5 --min-share 20 a? --vs b?
	[[ $output == *"regression: [whole]: "* ]]
}

@test "a gate that could never fail is an error that says what it needs" {
	run -2 pt-diff --fail-above 5 "$RUNS"/same-0[1-3]* --vs "$RUNS"/slower-0[1-3]*
	[[ $output == *"could never fail"*"needs 5 runs a side" ]]
	run -2 pt-diff --fail-above 5 "$RUNS"/same-* --vs "$RUNS"/slower-01*
	run -2 pt-diff --fail-above 5 "$GAME" "$DATA/easyprof/unclosed-2.1.0.prof"
	[[ $output == *"the new side is empty"* ]]
	run -2 pt-diff --fail-above 5 --alpha 0 "$GAME" "$GAME"
}

@test "with one run a side the gate is a threshold, and says so" {
	run -1 --separate-stderr pt-diff --fail-above 20 "$DATA"/{before,after}.prof
	[[ $stderr == *"cannot tell noise from change"*"regression: cullObjects"* ]]
	run -0 --separate-stderr pt-diff --fail-above 30 "$DATA"/{before,after}.prof
	[[ $stderr == *"cannot tell noise from change" ]]
}

@test "ten runs a side catch a real regression, and pass good builds" {
	needs_plain_build
	caught=$(draws slower '^Shadows\t.*\tfail$')
	alarms=$(draws same '\tfail$')
	echo "caught $caught%, false alarms $alarms%"
	((caught >= 95 && alarms <= 5))
}

@test "both sides must be named" {
	for words in "" "$GAME" "$GAME $GAME $GAME" "--vs $GAME" "$GAME --vs" \
		"$GAME --vs $GAME --vs $GAME"; do
		run -2 sh -c "pt-diff $words"
		[[ $output == *"name BASE and NEW"* ]]
	done
}

@test "a --frame that matches nothing gets the nearest names" {
	run -2 pt-diff --frame Fram3 "$GAME" "$GAME"
	[[ $output == *"no span matches 'Fram3'; nearest: 'Frame'"* ]]
}

@test "an address in a name is no link in Markdown" {
	echo 'f https://www.example.com/a.js 1' >old
	echo 'f https://www.example.com/a.js 2' >new
	pt-diff --format markdown old new | grep -qF 'https\://www\.example.com'
}
