#!/usr/bin/env bats
# Real recordings of perf record. The expected values are those of perf script,
# and of llvm-addr2line for inlined calls and lines.

load helper

PD=$DATA/perfdata

# rows FILE [OPTION...]: each row of standard input, "name|self|total", is right.
rows() {
	local name self total

	pt-top --symbols "$PD/symbols" --format tsv "${@:2}" "$PD/$1" >top </dev/null
	while IFS='|' read -r name self total; do
		echo "$name"
		[[ $(cell "$name" self <top)/$(cell "$name" total <top) == "$self/$total" ]]
	done
}

@test "functions, aliases, PLT entries and a call that ends its function" {
	rows tool.data --no-inline <<-'E'
		main|0|167
		checksum|76|76
		tiny_next|57|57
		pack|54|54
		tiny_next@plt|51|51
		flush_and_exit|32|32
		finish|0|32
	E
	[[ $(sum self <top) == 297 ]]
	run -1 grep -e never_called -e stir top
}

@test "inlined calls are frames, and count on the line that calls them" {
	rows tool.data <<-'E'
		stir|162|162
		checksum|0|76
	E
	rows clang.data.gz <<-'E'
		scramble(unsigned int, int)|100|100
		drawShadows(int)|0|61
		double falloff<double>(Vec<double> const&)|9|20
	E
	pt-decode --symbols "$PD/symbols" "$PD/clang.data.gz" |
		awk -F'\t' '$1 == "F" && $3 ~ /^draw/ { print $3, $5, $6, $NF }' | sort -u >lines
	same_as cat lines <<-'E'
		drawOpaque(int) /opt/arena/src/arena.cpp 81 inline=1
		drawShadows(int) /opt/arena/src/arena.cpp 86 inline=1
	E
}

@test "records are taken in the order of time, through dlopen, fork and exec" {
	rows spawn.data.gz --no-inline <<-'E'
		rain|74|74
		fog|36|36
		beforeExec()|0|25
		checksum|50|50
	E
	rows spawn.data.gz --no-inline -t tool --exact <<<'main|0|115'
	[[ $(sum self <top) == 203 ]]
}

@test "compressed stacks are unwound through a signal and a realigned frame" {
	rows dwarf-signal.data --no-inline <<-'E'
		_start|0|74
		spin|73|73
		aligned_frame|0|49
		variable_frame|0|28
		raise_signal|0|24
	E
}

@test "each event is a metric, and a group's counters weigh their rise" {
	rows group.data.gz --no-inline -m cpu-clock <<<'LoadAssets(long)|27505536|27505536'
	[[ $(sum self <top) == 87006972 && $(cell main unit <top) == nanoseconds ]]
	rows group.data.gz --no-inline -m page-faults <<<'main|0|4512'
	rows pipe.data --no-inline -m page-faults:u <<<'LoadAssets(long)|3544|3544'
}

@test "both layouts are read from a pipe, and when joined with cat" {
	cat "$PD"/{tool,pipe,pipe,tool}.data |
		pt-top --symbols "$PD/symbols" --no-inline --format tsv >top
	[[ $(sum self <top) == $((2 * 297 + 2 * 140)) && $(cell pack self <top) == 108 ]]
}

@test "JIT code is named from its map" {
	rows jit.data.gz <<-'E'
		JS:*update player /game/main.js:12:3|222|222
		long Arena.tick(int, java.lang.String)|119|119
		interpret|0|341
	E
}

@test "lost samples get one warning" {
	run -0 --separate-stderr pt-top --format tsv "$PD/lost.data.gz"
	[[ $(sum self <<<"$output") == 385 ]]
	[[ $(grep -c 'lost 441 samples' <<<"$stderr") == 1 ]]
}

@test "a cut file is refused, and --keep-going reads its whole records" {
	for cut in tool.data:20003 tool.data:28000 pipe.data:12003 dwarf-signal.data:1500; do
		head -c "${cut#*:}" "$PD/${cut%:*}" >part
		run -2 --separate-stderr pt-top part
		[[ $output == "" && $stderr == "pt-top: part: byte "*"cut short"* ]]
	done
	head -c 28000 "$PD/tool.data" >part
	run -2 --separate-stderr pt-top --keep-going --symbols "$PD/symbols" --format tsv part
	[[ $(cell tiny_next self <<<"$output") == 57 && $stderr == *"cut short"* ]]
}

@test "--keep-going reads what unpacks of a compressed file that is cut" {
	gzip -dc "$PD/spawn.data.gz" | gzip -1 >whole.gz
	head -c $(($(wc -c <whole.gz) / 2)) whole.gz >part.gz
	run -2 --separate-stderr pt-top part.gz
	[[ $output == "" && $stderr == *"cut short"* ]]
	gzip -dc part.gz >part || :
	want=$(pt-top --keep-going --format tsv part | sum self) || :
	run -2 --separate-stderr pt-top --keep-going --format tsv part.gz
	((want > 50 && $(sum self <<<"$output") == want))
	[[ $stderr == *part.gz*"cut short"* ]]
}

@test "an unfinished file is refused, and --keep-going reads it" {
	run -2 --separate-stderr pt-top "$PD/unfinished.data.gz"
	[[ $stderr == *unfinished*--keep-going* ]]
	run -2 --separate-stderr pt-top --keep-going --format tsv "$PD/unfinished.data.gz"
	[[ $(sum self <<<"$output") == 519 && $stderr == *unfinished* ]]
	pt-info --keep-going "$PD/unfinished.data.gz" >info || :
	grep -q cpu-clock:u info
}

@test "the command line is shown by pt-info, and is in no stream" {
	pt-info "$PD/tool.data" >info
	grep -q 'perf record' info
	pt-decode "$PD/tool.data" >stream
	grep -q libtiny stream
	run -1 grep 'perf record' stream
}
