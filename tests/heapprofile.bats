#!/usr/bin/env bats
# Reading V8's sampling heap profiles. The values for the recorded one are sums
# of its selfSize, made with jq.

load helper
load json

HEAP=$DATA/heapprofile/node20.heapprofile

# tree: a root whose one function calls an anonymous one.
tree() {
	echo '{"samples":[{"size":64,"nodeId":3,"ordinal":1}],
		"head":{"callFrame":{"functionName":"(root)"},"selfSize":0,"id":1,"children":[
		{"children":[{"callFrame":{"functionName":"","url":"file:///x/a.js","lineNumber":4},
		"selfSize":5000000000,"children":[]}],"callFrame":{"functionName":"a"},"selfSize":16}]}}'
}

@test "a profile from node gives the bytes in use by stack" {
	pt-top --format tsv "$HEAP" >top
	[[ $(sum self <top) == 10506280 ]]
	[[ $(cell makeRows total <top) == 8926512 ]]
	same_as lines_of V "$HEAP" <<<'inuse_space|bytes'
}

@test "functions are named as in a CPU profile, in the inspector's reply too" {
	for text in "$(tree)" "{\"profile\":$(tree)}" "{\"id\":2,\"result\":{\"profile\":$(tree)}}"; do
		echo "$text" >p
		same_as records p <<-'EOF'
			a|||16
			a;(anonymous a.js:5)|||5000000000
		EOF
	done
}

@test "the bytes survive conversion" {
	for format in pprof speedscope folded; do
		[[ $(pt-encode --to "$format" "$HEAP" | pt-top --format tsv | sum self) == 10506280 ]]
	done
}

@test "a profile that is cut short or mistyped is refused, with the byte" {
	head -c 2000 "$HEAP" | refused 'byte 2000: cut short'
	tree | sed 's/:16/:-16/' | refused 'byte .*selfSize: expected a count, found -16'
	refused 'it has no head' --from heapprofile <<<'{"a":1}'
}
