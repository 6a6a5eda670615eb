#!/usr/bin/env bats
# .NET's EventPipe traces. The values are those of TraceEvent, the library in
# dotnet-trace.

load helper

NET=$DATA/nettrace

# weight METRIC [ARGUMENT...]: the metric's sum.
weight() {
	pt-top --format tsv -m "$@" | sum self
}

@test "samples and allocations have the names that dotnet-trace shows" {
	[[ $(weight samples "$NET/game.nettrace.gz") == 460 ]]
	[[ $(weight alloc_space "$NET/game.nettrace.gz") == 34552280 ]]
	pt-filter -l state=managed "$NET/game.nettrace.gz" | pt-top --format tsv >top
	[[ $(cell 'Game!Game.World.Spin(int32)' self <top) == 76 ]]
	pt-top -m alloc_space --by label:class "$NET/game.nettrace.gz" >top 2>stderr
	grep -q '^29.0 MiB .* System.String$' top
	[[ $(<stderr) == *": left out 950 events that no metric counts" ]]
}

@test "version 6 keeps the addresses of each process apart" {
	pt-top --format tsv "$NET/two-processes-v6.nettrace" >top
	[[ $(cell 'server!main' total <top) == 174 && $(cell 'worker!main' total <top) == 90 ]]
}

@test "a trace without its rundown says why nothing has a name" {
	run -0 --separate-stderr pt-top --format tsv "$NET/no-rundown.nettrace"
	[[ $(cell '[unknown]' self <<<"$output") == 212 && $stderr == *rundown* ]]
}

@test "the trace of a killed process is an error, and --keep-going reads it" {
	run -2 pt-top "$NET/killed.nettrace.gz"
	[[ $output == *": byte 227143: cut short: "* ]]
	run -2 --separate-stderr pt-top --keep-going --format tsv "$NET/killed.nettrace.gz"
	[[ $(sum self <<<"$output") == 2100 ]]
}

@test "traces can be joined and piped" {
	[[ $(cat "$NET"/{no-rundown,two-processes-v6,no-rundown}.nettrace |
		weight samples) == $((212 + 264 + 212)) ]]
}

@test "a header that cannot be right is refused" {
	while IFS='|' read -r file offset bytes message; do
		cat "$NET/$file.nettrace" >in
		printf %b "$bytes" | dd of=in bs=1 seek="$offset" conv=notrunc status=none
		run -2 pt-top in
		[[ $output == "pt-top: in: byte "*"$message"* ]]
	done <<-'E'
		two-processes-v6|12|\07|nettrace version 7
		no-rundown|77|\0\0\0\0\0\0\0\0|the frequency is not positive
		no-rundown|85|\03|the pointer size is 3
	E
	printf '\24\0\0\0!FastSerialization.1\4\4\1' >in
	run -2 pt-top in
	[[ $output == *.netperf* ]]
}

@test "text that starts with the word is not taken for a trace" {
	same_as pt-encode --to folded <(echo 'Nettrace;main 3') <<<'Nettrace;main 3'
}

@test "writers and bundles keep the samples" {
	for format in pts pprof folded ptrace; do
		[[ $(pt-encode --to $format "$NET/game.nettrace.gz" | weight samples) == 460 ]]
	done
	pt-bundle create runs.tar "$NET"/{game.nettrace.gz,no-rundown.nettrace}
	[[ $(weight samples runs.tar) == $((460 + 212)) ]]
}

@test "the period that was asked for is not taken for the time of a sample" {
	pt-decode "$NET/game.nettrace.gz" >stream
	grep -q $'\tperiod=1000000\tperiod_type=requested_nanoseconds\t' stream
	pt-encode --to chrome stream 2>stderr >/dev/null
	[[ $(<stderr) == *"stands for 1"* && $(<stderr) != *"1.00 ms stands"* ]]
}
