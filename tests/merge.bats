load helper

PPROF=$DATA/pprof
RUNS=("$PPROF"/run{1,2,3}.pb.gz)
MIXED=("${RUNS[0]}" "$GAME" "$PPROF"/{go-heap,python-ddtrace,cpp-mangled}.pb.gz
	"${RUNS[1]}" "$DATA/before.prof" "$PPROF/go-cpu.pb.gz" "${RUNS[2]}")

# capture FILE ATTRS: a section with the lines on standard input.
capture() {
	{ echo "PT|1${2:+|$2}" && cat && echo END; } | tabs >"$1"
}

# one FILE ATTRS MODULE FRAME: a capture of one sample in one frame.
one() {
	printf '%s\n' 'V|n|count' "M|1|$3" "F|1|$4" 'N|1|0|1' 'S|1|0|0|||1' |
		capture "$1" "$2"
}

# lines KINDS ARGUMENT...: those lines of the merge.
lines() {
	pt-merge "${@:2}" | grep -E "^($1)"$'\t'
}

# random SEED: a capture drawn from few enough parts that seeds share many.
random() {
	awk -v seed="$1" 'function roll(n) { return int(rand() * n) }
	BEGIN {
		srand(seed)
		print "PT|1|duration=" roll(99) "|period=" roll(9) "|comment=c" roll(5)
		print "V|m" roll(2) "|count\nV|wall|" (roll(2) ? "ms" : "ns")
		for (i = 1; i <= 3; i++) {
			start[i] = 4096 * (1 + roll(99))
			printf "M|%d|/%d/lib%d|build_id=%d|start=0x%x|limit=0x%x|offset=0x%x\n",
			    i, roll(2), roll(2), roll(2), start[i], start[i] + 99, 16 * roll(2)
			print "T|" i "|t" roll(3) "|tid=" roll(2)
			print "L|" i "|k" roll(2) "=" roll(2) "|k" roll(2) "=" roll(2)
		}
		for (i = 1; i <= 8; i++) {
			m = 1 + roll(3)
			printf "F|%d|f%d|%d|%d.c|%d|0x%x|color=%d\n", i, roll(4), m,
			    roll(2), roll(2), start[m] + 16 * roll(2), roll(2)
			print "N|" i "|" roll(i) "|" 1 + roll(i)
		}
		for (i = 0; i < 20; i++)
			print "S|" roll(9) "|" roll(4) "|" roll(4) "|||" roll(9) - 2 "|" roll(9)
		print "END"
	}' | tabs
}

many() {
	local i

	mkdir in
	for ((i = 10; i < 10 + $1; i++)); do
		random "$i" >"in/$i"
	done
}

table() {
	pt-top --format tsv "$@" 2>/dev/null |
		awk -F'\t' '$2 || $4 { print $1, $2, $4 }'
}

@test "three runs at different addresses have pprof's numbers and one module" {
	pt-merge "${RUNS[@]}" >merged
	pt-top --format tsv merged >top
	[[ $(sum self <top) == 2210000000 ]]
	[[ $(cell main.Price total <top) == 880000000 ]]
	[[ $(grep -c '^M.*shop-pie' merged) == 1 ]]
	[[ $(grep -c $'^F.*\truntime/pprof.Do\t' merged) == 1 ]]
	grep -q '^PT.*runs=3' merged
}

@test "the weight of every function is conserved, in every metric" {
	many 12
	for by in address line function; do
		pt-merge --by "$by" --drop threads,labels in "${MIXED[@]}" >merged
		for metric in m0 m1 wall calls cpu alloc_space; do
			table -m "$metric" in "${MIXED[@]}" >want
			(($(wc -l <want) > 1))
			table -m "$metric" merged | diff - want
		done
	done
}

@test "merging merges equals merging all" {
	many 30
	set -- in/1* "${MIXED[@]}" in/[23]*
	for by in address line function; do
		pt-merge --by "$by" "$@" >all
		grep -q drawMesh all
		for cut in 1 7 14 25; do
			pt-merge --by "$by" "${@:1:cut}" >first
			pt-merge --by "$by" "${@:cut+1}" >rest
			pt-merge --by "$by" first rest | diff - all
		done
		pt-merge --by "$by" all | diff - all
	done
}

@test "the output is the same whatever -j is, and from one stream" {
	many 60
	for by in address line function; do
		pt-decode in "${MIXED[@]}" | pt-merge --by "$by" >want 2>warning
		grep -q drawMesh want
		for jobs in 1 2 3 16; do
			pt-merge --by "$by" -j "$jobs" in "${MIXED[@]}" 2>stderr |
				cmp - want
			grep -v 'names are missing' stderr | cmp - warning
		done
	done
}

@test "stacks come in the order first seen, each once, without times" {
	capture a <<-'END'
		V|n|count
		F|1|x|0|||
		F|2|y|0|||
		N|1|0|1
		N|2|0|2
		S|2|0|0|5|10|1
		S|1|0|0|20||0.5
		K|0|7|mark
		code|00ff
		S|2|0|0|30||4
	END
	same_as lines 'F|S|K|code' a a <<-'END'
		code|00ff
		F|1|y|0|||
		S|1|0|0|||10
		F|2|x|0|||
		S|2|0|0|||1
	END
}

@test "modules match by build id and base name, and addresses by offset" {
	one a '' '/a/lib.so|build_id=1|start=0x5000|limit=0x6000|offset=0x1000' 'f|1|||0x5010'
	one b '' '/b/lib.so|build_id=1|start=0x8000|limit=0xb000' 'f|1|||0x9010'
	one c '' '/a/lib.so|build_id=2' 'f|1|||0x1010'
	one d '' '/a/other.so|build_id=1' 'f|1|||0x1010'
	same_as lines 'M|F|S' a b <<-'END'
		M|1|/a/lib.so|build_id=1|start=0x4000|limit=0x7000|offset=0x0
		F|1|f|1|||0x5010
		S|1|0|0|||2
	END
	[[ $(lines S a c d | wc -l) == 3 ]]
}

@test "without a build id modules match by path, but anonymous memory does not" {
	one a '' '/a/lib.so|start=0x1000' 'f|1|||0x1010'
	one b '' '/a/lib.so|start=0x7000' 'f|1|||0x7010'
	one c '' '/c/lib.so|start=0x1000' 'f|1|||0x1010'
	one d '' '|start=0x1000' 'f|1|||0x1010'
	one e '' '|start=0x7000' 'f|1|||0x7010'
	[[ $(lines S a b c d e | cut -f7 | xargs) == '2 1 1 1' ]]
}

@test "by line and by function, frames keep what the inputs agree on" {
	one a '' '/v1/app|build_id=1' 'f|1|f.c|3|0x10|start_line=1|color=5'
	one b '' '/v2/app|build_id=2' 'f|1|f.c|3|0x20|start_line=1|color=6'
	one c '' '/v2/lib' 'f|1|g.c|9|0x30'
	same_as lines 'M|F|S' --by line a b <<-'END'
		M|1|app
		F|1|f|1|f.c|3||start_line=1
		S|1|0|0|||2
	END
	[[ $(lines S --by line a b c | wc -l) == 2 ]]
	same_as lines 'M|F|S' --by function a b c <<-'END'
		F|1|f|0|||
		S|1|0|0|||3
	END
}

@test "threads match by name and labels as sets, and each can be dropped" {
	capture a <<-'END'
		V|n|count
		T|1|io|tid=1|pid=7
		T|2|io|tid=2|pid=7
		T|3||tid=3
		L|1|b=2|a=1
		L|2|a=1|b=2
		L|3|thread_id=3
		S|0|1|1|||1
		S|0|2|2|||2
		S|0|3|3|||4
	END
	same_as lines 'T|L|S' a <<-'END'
		T|1|io|pid=7
		L|1|a=1|b=2
		S|0|1|1|||3
		T|2||tid=3
		L|2|thread_id=3
		S|0|2|2|||4
	END
	same_as lines 'T|L|S' --drop threads a <<-'END'
		L|1|a=1|b=2
		S|0|0|1|||3
		S|0|0|0|||4
	END
	[[ $(lines 'T|L' --drop labels a | cut -f1 | xargs) == 'T T' ]]
	[[ $(lines 'T|L|S' --drop threads,labels a) == $'S\t0\t0\t0\t\t\t7' ]]
	run -2 pt-merge --drop times a
}

@test "metrics are united and converted, and differing defaults draw a warning" {
	printf '%s\n' 'V|wall|ms' 'S|0|0|0|||2' | capture a
	printf '%s\n' 'V|n|count' 'V|wall|us' 'S|0|0|0|||7|3' | capture b
	run -0 --separate-stderr lines 'V|S' a b
	[[ $output == $'V\twall\tnanoseconds\nV\tn\tcount\nS\t0\t0\t0\t\t\t2003000\t7' ]]
	[[ $stderr == *'default metrics differ (wall, n)'* ]]
	pt-merge -m n a b 2>stderr | pt-top --format tsv >top
	[[ $(sum self <top) == 7 && ! -s stderr ]]
	run -2 pt-merge -m nothing a b
}

@test "a metric that comes late leaves earlier sums as they were" {
	for i in {1..20}; do
		printf '%s\n' "V|m$i|count" "T|1|t$i" "S|0|1|0|||$i" | capture "in$i"
	done
	pt-merge -m m1 in{1..20} >merged
	for i in 1 8 9 20; do
		[[ $(pt-top -m "m$i" --by thread --format tsv merged | cut -f1,2 | sed 1d) == "t$i"$'\t'"$i" ]]
	done
}

@test "units of two kinds are an error that names the input" {
	printf '%s\n' 'V|x|ms' 'S|0|0|0|||2' | capture a
	printf '%s\n' 'V|x|bytes' 'S|0|0|0|||2' | capture b
	for jobs in 1 4; do
		run -2 --separate-stderr pt-merge -j "$jobs" a a a b b
		[[ $stderr == 'pt-merge: b: the unit of x is bytes'* ]]
	done
}

@test "a sum past 64 bits is an error" {
	printf '%s\n' 'V|n|count' 'S|0|0|0|||9223372036854775807' | capture a
	run -2 --separate-stderr pt-merge a a
	[[ $stderr == *'a sum of n overflows 64 bits' ]]
}

@test "runs and durations add; the earliest start and common attrs stay" {
	one a 'start=50|clock=unix|duration=5|period=1|pid=1|host=h|comment=x' m 'f|1|||'
	one b 'start=9|duration=6|period=4|pid=2|host=h|runs=3' m 'f|1|||'
	one c 'start=20|clock=unix|period=2|host=h|comment=y\nx' m 'f|1|||'
	same_as lines PT a b c <<-'END'
		PT|1|source=merge|format=pts|host=h|default=n|runs=5|start=20|clock=unix|duration=11|period=4|comment=x\ny
	END
}

@test "a merge of filtered captures remembers the totals before the filter" {
	pt-filter -f Render "$GAME" >part
	pt-top --of-capture --format tsv part part | cut -f1-5 >want
	grep -q drawMesh want
	pt-merge part part | pt-top --of-capture --format tsv | cut -f1-5 | diff - want
}

@test "--to and the ending of -o write other formats" {
	pt-merge "${RUNS[@]}" | pt-encode --to pprof >want
	pt-merge --to pprof "${RUNS[@]}" | cmp - want
	pt-merge -o default.pgo "${RUNS[@]}"
	cmp default.pgo want
	pt-merge -o merged.txt "${RUNS[@]}"
	pt-merge "${RUNS[@]}" | cmp - merged.txt
}

@test "--files-from follows the operands, and takes folders and standard input" {
	many 3
	pt-merge "$GAME" in/12 in >want
	printf 'in/12\r\n\r\nin\r\n' >list
	pt-merge --files-from list "$GAME" | cmp - want
	printf '%s\n' "$GAME" in/12 in | pt-merge --files-from - | cmp - want
	run -2 --separate-stderr pt-merge --files-from /dev/null
	[[ $stderr == *'the list is empty' ]]
}

@test "the first bad input fails the run, is named, and spares the old output" {
	many 40
	head -c 500 "${RUNS[0]}" | tee in/25 >in/45
	echo old >out
	for jobs in 1 8; do
		run -2 --separate-stderr pt-merge -j "$jobs" -o out in
		[[ $stderr == 'pt-merge: in/25: byte '* && $stderr != *in/45* ]]
		[[ $(cat out) == old ]]
	done
	run -2 bash -c 'pt-merge in | pt-top'
}

@test "--keep-going merges the rest and exits 2" {
	head -c 500 "${RUNS[0]}" >bad
	run -2 --separate-stderr pt-merge --keep-going -j 3 -o out bad "${RUNS[@]}" missing
	[[ $stderr == *'bad: '* && $stderr == *'missing: '* ]]
	head -n 1 out | grep -q 'incomplete=1'
	pt-merge "${RUNS[@]}" | cmp - <(sed 's/\tincomplete=1//' out)
}

# large SEED: a pprof profile of some 300,000 nodes, and its stacks in SEED.txt.
large() {
	awk -v seed="$1" 'BEGIN {
		srand(seed)
		for (i = 0; i < 16000; i++) {
			stack = "main"
			for (depth = 4 + int(rand() * 44); depth > 0; depth--)
				stack = stack ";f" int(rand() * (depth % 8 ? 3 : 40))
			print stack, 1 + i % 5
		}
	}' >"$1.txt"
	pt-encode "$1.txt" -o "$1.pb.gz"
}

@test "large profiles, read a part at a time, have the same sums and order" {
	large 1
	large 2
	large 3
	pt-top --format tsv 1.pb.gz 2.pb.gz |
		cmp - <(pt-top --format tsv 1.txt 2.txt)
	pt-merge -j 1 {1,2,3,1}.pb.gz -o merged.pb.gz
	pt-encode --to folded merged.pb.gz | sort | cmp - <(
		awk '{ n[$1] += $2 } END { for (s in n) print s, n[s] }' {1,2,3,1}.txt |
			sort
	)
	pt-decode {1,2,3,1}.pb.gz | pt-merge -o piped.pb.gz
	cmp merged.pb.gz piped.pb.gz
	pt-merge -j 4 --max-memory 40m {1,2,3,1}.pb.gz -o threads.pb.gz
	cmp merged.pb.gz threads.pb.gz
}

@test "pt-top does not hold the whole tree of a large profile" {
	large 1
	run -2 pt-tree --max-memory 3m 1.pb.gz
	pt-top --max-memory 3m --format tsv 1.pb.gz >top
	[[ $(cell main total <top) == 48000 ]]
}

@test "a thread may hand its merge over in the middle of a capture" {
	many 60
	pt-merge -j 1 in "${MIXED[@]}" >expected 2>/dev/null
	grep -q drawMesh expected
	pt-merge -j 7 --max-memory 2m in "${MIXED[@]}" 2>/dev/null | cmp - expected
}

@test "captures written as one keep a period only if they share it" {
	one a 'period=5|period_type=cpu' m 'f|1|||'
	one b 'period=7|period_type=cpu' m 'f|1|||'
	pt-encode --to pprof a a | pt-decode | head -n 1 | grep -q 'period=5'
	pt-encode --to pprof a b | pt-decode | head -n 1 >first
	[[ $(cat first) == *period_type=cpu* && $(cat first) != *period=* ]]
}

@test "100,000 inputs take little memory" {
	needs_plain_build
	one a '' m 'f|1|||'
	awk 'BEGIN { while (i++ < 100000) print "a" }' >list
	command time -f %M -o memory pt-merge -j 2 --files-from list >merged
	grep -qx $'S\t1\t0\t0\t\t\t100000' merged
	(($(cat memory) < 20000))
}

@test "the merge counts against --max-memory" {
	many 60
	pt-merge --max-memory 60k -j 1 in/10 >/dev/null
	run -2 --separate-stderr pt-merge --max-memory 60k -j 1 in
	[[ $stderr == *'the merge so far: needs more than the memory limit'* ]]
}

@test "the number of runs survives pprof, and folded says that it is lost" {
	pt-merge "$GAME" "$GAME" -o two.pb.gz
	pt-merge two.pb.gz "$GAME" | head -n 1 | grep -q $'\truns=3'
	run -0 pt-merge two.pb.gz -o two.folded
	[[ $output == *"the number of runs"* ]]
}

@test "the mark of lost input survives conversion, or is said to be lost" {
	for out in a.pb.gz a.folded; do
		run -2 pt-encode --keep-going "$GAME" missing -o "$out"
		pt-decode "$out" | grep -q 'incomplete=1'
		pt-encode "$out" -o "again.$out"
		pt-decode "again.$out" | grep -q 'incomplete=1'
	done
	run -0 pt-encode a.pb.gz -o a.tsv
	[[ $output == *"the capture is incomplete"* ]]
}

@test "a filter option gives the pipeline's bytes on any number of threads" {
	for i in $(seq 12); do
		printf 'main;Render;draw%s %s\nmain;Update 5\n' "$i" "$i" >"$i.folded"
	done
	echo 'main;Rare 100' >z.folded
	pt-filter -f Render -f Rare ./*.folded | pt-merge >want
	[[ $(pt-top --format tsv want | sum self) == 178 ]]
	for jobs in 1 4; do
		pt-merge -j "$jobs" -f Render -f Rare ./*.folded 2>&1 | cmp - want
	done
	run -1 pt-merge -j 4 -f Absent ./*.folded
	same_as pt-encode --to folded -f Rare ./*.folded <<<'Rare 100'
}

@test "the tracks of a thread merge into that thread, and frame marks go" {
	tabs >in.pts <<-'STREAM'
		PT|1
		V|wall|nanoseconds
		F|1|f
		N|1|0|1
		T|1|gpu|tid=7|track=1
		T|2|gpu|tid=7|track=2
		S|1|1|0|0|5|5
		S|1|2|0|2|6|6
		K|0|0|Frame|kind=frame
		END
	STREAM
	pt-merge in.pts >merged
	same_as grep '^[TSK]' merged <<-EOF
		T|1|gpu|tid=7
		S|1|1|0|||11
	EOF
	[[ $(pt-encode --to pprof in.pts | pt-decode | awk '/^S/ { print $NF }') == 11 ]]
}

@test "--files-from skips blank lines, and blanks around a path" {
	echo 'main;a 3' >'a b'
	printf ' \t\n a b \r\n\n' >list
	same_as pt-merge --files-from list --to folded <<<'main;a 3'
}
