#!/usr/bin/env bats
# Reading easy_profiler captures. Expected values are those of the library's own
# reader, for the files that it accepts.

load helper

EASY=$BATS_TEST_DIRNAME/data/easyprof

# The stack of each span, outermost first, in the order of the stream.
stacks() {
	pt-decode "$1" | awk -F'\t' '
		$1 == "F" { name[$2] = $3 }
		$1 == "N" { path[$2] = ($3 ? path[$3] ";" : "") name[$4] }
		$1 == "S" { print path[$2] }'
}

# Each counter's name, type and value.
values() {
	pt-decode "$1" | awk -F'\t' -v OFS='\t' '
		$1 == "F" { name[$2] = $3 }
		$1 == "N" { leaf[$2] = name[$4] }
		$1 == "C" && !seen[$2]++ { print leaf[$2], $5, $6 }'
}

# poke FILE OFFSET BYTES: overwrite, with escapes as printf takes them.
poke() {
	printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "self, total and calls are those of easy_profiler's own trees" {
	pt-top --format tsv "$GAME" >top
	[[ $(cell drawMesh calls <top) == 1208 ]]
	[[ $(cell drawMesh self <top) == 19105993 ]]
	[[ $(cell drawMesh total <top) == 24294112 ]]
	[[ $(sum self <top) == 265824202 ]]
}

@test "every layout of the header is read" {
	for version in 1.0.0 1.2.0 1.3.0 2.0.1; do
		pt-info --format tsv "$EASY/game-$version.prof" >info
		[[ $(cell format_version value <info) == "$version" ]]
		[[ $(cell threads value <info) == 7 ]]
		[[ $(cell depth value <info) == 12 ]]
	done
}

@test "blocks keep their colour, source position and run-time name" {
	pt-decode "$GAME" >stream
	grep -qP '^F\t\d+\tFrame\t0\tgame.cpp\t105\t\tcolor=0xffe040fb$' stream
	grep -qP '^F\t\d+\tThink: 騎士\t.*\tsite=game.cpp:17$' stream
	grep -qP '^F\t\d+\tKey pressed\t.*\tkind=event$' stream
}

@test "values of every type are exact" {
	values "$GAME" | sort >got
	tabs <<-'END' | sort | diff -u - got
		entities|i32|1000
		dt|f64|0.016666666666666666
		v bool|bool|true
		v char|char|x
		v int8|i8|-128
		v uint8|u8|255
		v int16|i16|-32768
		v uint16|u16|65535
		v int32|i32|-2147483648
		v uint32|u32|4294967295
		v int64|i64|-9223372036854775808
		v uint64|u64|18446744073709551615
		v float|f32|1.5
		v double|f64|-2.25
		v nan|f64|nan
		v text|text|niveau "forêt"\t1
		v empty text|text|
		a bool|bool[]|true,false,true
		a char|char[]|abc
		a int8|i8[]|-1,0,1
		a uint8|u8[]|1,2,255
		a int16|i16[]|-1,0,1
		a uint16|u16[]|1,2,65535
		a int32|i32[]|-1,0,1
		a uint32|u32[]|1,2,3
		a int64|i64[]|-1,0,1
		a uint64|u64[]|1,2,3
		a float|f32[]|0.5,1,-2
		a double|f64[]|0.25,1e+300,-2
	END
}

@test "context switches are read in both layouts" {
	waits() {
		pt-decode "$1" | awk -F'\t' '$1 == "T" { name[$2] = $3 }
			$1 == "W" && name[$2] == "Main" { n++; sum += $4 }
			END { print n, sum }'
	}
	[[ $(waits "$EASY/cswitch-2.1.0.prof") == "31 8064158" ]]
	[[ $(waits "$EASY/cswitch-1.2.0.prof") == "32 8896619" ]]
}

@test "bookmarks keep their time and text" {
	pt-decode "$EASY/bookmarks-2.1.0.prof" >stream
	start=$(pt-info --format tsv stream | cell start value)
	[[ $(grep -c '^K' stream) == 3 ]]
	grep -qP "^K\t0\t$((866006339225 - start))\tlevel loaded\t" stream
}

@test "times since 1970 keep every nanosecond" {
	pt-decode "$EASY/chrono-2.1.0.prof" >stream
	grep -qP '^PT\t.*\tclock=unix' stream
	# Through a double they would all be multiples of 256.
	awk -F'\t' '$1 == "S" && $6 % 256 { odd++ } END { exit odd < 1000 }' stream
}

@test "equal times nest as easy_profiler nests them" {
	same_as stacks "$EASY/ties-2.1.0.prof" <<-'END'
		A first
		A touching
		B parent
		B parent;B child same span
		C event at start
		C parent
		D parent
		D parent;D event at start
		D parent;D child
		E parent
		E parent;E event at end
		F block
		F event after end
		G zero child
		G zero parent
		H parent
		H parent;H child 1
		H parent;H child 2
	END
}

@test "a header that counts too few records is no fault" {
	run -0 --separate-stderr pt-info --format tsv "$EASY/undercount-2.1.0.prof"
	[[ $stderr == "" ]]
	header=$(od -An -tu4 -j56 -N4 "$EASY/undercount-2.1.0.prof")
	[[ $(cell spans value <<<"$output") == $((header + 8)) ]]
}

@test "records from before a restart are dropped, and counted" {
	run -0 --separate-stderr pt-info --format tsv "$EASY/restart-2.1.0.prof"
	[[ $stderr == *"dropped 20 records"* ]]
	[[ $(cell spans value <<<"$output") == 28 ]]
}

@test "blocks that began before the capture start with it" {
	pt-decode "$EASY/clipped-2.1.0.prof" | grep '^S' | cut -f5 >starts
	[[ $(grep -cx 0 starts) == 2 ]]
	run -1 grep -e - starts
}

@test "more than 255 levels are read" {
	[[ $(pt-info --format tsv "$EASY/deep-2.1.0.prof" | cell depth value) == 1001 ]]
}

@test "a capture with no blocks is empty, and the warning names the cause" {
	for file in unclosed-2.1.0 empty-1.0.3; do
		run -0 --separate-stderr pt-top --format tsv "$EASY/$file.prof"
		[[ ${#lines[@]} == 1 ]]
		[[ $stderr == *"no blocks"*"still open at the dump"* ]]
	done
}

@test "overlapping blocks keep their length, on a track of their thread" {
	run -0 --separate-stderr pt-top --format tsv "$EASY/overlap-2.1.0.prof"
	[[ ${#stderr_lines[@]} == 1 ]]
	[[ $stderr == *"2 records had times out of order"* ]]
	[[ $(cell 'A early' total <<<"$output") == 115560 ]]
	pt-decode "$EASY/overlap-2.1.0.prof" | grep $'^T\t.\tMain\ttid=28537\ttrack=1$'
	[[ $(cell 'B long' self <<<"$output") == 346680 ]]
	[[ $output != *$'\t-'* ]]
}

@test "a capture cut anywhere is an error with the byte" {
	for file in "$GAME" "$EASY/game-1.3.0.prof"; do
		for size in 5 30 71 500 9000 100000 $(($(wc -c <"$file") - 1)); do
			head -c "$size" "$file" >short
			run -2 --separate-stderr pt-top short
			[[ $stderr =~ ^pt-top:\ short:\ byte\ [0-9]+:\ cut\ short ]]
			[[ $output == "" ]]
		done
	done
}

@test "an old capture cut between threads is an error" {
	at=$(grep -obUaP 'Physics\x00' "$EASY/game-1.3.0.prof" | tail -n 1 | cut -d: -f1)
	head -c $((at - 10)) "$EASY/game-1.3.0.prof" >short
	run -2 pt-top short
	[[ $output == *"the header counts"* ]]
}

@test "a damaged block is an error with its byte and cause" {
	cp "$GAME" bad
	at=$(($(wc -c <bad) - 4 - 23))
	poke bad $((at + 18)) '\xff\xff'
	run -2 pt-top bad
	[[ $output == "pt-top: bad: byte $at: a block refers to a descriptor that the file lacks" ]]
}

@test "--keep-going uses the records before a cut, and still exits 2" {
	head -c 100000 "$GAME" >short
	run -2 --separate-stderr pt-top --keep-going --format tsv short
	[[ $stderr == *"cut short"*"lost the rest" ]]
	(($(sum calls <<<"$output") > 3000))
}

@test "captures joined with cat are both read" {
	[[ $(cat "$GAME" "$GAME" | pt-top --format tsv | cell Frame calls) == 302 ]]
}

@test "a large capture gives the totals it was built with, from a file or a pipe" {
	read -r blocks _ wall render < <("$BUILD/bench/make-game" 300000 big.prof)
	pt-top --format tsv big.prof >top
	[[ blocks=$(sum calls <top) == "$blocks" ]]
	[[ wall=$(sum self <top) == "$wall" ]]
	[[ render_wall=$(cell Render total <top) == "$render" ]]
	gzip -1 <big.prof | pt-top --format tsv | diff top -
	taskset 1 pt-top --format tsv big.prof | diff top -
}

@test "memory does not grow with the blocks" {
	needs_plain_build
	"$BUILD/bench/make-game" 2000000 big.prof
	cat <big.prof | command time -f %M -o kilobytes pt-decode >/dev/null
	(($(<kilobytes) < 24000))
}
