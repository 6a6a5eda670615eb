#!/usr/bin/env bats
# The text of perf script.

load helper

# stacks FILE: its stacks, which must be read without a warning.
stacks() {
	pt-decode "$1" 2>said | pt-encode --to folded 2>/dev/null
	diff /dev/null said
}

# columns LIST FILE: those columns of its records, with tabs between.
columns() {
	pt-encode --to tsv "$2" | LIST=$1 awk -F'\t' '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		{
			n = split(ENVIRON["LIST"], names, ",")
			for (i = 1; i <= n; i++)
				printf "%s%s", names[i] in at ? $at[names[i]] : "?", i < n ? "\t" : "\n"
		}'
}

# Each layout of one recording becomes a file that is named for its options.
split_layouts() {
	awk '/^== -F / { close(file); file = "F" $3 $4; next } { print >file }' \
		"$DATA/perf/layouts.txt"
}

@test "every layout of a recording gives the same samples and threads" {
	split_layouts
	layouts=(F*)
	[[ ${#layouts[@]} == 42 ]]
	for file in "${layouts[@]}"; do
		echo "$file"
		pt-top --format tsv --by thread,function "$file" 2>said >top
		diff /dev/null said
		[[ $(cell toy::add self <top | paste -sd ' ') == @(4|2 2) ]]
		[[ $(sum self <top) == 4 ]]
		if [[ $file != *-G ]]; then
			[[ $(cell main total <top) == 2 ]]
		fi
		if [[ $file == F+* || $file == Fcomm* ]]; then
			[[ $(cut -f 1 top | LC_ALL=C sort -u | paste -sd ,) == "Job Worker 2,thread,toy" ]]
		fi
	done
}

@test "times, threads, cpus, modules, addresses and periods are kept" {
	split_layouts
	same_as columns thread,tid,time,labels,module,address,samples,cpu-clock:u F+pid <<-'E'
		toy|8427|0|cpu=1|/opt/toy/toy|0x1225|1|6711409
		Job Worker 2|8444|12828000|cpu=1|/opt/toy/toy|0x1225|1|6711409
		toy|8427|25932000|cpu=1|/opt/toy/toy|0x1225|1|6711409
		Job Worker 2|8444|56410000|cpu=1|/opt/toy/toy|0x1225|1|6711409
	E
	pt-decode F+pid >out.pts
	grep -q 'start=2568709348000' out.pts
	grep -q 'duration=56410000' out.pts
	grep -qx "$(tabs <<<'T|2|Job Worker 2|tid=8444|pid=8427')" out.pts
	grep -qx "$(tabs <<<'V|cpu-clock:u|nanoseconds')" out.pts
}

@test "each event is a metric, as in perf report, and side-band records are no samples" {
	run -0 --separate-stderr pt-top --format tsv -m page-faults "$DATA/perf/arena-two-events.perf.txt"
	[[ -z $stderr ]]
	[[ $(sum self <<<"$output") == 13644 ]]
	[[ $(cell LoadAssets self <<<"$output") == 13448 ]]
	pt-decode "$DATA/perf/arena-two-events.perf.txt" >out.pts
	grep -q 'format_version=6.1.187' out.pts
}

@test "a command may hold blanks, digits, brackets and colons, and may change" {
	tabs >in <<-'E'
		t 41 10.000100: 5 cycles:
		io [1] pool:3 42 [000] 10.000200001: 6 cycles:u:
		sshd: v1.5: a|40/43 [001] 10.000300: 7 cpu-clock/period=7/:
		#1 of 2 44 10.000400: cycles:
		:-1 -1/-1 [002] 10.000050: 9 cycles:
		renamed 41 10.000500: 1 cycles:
	E
	same_as columns thread,tid,time,cycles,cycles:u,cpu-clock/period=7/ in <<-'E'
		t|41|0|5|0|0
		io [1] pool:3|42|100001|0|6|0
		sshd: v1.5: a|43|200000|0|0|7
		#1 of 2|44|300000|1|0|0
		:-1|-1|-50000|9|0|0
		renamed|41|400000|1|0|0
	E
}

@test "without a time, a lone number is the tid, and a second is the period" {
	printf 'java 19983 cycles: \n\t1 f (m)\n\nJob Worker 2 19984 cycles: \n\t1 f (m)\n' >in
	same_as columns thread,tid,cycles in <<-'E'
		java|19983|1
		Job Worker 2|19984|1
	E
	printf 'java 19983 2500 cycles: \n\t1 f (m)\n' >in
	same_as columns thread,tid,cycles in <<<'java|19983|2500'
	printf 'Job Worker 2 19984 cycles: \n\t1 f (m)\n' >in
	same_as columns thread,tid,cycles in <<<'Job Worker 2|19984|1'
}

@test "a symbol is kept as printed, less its offset, and modules hold anything" {
	tabs >in <<-'E'
		game 1 1.000000: 1 cycles:
		|1 (anonymous namespace)::f(int) const+0x1f (/data/My Game (x86)/libgame.so)
		|2 Ptr::operator->+0x2 (/opt/a (deleted))
		|3 La/B;::c->Ld/E;::f ([JIT app cache])
		|4 operator()
		|5 -[View draw:] 12 at: (/opt/a+0x5)
		|6 _ZN4game4tickEi+0x6 (/opt/a)
	E
	pt-top --format tsv in | cut -f 1 | tail -n +2 | LC_ALL=C sort >got
	diff - got <<-'E'
		(anonymous namespace)::f(int) const
		-[View draw:] 12 at:
		La/B;::c->Ld/E;::f
		Ptr::operator->
		game::tick(int)
		operator()
	E
	pt-decode in | awk -F'\t' '$1 == "M" { print $3 }' >got
	diff - got <<-'E'
		/opt/a
		[JIT app cache]
		/opt/a (deleted)
		/data/My Game (x86)/libgame.so
	E
	pt-top --no-demangle --format tsv in | cell _ZN4game4tickEi total
}

@test "a frame without a symbol is named for its module" {
	tabs >in <<-'E'
		game 1 1.000000: 1 cycles:
		|1 [unknown] (/usr/lib/libc.so.6)
		|2 [unknown] ([kernel.kallsyms])
		|3  (/tmp/perf-1.map)
		|4 [unknown] ([unknown])
		|5 [unknown]
	E
	same_as stacks in <<<'[unknown];[unknown];[perf-1.map];[kernel.kallsyms];[libc.so.6] 1'
}

@test "inlined calls are frames, in the module of the address that they share" {
	[[ $(pt-top --format tsv "$DATA/perf/arena-inline.perf.txt" | cell _M_run total) == 31 ]]
	tabs >in <<-'E'
		game 1 1.000000: 1 cycles:
		|12b8 dot+0x2e
		  vec.h:13 (inlined)
		|12b8 shade+0x2e (/opt/game)
		  game.c:40 (discriminator 2)
		|2724 start_impl+0x84 (inlined)
		|11c0 [unknown] (/lib/libc.so.6)
		  libc.so.6[11c0]
		|11d0 _start+0x20 (/opt/game)
		  ??:0
	E
	pt-decode in 2>said | grep ^F >got
	diff /dev/null said
	tabs <<-'E' | diff - got
		F|1|_start|1|||0x11d0
		F|2|[libc.so.6]|2|||0x11c0
		F|3|start_impl|0|||0x2724
		F|4|shade|1|game.c|40|0x12b8
		F|5|dot|1|vec.h|13|0x12b8|inline=1
	E
}

@test "a tracepoint's payload is no frame, with or without a time" {
	for time in '    20.000000:' ''; do
		printf "        zone srv    77 [000]$time %s\n" \
			'syscalls:sys_enter_brk: brk: 0x00000000' \
			'probe:free: page ffff888100000000 order 3' \
			'sched:sched_switch: next_prio=120 ffffffff823e9b3e __schedule ([kernel.kallsyms])' >in
		same_as columns thread,stack,probe:free in <<-'E'
			zone srv|[unknown]|0
			zone srv|[unknown]|1
			zone srv|__schedule|0
		E
	done
}

@test "a branch is counted at its source, and a branch stack is no frame" {
	cat >in <<-'E'
		 game 7 1.000000: 1 branches:            401000 from+0x1 (/opt/g) =>           402000 to+0x0 (/opt/g)
		 game 7 1.000001: 1 cycles:            401000 from+0x1 (/opt/g) 0x401000/0x402000/P/-/-/0  0x1/0x2/M/-/-/3
	E
	same_as stacks in <<<'from 2'
}

@test "a physical address is no frame, and no part of a name" {
	printf 'g 7 1.000000: 1 cycles: %16s f+0x1 (/g)%16s\n' 401000 1c2f40 >flat
	same_as stacks flat <<<'f 1'
	printf 'g 7 1.000000: 1 cycles:\n\t%16s f+0x1 (/g)\n%16s\n' 401000 1c2f40 >graph
	same_as stacks graph <<<'f 1'
}

@test "text that was pasted or saved on Windows reads the same" {
	split_layouts
	for file in F+pid F+pid-G F+srcline Fcomm,tid,ip,sym Fcomm,tid,period,event,ip,sym; do
		stacks "$file" >want
		grep -q ' [1-9][0-9]*$' want
		{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$file"; } >crlf
		iconv -f UTF-8 -t UTF-16LE crlf >utf16
		expand "$file" >expanded
		unexpand "$file" >unexpanded
		sed 's/ *$//' "$file" >trimmed
		sed $'s/  /\xc2\xa0 /g' expanded >some-no-break
		sed $'s/ /\xc2\xa0/g' "$file" >all-no-break
		for copy in crlf utf16 expanded unexpanded trimmed {some,all}-no-break; do
			echo "$file $copy"
			stacks "$copy" | diff want -
		done
	done
	for file in F+pid F+pid-G F+srcline; do
		stacks "$file" >want
		sed 's/^[[:blank:]]*//; /^$/d' "$file" | tr -s ' ' >squeezed
		stacks squeezed | diff want -
		tr '\t' ' ' <"$file" >spaced
		stacks spaced | diff want -
	done
}

@test "the last record needs no blank line, nor even a newline" {
	printf 'g 1 1.000001: 1 cycles: \n\t1 draw (g)\n\t2 main (g)' >in
	same_as stacks in <<<'main;draw 1'
}

@test "other lines get one warning, wherever they are" {
	tabs >in <<-'E'
		|3 orphan (g)
		 instruction trace error type 1 time 50.000000100 cpu 0 pid 61 tid 61 ip 0 code 8: Lost trace data
		game 61 [000] 50.001000: 1 cycles:
		|1 draw (g)
		Warning:
		|2 main (g)

		12 out of order events recorded.
		Error 5 reading: /opt/g
	E
	run -0 --separate-stderr pt-top --format tsv in
	[[ $(cut -f 1,2,4 <<<"$output" | tail -n +2 | paste -sd '\t') == "$(tabs <<<'draw|1|1|main|0|1')" ]]
	[[ $stderr == "pt-top: in: skipped 5 lines that are not part of a perf script record (the first is line 1)" ]]
}

@test "a header without samples is an empty capture" {
	sed '/^[^#]/,$d' "$DATA/perf/arena-two-events.perf.txt" >in
	run -0 --separate-stderr pt-top --format tsv in
	[[ ${#lines[@]} == 1 && -z $stderr ]]
}

@test "a period or a time past 64 bits is an error that says where" {
	printf 'g 1 1.000001: 1 cycles:\ng 1 1.000002: 9223372036854775808 cycles:\n' >in
	run -2 --separate-stderr pt-top in
	[[ $stderr == "pt-top: in: line 2: the period 9223372036854775808 overflows 64 bits" ]]
	printf 'g 1 99999999999.000001: 1 cycles:\n' >in
	run -2 --separate-stderr pt-top in
	[[ $stderr == "pt-top: in: line 1: the time 99999999999.000001 overflows"* ]]
}

@test "a record that never ends meets the limit on depth" {
	{ echo 'g 1 1.000001: 1 cycles:' && yes $'\t1 f (g)' | head -n 3000000 || true; } >in
	run -2 --separate-stderr pt-top in
	[[ $stderr == *"in: line "*"deeper than the limit"* ]]
}

@test "memory does not grow with the samples" {
	awk 'BEGIN {
		for (i = 0; i < 300000; i++)
			printf "g 1 %d.000001: %d cycles: \n\t1 f%d (g)\n\t2 main (g)\n\n", i, i, i % 7
	}' | pt-top --max-memory 64K --format tsv >top
	[[ $(cell main total <top) == 300000 ]]
}

@test "page sizes, named branches and tracing data are no part of a stack" {
	while read -r file want; do
		run -0 --separate-stderr pt-encode --to folded "$DATA/perf/$file"
		[[ $output == "$want" && $stderr != *skipped* ]]
		sed 's| 4K$| N/A 2M|' "$DATA/perf/$file" >larger
		[[ $(pt-encode --to folded larger) == "$want" ]]
	done <<-EOF
		spec-page-size.txt hot 3
		spec-page-size-g.txt main;hot 3
		branch-stack.txt hot 2
		spec-branch-stack.txt hot 2
		simpleperf-tracing.txt main;load 1
	EOF
}

@test "off-CPU time is in nanoseconds, and its stamp is no time" {
	pt-decode "$DATA/perf/offcpu.txt" >out.pts
	grep -q $'^V\toffcpu-time\tnanoseconds' out.pts
	grep -q $'\tduration=0\t' out.pts
	[[ $(pt-top -m offcpu-time --format tsv out.pts | cell wait_for_job self) == 20123456 ]]
}

@test "text cut inside a line is refused, unless only the newline is missing" {
	text=$(<"$DATA/perf/offcpu.txt")
	for end in 'spi' 'main+0x2' '(/opt/ser' '184467' 'offcpu-time:' 'wait_for'; do
		printf %s "${text%%"$end"*}$end" >short
		run -2 pt-top short
		[[ $output == *"cut short"* ]]
	done
	printf %s "$text" >whole
	run -0 --separate-stderr pt-top --format tsv whole
	[[ $(cell main total <<<"$output") == 2 && -z $stderr ]]
}

@test "samples that perf lost are counted" {
	cat "$DATA/perf/offcpu.txt" - >in <<-EOF
		server  4100 [000]   812.200000: PERF_RECORD_LOST lost 12
		server  4100 [000]   812.300000: PERF_RECORD_LOST lost 5
	EOF
	run -0 --separate-stderr pt-top in
	[[ $stderr == "pt-top: in: perf lost 17 samples while it recorded" ]]
}

@test "the recorded command line is in nothing that is written" {
	cp "$DATA/perf/cmdline.txt" in
	pt-info in | grep -q 'password=EXAMPLE'
	for to in pts pprof chrome speedscope tsv; do
		pt-merge --to "$to" in
		pt-encode --to "$to" in
	done 2>/dev/null >all
	pt-merge in -o default.pgo
	gzip -dc <default.pgo >>all
	grep -aq main all
	run -1 grep -a EXAMPLE all
}
