#!/usr/bin/env bats
# Fresh captures from node, against sums that jq makes of the same files.

load ../helper

setup() {
	set -o pipefail
	cd "$BATS_TEST_TMPDIR" || return
	cat >app.js <<-'EOF'
		globalThis.kept = [];
		function makeRows() {
			for (let i = 0; i < 8000; i++) kept.push(new Array(200).fill(i));
		}
		function spin() {
			for (const end = Date.now() + 200; Date.now() < end;);
		}
		console.time('work');
		makeRows();
		spin();
		console.timeEnd('work');
	EOF
}

@test "node --heap-prof: the bytes of each function" {
	node --heap-prof --heap-prof-name=app.heapprofile app.js
	pt-top --format tsv app.heapprofile >top
	[[ $(sum self <top) == $(jq '[.. | .selfSize? | numbers] | add' app.heapprofile) ]]
	want=$(jq '[.. | objects | select(.callFrame.functionName == "makeRows") |
		.. | .selfSize? | numbers] | add' app.heapprofile)
	((want > 4000000))
	[[ $(cell makeRows total <top) == "$want" ]]
}

@test "node --cpu-prof: the samples of each function, and their lines" {
	node --cpu-prof --cpu-prof-name=app.cpuprofile app.js
	want=$(jq '[.nodes[] | select(.callFrame.functionName == "spin").id] as $ids |
		[.samples[] | select(IN($ids[]))] | length' app.cpuprofile)
	((want > 0))
	[[ $(pt-top --format tsv app.cpuprofile | cell spin self) == "$want" ]]
	pt-top --by line --format tsv app.cpuprofile | grep 'app.js:6'
}

@test "node's trace events: console.time is an async slice" {
	node --trace-event-categories node.console --trace-event-file-pattern trace.json app.js
	want=$(jq '[.traceEvents[] | select(.name == "time::work").ts] | (max - min) * 1000' trace.json)
	((want >= 199000000))
	[[ $(pt-top -m async --format tsv trace.json | cell time::work total) == "$want" ]]
}
