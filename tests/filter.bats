#!/usr/bin/env bats
# pt-filter: patterns, selection by thread, label and stack, and rewriting.

load helper

# The weights are powers of two, so a sum says which samples are in it.
sample() {
	tabs <<-'EOT'
		PT|1|source=sample
		V|samples|count
		M|1|/bin/game|build_id=5f3c
		M|2|C:\\lib\\gl.dll
		F|1|main|1|src/main.c
		F|2|sort|1|src/sort.c|7
		F|3|sort|1|src/sort.c|9
		F|4|draw(int)|2
		F|5|copy
		N|1|0|1
		N|2|1|2
		N|3|2|3
		N|4|3|5
		N|5|1|4
		N|6|5|5
		T|1|Main|tid=4
		T|2||tid=421
		L|1|os=linux|build=a
		L|2|os=mac|build=b|build=c
		S|1|1|0|||1
		S|2|1|1|||2
		S|3|1|1|||4
		S|4|1|2|||8
		S|5|2|2|||16
		S|6|2|0|||32
		S|0|0|0|||64
		END
	EOT
}

# The stacks of the stream on standard input, each with its first two values.
stacks() {
	awk -F'\t' '
		$1 == "F" { name[$2] = $3 }
		$1 == "N" { stack[$2] = ($3 ? stack[$3] ";" : "") name[$4] }
		$1 == "S" { printf "%s=%s%s ", stack[$2], $7, $8 ? "/" $8 : "" }
	' | sed 's/ $//'
}

# gives STACKS OPTION...: that is what is left of the sample, without a warning.
gives() {
	sample | pt-filter "${@:2}" 2>warnings | stacks >got
	diff -u <(printf %s "$1") got
	diff -u /dev/null warnings
}

# keeps WEIGHT OPTION...
keeps() {
	local got

	got=$(sample | pt-filter "${@:2}" | pt-top --format tsv | sum self)
	[[ $got == "$1" ]]
}

@test "without options the output is the input" {
	pt-decode "$GAME" >want
	grep -q drawMesh want
	pt-filter "$GAME" | cmp want
	pt-decode "$GAME" | pt-filter | cmp want
}

@test "-f roots stacks at the outermost match, and -k keeps the callers" {
	gives "sort=2 sort;sort=4 sort;sort;copy=8" -f sort
	gives "main;draw(int)=16 main;draw(int);copy=32" -f draw -k
	gives "copy=8 draw(int)=16 draw(int);copy=32" -f copy -f draw
}

@test "-f and -x split a real capture between them" {
	local all with without

	all=$(pt-top --format tsv "$GAME" | sum self)
	with=$(pt-filter -f Render "$GAME" | pt-top --format tsv | sum self)
	without=$(pt-filter -x Render "$GAME" | pt-top --format tsv | sum self)
	((with > 0 && without > 0 && with + without == all))
}

@test "a pattern is literal, unless -E, -i or --exact says otherwise" {
	keeps 48 -f 'w(int)'
	keeps 62 -E -f '^(sort|draw)'
	keeps 14 -i -f SORT
	keeps 14 --exact -f sort -f draw
	keeps 48 -Ei --exact -f 'SOR|DRAW.*'
}

@test "-t matches a thread's name or its whole tid" {
	keeps 15 -t Mai
	keeps 15 -t 4
	keeps 48 -t 421
	keeps 48 -t '[thread 421]'
	keeps 63 -t Main -t 421
	keeps 112 --exclude-thread Main
	keeps 48 -t Main -t 421 --exclude-thread 4
}

@test "labels of one key mean or, and of different keys and" {
	keeps 24 -l build=c
	keeps 30 -l build=a -l build=b
	keeps 6 -l build=a -l build=b -l os=linux
	keeps 30 -E -l os=
	keeps 97 --exclude-label build=a --exclude-label os=mac
}

@test "modules and files match by path or base name, and modules by an attr" {
	keeps 48 --module 'lib\gl'
	keeps 48 --exact --module gl.dll
	keeps 63 --module build_id=5f3c
	keeps 79 --exclude-module gl.dll
	keeps 14 --exact --file sort.c
	keeps 14 --file src/sort --module game
}

@test "what is absent matches only a pattern that spells it out" {
	keeps 63 -x '[no stack]'
	keeps 127 -x stack
	keeps 64 -t '[no thread]'
	keeps 48 -t thread
	keeps 97 -l 'os=[no label]'
	keeps 23 --exclude-module '[no module]'
	keeps 127 --exclude-module mod
}

@test "hidden frames give their weight to a caller, or to [hidden]" {
	gives "main=1 main=2 main=4 main;copy=8 main;draw(int)=16 main;draw(int);copy=32 =64" --hide sort
	gives "[hidden]=1 [hidden]=2 [hidden]=4 copy=8 draw(int)=16 draw(int);copy=32 =64" --hide-module game
	gives "main=1 main;sort=2 main;sort;sort=4 main;sort;sort=8 main=16 main=32 =64" --only-module game
}

@test "--prune, --collapse-recursion and --max-depth fold frames into callers" {
	gives "sort=2 sort=4 sort=8" -f sort --prune sort
	gives "sort=2 sort=4 sort;copy=8" -f sort --collapse-recursion
	gives "main;sort=2 main;sort=4 main;sort=8" -f sort -k --max-depth 2
	gives "sort=2 sort=4 sort;copy=8" -f sort --max-depth 2 --collapse-recursion
}

@test "a function's calls survive the folding of its callees, merged or not" {
	local want

	want=$(pt-top --format tsv "$GAME" | cell Render calls)
	pt-filter --exact --prune Render "$GAME" | pt-top --format tsv >spans
	pt-merge "$GAME" | pt-filter --exact --prune Render |
		pt-top --format tsv >merged
	[[ $(cell Render calls <spans) == "$want" ]]
	[[ $(cell Render calls <merged) == "$want" ]]
	[[ $(cell Render self <spans) == "$(cell Render total <spans)" ]]
}

@test "--rename takes any delimiter, and groups as in Perl or sed" {
	# shellcheck disable=SC2016 # the dollars are for pt-filter
	{
		gives "int/draw=16 int/draw;copy=32" -f draw --rename '/(.*)\((.*)\)/$2\/\1/'
		gives 'c$py=8 c$py=32' -f copy --rename '|o|\$|'
	}
	gives "_o_y=8 _o_y=32" -i -f copy --rename '/[CP]/_/'
	gives "py=8 py=32" -f copy --rename /co//
	gives "paint=16 paint;copy=32" -f draw --simplify --rename /draw/paint/
}

@test "a frame whose caller is removed no longer claims to be inlined in it" {
	tabs >inlined <<-'EOT'
		PT|1
		V|samples|count
		F|1|outer
		F|2|middle|0||||inline=1|start_line=3
		F|3|inner|0||||inline=1
		N|1|0|1
		N|2|1|2
		N|3|2|3
		S|3|0|0|||1
		END
	EOT
	pt-filter -f middle inlined >out
	same_as grep ^F out <<-'EOT'
		F|1|middle|0||||start_line=3
		F|2|inner|0||||inline=1
	EOT
}

@test "the order of options never matters" {
	local options=(--since=10ms --since=20ms --until=200ms --during=Frame
		-tMain -tRender -xBloom -fRender -fUpdate -k --slower-than=10us
		--hide=Submit --prune=drawMesh --max-depth=5 --max-depth=4
		--rename=/Render/Draw/ --rename=/Draw/Paint/ --simplify -i)

	pt-filter "${options[@]}" "$GAME" >want
	grep -q Paint want
	for seed in 1 2 3 4 5; do
		printf '%s\n' "${options[@]}" |
			awk -v seed=$seed 'BEGIN { srand(seed) } { print rand(), $0 }' |
			sort | cut -d' ' -f2 | xargs pt-filter "$GAME" | cmp want
	done
}

@test "the attr filter says what each filter in the pipe applied" {
	pt-filter -k -f "it's" -f Render --until 0.2s -i "$GAME" |
		pt-filter --max-depth 3 >out
	head -1 out | tr '\t' '\n' | grep ^filter= >got
	diff -u - got <<-'EOT'
		filter=--until 200ms -f Render -f 'it'\\''s' -k -i | --max-depth 3
	EOT
	sample | sed 's/^END/&\tfilter=by awk/' | pt-filter -f sort >out
	tail -1 out | grep -F 'filter=by awk | -f sort'
}

@test "each section of a stream is filtered by its own tables" {
	{ sample && pt-decode "$GAME" && sample; } >three
	pt-filter -f sort --hide copy --rename /sort/order/ three >together
	{
		sample | pt-filter -f sort --hide copy --rename /sort/order/
		pt-filter -f sort --hide copy --rename /sort/order/ "$GAME"
		sample | pt-filter -f sort --hide copy --rename /sort/order/
	} | cmp together
}

@test "when nothing is left the exit status is 1 and the stream is whole" {
	run -1 --separate-stderr pt-filter -f Rendr -o out "$GAME"
	[[ $stderr == "pt-filter: no function matches 'Rendr'; nearest: 'Render'"* ]]
	run -0 pt-top out
	[[ ${lines[0]} == "wall: 0, 0.0% of the capture's 266 ms" ]]
}

@test "each pattern that matches nothing is named, with a hint" {
	sample >in
	run -0 pt-filter -o out -f sort -f sor -x '^draw' --hide-module gl.dl1 \
		--exclude-label buld=a --exclude-label os=linus --rename /z/y/ in
	diff -u - <(echo "$output") <<-'EOT'
		pt-filter: no label key matches 'buld'; nearest: 'build'
		pt-filter: no value of the label os matches 'linus'; nearest: 'linux'
		pt-filter: no function matches '^draw'; patterns are literal: add -E for a regular expression; nearest: 'draw(int)'
		pt-filter: no module matches 'gl.dl1'; nearest: 'gl.dll', 'C:\lib\gl.dll'
		pt-filter: no function to rename matches 'z'
	EOT
}

@test "a pattern is not blamed for what another option took away" {
	run -1 pt-filter -o out -t Audio -f drawMesh "$GAME"
	[[ $output == "pt-filter: nothing is left" ]]
}

@test "a bad option is exit 2, and fails the next tool too" {
	local option

	for option in --since=5 --slower-than=-1ms --max-depth=0 -lkey -l=value \
		--rename=/a/b --rename=/a/b/g --rename=sasbs '--rename=/(/b/'; do
		run -2 pt-filter "$option" "$GAME"
		run -2 sh -c "pt-filter '$option' '$GAME' | pt-top"
	done
	run -2 pt-filter --since 2s --until 1s "$GAME"
	run -2 sh -c "pt-filter -E -f '(' '$GAME' | pt-top"
	[[ $output == *"pattern '(': missing closing parenthesis"* ]]
}

@test "the manual's recipe reattributes kernel samples" {
	tabs >game.ptrace <<-'EOT'
		PT|1
		V|samples|count
		M|1|c:\\editor\\unity.exe
		M|2|Assembly-CSharp.dll|managed=1
		M|3|ntoskrnl.exe
		M|4|lib_burst_generated.dll
		F|1|Loop|1
		F|2|Update|2
		F|3|KiWait|3
		F|4|Job|4
		F|5|[unknown]
		F|6|Stub
		N|1|0|1
		N|2|1|2
		N|3|2|5
		N|4|3|3
		N|5|1|4
		N|6|5|6
		N|7|6|3
		N|8|0|3
		S|4|0|0|||1
		S|7|0|0|||2
		S|8|0|0|||4
		END
	EOT
	grep -A1 -e '--only-module managed=1' "$ROOT/man/pt.7" | cut -c3- |
		sed 's/\\e/\\/g; $s/\\$//' >recipe
	[[ $(sh recipe <game.ptrace | stacks) == "Loop;Update=1 Loop;Job;Stub=2 [hidden]=4" ]]
}

@test "every stage takes stacks 100,000 deep" {
	awk 'BEGIN {
		OFS = "\t"
		print "PT\t1\nV\twall\tns\nV\tcalls\tcount"
		print "F\t1\ta\nF\t2\tb(int)\nF\t3\tc"
		for (i = 1; i <= 100000; i++) {
			print "N", i, i - 1, i % 3 + 1
			print "S", i, 0, 0, i, 400000 - 2 * i, 2, 1
		}
		print "END"
	}' >deep
	pt-filter --since 3ns --during c -x z -f a --slower-than 1ns --hide b \
		--prune z --collapse-recursion --max-depth 60000 --simplify deep |
		pt-top --format tsv >top
	[[ $(sum self <top) == 199996 ]]
	[[ $(sum calls <top) == 60000 ]]
}
