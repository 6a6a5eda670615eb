#!/usr/bin/env bats
# Folded stacks, read and written.

load helper

# folds TEXT [OPTION...]: the text, with its escapes, is standard input when
# read and written again, and nothing is said.
folds() {
	printf '%b' "$1" >in
	pt-encode --to folded "${@:2}" in >out 2>said
	diff -u - out
	diff /dev/null said
}

@test "a count is the self weight of its stack, and repeats add up" {
	printf 'main;draw 3\nmain 1\nmain;tick 2\nmain;draw 4\n' >in
	pt-top --format tsv in >top
	[[ $(cell draw self <top) == 7 ]]
	[[ $(cell main self <top) == 1 ]]
	[[ $(cell main total <top) == 10 ]]
}

@test "a byte-order mark, CRLF, outer blanks and a missing last newline change nothing" {
	folds '\xef\xbb\xbfa;b 1\r\n  a;c \t 2 \r\n\r\n\xef\xbb\xbfa;b 4' <<-'E'
		a;b 5
		a;c 2
	E
}

@test "UTF-16 of either byte order is read" {
	for order in LE BE; do
		printf '\xef\xbb\xbfmain;Größe 3\r\n' | iconv -f UTF-8 -t "UTF-16$order" >in
		same_as pt-encode --to folded in <<<'main;Größe 3'
	done
}

@test "comments are skipped, even if they end in a number, but #tick is a name" {
	folds '# interval: 100\n#\n#tick;f 4\n# duration: 7\n' <<<'#tick;f 4'
}

@test "counts keep their fractions and all 64 bits, and zero adds nothing" {
	folds 'a 0.25\na 6.\nb 9223372036854775807\nc 0\nd 0.000001\n' <<-'E'
		a 6.25
		b 9223372036854775807
		d 0.000001
	E
}

@test "a count or a sum past 64 bits is an error" {
	printf 'a;b 1\na;c 9223372036854775808\n' >in
	run -2 --separate-stderr pt-top in
	[[ $stderr == "pt-top: in: line 2: the count 9223372036854775808 overflows 64 bits" ]]
	printf 'a;b 1\na;b 9223372036854775807\n' >in
	run -2 --separate-stderr pt-encode --to folded in
	[[ $stderr == *"ends in b overflows 64 bits" ]]
}

@test "names are kept byte for byte, and an empty one is [unknown]" {
	folds 'a; b  c_[k];\xff_ZN1a1bEv 1\n;x; ;  2\n' < <(
		printf '[unknown];x;[unknown];[unknown] 2\na; b  c_[k];\xff_ZN1a1bEv 1\n'
	)
}

@test "lines without a stack and a count get one warning" {
	printf 'a;b 1\nno count\na;b -2\n17\na;b 1e\na;c 2\n' >in
	run -0 --separate-stderr pt-top --format tsv in
	[[ $(sum self <<<"$output") == 3 ]]
	[[ $stderr == "pt-top: in: skipped 4 lines that are not a stack and a count (the first is line 2)" ]]
}

@test "text without a usable line is refused, even when called folded" {
	printf '# stacks\nnothing here\n' >in
	run -2 --separate-stderr pt-top --from folded in
	[[ $stderr == "pt-top: in: line 2: not a stack and a count, and no other line is" ]]
}

@test "prose with a line that ends in a number is not taken for stacks" {
	printf 'Notes\nCopyright 2020\nAll rights reserved.\nSee the manual.\n' >in
	run -2 --separate-stderr pt-top in
	[[ $stderr == *"not a capture in any format"* ]]
}

@test "a file is differential if every line ends in two numbers, with a warning" {
	printf 'main;a 31 56\nmain;b 6 0\nmain;a 31 1\n' >in
	run -0 --separate-stderr pt-top --format tsv in
	[[ $(cell a self <<<"$output") == 57 ]]
	[[ $stderr == *"every line ends in two numbers"*"--folded-counts 1" ]]
	pt-encode --to folded -m before in >out
	printf 'main;a 62\nmain;b 6\n' | diff - out
}

@test "one line with a single count makes the other numbers names, however late" {
	{ yes 'main;Worker 3 1' | head -n 20000 || true; } >in
	echo 'main;Level 2;Load 7' >>in
	same_as pt-encode --to folded in <<-'E'
		main;Level 2;Load 7
		main;Worker 3 20000
	E
}

@test "--folded-counts settles it without a warning" {
	printf 'main;Worker 3 11\n' >in
	run -0 --separate-stderr pt-top --format tsv --folded-counts 1 in
	[[ $(cell 'Worker 3' self <<<"$output") == 11 && -z $stderr ]]
	run -0 --separate-stderr pt-top --format tsv --folded-counts 2 in
	[[ $(cell Worker self <<<"$output") == 11 && -z $stderr ]]
}

@test "a first line of a megabyte is recognised and read" {
	{ seq -f 'function%.0f' 80000 | paste -sd ';' | tr -d '\n' && echo ' 5'; } >in
	pt-encode --to folded in | cmp - in
}

@test "lines are written once each, in the order of sort" {
	for a in a 'a b' a0 'a (x)' a::b é; do
		printf '%s 5\n%s;z 1\nr;%s 12\nr;%s;a 3\n' "$a" "$a" "$a" "$a"
	done >in
	pt-encode --to folded in in in >out
	awk '{ $NF *= 3; print }' in | LC_ALL=C sort | diff - out
}

@test "what would break a line is replaced, and stacks that become equal are added" {
	tabs >in.pts <<-'E'
		PT|1
		V|n|count
		F|1|a;b\nc\r
		F|2|a:b c\n
		F|3|# of items
		N|1|0|1
		N|2|0|2
		N|3|0|3
		N|4|3|3
		S|1|0|0|||1
		S|2|0|0|||2
		S|4|0|0|||4
		S|0|0|0|||8
		END
	E
	same_as pt-encode --to folded in.pts <<-'E'
		[no stack] 8
		_# of items;# of items 4
		a:b c  3
	E
}

@test "negative stacks are left out, with a warning" {
	printf 'PT|1\nV|n|count\nF|1|a\nF|2|b\nN|1|0|1\nN|2|0|2\nS|1|0|0|||-3\nS|2|0|0|||2\nEND\n' | tabs >in.pts
	run -0 --separate-stderr pt-encode --to folded in.pts
	[[ $output == "b 2" && $stderr == *"left out 1 stack of negative weight"* ]]
}

@test "output that would be read as differential gets a warning" {
	echo 'main;Worker 3 11' >in
	run -0 --separate-stderr pt-encode --to folded --folded-counts 1 in
	[[ $output == "main;Worker 3 11" && $stderr == *"every stack ends in a number"* ]]
}

@test "a capture keeps its self and total weights through either ending" {
	pt-top --format tsv "$GAME" | awk -F'\t' '$4 != 0' | cut -f 1-5 | tr ';' : >want
	for ending in folded collapsed; do
		run -0 --separate-stderr pt-encode -o "game.$ending" "$GAME"
		[[ $stderr == *"lost, as folded cannot hold them: times, threads"* ]]
		pt-top --format tsv "game.$ending" | cut -f 1-5 | diff want -
	done
}

@test "a table of pt's own is not taken for folded stacks" {
	mkdir d
	echo 'main;La/B:f 3' >d/real
	printf 'Foo\tsamples\tself\ttotal\nLa/B;f\t1\t2\t3\n' >d/top.tsv
	pt-encode --to tsv d/real -o d/records.tsv
	for file in d/*.tsv; do
		run -2 pt-top "$file"
		[[ $output == *"not a capture"* ]]
	done
	same_as pt-encode --to folded d <<<'main;La/B:f 3'
	printf 'main;a\t1\t2\n' >tabbed
	same_as pt-encode --to folded tabbed <<<'main;a 2'
}

@test "a count may have an exponent, a ';' before it, or no frames at all" {
	folds 'a;b 2.5e+06\na;c 1E3\na;d; 4\n 10\n' <<-EOF
		[no stack] 10
		a;b 2500000
		a;c 1000
		a;d 4
	EOF
	printf 'a;d; 3 4\n 9 10\n' >two
	same_as pt-encode --to folded two <<-EOF
		[no stack] 10
		a;d 4
	EOF
}

@test "a last line without a newline needs its count" {
	folds 'a;b 1\na;c 2' <<<$'a;b 1\na;c 2'
	printf 'a;b 1\na;long_na' >short
	run -2 pt-top short
	[[ $output == *"short: line 2: cut short"* ]]
}

@test "the stacks of many captures are held within --max-memory" {
	for i in $(seq 20); do
		seq 2000 | sed "s/.*/main;f${i}_& 1/" >"$i.folded"
	done
	pt-encode --to folded --max-memory 1M 1.folded >/dev/null
	run -2 pt-encode --to folded --max-memory 1M ./*.folded
	[[ $output == *"memory limit of 1"* ]]
}
