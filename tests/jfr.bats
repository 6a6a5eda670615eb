#!/usr/bin/env bats
# Java Flight Recorder. The values for recordings are those of the JDK's reader,
# or of async-profiler's converter.

load helper

JFR=$DATA/jfr

# weight METRIC [ARGUMENT...]: the metric's sum.
weight() {
	pt-top --format tsv -m "$@" | sum self
}

# patch FILE OFFSET BYTES: overwrite with bytes in printf's notation.
patch() {
	# shellcheck disable=SC2059
	printf "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "each kind of event is a metric" {
	while read -r file metric want; do
		[[ $(weight "$metric" "$JFR/$file.jfr.gz") == "$want" ]]
	done <<-'E'
		shop samples 193
		shop native_samples 89
		shop alloc_space 191148352
		shop monitor_enter 3070593743
		shop monitor_wait 911658426
		shop park 203889101
		shop sleep 715438353
		orders-25 cpu 1070000000
		async-profiler samples 471
		async-profiler wall_samples 3132
		async-profiler tlab_space 269484048
	E
}

@test "functions, lines, threads and classes are named as in Java" {
	pt-top --format tsv "$JFR/shop.jfr.gz" >top
	[[ $(cell shop.Shop.spin self <top) == 148 ]]
	[[ $(cell shop.Shop.𠮷野 self <top) == 4 ]]
	[[ $(cell '[truncated]' total <top) -gt 0 ]]
	pt-top --by line "$JFR/shop.jfr.gz" | grep -q '148 .*shop.Shop.spin:12$'
	[[ $(pt-filter -t 'Kasse 3 (Büro 🛒)' "$JFR/shop.jfr.gz" | weight samples) == 38 ]]
	[[ $(pt-filter -l 'class=byte[]' "$JFR/shop.jfr.gz" | weight alloc_space) == 77040400 ]]
}

@test "async-profiler's C frames have a library in place of a class" {
	pt-top --format tsv "$JFR/async-profiler.jfr.gz" >top
	[[ $(cell Thread::call_run module <top) == libjvm.so ]]
	[[ $(cell java.lang.Thread.run total <top) -gt 0 ]]
}

@test "virtual threads without a name are one thread" {
	[[ $(pt-decode "$JFR/orders-25.jfr.gz" | grep -c $'^T.*\t\\[virtual threads]') == 1 ]]
}

@test "times run on across chunks" {
	[[ $(pt-filter --since 1s --until 2s "$JFR/chunks.jfr.gz" | weight samples) == 93 ]]
}

@test "joined recordings keep their own constants, from a pipe too" {
	zcat "$JFR"/{shop,async-profiler,orders-25}.jfr.gz | pt-encode --to folded | sort >joined
	pt-merge "$JFR"/{shop,async-profiler,orders-25}.jfr.gz | pt-encode --to folded | sort |
		diff - joined
	[[ $(awk '{ n += $NF } END { print n }' joined) == $((193 + 471 + 92)) ]]
}

@test "the default is samples even if only a later chunk has them" {
	pt-top "$JFR/tlab.jfr.gz" >top
	grep -q '^alloc_space: ' top
	zcat "$JFR"/{tlab,shop}.jfr.gz >both.jfr
	pt-top both.jfr >top
	grep -q '^samples: 193$' top
	[[ $(weight alloc_space both.jfr) == $((106133656 + 191148352)) ]]
}

@test "the sampling period is an attr, unless chunks disagree" {
	pt-decode "$JFR/async-profiler.jfr.gz" >stream
	grep -q $'\tperiod=10000000\tperiod_type=cpu\tperiod_unit=nanoseconds' stream
	zcat "$JFR/shop.jfr.gz" | tee 10.jfr | LC_ALL=C sed 's/10 ms/30 ms/g' >30.jfr
	pt-decode 30.jfr >stream
	grep -q $'\tperiod=30000000\t' stream
	cat 10.jfr 30.jfr | pt-decode >stream 2>stderr
	grep -q 'samples adds up chunks with different sampling periods' stderr
	grep -q $'^END.*\tperiod=0\t' stream
}

@test "an unfinished chunk is read up to its last flush" {
	{ zcat "$JFR/killed.jfr.gz" && printf 'half an event' && zcat "$JFR/shop.jfr.gz"; } >in
	run -0 --separate-stderr weight samples in
	[[ $output == $((230 + 193)) && $stderr == *"1 unfinished chunk"*"13 bytes ignored"* ]]
}

@test "other events are counted once" {
	run -0 --separate-stderr pt-top "$JFR/chunks.jfr.gz"
	[[ $stderr == "pt-top: $JFR/chunks.jfr.gz: left out 15 events that no metric counts, such as jdk.ThreadStart" ]]
}

@test "a cut file is an error that says where, and --keep-going keeps whole chunks" {
	zcat "$JFR/shop.jfr.gz" >whole
	for size in 2 40 20000; do
		{ cat whole && head -c $size whole; } >short
		run -2 pt-top short
		[[ $output == "pt-top: short: byte 155265: cut short: "*", $size left" ]]
		run -2 pt-top <(cat short)
		[[ $output == *": byte 155265: cut short: "*", $size left" ]]
	done
	run -2 --separate-stderr pt-top --keep-going short
	[[ $output == "samples: 193"* ]]
}

@test "a header that cannot be right is refused" {
	while IFS='|' read -r offset bytes message; do
		zcat "$JFR/shop.jfr.gz" >in
		patch in "$offset" "$bytes"
		run -2 pt-top in
		[[ $output == "pt-top: in: byte "*"$message"* ]]
	done <<-'E'
		4|\0\0\0\11|version 0.9
		8|\177|cut short: a chunk needs
		24|\1|has its metadata at
		24|\0\0\0\0\0\0\0\0|not yet flushed
		56|\0\0\0\0\0\0\0\0|frequency is out of range
		68|\0|an event's size is 0
	E
}

# made FIELD-TYPE POOL: a chunk with one type, 5, whose one field has that type.
# POOL is the six bytes of a constant pool.
made() {
	printf 'FLR\0\0\2\0\1\0\0\0\0\0\0\0\220\0\0\0\0\0\0\0\104\0\0\0\0\0\0\0\121'
	head -c 31 /dev/zero
	printf '\1\0\0\0\1\15\1\0\0\0\0\1%b' "$2"
	printf '\77\0\0\0\0\6\3\1r\3\5class\3\5field\3\2id\3\1%s\3\1%s' 5 "$1"
	printf '\0\0\1\0\0\1\1\1\3\4\1\2\1\1\5\0'
	head -c 14 /dev/zero
}

@test "types and counts are checked before they are trusted" {
	made 5 '\05\01\01\0\0\0' >in
	run -2 pt-top in
	[[ $output == *"nest more than 32 deep" ]]
	made 6 '\05\01\01\0\0\0' >in
	run -2 pt-top in
	[[ $output == *"a field has the type 6, which the metadata lacks" ]]
	made 5 '\05\0377\0377\0377\0377\01' >in
	run -2 pt-top in
	[[ $output == *"a count of constants is 536870911, too many"* ]]
}

@test "memory follows one chunk, and a larger chunk is refused" {
	for _ in {1..40}; do cat "$JFR/shop.jfr.gz"; done >in
	[[ $(weight samples --max-memory 2M in) == $((40 * 193)) ]]
	run -2 pt-top --max-memory 100K in
	[[ $output == *"a chunk of 155265 bytes: needs more than the memory limit"* ]]
}

@test "writers and bundles keep the samples" {
	for format in pts pprof folded ptrace; do
		[[ $(pt-encode --to $format "$JFR/shop.jfr.gz" | pt-top --format tsv |
			cell shop.Shop.spin self) == 148 ]]
	done
	for format in chrome speedscope; do
		[[ $(pt-encode --to $format "$JFR/shop.jfr.gz" | pt-top --format tsv |
			cell shop.Shop.spin self) -gt 0 ]]
	done
	pt-bundle create runs.tar "$JFR"/{shop,orders-25}.jfr.gz
	[[ $(weight samples runs.tar) == $((193 + 92)) ]]
}

@test "every encoding of strings, 64-bit keys and undefined constants" {
	pt-encode --to tsv "$JFR/tiny.jfr" >rows
	pt-top --format tsv "$JFR/tiny.jfr" >top
	[[ $(cell app.Main.größe self <top) == 2 && $(cell app.Main.𠮷野 total <top) == 2 ]]
	[[ $(cell app.Main.pooled total <top) == 2 && $(cell 'app.Main.nul\x00' self <top) == 1 ]]
	[[ $(cell '[unknown]' total <top) == 1 && $(cell '[no stack]' self <top) == 1 ]]
	# Its clock ticks 2,000 times a second, and one sample precedes the chunk.
	grep -q $'\t-1000000\t' rows
	[[ $(pt-filter -l 'class=java.lang.String[][]' "$JFR/tiny.jfr" | weight park) == 3000000 ]]
}

@test "a stack is not reused once a chunk gives a method's key another meaning" {
	LC_ALL=C sed 's/pooled/second/' "$JFR/tiny.jfr" >other
	cat "$JFR"/{tiny,tiny,tiny}.jfr other other other "$JFR/tiny.jfr" |
		pt-top --format tsv >top
	[[ $(cell app.Main.pooled total <top) == 8 && $(cell app.Main.second total <top) == 6 ]]
}
