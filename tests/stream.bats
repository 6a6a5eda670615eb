#!/usr/bin/env bats
# The stream, as pt-stream(5) specifies it.

load helper

# A section with the function f as stack 1, round the lines of standard input.
section() {
	{
		printf 'PT|1\nV|n|count\nF|1|f\nN|1|0|1\n'
		cat
		echo END
	} | tabs
}

# refused LINE MESSAGE: the line, as a section's fifth, is an error that says so.
refused() {
	section <<<"$1" >bad.pts
	run -2 --separate-stderr pt-top bad.pts
	[[ $stderr == "pt-top: bad.pts: line 5: "*"$2"* ]]
}

@test "a tool gives the same report for a capture and for its stream" {
	for format in text tsv csv json; do
		pt-top --format "$format" --by thread,function "$GAME" >direct
		grep -q drawMesh direct
		pt-decode "$GAME" | pt-top --format "$format" --by thread,function |
			diff direct -
	done
}

@test "decoding a stream gives the same stream" {
	pt-decode "$GAME" "$DATA"/easyprof/{bookmarks,cswitch}-2.1.0.prof >first
	grep -q drawMesh first
	pt-decode first | cmp first -
}

@test "the frozen sample of version 1 is read whole" {
	pt-decode "$DATA/version-1.pts" | cmp "$DATA/version-1.pts" -
	same_as pt-top -m wall --format tsv "$DATA/version-1.pts" <<-'END'
		name|self|self_pct|total|total_pct|calls|module|metric|unit
		draw\tall|700|69.97|700|69.97|2|libgl.so|wall|nanoseconds
		main|300|29.99|1000|99.95|1||wall|nanoseconds
		[no stack]|-0.5|-0.05|-0.5|-0.05|0||wall|nanoseconds
	END
}

@test "streams joined with cat are a stream" {
	section <<<'S|1|0|0|||2' >a.pts
	[[ $(cat a.pts a.pts a.pts | pt-top --format tsv | cell f self) == 6 ]]
}

@test "a stream stays valid when awk drops records" {
	pt-decode "$GAME" | awk -F'\t' '$1 != "S" || $3 == 1' | pt-top >top
	grep -q "% of the capture's 266 ms" top
}

@test "unknown attrs and lowercase lines are carried" {
	section <<<$'note|anything at all\nS|1|0|0|||2|mood=fine' | pt-decode >out
	grep -qxP 'note\tanything at all' out
	grep -qxP 'S\t1\t0\t0\t\t\t2\tmood=fine' out
}

@test "a metric may be defined late, and missing values are 0" {
	section <<<$'S|1|0|0|||2\nV|late|kilobytes\nS|1|0|0|||3|4\nS|1' >a.pts
	[[ $(pt-top --format tsv a.pts | cell f self) == 5 ]]
	[[ $(pt-top --format tsv -m late a.pts | cell f self) == 4096 ]]
}

@test "values are exact to 64 bits, and to six places" {
	section <<<$'S|1|0|0|||9223372036854775806\nS|1|0|0|||1' >big.pts
	[[ $(pt-top --format tsv big.pts | cell f self) == 9223372036854775807 ]]
	section <<<$'S|1|0|0|||0.1\nS|1|0|0|||0.200001' >small.pts
	[[ $(pt-top --format tsv small.pts | cell f self) == 0.300001 ]]
}

@test "times at both ends of 64 bits are written as they were read" {
	section <<-'EOT' >ends.pts
		S|1|0|0|9223372036854775807||1
		S|1|0|0|-9223372036854775807||1
		S|1|0|0|9223372036854775807||1
		S|1|0|0|||1
	EOT
	diff <(grep '^S' ends.pts) <(pt-decode ends.pts | grep '^S')
}

@test "a sum past 64 bits is an error" {
	section <<<$'S|1|0|0|||9223372036854775807\nS|1|0|0|||1' >big.pts
	run -2 pt-top big.pts
	[[ $output == *"overflows 64 bits" ]]
}

@test "a bad line is an error with its number and cause" {
	refused 'S|2|0|0|||1' "stack '2' is not defined"
	refused 'S|1|1|0|||1' "thread '1' is not defined"
	refused 'S|1|0|0|||x' "is not a number"
	refused 'S|1|0|0|||9223372036854775808' "overflows 64 bits"
	refused 'S|1|0|0|||1|2' "has no V line"
	refused 'S|1|0|0|5|-1|1' "is negative"
	refused 'S|1|0|0||5|1' "has no time"
	refused 'N|3|1|1' "out of sequence"
	refused 'N|2|2|1' "caller '2' is not defined"
	refused 'Q|1' "unknown kind of line 'Q'"
}

@test "a later version is refused by its number" {
	run -2 pt-top < <(tabs <<<$'PT|2\nEND')
	[[ $output == *"version '2' is unknown"* ]]
}

@test "CRLF, a byte-order mark, blank lines and no last newline change nothing" {
	pt-decode "$GAME" >plain
	grep -q drawMesh plain
	sed -e \$G -e '9s/$/\n  /' plain | pt-decode | cmp plain -
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' plain | head -c -2; } | pt-decode |
		cmp plain -
	iconv -f UTF-8 -t UTF-16 plain | pt-decode | cmp plain -
}

@test "the quick ways through spans read what the full parser reads" {
	"$BUILD/bench/make-game" 50000 big.prof
	# Now and then a field is made empty, longer, or to start with a zero.
	pt-decode big.prof | awk -F'\t' -v OFS='\t' '$1 == "S" && NR % 7 == 0 {
		i = 2 + NR % 61 % 7
		how = NR % 5
		if (how == 0) $i = ""
		if (how == 0 && i == 5) $6 = ""
		if (how == 1) $i = "00" $i
		if (how > 1 && i > 4) $i = $i substr("123456", 1, 2 * how - 2)
	} 1' >plain
	# No quick way takes a line that ends in CR.
	sed 's/$/\r/' plain | pt-decode >want
	pt-decode plain | cmp want -
	sed '30000s/\t1$/x\t1/' plain >bad
	run -2 pt-top bad
	[[ $output == "pt-top: bad: line 30000: value "* ]]
}

@test "empty input is an error" {
	run -2 pt-top </dev/null
	[[ $output == "pt-top: standard input: the input is empty" ]]
}

@test "a producer that dies fails its consumer" {
	pt-decode "$GAME" >whole
	run -2 pt-top < <(head -n 500 whole)
	[[ $output == *"has no END"* ]]
	run -2 pt-top < <(head -n 500 whole && cat whole)
	[[ $output == *"has no END"* ]]
}

@test "a producer that fails fails all that is downstream, without pipefail" {
	head -c 100000 "$GAME" >short
	for inputs in short "$GAME short" "$GAME missing"; do
		run -2 --separate-stderr sh -c "pt-decode $inputs | pt-decode | pt-top"
		[[ $output == "" ]]
		[[ $stderr == *"pt-top: standard input: its producer failed: "* ]]
	done
}

@test "--keep-going takes up again at the next section" {
	{ section <<<'Q' && section <<<'S|1|0|0|||2'; } >a.pts
	run -2 --separate-stderr pt-top --keep-going --format tsv a.pts
	[[ $(cell f self <<<"$output") == 2 ]]
	[[ $stderr == *"line 5"* ]]
}

@test "a stream whose tabs became spaces is refused, and not read as folded" {
	echo 'main;a 3' | pt-decode | expand >in
	run -2 pt-top in
	[[ $output == *"tabs have become spaces"* ]]
}

@test "a stream cut inside its last total is refused" {
	echo 'main;a 300' | pt-decode >in
	[[ $(head -c -1 in | pt-top --format tsv | sum self) == 300 ]]
	run -2 pt-top <(head -c -2 in)
	[[ $output == *"cut short"* ]]
}
