#!/usr/bin/env bats
# Reading V8 CPU profiles. The values for the recorded one are those of
# speedscope's importer.

load helper
load json

NODE=$BATS_TEST_DIRNAME/data/cpuprofile/node20.cpuprofile
OLD=$BATS_TEST_DIRNAME/data/cpuprofile/old-form.cpuprofile

# profile MEMBERS: a profile whose root calls a, which calls b.
profile() {
	echo '{"nodes":[
		{"id":1,"callFrame":{"functionName":"(root)"},"children":[2]},
		{"id":2,"callFrame":{"functionName":"a"},"children":[3],"hitCount":7},
		{"id":3,"callFrame":{"functionName":"b"},"hitCount":9}],'"$1}"
}

@test "a profile from node has samples, and wall from their times" {
	pt-top --format tsv "$NODE" >top
	[[ $(sum self <top) == 503 ]]
	pt-top --format tsv -m wall "$NODE" >top
	[[ $(cell tick total <top) == 433940000 ]]
	[[ $(sum self <top) == 642741000 ]]
}

@test "a sample weighs the time to the next, and the last nothing" {
	profile '"startTime":100,"endTime":200,"samples":[2,3,1],
		"timeDeltas":[10,5.5,20]' >p
	same_as records p <<-'EOF'
		a|10000||1|5500
		a;b|15500||1|20000
		|35500||1
	EOF
	lines_of PT p | grep -q 'start=100000.duration=100000'
}

@test "a negative delta neither turns the clock back nor makes it drift" {
	profile '"startTime":0,"samples":[2,3,2,3],"timeDeltas":[10,-4,9,1]' >p
	same_as records p <<-'EOF'
		a|10000||1
		a;b|10000||1|5000
		a|15000||1|1000
		a;b|16000||1
	EOF
}

@test "hit counts are used only where there are no samples" {
	profile '"samples":[],"timeDeltas":[]' >p
	same_as records p <<-'EOF'
		a|||7
		a;b|||9
	EOF
	profile '"samples":[3]' >p
	same_as records p <<<'a;b|||1'
}

@test "samples that lack times still count, with a warning" {
	profile '"samples":[2,3,3],"timeDeltas":[1,2]' >p
	same_as records p 2>warning <<-'EOF'
		a|1000||1|2000
		a;b|3000||1
		a;b|||1
	EOF
	grep -q 'times of only 2 of its 3 samples' warning
}

@test "keys and nodes come in any order, with parent or children" {
	cat >p <<-'EOF'
		{ "samples": [ 900000000000, 5 ], "extra": { "nodes": [ [ 1 ] ] },
		  "nodes": [
		    { "parent": 5, "callFrame": { "functionName": "b" }, "id": 900000000000 },
		    { "callFrame": { "url": null, "functionName": "a" }, "id": 5 },
		    { "children": [ 5 ], "id": 0, "callFrame": { "functionName": "(root)" } }
		  ] }
	EOF
	same_as records p <<-'EOF'
		a;b|||1
		a|||1
	EOF
}

@test "an anonymous function is named by its file and line" {
	cat >p <<-'EOF'
		{"samples":[1,2,3],"nodes":[
		{"id":1,"callFrame":{"functionName":"","url":"file:///x/a.js","lineNumber":4}},
		{"id":2,"callFrame":{"functionName":"","url":"node:fs","lineNumber":0}},
		{"id":3,"callFrame":{"functionName":"","url":"","lineNumber":-1}}]}
	EOF
	same_as lines_of F p <<-'EOF'
		1|(anonymous a.js:5)|0|file:///x/a.js|5|
		2|(anonymous node:fs:1)|0|node:fs|1|
		3|(anonymous)|0|||
	EOF
}

@test "a node that is missing is [unknown]" {
	echo '{"nodes":[{"id":2,"parent":8,"callFrame":{"functionName":"a"}}],
		"samples":[2,9]}' >p
	same_as records p <<-'EOF'
		[unknown];a|||1
		[unknown]|||1
	EOF
}

@test "the old form nests its nodes, and starts in seconds" {
	same_as records "$OLD" <<-'EOF'
		a;b|100000||1|200000
		a|300000||1|300000
		a;b|600000||1
	EOF
	lines_of PT "$OLD" | grep -q 'start=10500000000.duration=500000000'
}

@test "the old form may be 40,000 frames deep" {
	awk 'BEGIN {
		printf "{\"head\":"
		for (i = 0; i < 40000; i++)
			printf "{\"functionName\":\"f\",\"hitCount\":1,\"children\":["
		for (i = 0; i < 40000; i++) printf "]}"
		print "}"
	}' >p
	[[ $(pt-top --format tsv p | cell f self) == 40000 ]]
}

@test "the inspector's reply, with the profile under a key, is read" {
	echo "{\"profile\":$(profile '"samples":[3]')}" >p
	same_as records p <<<'a;b|||1'
	echo "{\"id\":3,\"result\":$(<p)}" >reply
	same_as records reply <<<'a;b|||1'
}

@test "positionTicks divide a function's samples among its lines" {
	for samples in 1,1,1,1,1 ''; do
		echo '{"nodes":[{"id":1,"callFrame":{"functionName":"sum","url":"a.js","lineNumber":0},
			"hitCount":5,"positionTicks":[{"line":5,"ticks":4},{"line":3,"ticks":1}]}],
			"samples":['"$samples]}" >p
		pt-top --by line --format tsv p | cut -f1,2 | sed 1d >lines
		[[ $(<lines) == *a.js:5*$'\t4\n'*a.js:3*$'\t1' ]]
	done
}

@test "a chunk in a trace gives the line of each sample" {
	echo '[{"ph":"P","name":"Profile","ts":0},{"ph":"P","name":"ProfileChunk","ts":1,
		"args":{"data":{"lines":[7,0,7],"timeDeltas":[1,1,1],"cpuProfile":{"samples":[1,1,1],
		"nodes":[{"id":1,"callFrame":{"functionName":"f","url":"a.js","lineNumber":2}}]}}}}]' >t
	pt-top --by line --format tsv t >top
	[[ $(cell 'f a.js:7' self <top) == 2 && $(cell 'f a.js:3' self <top) == 1 ]]
}

@test "functions on one line of minified code are told apart by their columns" {
	awk 'BEGIN {
		split(",,t,t,u", name, ",")
		for (i = 1; i <= 5; i++)
			printf "%s{\"id\":%d,\"hitCount\":%d,\"callFrame\":{\"functionName\":\"%s\",\"url\":\"m.js\",\"lineNumber\":0,\"columnNumber\":%d}}",
			    (i > 1 ? "," : "{\"nodes\":["), i, i, name[i], 10 * i
		print "]}"
	}' >p
	same_as lines_of F p <<-'EOF'
		1|(anonymous m.js:1)|0|m.js|1||start_column=11
		2|(anonymous m.js:1)|0|m.js|1||start_column=21
		3|t|0|m.js|1||start_column=31
		4|t|0|m.js|1||start_column=41
		5|u|0|m.js|1|
	EOF
	[[ $(pt-top --by line --format tsv p | cell 't m.js:1:31' self) == 3 ]]
}

@test "a cycle is refused" {
	refused 'cycle: node 1 ' <<<'{"nodes":[
		{"id":1,"children":[2],"callFrame":{"functionName":"a"}},
		{"id":2,"children":[1],"callFrame":{"functionName":"b"}}]}'
}

@test "a profile that is cut short or mistyped is refused, with the byte" {
	head -c 9000 "$NODE" | refused 'byte 9000: cut short'
	profile '"samples":{}' | refused 'byte 2.*samples: expected an array'
	profile '"samples":[1.5]' | refused 'expected a 64-bit integer, found 1.5'
	profile '"samples":[2,2],"timeDeltas":[4e15,4e15]' | refused '146 years'
	refused 'it has no nodes' --from cpuprofile <<<'{"a":1}'
}
