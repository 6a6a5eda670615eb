#!/usr/bin/env bats
# The Firefox Profiler's JSON. The values for the samples in tests/data are those
# of the Firefox Profiler's own command line and, for orbit, of perf report.

load helper
load json

FF=$DATA/firefox
ORBIT=$FF/orbit.json.gz

# top [ARGUMENT...]: pt-top's table, in the file top.
top() {
	pt-top --format tsv "$@" >top 2>stderr
}

# row NAME: its self and total in that table.
row() {
	echo "$(cell "$1" self <top) $(cell "$1" total <top)"
}

# processed SAMPLES [MARKERS [META]]: a profile whose stack 0 is a and 1 is a;b.
processed() {
	cat <<-E
		{"meta": {${3-} "interval": 1, "preprocessedProfileVersion": 60},
		 "threads": [{"name": "main", "samples": {$1}, "markers": {${2-}}}],
		 "shared": {"stringArray": ["a", "b", "a.c"], "sources": {"filename": [2]},
		  "stackTable": {"frame": [0, 1], "prefix": [null, 0]},
		  "frameTable": {"func": [0, 1], "line": [null, 12], "category": [1, null]},
		  "funcTable": {"name": [0, 1], "source": [0, 0], "lineNumber": [3, 10]}}}
	E
}

# gecko LOCATION...: a profile with one sample, whose stack has those frames.
gecko() {
	local i frames="" stacks="" strings=""

	for ((i = 0; i < $#; i++)); do
		frames+=",[$i]"
		stacks+=",[$( ((i > 0)) && echo $((i - 1)) || echo null),$i]"
	done
	printf -v strings ',"%s"' "$@"
	cat <<-E
		{"meta": {"stackwalk": 1, "interval": 1, "presymbolicated": true, "startTime": 5000},
		 "libs": [${LIBS-}], "threads": [{"name": "main",
		  "samples": {"schema": {"stack": 0, "time": 1}, "data": [[$(($# - 1)), 5000]]},
		  "frameTable": {"schema": {"location": 0}, "data": [${frames#,}]},
		  "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": [${stacks#,}]},
		  "stringTable": [${strings#,}]}]}
	E
}

@test "samply's addresses are named from the recorded path, with inlined calls and lines" {
	cp "$FF/symbols/orbit" .
	gzip -dc "$ORBIT" | sed "s,/srv/,$PWD/,g" >profile.json
	top profile.json
	[[ $(row attract) == "105 105" && $(row integrate) == "0 105" && $(row collide) == "35 35" ]]
	# The file calls this thread 27560.1.
	top --no-inline -t 27560 profile.json
	[[ $(row integrate) == "105 105" ]]
	# A caller's line is that of its call.
	pt-top --by line profile.json 2>/dev/null >lines
	grep -q '^ *70 .* attract ./orbit.c:10$' lines
	grep -q '^ *0 .* main ./orbit.c:34$' lines
}

@test "without the binary a warning says so, and --symbols or a bundle gives the names" {
	top "$ORBIT"
	[[ $(cell '[orbit]' self <top) == 140 ]]
	grep -q 'names are missing for /srv/orbit (build id [0-9a-f]\{40\}).*--symbols' stderr
	top --symbols "$FF/symbols" <"$ORBIT"
	[[ $(row attract) == "105 105" ]]
	pt-decode "$ORBIT" 2>/dev/null | top --symbols "$FF/symbols"
	[[ $(row attract) == "105 105" ]]
	pt-bundle create b.tar --symbols "$FF/symbols" "$ORBIT"
	top b.tar
	[[ $(row attract) == "105 105" ]]
}

@test "a profile that was symbolicated keeps its names unless --symbols is given" {
	top "$FF/symbolicated-v70.json.gz"
	[[ $(row 'Physics::Solve(int)') == "98 98" && $(row main) == "0 253" ]]
	[[ $(row '[libm.so.6]') == "68 68" && $(row '[sim]') == "3 3" && ! -s stderr ]]
	gzip -dc "$ORBIT" | sed 's/"symbolicated":false/"symbolicated":true/' |
		top --symbols "$FF/symbols"
	[[ $(row attract) == "105 105" ]]
}

@test "the host and the command are shown by pt-info and written nowhere" {
	pt-info "$ORBIT" >info
	grep -q 'host  *studio$' info
	for format in pts chrome speedscope tsv; do
		pt-encode --to "$format" "$ORBIT" >out 2>/dev/null
		grep -q orbit out
		run -1 grep studio out
	done
}

@test "every writer keeps the samples" {
	for format in pts pprof folded chrome speedscope ptrace; do
		pt-encode --to "$format" --symbols "$FF/symbols" "$ORBIT" 2>/dev/null | top
		[[ $(cell attract self_pct <top) == 75.00 ]]
	done
}

@test "weights, time deltas, null stacks and inlined frames are read" {
	top "$FF/weights-v56.json"
	[[ $(row main) == "0 273" && $(row Sleep) == "251 251" && $(row Solve) == "3 13" ]]
	[[ $(row '[libGL.so.1]') == "5 5" && $(row '[unknown]') == "1 1" ]]
	top --no-inline "$FF/weights-v56.json"
	[[ $(row Solve) == "13 13" ]]
	processed '"stack": [1, null, 0], "timeDeltas": [7, 0.25, 1], "weight": [2, 1, -0.5]' >p
	same_as records p <<-E
		a;b|0||2
		|250000||1
		a|1250000||-0.5
	E
}

@test "a frame has its own line or its function's, and its caller's category" {
	processed '"stack": [1]' '' '"categories": [{"name": "Other"}, {"name": "Idle"}],' >p
	pt-top --by line p >lines
	grep -q ' b a.c:12$' lines
	grep -q ' a a.c:3$' lines
	top -l category=Idle p
	[[ $(row b) == "1 1" ]]
}

@test "weights may be milliseconds or bytes, and CPU time is a metric" {
	processed '"stack": [1], "weight": [1.5], "weightType": "tracing-ms"' | top -m wall
	[[ $(row b) == "1500000 1500000" ]]
	processed '"stack": [1], "weight": [4096], "weightType": "bytes"' | top -m bytes
	[[ $(row b) == "4096 4096" ]]
	processed '"stack": [1, 0], "threadCPUDelta": [250, null]' '' \
		'"sampleUnits": {"threadCPUDelta": "µs"},' | top -m cpu
	[[ $(row a) == "0 250000" ]]
	processed '"stack": [1], "threadCPUDelta": [250]' '' \
		'"sampleUnits": {"threadCPUDelta": "variable CPU cycles"},' >p
	run -2 pt-top -m cpu p
}

@test "markers never add to sampled time" {
	processed '"stack": [1], "weight": [2], "weightType": "tracing-ms"' \
		'"name": [0], "startTime": [0], "endTime": [5], "phase": [1]' >p
	top p
	[[ $(row a) == "0 2000000" && $(cell a metric <top) == sampled_wall ]]
	top -m wall p
	[[ $(row a) == "5000000 5000000" ]]
}

@test "the Gecko layout is read with its child processes and their libraries" {
	top "$FF/gecko-v34.json"
	[[ $(row '(root)') == "0 240" && $(row 'Layout::Reflow(int)') == "30 30" ]]
	[[ $(row '[libaudio.so]') == "29 29" && $(row '[libGL.so.1]') == "20 20" ]]
	[[ $(row '(root scope) https://example.com/mod.js') == "10 10" ]]
	top -m wall "$FF/gecko-v34.json"
	[[ $(row Frame) == "81751500 144001500" && $(cell Reflow calls <top) == 24 ]]
	# The child started 250 ms after its parent.
	top -t Content --until 200ms "$FF/gecko-v34.json" || true
	[[ $(sum self <top) == 0 ]]
	top -t Content --since 200ms "$FF/gecko-v34.json"
	[[ $(row '[libaudio.so]') == "29 29" ]]
}

@test "rows may come before their schema, and processes may nest" {
	cat >p <<-E
		{"processes": [{"processes": [{"threads": [{"stringTable": ["f", "load"],
		  "markers": {"data": [[{"type": "IPC"}, 1, 0, 9, 1], [null, 1, 1, 3.5, 1]],
		   "schema": {"data": 0, "name": 1, "startTime": 2, "endTime": 3, "phase": 4}},
		  "samples": {"data": [[0, 2]], "schema": {"stack": 0, "time": 1}},
		  "frameTable": {"data": [[0, false, "x"]], "schema": {"location": 0}},
		  "stackTable": {"data": [[0]], "schema": {"frame": 0, "prefix": 1}}}],
		  "meta": {"startTime": 130}}], "meta": {"startTime": 110}}, {"processes": []}],
		 "threads": [], "meta": {"stackwalk": 1, "startTime": 100}}
	E
	same_as records p <<-E
		f|1000000||0|0|1
		load|0|2500000|2500000|1
	E
	pt-decode p >stream 2>stderr
	grep -qw 'start.31000000' stream
	grep -q 'left out 1 network, IPC or screenshot marker$' stderr
}

@test "each form of location gives its name, module, file and line" {
	gecko 'f(int) (in /lib/x.so) + 12' '[unknown] (in /bin/app)' '[unknown] (in [unknown])' \
		'_ZN1a1bEv (in [kernel.kallsyms])' 'g (in x.so) (g.c:8)' 'h (a -> http://h:80/h.js:4:2)[7]' \
		'top.js:9' 'Label (with brackets)' 'operator[](int)' >p
	same_as pt-encode --to folded p <<-E
		f(int);[app];[unknown];a::b();g;h;(root scope) top.js;Label (with brackets);operator[](int) 1
	E
	pt-top --by line p >lines
	grep -q ' x.so  *g g.c:8$' lines
	grep -q ' h http://h:80/h.js:4$' lines
	# perf's script claims an interval of 1 ms whatever the frequency was.
	run -0 pt-info p
	[[ $output != *period* ]]
}

@test "Gecko's return addresses are looked up within their call" {
	# As a return address, the first byte of integrate is in the function before.
	start=$(nm "$FF/symbols/orbit" | awk '$3 == "integrate" { print $1 }')
	address=$(printf 0x%x $((0x7000000 + 0x$start)))
	LIBS='{"path": "/srv/orbit", "start": 117444608, "end": 117448704, "offset": 4096}' \
		gecko "$address" "$address" >p
	top --symbols "$FF/symbols" --no-inline p
	[[ $(row integrate) == "1 1" && $(wc -l <top) == 3 ]]
}

@test "an end closes the latest start of its name, and lone ones reach the thread's bounds" {
	processed '"stack": [null, null], "time": [10, 29]' '"name": [1, 0, 1, 0, 1, 0],
		"phase": [3, 2, 2, 3, 3, 2], "startTime": [1e99, 12, 14, 0, null, 25],
		"endTime": [11, 0, null, 16, 20, 99]' >p
	top -m wall p
	[[ $(row a) == "9000000 9000000" && $(row b) == "7000000 7000000" ]]
	[[ $(lines_of T p) == *track=1* ]]
}

@test "of markers with the same times the later is the parent, and a name is a label" {
	processed '' '"name": [1, 0], "phase": [1, 1], "startTime": [1, 1], "endTime": [2, 2],
		"data": [{"name": "load", "type": "UserTiming"}, {"type": "Text", "name": "secret"}]' >p
	same_as pt-encode --to folded p <<<'a;b 1000000'
	top -l name=load p
	[[ $(row b) == "1000000 1000000" ]]
	run -0 pt-decode p
	[[ $output != *secret* ]]
}

@test "markers without phases pair by their payloads" {
	processed '' '"name": [0, 1, 0], "time": [1, 9, 5], "data": [{"interval": "start"},
		{"startTime": 2, "endTime": 3}, {"interval": "end"}]' | top
	[[ $(row a) == "3000000 4000000" ]]
}

@test "what is left out is counted in one warning" {
	processed '"stack": [0]' '"name": [0, 0], "phase": [1, 1], "startTime": [2, null], "endTime": [1, 1]' |
		sed 's/"shared"/"counters": [{}], &/; s/"markers"/"jsAllocations": {"stack": [0, 0, 0]}, &/' | top
	[[ $(<stderr) == *': left out 2 markers without valid times, 1 counter, 3 allocations' ]]
}

@test "a bad table is refused, with its place" {
	processed '"stack": [2]' | refused 'byte [0-9]*: samples.stack\[0\] is 2, but stackTable has 2 rows'
	processed '"stack": [0, 0], "weight": [1]' | refused 'samples.weight has 1 row, but samples.stack has 2'
	processed '"stack": ["x"]' | refused 'expected a 64-bit integer'
	processed '"weightType": "joules"' | refused 'expected samples, tracing-ms or bytes'
	processed '"stack": [0, 0], "timeDeltas": [4e12, 4e12]' | refused '146 years'
	processed '"stack": [1]' >p
	sed 's/\[null, 0\]/[1, 0]/' p | refused 'the caller of row 0 is not an earlier row'
	sed 's/\[null, 0\]/[null, 1]/' p | refused 'the caller of row 1 is not an earlier row'
	sed 's/"prefix": \[null, 0\]/"prefixOffset": [0, 2]/' p | refused 'the caller of row 1'
	sed 's/"name": \[0, 1\]/"name": [0, 7]/' p | refused 'funcTable.name\[1\] is 7'
	sed 's/"func"/"other"/' p | refused 'frameTable has 0 rows'
	echo '{"meta": {"stackwalk": 1}}' | refused 'it has no threads'
}

@test "a cut profile is an error, and --keep-going reads its whole threads" {
	gzip -dc "$ORBIT" | head -c -200 >cut.json
	refused 'cut short' <cut.json
	run -2 --separate-stderr pt-top --keep-going --format tsv cut.json
	[[ $(sum self <<<"$output") == 105 ]]
}

@test "a table of samples has no column for the calls of markers" {
	pt-top "$FF/gecko-v34.json" 2>/dev/null >table
	grep -qx 'self  self%  total  total%  module  *function' table
	pt-top -m wall "$FF/gecko-v34.json" 2>/dev/null | grep -q 'total%  calls  '
	pt-top -s calls "$FF/gecko-v34.json" 2>/dev/null | grep -q 'total%  calls  '
	top "$FF/gecko-v34.json"
	[[ $(cell Paint calls <top) == 0 ]]
}
