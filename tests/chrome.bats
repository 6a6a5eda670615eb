#!/usr/bin/env bats
# Reading Chrome traces, and the JSON layer under all three readers. The values
# for the recorded files are those of speedscope's importer.

load helper
load json

CHROME=$BATS_TEST_DIRNAME/data/chrome

# trace: the array form, from lines of a phase, ts, name (- for none) and dur.
trace() {
	awk '{
		printf "%s{\"ph\":\"%s\",\"ts\":%s", NR == 1 ? "[" : ",", $1, $2
		if ($3 != "-") printf ",\"name\":\"%s\"", $3
		print (NF > 3 ? ",\"dur\":" $4 : "") "}"
	} END { print "]" }'
}

# A tree of 20,000 slices with distinct starts, as lines for trace.
tree() {
	awk -v form="$1" 'function grow(depth,  start, name, n) {
		start = ++now
		name = "f" int(rand() * 9)
		if (form == "BE") print "B", start, name
		for (n = int(rand() * 5); n > 0 && depth < 8; n--) grow(depth + 1)
		if (form == "BE") print "E", ++now, name
		else print "X", start, name, ++now - start
	} BEGIN { srand(1); while (now < 40000) grow(0) }'
}

@test "traces from clang, cmake and node give their self, total and calls" {
	pt-top --format tsv "$CHROME/clang14.json.gz" >top
	[[ $(grep $'^Source\t' top | cut -f2,4,6) == $'298423000\t436429000\t111' ]]
	[[ $(sum self <top) == 909701000 ]]
	pt-top --format tsv "$CHROME/cmake.json.gz" >top
	[[ $(cell include total <top) == 20061000 ]]
	[[ $(sum self <top) == 48352000 ]]
	pt-top --format tsv "$CHROME/node20.json" >top
	[[ $(cell RunTimers calls <top) == 5 ]]
	[[ $(sum self <top) == 213940000 ]]
}

@test "spans come in order of start, parent first, exact to the nanosecond" {
	same_as records "$CHROME/fractional-unsorted.json" <<-'EOF'
		Frame|0|16650|9316|1
		Frame;Größe "q"\t🎮|25|1|1|1
		Frame;Draw|2400|7333|4833|1
		Frame;Draw;Draw|2907|2500|2500|1
		Frame;Draw|11900|0|0|1
		Load|900|5750|1500|1
		Load;Read|2400|4250|4250|1
	EOF
	printf 'X 1700000000000000.001 a 0.005\nX "1700000000000001" b 1\n' | trace >t
	same_as records t <<-'EOF'
		a|0|5|5|1
		b|999|1000|1000|1
	EOF
}

@test "the order and the form of the events do not matter" {
	tree BE | trace >t
	records t >want
	(($(wc -l <want) >= 20000))
	for form in BE X; do
		tree "$form" | sort -k3,3 -k2,2r | trace >t
		records t | cmp - want
	done
	tree X | trace >t
	records t | cmp - want
}

@test "at one time the longer slice is outer, and then the earlier in the file" {
	printf 'X 0 c 1\nX 0 a 2\nB 0 b\nE 2 b\nX 2 d 0\n' | trace >t
	same_as records t <<-'EOF'
		a|0|2000|0|1
		a;b|0|2000|1000|1
		a;b;c|0|1000|1000|1
		d|2000|0|0|1
	EOF
}

@test "an E closes the innermost B of its name, or else of any name" {
	trace >t <<-'EOF'
		E 0 -
		B 0 a
		B 1 b
		B 2 -
		E 3 z
		E 4 b
		B 5 c
		B 6 never
		E 7 c
		E 8 -
	EOF
	same_as records t 2>warning <<-'EOF'
		a|0|8000|3000|1
		a;b|1000|3000|2000|1
		a;b;(unnamed)|2000|1000|1000|1
		a;c|5000|2000|1000|1
		a;c;never|6000|1000|1000|1
	EOF
	grep -q 'left out 1 end with no begin' warning
}

@test "a B written before the E that ends at its time keeps its length" {
	for pairs in 'B 4 b,E 9 b,B 0 a,E 4 a' 'B 4 b,E 9 -,B 0 a,E 4 -' 'B 0 a,B 4 b,E 4 a,E 9 b'; do
		tr , '\n' <<<"$pairs" | trace >t
		same_as records t <<-'EOF'
			a|0|4000|4000|1
			b|4000|5000|5000|1
		EOF
	done
}

@test "an E just before its own B, at the same time, makes a slice of no length" {
	trace >t <<-'EOF'
		B 0 a
		E 1 b
		B 1 b
		E 2 c
		B 2 c
		E 4 c
		B 6 d
		E 8 a
		E 9 e
		B 9 e
		X 10 f 1
	EOF
	same_as records t <<-'EOF'
		a|0|8000|4000|1
		a;b|1000|0|0|1
		a;c|2000|2000|2000|1
		a;d|6000|2000|2000|1
		e|9000|0|0|1
		f|10000|1000|1000|1
	EOF
}

@test "a slice that was still running ends with the last of its thread" {
	echo '[{"ph":"B","ts":0,"name":"a"},{"ph":"X","ts":1,"name":"b"},
		{"ph":"X","ts":2,"name":"c","dur":-1},{"ph":"X","ts":3,"name":"d","tdur":2},
		{"ph":"X","ts":50,"name":"e","dur":1,"tid":2},{"ph":"C","ts":70}]' >t
	same_as records t <<-'EOF'
		a|0|5000|1000|1
		a;b|1000|4000|1000|1
		a;b;c|2000|3000|1000|1
		a;b;c;d|3000|2000|2000|1
		e|50000|1000|1000|1
	EOF
}

@test "slices that overlap keep their length, on tracks of their thread" {
	for events in 'X 0 a 5,X 3 b 9,X 4 c 1,X 6 d 7' \
		'B 0 a,B 3 b,X 4 c 1,E 5 a,B 6 d,E 12 b,E 13 d'; do
		tr , '\n' <<<"$events" | trace >t
		same_as records t 2>warning <<-'EOF'
			a|0|5000|5000|1
			d|6000|7000|7000|1
			b|3000|9000|8000|1
			b;c|4000|1000|1000|1
		EOF
		[[ ! -s warning ]]
		same_as lines_of T t <<-'EOF'
			1||tid=0|pid=0
			2||tid=0|pid=0|track=1
		EOF
	done
}

@test "with a thousand slices in flight, each keeps its length and tracks are reused" {
	awk 'BEGIN { for (i = 0; i < 5000; i++) print "X", i, "r", 1000 }' | trace >t
	[[ $(pt-top --format tsv t | cell r self) == 5000000000 ]]
	[[ $(lines_of T t | wc -l) == 1000 ]]
}

@test "clang's headers are calls, its later slice is outer, and its totals are no work" {
	same_as records "$CHROME/clang19.json" 2>warning <<-'EOF'
		ExecuteCompiler|0|100000|10000|1
		ExecuteCompiler;Frontend|10000|90000|20000|1
		ExecuteCompiler;Frontend;ParseClass|15000|5000|5000|1
		ExecuteCompiler;Frontend;Source|20000|60000|30000|1
		ExecuteCompiler;Frontend;Source;Source|20000|30000|20000|1
		ExecuteCompiler;Frontend;Source;Source;ParseClass|40000|10000|10000|1
		ExecuteCompiler;Frontend;Outer|90000|5000|0|1
		ExecuteCompiler;Frontend;Outer;Inner|90000|5000|5000|1
	EOF
	[[ ! -s warning ]]
	same_as lines_of L "$CHROME/clang19.json" <<-'EOF'
		1|cat=Source|detail=cart.h
		2|cat=Source|detail=money.h
	EOF
}

@test "a thread is a pid and a tid, which may be words or very large" {
	echo '[{"ph":"X","ts":0,"dur":1,"pid":1,"tid":140737488355327},
		{"ph":"X","ts":0,"dur":1,"pid":2,"tid":140737488355327},
		{"ph":"X","ts":0,"dur":1,"pid":"GPU 0","tid":"stream 7"},
		{"args":{"name":"Main"},"ph":"M","name":"thread_name","pid":2,"tid":"140737488355327"},
		{"ph":"M","name":"thread_name","pid":3,"tid":3,"args":{"name":"Unused"}},
		{"ph":"M","name":"process_name","pid":2,"args":{"name":"game"}}]' >t
	same_as lines_of T t <<-'EOF'
		1||tid=140737488355327|pid=1
		2|Main|tid=140737488355327|pid=2|process=game
		3|stream 7|tid=stream 7|pid=GPU 0
	EOF
}

@test "the category and string args are labels, and an E adds its own" {
	echo '[{"ph":"B","ts":0,"cat":"gfx","args":{"n":1,"state":"new","list":["x"],
		"data":{"url":"a=b","deep":{"no":"x"}}}},
		{"ph":"E","ts":1,"args":{"state":"done"}}]' >t
	same_as lines_of L t 2>warning <<<'1|cat=gfx|data.url=a=b|n#=1|state=done'
	grep -q 'left out 2 nested args' warning
}

# numbered COUNT: slices with a number that repeats, and two that never do.
numbered() {
	awk -v count="$1" 'BEGIN {
		for (i = 0; i < count; i++)
			printf "%s{\"ph\":\"X\",\"name\":\"op\",\"ts\":%d,\"dur\":1,\"args\":{\"device\":%d,\"id\":%d,\"rate\":%d.5}}\n",
			    i ? "," : "[", i, i % 2, i, i
		print "]"
	}'
}

@test "a numeric arg is a label only if it has few values in the whole trace" {
	numbered 1000 >t
	same_as lines_of L t <<-'EOF'
		1|device#=0
		2|device#=1
	EOF
	[[ $(lines_of S t | sed -n '1p;$p' | cut -f8-) == $'arg.id=0\targ.rate=0.5\narg.id=999\targ.rate=999.5' ]]
}

@test "numbers that differ in every span take no memory in a report" {
	numbered 30000 >t
	[[ $(pt-top --format tsv --max-memory 2MB t | cell op calls) == 30000 ]]
	[[ $(pt-decode t | pt-top --format tsv --max-memory 200KB | cell op calls) == 30000 ]]
}

@test "command lines, hosts and users stay out of the stream" {
	echo '{"host_name":"secret","metadata":{"command_line":"secret","user":"secret"},"traceEvents":[
		{"ph":"M","name":"process_name","args":{"name":"train.py --token=secret"}},
		{"ph":"M","name":"process_labels","args":{"labels":"secret"}},
		{"ph":"X","ts":0,"dur":1,"args":{"cmdline":"db -p secret","k":"v"}}]}' >t
	pt-decode t >stream 2>warning
	grep -q 'process=train.py$' stream
	run -1 grep secret stream
	grep -q 'left out 1 command line' warning
}

@test "an arg too long for a label is left out" {
	printf '[{"ph":"X","ts":0,"dur":1,"args":{"shot":"%05000000d","k":"v"}}]' 0 >t
	same_as lines_of L t <<<'1|k=v'
}

@test "an instant is a span of no length and no call, or else a bookmark" {
	echo '[{"ph":"X","ts":0,"dur":9,"name":"a"},{"ph":"i","ts":1,"name":"hit"},
		{"ph":"R","ts":3,"name":"paint"},{"ph":"I","ts":2,"name":"level 2","s":"g"}]' >t
	same_as records t <<-'EOF'
		a|0|9000|9000|1
		a;hit|1000|0|0
		a;paint|3000|0|0
	EOF
	same_as lines_of K t <<<'0|2000|level 2'
}

@test "each series of a counter has its name, type and exact value" {
	echo '[{"args":{"used":18446744073709551615,"load":0.10},"ph":"C","ts":1,"name":"heap"},
		{"ph":"C","ts":0,"name":"fps","args":{"value":-60}},
		{"ph":"C","ts":2,"name":"pool","id":3,"args":{"full":true}}]' >t
	pt-decode t | awk -F'\t' -v OFS='\t' '
		$1 == "F" { name = $3 } $1 == "C" { print name, $4, $5, $6 }' >counters
	same_as cat counters <<-'EOF'
		fps|0|i64|-60
		heap.used|1000|u64|18446744073709551615
		heap.load|1000|f64|0.10
		pool[3].full|2000|bool|true
	EOF
}

@test "a counter's name is not copied for each of its args" {
	awk 'BEGIN {
		printf "[{\"ph\":\"C\",\"ts\":0,\"args\":{\"k\":0"
		for (i = 1; i < 100000; i++) printf ",\"k\":1"
	}' >t
	printf '},"name":"%03000000d"}]' 0 >>t
	[[ $(lines_of C t | wc -l) == 100000 ]]
}

@test "async slices pair and nest by id, and add nothing to wall" {
	echo '[{"ph":"X","ts":0,"dur":5,"name":"boot"},
		{"ph":"b","ts":1,"id":1,"name":"get"},{"ph":"b","ts":2,"id":2,"name":"put"},
		{"ph":"b","ts":3,"id":1,"name":"db"},{"ph":"e","ts":4,"id":1},
		{"ph":"e","ts":6,"id":2,"name":"put","pid":7},{"ph":"e","ts":9,"id":1,"name":"get","tid":2},
		{"ph":"S","ts":7,"id2":{"local":1},"name":"open"},{"ph":"F","ts":8,"id2":{"local":1},"name":"open","pid":7},
		{"ph":"s","ts":1,"id":1}]' >t
	same_as records t 2>warning <<-'EOF'
		boot|0|5000|5000|1
		get|1000|8000|0|1|7000
		get;db|3000|1000|0|1|1000
		put|2000|4000|0|1|4000
		open|7000|2000|0|1|2000
	EOF
	same_as lines_of T t <<-'EOF'
		1||tid=0|pid=0
		2||tid=0|pid=0|track=1|async=1
		3||tid=0|pid=0|track=2|async=1
	EOF
	[[ $(<warning) == *'left out 1 flow event, 1 end with no begin' ]]
}

@test "async is the default metric where no slice has a length" {
	printf 'b 0 a\ne 5 a\n' | trace >t
	[[ $(pt-top --format tsv t | cell a self) == 5000 ]]
}

@test "a CPU profile starts at its event's time, whatever its own clock says" {
	echo '[{"ph":"X","name":"task","ts":5000,"dur":9},
		{"ph":"P","name":"Profile","id":1,"ts":5000,"args":{"data":{"startTime":9e8}}},
		{"ph":"P","name":"ProfileChunk","id":1,"ts":5009,"args":{"data":{"timeDeltas":[2],
		"cpuProfile":{"nodes":[{"id":1,"callFrame":{"functionName":"f"}}],"samples":[1]}}}}]' >t
	same_as records t <<-'EOF'
		task|0|9000|9000|1
		f|2000||0|0|1
	EOF
}

@test "CPU profiles are joined from their chunks, and add nothing to wall" {
	same_as records "$CHROME/profiles.json" <<-'EOF'
		Task|0|50000|50000|1
		work|107000||0|0|1
		main|6000||0|0|1
		main;draw|16000||0|0|1
		main|26000||0|0|1
	EOF
	pt-top --format tsv -m samples --by thread "$CHROME/profiles.json" >top
	[[ $(cell Main self <top) == 3 ]]
}

@test "samples and stackFrames, as Hermes writes them, are read" {
	same_as records "$CHROME/hermes.json" <<-'EOF'
		[root];render|0||1
		[root]|10000||1
	EOF
}

@test "samples are the default where no slice has a length" {
	sed '1s/\[/[{"ph":"X","ts":0,"dur":0,"name":"js"},/' "$CHROME/hermes.json" >t
	[[ $(pt-top --format tsv t | cell '[root]' total) == 2 ]]
	sed 's/"dur":0/"dur":7/' t >timed
	[[ $(pt-top --format tsv timed | cell js total) == 7000 ]]
}

@test "an ftrace log inside a trace is left out, with a warning" {
	echo '{"traceEvents":[],"systemTraceEvents":"# tracer: nop"}' >t
	same_as records t 2>warning </dev/null
	grep -q 'left out 1 system log (systemTraceEvents)' warning
	echo '{"traceEvents":[],"systemTraceEvents":""}' >t
	same_as records t 2>warning </dev/null
	[[ ! -s warning ]]
}

@test "the array form may lack its bracket, and either form end in a comma" {
	event='{"ph":"X","ts":0,"dur":1,"name":"a"}'
	for text in "[$event" "[$event," "[$event, ]" "{\"traceEvents\":[$event,],\"x\":1}"; do
		echo "$text" >t
		same_as records t 2>warning <<<'a|0|1000|1000|1'
		[[ ! -s warning ]]
	done
}

@test "the array form cut inside an event fails" {
	printf '[{"ph":"X","ts":0,"dur":1,"name":"a"},{"ph":"X","ts":5,"dur":1' >t
	refused 'byte 62: cut short' <t
	run -2 --separate-stderr pt-top --keep-going --format tsv t
	[[ $(cell a self <<<"$output") == 1000 ]]
}

@test "the object form cut short fails, and --keep-going uses what is whole" {
	printf '{"traceEvents":[{"ph":"X","ts":0,"dur":1,"name":"a"},{"ph"' >t
	refused 'byte 58: cut short' <t
	run -2 --separate-stderr pt-top --keep-going --format tsv t
	[[ $(cell a self <<<"$output") == 1000 ]]
}

@test "damaged compression is not taken for an array that was left open" {
	tree X | trace | gzip >t
	head -c 60000 t | refused 'standard input'
}

@test "bad JSON and bad times are refused, with the byte" {
	refused 'byte 20: invalid JSON' <<<'[{"ph":"X","ts":0}, ?]'
	refused 'byte 19: .*trailing garbage' <<<'[{"ph":"X","ts":0}][]'
	refused 'byte 20: .*ts is not microseconds' <<<'[{"ph":"X","ts":1e99}]'
	refused 'byte 33: invalid JSON' <<<'[{"ph":"C","name":"\a\b","a":inf ?}]'
	refused 'dur is not microseconds' <<<'[{"ph":"X","ts":4e15,"dur":4e15}]'
	refused 'expected an object, found 7' <<<'[{"ph":"M"},7]'
	refused 'it has no traceEvents' --from chrome <<<'{"a":1}'
	refused 'not a capture' <<<'{"name":"a package","profiles":[]}'
	tree X | trace | sed '$s/]/?/' >t
	refused "byte $(($(wc -c <t) - 2)): invalid JSON" <t
}

@test "an event with no time is left out, with a warning" {
	echo '[{"ph":"X","dur":1,"name":"a"},{"ph":"O","ts":"never"}]' >t
	same_as records t 2>warning </dev/null
	grep -q 'left out 1 event with no ts' warning
}

@test "names may hold NUL, invalid UTF-8 and lone surrogates" {
	printf '%s\n' 'X 0 a\u0000b 1' $'X 1 \xff\xc3 1' 'X 2 c\ud83dd\\ 1' \
		'X 3 \ud83d\\u 1' 'X 4 \ude00 1' 'X 5 e\ud83d 1' | LC_ALL=C trace >t
	records t | cut -f1 >names
	same_as cat names <<-'EOF'
		a\x00b
		\xff\xc3
		c�d\\
		�\\u
		�
		e�
	EOF
}

@test "JSON as profilers really write it is read, with one warning" {
	printf '%s\n' '[{"args":{"v":NaN,"w":[-inf,+Infinity,-nan(ind),null,],},"ph":"C","ts":0},' \
		'{"ph":"X","ts":0,"dur":1,"name":"torch\nn\modules\util.py"},' \
		'{"ph":"X","ts":1,"name":"C:\work\","dur":1},' \
		'{"ph":"X","ts":2,"dur":1,"name":"two' $'lines\x01"},' \
		'{"ph":"X","ts":3,"dur":1,"name":"\ud83d\u2026 \ud83d\ude00"},' \
		'{"ph":"X","ts":4,"dur":1,"name":"\"nan,]\\\n"}]' >t
	records t 2>warning | cut -f1 >names
	same_as cat names <<-'EOF'
		torch\\nn\\modules\\util.py
		C:\\work\\
		two\nlines\x01
		�… 😀
		"nan,]\\\n
	EOF
	same_as cat warning <<<'pt-decode: t: repaired invalid JSON, first at byte 14: 5 lone backslashes, 2 control bytes in strings, 1 half of a surrogate pair, 4 nan or inf'
}

@test "a flaw is repaired wherever a piece of the input ends" {
	# Each event has an odd length, so the pieces end at every byte of one.
	awk 'BEGIN {
		for (i = 0; i < 70000; i++)
			printf "%s{\"ph\":\"i\",\"ts\":1,\"name\":\"\\q\\ud83d\\ude00\\\",\"a\":[-inf, ]}", i ? "," : "["
		print "]"
	}' >t
	records t 2>warning | uniq -c >names
	[[ $(<names) == *$'70000 \\\\q😀\\\\\t0\t0\t0' ]]
	grep -q ': 140000 lone backslashes, 70000 nan or inf$' warning
}

@test "a long string that memory cannot hold is an error, not a crash" {
	needs_plain_build
	printf '[{"ph":"X","ts":0,"dur":1,"args":{"a":"\\n%040000000d"}}]' 0 >t
	for kb in 60000 100000; do
		run -2 bash -c "ulimit -v $kb; pt-top t"
		[[ $output == *'out of memory' ]]
	done
}

@test "a trace is known by its content, after long keys of other kinds" {
	printf '{"metadata":{"map":"%0900000d"},\n"traceEvents":%s}' 0 \
		"$(trace <<<'X 0 a 1')" >t
	same_as records t <<<'a|0|1000|1000|1'
}

@test "input that comes seven bytes at a time gives the same stream" {
	pt-decode <"$CHROME/node20.json" >want
	dd bs=7 status=none <"$CHROME/node20.json" | pt-decode | cmp - want
}

@test "nesting, a long value and many events each meet their limit" {
	{
		printf '[{"ph":"X","args":'
		printf '%0100000d' 0 | tr 0 '['
	} | refused 'nested deeper than the limit of 100000'
	printf '[{"ph":"X","args":"%03000000d"}]' 0 >t
	refused 'too long for the memory limit' --max-memory 8MB <t
	tree X | trace >t
	refused 'memory limit' --max-memory 200KB <t
}
