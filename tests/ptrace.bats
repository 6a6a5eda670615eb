#!/usr/bin/env bats
# Unity ASM Explorer traces, in and out. Expected values are those of its own
# hot-subtree jobs.

load helper

TRACES=$BATS_TEST_DIRNAME/data/ptrace

# number FILE OFFSET: the 32-bit field there.
number() {
	od -An -td4 -j "$2" -N4 "$1" | tr -d ' '
}

# set_number FILE OFFSET VALUE
set_number() {
	printf '%b' "$(printf '\\x%02x' $(($3 & 255)) $(($3 >> 8 & 255)) \
		$(($3 >> 16 & 255)) $(($3 >> 24 & 255)))" |
		dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# part FILE OFFSET LENGTH
part() {
	dd if="$1" iflag=skip_bytes,count_bytes skip="$2" count="$3" status=none
}

@test "the innermost frame gets the sample, and no function is [unknown]" {
	pt-top --format tsv "$TRACES/odd-v2.ptrace" >top
	[[ $(sum self <top) == 1500 ]]
	[[ $(cell BaseThreadInitThunk total <top) == 1405 ]]
	[[ $(cell Application::TickTimer self <top) == 6 ]]
	[[ $(cell '[unknown]' self <top) == 85 ]]
	[[ $(cell '[unknown]' total <top) == 444 ]]
}

@test "the session, modules and sample times are read" {
	pt-decode "$TRACES/tiny-v2.ptrace" >stream
	grep -F "$(tabs <<<'start=1587859200000000000|clock=unix|duration=32734700|period=122100')" stream
	grep -F "$(tabs <<<'ntdll.dll|start=0x7ffc20000000|limit=0x7ffc21000000')" stream
	[[ $(awk '$1 == "S" { print $5; exit }' stream) == 12616800 ]]
}

@test "a trace loses nothing to its own format, through the stream too" {
	for name in tiny-v2 odd-v2 game-v1; do
		pt-decode <"$TRACES/$name.ptrace" |
			sed 's/format_version=1/format_version=2/' >want
		pt-encode -o again.ptrace <want 2>stderr
		pt-decode <again.ptrace | cmp - want
		[[ ! -s stderr ]]
	done
}

@test "code bytes are written, and so are samples unlike their innermost frame" {
	pt-encode -o again.ptrace "$TRACES/odd-v2.ptrace"
	[[ $(pt-decode again.ptrace | grep -c sampled_function) == 40 ]]
	[[ $(part again.ptrace "$(number again.ptrace 96)" 4 | od -An -tx1) == ' 55 48 89 e5' ]]
}

@test "frames are written level by level, each one deeper than its caller" {
	pt-encode -o out.ptrace "$TRACES/game-v1.ptrace"
	part out.ptrace "$(number out.ptrace 32)" $(($(number out.ptrace 24) * 24)) |
		od -An -v -td4 -w24 | awk '
		{ depth[NR - 1] = $5 }
		$5 < last || $5 != ($4 == -1 ? 1 : depth[$4] + 1) { bad = 1 }
		{ last = $5 }
		END { exit bad || last < 10 }'
}

@test "the early layouts of version 1 are read" {
	local v1=$TRACES/game-v1.ptrace modules threads

	modules=$(number "$v1" 64) threads=$(number "$v1" 80)
	pt-top --format tsv "$v1" >want
	(($(sum self <want) > 0))
	cp "$v1" miscounted
	set_number miscounted 56 12
	pt-top --format tsv miscounted | cmp - want

	# No session in the header, and modules without a start and a limit.
	{
		part miscounted 0 88
		part "$v1" 112 $((modules - 112))
		for ((at = modules; at < threads; at += 624)); do
			part "$v1" $at 576
			part "$v1" $((at + 592)) 28
		done
		tail -c +$((threads + 1)) "$v1"
	} >first
	for field in 16 32 48 64; do
		set_number first $field $(($(number "$v1" $field) - 24))
	done
	set_number first 80 $((threads - 24 - 11 * 20))
	set_number first 4 "$(wc -c <first)"
	pt-top --format tsv first | cmp - want
	diff <(pt-decode "$v1" | grep -o 'build_id.*') \
		<(pt-decode first | grep -o 'build_id.*')
}

@test "the tail of an older trace is ignored" {
	cat "$TRACES/tiny-v2.ptrace" "$TRACES/odd-v2.ptrace" >overwritten
	[[ $(pt-top --format tsv overwritten 2>&1 | sum self) == 3 ]]
}

@test "a cut, a cycle, and a bad index, count or name each name their byte" {
	head -c 8000 "$TRACES/tiny-v2.ptrace" >bad
	run -2 pt-top bad
	[[ $output == *"byte 0: cut short: the trace needs 16231 bytes, 8000 left" ]]
	while read -r offset value message; do
		cp "$TRACES/tiny-v2.ptrace" bad
		set_number bad "$offset" "$value"
		run -2 pt-top bad
		[[ $output == *"byte $offset: $message"* ]]
	done <<-'EOF'
		236 0 frame 0 is among its own callers
		128 18 there is no frame 18
		152 -2 there is no thread -2
		24 2000000000 2000000000 frames from byte 224 do not fit
		15472 63 a name of 63 bytes is in a field that holds 62
	EOF
}

@test "a weight becomes that many samples, and fractions keep the total" {
	printf '%s\n' 'a;b 3' 'a;c 0.4' 'a;c;d 0.4' 'a 0.2' | pt-encode -o out.ptrace
	pt-top --format tsv out.ptrace >top
	[[ $(cell b self <top) == 3 ]]
	[[ $(cell a total <top) == 4 ]]
}

@test "time is sampled at an interval that the user is told" {
	run -0 pt-encode -o out.ptrace "$GAME"
	[[ $output == *"a sample for each 10.0 us of wall"* ]]
	[[ $(pt-top --format tsv out.ptrace | sum self) == 26582 ]]
	pt-filter --exact -t 'Render worker' out.ptrace >worker
}

@test "a span's samples are spread over it, and a period of 1 ns is no period" {
	tabs >in.pts <<-'EOF'
		PT|1|period=1|period_unit=nanoseconds
		V|wall|nanoseconds
		S|0|0|0|0|8000000|2000000
		END
	EOF
	run -0 pt-encode -o out.ptrace in.pts
	[[ $output == *"a sample for each 10 ns of wall"* ]]
	[[ $(pt-filter --since 6ms out.ptrace | pt-top --format tsv | sum self) == 50000 ]]
}

@test "a long name is cut between characters, with a warning" {
	printf 'é%.0s' {1..300} | sed 's/$/ 1/' >long.folded
	run -0 pt-encode -o out.ptrace long.folded
	[[ $output == *"cut 1 name"* ]]
	pt-top --format tsv out.ptrace | cell "$(printf 'é%.0s' {1..254})" self
}

@test "bytes, negative weights and billions of samples are refused" {
	while IFS=, read -r metric weight message; do
		tabs <<<"PT|1"$'\n'"V|$metric"$'\n'"S|0|0|0|||$weight"$'\n'END >in.pts
		run -2 pt-encode -o out.ptrace in.pts
		[[ $output == *"$message"* ]]
		[[ ! -e out.ptrace ]]
	done <<-'EOF'
		space|bytes,8,is in bytes
		samples|count,-1,negative weight
		cycles|count,9000000000,limit of 2 GiB
	EOF
}

@test "a wrong checksum after the trace is an error" {
	{ cat "$DATA/ptrace/tiny-v2.ptrace" && head -c 3000000 /dev/zero; } | gzip >whole.gz
	{ head -c -8 whole.gz && printf 'CRC!' && tail -c 4 whole.gz; } >bad.gz
	pt-top whole.gz
	run -2 pt-top bad.gz
	[[ $output == *"pt-top: bad.gz: "*gzip* ]]
}
