#!/usr/bin/env bats
# pt-diff: comparing, and the statistics of the gate. gate.bats has its guards.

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

# columns LIST COMMAND...: those fields of the command's tsv.
columns() {
	"${@:2}" --format tsv | cut -f "$1"
}

@test "rows join by name, largest change first, with new and gone marked" {
	printf 'main;a 100\nmain;b 50\nmain;old 30\nmain;same 5\n' >base
	printf 'main;a 200\nmain;b 25\nmain;fresh 40\nmain;same 5\n' >new
	same_as columns 1-6 pt-diff base new <<-'END'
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
	[[ $(columns 7,8 pt-diff base new | sed -n 2p) == $'samples\tcount' ]]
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
	[[ $(pt-diff --per frame --format tsv twice.pts twice.pts | cell '[whole]' base) == 1760425.178808 ]] # 265824202 / 151
	[[ $(cell '[whole]' base <second) == 929482723.487628 ]]
	[[ $(cell '[whole]' base <share) == 100 ]]
	pt-diff --frame Mark --exact --format tsv twice.pts twice.pts >table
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

@test "numbers are medians, with 0 for a run that lacks the function" {
	mkdir base
	runs base/ 10 200
	echo 'main;g 1000' >base/3
	runs new 40
	[[ $(pt-diff --format tsv base new1 | cell f base) == 10 ]]
	tar -cf base.tar base
	[[ $(pt-diff --format tsv base.tar new1 | cell f base) == 10 ]]
}

@test "a merge is one observation, of the mean of its runs" {
	runs a 10 20 30
	pt-merge a? >merged.pts
	same_as columns 1-6 pt-diff -n 1 merged.pts a3 <<-'END'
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

# game FILE LOADING CULL: three frames of 10 ms after a time of loading, in ms.
game() {
	awk -v load="$2" -v cull="$3" '
		function span(name, tid, start, time) {
			printf "%s{\"ph\":\"X\",\"name\":\"%s\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"dur\":%d}\n",
				n++ ? "," : "[", name, tid, 1000 * start, 1000 * time
		}
		BEGIN {
			span("Stream", 2, 0, load + 6)
			for (t = load; t < load + 30; t += 10) {
				span("Frame", 1, t, 10); span("Cull", 1, t, cull)
				span("RenderFrame", 3, t, 3); span("Idle", 4, t, 9); span("Idle", 5, t, 9)
			}
			print "]"
		}' >"$1"
}

@test "--per frame cuts all threads at the frames of the main loop, and names it" {
	game base.json 100 4
	game new.json 500 5
	for how in --per=frame --frame=Frame; do
		pt-diff "$how" --format tsv base.json new.json >table
		[[ $(cell Cull base <table) == 4000000 && $(cell Cull new <table) == 5000000 ]]
		[[ $(cell Stream base <table) == 2000000 && $(cell Stream new <table) == 2000000 ]]
	done
	run -0 pt-diff --per frame base.json new.json
	[[ $output == *"lasted 130 ms, and the new run 530 ms"*"the main loop is Frame, with 3 and 3 frames"* ]]
	sed 's/"Frame"/"MainFrame"/' new.json >other.json
	run -2 pt-diff --per frame base.json other.json
	[[ $output == *"other.json: its main loop is MainFrame"*"--frame" ]]
}

@test "a filter does not change what a frame is" {
	game base.json 0 4
	[[ $(pt-diff --per frame -f Idle --format tsv base.json base.json | cell Idle base) == 18000000 ]]
	[[ $(pt-diff --per frame -f Stream --format tsv base.json base.json | cell Stream base) == 2000000 ]]
	run -0 pt-diff --per frame --since 10ms --until 30ms base.json base.json
	[[ $output == *"Frame, with 2 and 2 frames"* ]]
	pt-filter -f Cull base.json >cull.pts
	run -0 pt-diff --per frame cull.pts cull.pts
	[[ $output == *"Frame, with 3 and 3 frames"* ]]
	# The first release's filter did not record the loop.
	sed -E 's/\tloop=[^\t]*//' cull.pts >old.pts
	run -2 pt-diff --per frame old.pts old.pts
	[[ $output == *"so that Cull only looks like it"* ]]
}

@test "filters apply to both sides, and a second is one of the window" {
	game base.json 0 4
	game new.json 0 5
	same_as columns 1-3 pt-diff -f Cull --until 20ms --per second base.json new.json <<-'END'
		name|base|new
		Cull|400000000|500000000
		[whole]|400000000|500000000
	END
	run -1 pt-diff -f Cull -f Typo base.json new.json
	run -2 pt-diff -f Cull -f Typo --fail-above 50 base.json new.json
	[[ $output == *Typo* ]]
}

# requests FILE USUAL SLOW: 200 spans on two threads, of which 4 are slow, in us.
requests() {
	awk -v usual="$2" -v slow="$3" 'BEGIN {
		for (i = 0; i < 200; i++)
			printf "%s{\"ph\":\"X\",\"name\":\"Request\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"dur\":%d}\n",
				i ? "," : "[", i % 2, 10000 * i, i < 4 ? slow : usual
		print "]"
	}' >"$1"
}

@test "--stat compares durations over all threads, so a worse p99 fails at the same mean" {
	requests base.json 1000 1000
	requests new.json 918 5018
	run -0 pt-diff --fail-above 5 base.json new.json
	run -1 pt-diff --fail-above 5 --stat p99 base.json new.json
	[[ $output == *"regression: Request: +4.02 ms (+401.8%)"* ]]
	for want in median=918000 p90=918000 p99=5018000 max=5018000 mean=1000000; do
		[[ $(pt-diff --stat "${want%=*}" --format tsv base.json new.json | cell Request new) == "${want#*=}" ]]
	done
	runs a 1
	run -2 pt-diff --stat p99 a1 a1
	[[ $output == *"only samples"* ]]
	run -2 pt-diff --stat p99 --per second base.json new.json
}

@test "a run without a span has no duration for it, not a zero" {
	for i in 1 2 3; do game "base$i" 0 4 && game "new$i" 0 4; done
	requests base4 1000 1000
	requests new4 2000 2000
	[[ $(pt-diff --stat max --format tsv base? --vs new? | cell Request delta) == 1000000 ]]
}

@test "--max-memory bounds the table of runs" {
	needs_plain_build
	mkdir runs
	for i in {1..40}; do seq -f "f${i}_%g 1" 500 >"runs/$i"; done
	for tool in pt-diff pt-trend; do
		run -2 "$tool" --max-memory 2M runs runs
		[[ $output == *"runs/"*"--max-memory"* ]]
	done
}
