#!/usr/bin/env bats
# Finding names for addresses: in perf.data, in other captures, and in bundles.

load helper

PD=$DATA/perfdata
SYMBOLS=$PD/symbols

top() {
	pt-top --format tsv "$@"
}

@test "a debug file is found by link, by build id, and inside the program" {
	top --symbols "$SYMBOLS" "$PD/stripped.data.gz" >table
	[[ $(cell checksum_linked total <table) == 27 && $(cell checksum_byid total <table) == 24 ]]
	[[ $(cell checksum_mini self <table) == 24 && $(cell stir self <table) == 97 ]]
}

@test "a debug file alone names its program" {
	top --symbols "$SYMBOLS/linked.debug" "$PD/stripped.data.gz" >table
	[[ $(cell checksum_linked total <table) == 27 ]]
}

@test "a binary's path works under any name, if its build id is the recorded one" {
	cp "$SYMBOLS/tool" renamed
	[[ $(top --symbols renamed "$PD/tool.data" | cell stir self) == 162 ]]
}

@test "another build is never used, and one warning says what to pass" {
	run -0 --separate-stderr top --symbols "$SYMBOLS" "$PD/stale.data.gz" "$PD/stale.data.gz"
	[[ $(cell '[stale]' self <<<"$output") == 136 && $output != *checksum* ]]
	[[ ${#stderr_lines[@]} == 1 ]]
	[[ $stderr == *"/opt/arena/stale (build id "*"/stale is another build)"*--symbols* ]]
}

@test "a stripped program gets a warning" {
	mkdir only && cp "$SYMBOLS/linked" only
	run -0 --separate-stderr top --symbols only "$PD/stripped.data.gz"
	[[ $stderr == *"only/linked is stripped"* ]]
}

@test "--symbols that does not exist is an error" {
	run -2 top --symbols typo "$PD/tool.data"
	[[ $output == *"--symbols typo: No such file"* ]]
}

@test "perf's cache of binaries is searched" {
	mkdir -p .debug/.build-id/6a/f01842e1b99556
	cp "$SYMBOLS/.build-id/6a/f01842e1b99556" .debug/.build-id/6a/f01842e1b99556/elf
	[[ $(HOME=$PWD top "$PD/clang.data.gz" | cell 'Render(int)' total) == 100 ]]
}

@test "a damaged or enormous binary costs its names, not the run" {
	mkdir bad && cp "$SYMBOLS/libtiny.so" bad
	for size in 40 700 9000 15000; do
		head -c "$size" "$SYMBOLS/tool" >bad/tool
		run -0 --separate-stderr top --symbols bad "$PD/tool.data"
		[[ $(cell tiny_next self <<<"$output") == 57 && $stderr == */opt/arena/tool* ]]
	done
	for offset in 12500 13000 14000 15000 16000 17000 18000 19000; do
		cp --no-preserve=mode "$SYMBOLS/tool" bad
		printf '\377%.0s' {1..40} | dd of=bad/tool bs=1 seek="$offset" conv=notrunc status=none
		[[ $(top --symbols bad "$PD/tool.data" | sum self) == 297 ]]
	done
	rm bad/tool && mkfifo bad/tool
	[[ $(top --symbols bad "$PD/tool.data" | cell '[tool]' self) == 240 ]]
	rm bad/tool && truncate -s 100G bad/tool
	[[ $(top --symbols bad "$PD/tool.data" | cell '[tool]' self) == 240 ]]
}

@test "many binaries of other builds do not use up the descriptors" {
	options=()
	for i in {1..150}; do
		cp "$SYMBOLS/arena" "other$i"
		options+=(--symbols "other$i")
	done
	ulimit -n 100
	[[ $(top "${options[@]}" --symbols "$SYMBOLS" "$PD/tool.data" | cell stir self) == 162 ]]
}

@test "each binary is opened once a run, and no socket is" {
	needs_plain_build
	mkdir runs && for i in 1 2 3 4; do cp "$PD/tool.data" "runs/$i"; done
	strace -f -o /dev/null true || skip "strace is not allowed"
	DEBUGINFOD_URLS=file://$PWD/server strace -f -o calls -e trace=openat,network \
		pt-merge -j 4 --symbols "$SYMBOLS" runs -o merged.pts
	[[ $(top merged.pts | cell stir self) == 648 ]]
	[[ $(grep -c 'symbols/*tool"' calls) == 1 ]]
	run -1 grep -e socket -e debuginfod -e /server calls
}

@test "a stream or pprof profile that lacks names gets the same ones later" {
	top --symbols "$SYMBOLS" --by line "$PD/clang.data.gz" >want
	grep -q 'arena.cpp' want
	for format in pts pprof; do
		pt-encode --to "$format" "$PD/clang.data.gz" >unnamed
		[[ $(top -m samples unnamed | cell '[arena-clang]' self) -ge 165 ]]
		top -m samples --symbols "$SYMBOLS" --by line unnamed | diff want -
	done
	run -0 --separate-stderr top unnamed
	[[ $stderr == *"arena-clang (build id 6af01842e1b99556)"*--symbols* ]]
}

# stream MODULE_ATTRS ADDRESS: one sample there in the program "tool".
stream() {
	pt-decode - <<<'x 1' | awk -F'\t' -v OFS='\t' -v attrs="$1" -v address="$2" '
		$1 == "F" { gsub(/ /, "\t", attrs); print "M", 1, "/bin/tool" attrs
			print "F", $2, "[tool]", 1, "", "", address; next }
		{ print }' >data
}

@test "addresses may be the file's own, relative, or as they were in memory" {
	for case in :0x401145 ' relative=1:0x1145' \
		' start=0x7000 limit=0x8000 offset=0x1000:0x7145'; do
		stream "${case%:*}" "${case#*:}"
		[[ $(top --symbols "$SYMBOLS" data | cell checksum total) == 1 ]]
	done
	stream ' build_id=0123456789abcdef' 0x401145
	[[ $(top --symbols "$SYMBOLS" data | cell '[tool]' total) == 1 ]]
}

@test "perf script text is named, and its callers are looked up at their calls" {
	printf 'tool 7 1.0: 1 cycles:\n\t1145 [unknown] (/opt/tool)\n\t11f1 [unknown] (/opt/tool)\n\n' >text
	printf 'tool 7 2.0: 1 cycles:           401145 [unknown] (/opt/tool)\n' >>text
	same_as pt-encode --to folded --no-inline --symbols "$SYMBOLS" text <<-'E'
		checksum 1
		finish;checksum 1
	E
}

@test "--no-inline also takes inlined calls out of a capture that has names" {
	pt-decode --symbols "$SYMBOLS" "$PD/tool.data" | top --no-inline >table
	[[ $(cell checksum self <table) == 76 ]]
	run -1 grep stir table
}

# The tables of the captures in the frozen bundle.
check_named() {
	top --by function "$@" >table
	[[ $(cell stir self <table) == 162 && $(cell aligned_frame total <table) == 49 ]]
	[[ $(cell 'JS:*update player /game/main.js:12:3' self <table) == 222 ]]
}

@test "a bundle keeps names, lines and unwinding, but no binary" {
	captures=("$PD"/{tool.data,dwarf-signal.data,jit.data.gz})
	pt-bundle create b.tar --symbols "$SYMBOLS" --no-inline "${captures[@]:0:2}"
	pt-bundle add b.tar --symbols "$SYMBOLS" "${captures[2]}"
	pt-bundle verify b.tar
	check_named b.tar
	for options in --by=line --no-inline --no-demangle; do
		top "$options" b.tar | diff - <(top "$options" --symbols "$SYMBOLS" "${captures[@]}")
	done
	tar -xOf b.tar captures/tool.data | cmp - "$PD/tool.data"
	run -1 grep -a $'\177ELF' b.tar
}

@test "the frozen bundle with names reads as it always has" {
	check_named "$DATA/bundle-names.tar.zst"
}

@test "names survive unpacking, packing again and being bundled again" {
	pt-bundle extract "$DATA/bundle-names.tar.zst" -C u
	pt-bundle verify u
	check_named u
	tar --sort=name -cf sorted.tar u
	check_named sorted.tar
	pt-bundle create again.zip u
	check_named again.zip
	pt-bundle create nested.tar "$DATA/bundle-names.tar.zst"
	check_named nested.tar
	tar -C u -cf late.tar PT-MANIFEST XXH128SUMS captures PT-NAMES
	run -0 top late.tar
	[[ $output == *"captures came before PT-NAMES"* ]]
	run -2 pt-bundle add late.tar "$GAME"
	[[ $output == *"PT-NAMES is missing, or comes after"* ]]
}

@test "names that are changed or missing are an error" {
	pt-bundle extract "$DATA/bundle-names.tar.zst" -C u
	sed -i s/stir/stop/ u/PT-NAMES
	for problem in changed missing; do
		tar --sort=name -C u -cf packed.tar .
		for bundle in u packed.tar; do
			run -1 pt-bundle verify --format tsv "$bundle"
			[[ $output == *$'\n'"$problem"$'\t'*PT-NAMES ]]
			run -2 top "$bundle"
			[[ $output == *PT-NAMES* ]]
		done
		rm -f u/PT-NAMES
	done
}

@test "a first-release bundle takes a perf.data, and a stripped pprof profile" {
	cp --no-preserve=mode "$DATA/bundle-v1.tar.zst" b.tar.zst
	pt-encode "$PD/clang.data.gz" -o stripped.pb.gz
	pt-bundle add b.tar.zst --symbols "$SYMBOLS" "$PD/tool.data" stripped.pb.gz
	pt-bundle verify b.tar.zst
	top -m samples --member tool.data --member '*.pb.gz' b.tar.zst >table
	[[ $(cell stir self <table) == 162 && $(cell 'drawShadows(int)' total <table) == 61 ]]
	[[ $(pt-bundle list --format tsv b.tar.zst | wc -l) == 6 ]]
}

@test "a capture that was stored without names can get them later" {
	run -0 pt-bundle create b.tar "$PD/tool.data"
	[[ $output == *"names are missing for /opt/arena/tool"* ]]
	pt-bundle add b.tar --symbols "$SYMBOLS" "$PD/tool.data"
	[[ $(top b.tar | cell stir self) == 162 ]]
	[[ $(top --symbols "$SYMBOLS" b.tar | cell stir self) == 324 ]]
}
