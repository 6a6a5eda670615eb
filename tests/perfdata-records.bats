#!/usr/bin/env bats
# perf.data pipes that are written here, for what no recording at hand has.

load helper

PD=$DATA/perfdata
KERNEL=-128 USER=-512 DEFERRED=-640
# A sample has IP, TID, TIME and CALLCHAIN, unless a test says otherwise.
FIELDS=0x27

# bytes WORD...: set $bytes to escapes for printf %b. A word is SIZE:NUMBER, a
# plain number of eight bytes, z:COUNT for zeros, or s:TEXT with a NUL after it.
bytes() {
	bytes=$(awk -v big="${BIG_ENDIAN-}" 'BEGIN {
		for (i = 1; i < ARGC; i++) {
			kind = substr(ARGV[i], 1, 1)
			text = substr(ARGV[i], 3)
			if (kind == "s") printf "%s\\x00", text
			if (kind == "z") for (n = 0; n < text + 0; n++) printf "\\x00"
			if (kind ~ /[1248]/)
				for (n = 0; n < kind + 0; n++)
					printf "\\x%s", substr(text, 15 - 2 * (big ? kind - 1 - n : n), 2)
		}
	}' "$@")
}

# record TYPE MISC WORD...
record() {
	local word words=() size

	for word in "4:$1" "2:$2" 2:0 "${@:3}"; do
		[[ $word == ?:* ]] || word=8:$word
		[[ $word == [sz]:* ]] || printf -v word %s:%016x "${word%%:*}" $((${word#*:}))
		words+=("$word")
	done
	bytes "${words[@]}"
	size=$(printf %b "$bytes" | wc -c)
	printf -v 'words[2]' 2:%016x "$size"
	bytes "${words[@]}"
	printf %b "$bytes"
}

# start [BRANCH_TYPE [REGISTERS [READ_FORMAT]]]: a header, and the event cycles.
start() {
	if [[ -n ${BIG_ENDIAN-} ]]; then
		printf '2ELIFREP\0\0\0\0\0\0\0\020'
	else
		printf 'PERFILE2\020\0\0\0\0\0\0\0'
	fi
	record 64 0 4:0 4:88 0 10 "$FIELDS" "${3-0}" 0 z:24 "${1-0}" "${2-0}" 1
}

# map START SIZE OFFSET PATH: code in process 7.
map() {
	record 1 2 4:7 4:7 "$1" "$2" "$3" "s:$4"
}

# sample TIME ADDRESS...: of process 7, with this chain.
sample() {
	record 9 2 0 4:7 4:7 "$1" $(($# - 1)) "${@:2}"
}

jit_map() {
	printf '%s\n' '1000 100 leaf' '1100 100 caller' '1200 100 root' >perf-7.map
	map 0x1000 0x1000 0 //anon
}

folded() {
	pt-encode --to folded --symbols . --symbols "$PD/symbols" "$@" data 2>stderr
}

@test "a big-endian file reads as a little-endian one does" {
	for BIG_ENDIAN in "" 1; do
		{ start && jit_map && sample 5 $USER 0x1000 0x1200 0x1201; } >data
		same_as folded -m cycles <<<'root;caller;leaf 10'
	done
}

@test "kernel frames are named by kallsyms, wherever the kernel was loaded" {
	printf '%s\n' 'ffffffff81000000 T _text' 'ffffffff81000100 T sys_read' \
		'ffffffff81000200 t copy' 'ffffffff81000300 D data' \
		$'ffffffffc0000000 t of_another_boot\t[ext4]' >kallsyms
	{
		start && jit_map
		record 1 1 4:-1 4:0 0xffffffff85000000 0x1000 0xffffffff85000000 's:[kernel.kallsyms]_text'
		record 1 1 4:-1 4:0 0xffffffffc0000000 0x1000 0 s:/lib/ext4.ko
		record 17 1 0xffffffffd0000000 4:16 2:1 2:0 s:bpf_prog_1
		sample 5 $KERNEL 0xffffffffd0000000 0xffffffffc0000010 0xffffffff85000210 \
			0xffffffff85000200 $USER 0x1100
	} >data
	same_as folded <<<'caller;sys_read;copy;[ext4.ko];bpf_prog_1 1'
}

# in_file PATH INODE [GENERATION]: a sample in checksum, with no build id.
in_file() {
	start
	record 10 2 4:7 4:7 0x401000 0x1000 0x1000 0 "$2" "${3-0}" 4:5 4:2 "s:$1"
	sample 5 $USER 0x401145
}

@test "with no build id, the file at the recorded path must be the recorded one" {
	cp "$PD/symbols/tool" a && touch -d '1 hour ago' a
	inode=$(stat -c %i a)
	in_file "$PWD/a" "$inode" >data
	same_as pt-encode --to folded --no-inline data <<<'checksum 1'

	touch -d '2 hours ago' data
	run -0 --separate-stderr pt-encode --to folded data
	[[ $output == '[a] 1' && $stderr == *"the file there is newer than the recording"* ]]

	# Another machine, or a container, had another file at this path.
	in_file "$PWD/a" $((inode + 1)) >data
	run -0 --separate-stderr pt-encode --to folded data
	[[ $output == '[a] 1' && $stderr == *"is not the one that was recorded"*--symbols* ]]
	same_as pt-encode --to folded --no-inline --symbols / data <<<'checksum 1'
}

@test "a file that reuses the recorded inode number is not the recorded one" {
	cp "$PD/symbols/tool" a
	generation=$(lsattr -v a | awk '$1 > 0 { print $1 }') || :
	[[ -n $generation ]] || skip "this file system shows no generations"
	in_file "$PWD/a" "$(stat -c %i a)" "$generation" >data
	same_as pt-encode --to folded --no-inline data <<<'checksum 1'
	in_file "$PWD/a" "$(stat -c %i a)" $((generation + 1)) >data
	[[ $(pt-encode --to folded data) == '[a] 1' ]]
}

@test "a mapping replaces the middle of another, and data replaces code" {
	{
		start
		map 0x1000 0x4000 0 /old && map 0x2000 0x1000 0 /new
		record 1 0x2002 4:7 4:7 0x4000 0x1000 0 s:/data
		sample 5 $USER 0x1800 0x2800 0x3800 0x4800
	} >data
	same_as folded <<<'[unknown];[old];[new];[old] 1'
	pt-decode data 2>/dev/null | grep -q '^F.*old.*0x27ff'
}

@test "the deferred part of a chain joins the samples that wait for it" {
	{
		start && jit_map
		sample 5 $KERNEL 0xffffffff81000000 $DEFERRED 99
		sample 6 $KERNEL 0xffffffff81000000 $DEFERRED 99
		sample 7 $USER 0x1100
		record 9 1 0 4:7 4:8 8 4 $KERNEL 0xffffffff81000000 $DEFERRED 100
	} >data
	# It has no time, so put the samples before it first.
	{ record 68 0 && record 68 0 && record 22 2 99 2 0x1000 0x1201 4:7 4:7 9; } >>data
	same_as folded <<-'E'
		[kernel.kallsyms] 1
		caller 1
		root;leaf;[kernel.kallsyms] 2
	E
}

@test "the processor's record of open calls is a stack" {
	FIELDS=0x827
	{
		start 0x800 && jit_map
		record 9 2 0x1000 4:7 4:7 5 3 $USER 0x1000 0x9999 2 0x1100 0x1000 0 0x1200 0x1100 0
	} >data
	same_as folded <<<'root;caller;leaf 1'
}

@test "a counter that is read alone weighs its rise" {
	FIELDS=0x17
	{
		start 0 0 5 && jit_map
		record 9 2 0x1000 4:7 4:7 5 100 12345 1
		record 9 2 0x1100 4:7 4:7 6 130 12345 1
	} >data
	same_as folded -m cycles <<<$'caller 30\nleaf 100'
}

@test "arm64 stacks are unwound, through a signed return address" {
	FIELDS=0x3007
	# x29, x30, sp and pc. The stack has the frames of middle and outer.
	{
		start 0 0x1e0000000
		record 80 0 6 4:8 s:aarch64
		map 0x501000 0x1000 0x1000 /system/arm64
		record 9 2 0 4:7 4:7 5 2 0 0x501014 0x8000 0x501000 \
			64 0x8030 0x002a000000501018 z:32 0 0x501020 64
		record 9 2 0 4:7 4:7 6 2 0 0x501014 0x8000 0x501000 16 0x8030 0x501018 8
		record 9 2 0 4:7 4:7 7 2 0 0x501020 0x8000 0x501228 0
	} >data
	same_as folded <<-'E'
		middle;leaf 1
		start;outer;middle;leaf 1
		start;second@plt 1
	E
}

@test "stacks of other machines are not unwound, with a warning" {
	FIELDS=0x3007
	{
		start 0 1 && jit_map
		record 80 0 6 4:8 s:riscv64
		record 9 2 0x1000 4:7 4:7 5 2 0 8 0 8
	} >data
	same_as folded <<<'leaf 1'
	grep -q 'left out the callers of 1 sample' stderr
}

@test "simpleperf's files are named from the symbols that they carry" {
	{
		start
		record 80 0 129 s:event_type_info s:cpu-cycles,0,0
		# Path, type, lowest address, a symbol, and the offset of that address.
		record 80 0 128 4:47 s:/old.so 4:2 0x5000 4:1 0x5010 4:16 s:on 0x1000
		record 80 0 128 4:44 s:jit 4:2 0 4:1 0x30020 4:16 s:run 0
		record 80 0 132 4:27 's:\x0a\x04/new\x10\x02\x18\x40\x22\x0b\x08\x50\x10\x08\x1a\x05inner\x32\x02\x08'
		map 0x11000 0x1000 0x1000 /old.so && map 0x20000 0x1000 0 /new
		record 10 2 4:7 4:7 0x30020 16 0x3c78 z:24 4:0x4000 4:0 s:jit
		sample 5 $USER 0x20010 0x11010 0x30020
	} >data
	same_as folded -m cpu-cycles <<<'run;on;inner 10'
}

@test "a damaged record is refused by its place" {
	{ start && record 9 2 0 4:7 4:7 5 1000000; } >data
	run -2 pt-top data
	[[ $output == *"data: byte 160: damaged: a call chain needs"* ]]
	{ start && printf '\011\0\0\0\0\0\004\0'; } >data
	run -2 pt-top data
	[[ $output == *"data: byte 120: damaged: a record of type 9 has the size 4" ]]
}

@test "the head of a folder of --threads is refused, not read as empty" {
	{ start && record 80 0 24 1; } >data
	run -2 pt-top data
	[[ $output == *"--threads"*"perf inject"* ]]
}

@test "memory does not grow with the samples" {
	needs_plain_build
	sample 5 $USER 0x1000 0x1200 >round
	for _ in {1..10}; do cat round round >twice && mv twice round; done
	record 68 0 >>round
	for _ in {1..5}; do cat round round >twice && mv twice round; done
	for rounds in 1 20; do
		{ start && jit_map && for ((i = 0; i < rounds; i++)); do cat round; done; } >data
		command time -f %M -o "kilobytes$rounds" pt-top --symbols . --format tsv data >top
	done
	[[ $(cell leaf self <top) == $((20 << 15)) ]]
	(($(<kilobytes20) < $(<kilobytes1) + 3000))
}
