#!/usr/bin/env bats
# Reading speedscope's JSON. The values for the recorded file are those of
# speedscope's importer.

load helper
load json

SCOPE=$BATS_TEST_DIRNAME/data/speedscope

# document PROFILE...: a file with the frames a, b and c, which come last.
document() {
	local IFS=,

	echo '{"profiles":['"$*"'],
		"shared":{"frames":[{"name":"a"},{"name":"b"},{"name":"c"}]}}'
}

# evented UNIT EVENT...: a profile. An event is as O0@5: type, frame and at.
evented() {
	local unit=$1 IFS=,

	shift
	echo "{\"events\":[$*],\"name\":\"T\",\"type\":\"evented\",\"unit\":\"$unit\"}" |
		sed -E 's/([OC])(-?[0-9]+)@([-0-9.e]+)/{"type":"\1","frame":\2,"at":\3}/g'
}

# sampled UNIT SAMPLES WEIGHTS
sampled() {
	echo "{\"samples\":[$2],\"weights\":[$3],\"type\":\"sampled\",\"unit\":\"$1\"}"
}

@test "py-spy's profiles are threads, and frames of one name one function" {
	pt-top --format tsv "$SCOPE/pyspy.speedscope.json" >top
	[[ $(cell worker self <top) == 40000000 ]]
	[[ $(cell worker total <top) == 1055000000 ]]
	[[ $(grep -v '^.no stack' top | sum self) == 2025000000 ]]
	lines_of T "$SCOPE/pyspy.speedscope.json" | grep -q '"Path Finder 1"'
}

@test "events become spans, parent first, with self time" {
	document "$(evented microseconds O0@10 O1@11 C1@13 O1@13 O2@14 C2@14 \
		C1@15 C0@20 O2@30 C2@31.5)" >p
	same_as records p <<-'EOF'
		a|0|10000|6000|1
		a;b|1000|2000|2000|1
		a;b|3000|2000|2000|1
		a;b;c|4000|0|0|1
		c|20000|1500|1500|1
	EOF
}

@test "each profile has its own unit, on one axis" {
	same_as records "$SCOPE/mixed-units.speedscope.json" <<-'EOF'
		Frame|100500000|16500001|13625001|1
		Frame;Draw|101250000|2875000|2875000|1
		Draw|100|750|750|1
	EOF
}

@test "a time since 1970 keeps its nanoseconds" {
	document "$(evented seconds O0@1700000000.000000001 \
		C0@1700000000.000000004)" >p
	same_as records p <<<'a|0|3|3|1'
	lines_of PT p | grep -q start=1700000000000000001
}

@test "samples list the outermost frame first; a zero weight adds nothing" {
	document "$(sampled seconds '[0,1],[0,2],[0],[],[1,1],[0,1]' \
		5e-3,1,0,2,0.0000000016,3)" >p
	same_as records p <<-'EOF'
		a;b|||5000000
		a;c|||1000000000
		|||2000000000
		b;b|||2
		a;b|||3000000000
	EOF
}

@test "the unit gives the metric, and the first profile the default" {
	document "$(sampled bytes '[0]' 6000000000)" "$(sampled none '[1]' 0.25)" \
		"$(sampled milliseconds '[2]' 1)" >p
	same_as lines_of V p <<-'EOF'
		bytes|bytes
		samples|count
		wall|nanoseconds
	EOF
	same_as records p <<-'EOF'
		a|||6000000000
		b|||0|0.25
		c|||0|0|1000000
	EOF
}

@test "events without a unit count samples and calls" {
	document "$(evented none O0@0 O1@2 C1@5 C0@9)" >p
	pt-top --format tsv -m samples p >top
	[[ $(cell a self <top) == 6 ]]
	[[ $(cell b calls <top) == 1 ]]
}

@test "a frame keeps its file and line, and null is as absent" {
	echo '{"shared":{"frames":[{"col":null,"line":7,"file":"x.py","name":"f"},
		{"name":"g","file":null,"line":null}]},"name":null,
		"profiles":['"$(sampled none '[0,1]' 1)"']}' >p
	same_as lines_of F p <<-'EOF'
		1|f|0|x.py|7|
		2|g|0|||
	EOF
}

@test "events that do not nest are refused, with the profile and the event" {
	document "$(evented none O0@0 O1@1 C0@2 C1@3)" |
		refused "events.2.: 'a' is closed, but .* is 'b', in profile 0 (T)"
	document "$(evented none O0@0 C0@1 C0@2)" |
		refused 'events.2.: .*nothing is open'
	document "$(evented none O0@0 O1@1 C1@2)" | refused "'a' is still open"
	document "$(evented none O0@5 C0@4)" | refused 'events.1.: out of order'
}

@test "a bad index, weight, length or type is refused" {
	document "$(evented none O3@0 C3@1)" | refused 'index 3 is out of range'
	document "$(evented none O-1@0)" | refused 'index -1 is out of range'
	document "$(sampled none '[0],[0,7,1]' 1,1)" |
		refused 'samples.1.: frame index 7 is out of range'
	document "$(sampled none '[0]' -1)" | refused 'weights.0.: .* negative'
	document "$(sampled seconds '[0]' 1e10)" | refused 'overflows 64 bits'
	document "$(sampled none '[0]' 1,2)" | refused 'differ in length (1 and 2)'
	document '{"type":"flame"}' | refused 'expected sampled or evented.*profile 0'
	document '{"type":"evented","events":[{"type":"O","at":1}]}' |
		refused 'an event needs'
}

@test "--keep-going keeps the profiles before a bad one" {
	document "$(sampled none '[0]' 4)" "$(evented none O1@0)" >p
	run -2 --separate-stderr pt-top --keep-going --format tsv p
	[[ $(cell a self <<<"$output") == 4 ]]
}
