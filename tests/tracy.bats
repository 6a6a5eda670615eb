#!/usr/bin/env bats
# The reader of Tracy's captures. The zones' times are tracy-csvexport's.

load helper
load tracy

TRACY=$DATA/tracy/game.tracy

@test "zones are spans, in every version and container" {
	pt-top --format tsv - <"$TRACY" >top
	[[ $(sum self <top) == 45515191 && $(sum calls <top) == 25295 ]]
	[[ $(cell Solve total <top) == 4554111 ]]
	[[ $(cell 'quest.lua:tick, "late"' self <top) == 1596386 ]]
	[[ $(pt-top --format tsv "$DATA/tracy/zstd-0.9.1.tracy" | sum calls) == 12648 ]]
	[[ $(pt-top --format tsv "$DATA/tracy/lz4-0.14.0.tracy" | sum self) == 26551480 ]]
}

@test "a zone has its file, line and labels, and a fiber is a thread" {
	pt-decode "$DATA/tracy/lz4-0.14.0.tracy" | tr '\t' '|' >stream
	grep -Fx 'F|3|Physics|0|game.cpp|19||color=0xffff8800' stream
	grep -Fx 'L|7|name=mesh_0|text=lod 0' stream
	grep -Fx 'T|4|Streaming fiber|tid=4294967296' stream
	grep -Fx 'K|1|562710654|level ready' stream
	grep -x 'C|[0-9]*|0|526637823|f64|1048576.5' stream
	grep '^F|[0-9]*|CPU usage' stream
}

@test "each report that uses labels gets them" {
	[[ $(pt-top -l name=mesh_8 --format tsv "$TRACY" | cell DrawMesh calls) == 300 ]]
	[[ $(pt-top --by label:name --format tsv "$TRACY" | cell mesh_8 calls) == 300 ]]
	[[ $(pt-top --name-from name --format tsv "$TRACY" | cell mesh_8 calls) == 300 ]]
	[[ $(pt-stat --by label:name --format tsv "$TRACY" | cell mesh_8 calls) == 300 ]]
}

@test "zones that were still open are kept, and time starts at the connection" {
	pt-decode "$DATA/tracy/on-demand-0.12.2.tracy" >stream
	pt-top --format tsv stream >top
	[[ $(sum self <top) == 28185454 && $(cell SaveGame total <top) == 2604274 ]]
	grep -P '^K\t1\t38485611\tloading at frame 40$' stream
	[[ $(grep -cP '\tFrame\tkind=frame' stream) == 119 ]]
}

@test "frame marks are the main loop, and named sets are chosen with --frame" {
	run -0 pt-frames "$TRACY"
	[[ $output == *"the marks Frame, 299 frames"* ]]
	[[ $output == *"frame 279: 3.65 ms"*"Tick > LoadLevel"*"frame 99: 2.49 ms"*"Tick > LoadLevel"* ]]
	run -0 pt-frames --frame Network "$TRACY"
	[[ $output == *"the marks Network, 74 frames"* ]]
	run -0 pt-frames --frame Audio "$TRACY"
	[[ $output == *"the marks Audio, 300 frames"* ]]
}

@test "frame marks survive the stream and the filters" {
	for filter in '-f Render' '-t Worker' '-l name=mesh_8' '--slower-than 1ms' \
		'--hide Tick' '--during LoadLevel' '--since 600ms' '--frame-no 99'; do
		# shellcheck disable=SC2086
		[[ $(pt-filter $filter "$TRACY" | grep -cP '\tFrame\tkind=frame') == 300 ]]
	done
	pt-decode "$TRACY" | pt-filter -f LoadLevel | pt-frames >report
	grep 'the marks Frame, 299 frames' report
}

@test "what is left out is counted in one warning" {
	run -0 --separate-stderr pt-top "$TRACY"
	[[ $stderr == "pt-top: $TRACY: left out 600 GPU zones, 1800 lock events, 300 memory allocations, 30 context switches, 3 frame images" ]]
}

@test "only pt-info shows the user and the host" {
	local capture=$DATA/tracy/on-demand-0.12.2.tracy

	[[ $(pt-info "$capture") == *user*player*host*studio* ]]
	for format in pts chrome speedscope pprof easyprof folded tsv; do
		pt-encode --to $format "$capture" | gzip -dcf >converted
		grep -aq SaveGame converted
		run -1 grep -aE 'player|studio' converted
	done
}

@test "captures are read from a bundle, and when joined with cat" {
	pt-bundle create b.tar "$TRACY"
	[[ $(pt-top --format tsv b.tar | sum self) == 45515191 ]]
	[[ $(cat "$TRACY" "$TRACY" | pt-top --format tsv | sum calls) == 50590 ]]
}

@test "samples have their stacks, and those of context switches are left out" {
	{
		le 8 1 30 && le 3 1
		le 8 4
		for stack in 1 2 1 1; do le 8 10 && le 3 $stack; done
	} >samples
	capture a.tracy
	same_as pt-encode --to folded a.tracy <<-'EOF'
		main;[unknown] 1
		main;work;inlined 2
	EOF
	pt-encode --to folded --no-inline a.tracy | grep -x 'main;work 2'
	run -0 pt-decode a.tracy
	[[ $output == *$'\tinlined\t1\tgame.c\t10\t0x20\tinline=1'* ]]
	[[ $output == *0xffffffff81000000* && $output == *period=125000* ]]
	[[ $output == *$'K\t1\t900\tcrash: Segfault'* ]]
	[[ $output == *"left out 1 wait stack, 3 vsync marks"* ]]

	{ le 4 1 && zone 5 0 && le 8 50; } >zones
	capture a.tracy
	[[ $(pt-top --format tsv a.tracy | sum self) == 50 ]]
	[[ $(pt-top -m samples --format tsv a.tracy | cell work total) == 2 ]]
}

@test "a child that ends after its parent stays inside it, with a warning" {
	{ le 4 1 && zone 100 1 && zone 10 0 32767 && le 8 50 -20; } >zones
	capture a.tracy
	run -0 pt-decode a.tracy
	[[ $output == *$'\t100\t60\t10\t1\n'*$'\t110\t50\t50\t1\n'* ]]
	[[ $output == *"moved 1 start or end of zones where time ran backwards"* ]]
}

@test "a newer or older version is refused by its number" {
	tables >unpacked
	{ printf 'tracy\0\17\0' && tail -c +9 unpacked; } >newer
	run -2 pt-top <(pack newer)
	[[ $output == *"Tracy 0.15.0 saved this, but pt reads versions 0.9 to 0.14.0" ]]
	{ printf 'tracy\0\10\2' && tail -c +9 unpacked; } >older
	run -2 pt-top <(pack older)
	[[ $output == *"Tracy 0.8.2 saved this"*"update tool"* ]]
}

@test "a cut is an error, even after the zones and between two blocks" {
	head -c -1 "$TRACY" >cut.tracy
	run -2 pt-top cut.tracy
	[[ $output == "pt-top: cut.tracy: byte "*": cut short: a block needs"* ]]
	tables | head -c -8 >unpacked
	pack unpacked >cut.tracy
	run -2 pt-top cut.tracy
	[[ $output == *"cut.tracy, unpacked: byte "*": cut short: the number of source files"* ]]
}

@test "damage is an error that gives its place, and --keep-going keeps open zones" {
	{ le 4 1 && zone 100 2 && zone 10 0 && le 8 50 && zone 10 0 -2; } >zones
	capture a.tracy
	run -2 pt-top a.tracy
	[[ $output == *"byte "*": damaged: a zone has the unknown source location -2" ]]
	run -2 --separate-stderr pt-top --keep-going --format tsv a.tracy
	[[ $(cell work self <<<"$output") == 60 && $(cell work calls <<<"$output") == 2 ]]
}

@test "zones under an open main come back from the spool in order" {
	read -r zones _ wall render _ < <("$BUILD/bench/make-tracy" 50000 a.tracy)
	pt-decode a.tracy >stream
	awk -F'\t' '$1 == "S" { if ($5 < last[$3]) exit 1; last[$3] = $5 }' stream
	pt-top --format tsv stream >top
	[[ $(sum calls <top) == "${zones#*=}" && $(sum self <top) == "${wall#*=}" ]]
	[[ $(cell Render total <top) == "${render#*=}" ]]
}

@test "a report that needs no labels holds no zone text" {
	read -r zones _ < <("$BUILD/bench/make-tracy" -lt 50000 a.tracy)
	[[ $(pt-top --max-memory 1M --format tsv a.tracy | sum calls) == "${zones#*=}" ]]
	pt-top --max-memory 1M -f Render a.tracy
	pt-frames --max-memory 1M a.tracy
	pt-report --max-memory 1M a.tracy -o report.html
	run -2 pt-top --max-memory 1M --by label:text a.tracy
	[[ $output == *"needs more than the memory limit"* ]]
	[[ $(pt-top -l 'text=entity 2' --format tsv a.tracy | cell Input calls) == 1 ]]
}
