#!/usr/bin/env bats
# What every tool does: the command line, output files, signals and terminals.

load helper

# A stream with a function for each name, which is spelled as the stream does.
named() {
	local id=0 name

	printf 'PT\t1\nV\tn\tcount\n'
	for name; do
		id=$((id + 1))
		printf 'F\t%d\t%s\nN\t%d\t0\t%d\n' "$id" "$name" "$id" "$id"
		printf 'S\t%d\t0\t0\t\t\t1\n' "$id"
	done
	echo END
}

# Start a tool that waits for input with -o open; its id is then in $!.
start_waiting() {
	mkfifo wait
	# A shell would start it with SIGINT ignored.
	env --default-signal pt-decode -o out/file wait 3>&- &
	until [[ $(ls -A out) == *.tmp* ]]; do sleep 0.01; done
}

@test "every tool has --help with examples, and --version" {
	for tool in "$BUILD"/bin/pt-*; do
		run -0 "$tool" --help
		[[ $output == "usage: ${tool##*/} "*"examples:"* ]]
		run -1 grep '.\{81\}' <<<"$output"
		[[ $("$tool" -h) == "$("$tool" --help)" ]]
		[[ $("$tool" --version) =~ ^${tool##*/}\ [0-9.]+$ ]]
	done
}

@test "a bad command line is exit 2 with the cause" {
	run -2 pt-top --fromat tsv "$GAME"
	[[ $output == "pt-top: unknown option --fromat; the nearest is --f"* ]]
	run -2 pt-top --form tsv "$GAME"
	run -2 pt-top "$GAME" -n
	[[ $output == *"needs an argument"* ]]
	run -2 pt-top -n -1 "$GAME"
	run -2 pt-top --format xml "$GAME"
	[[ $output == *"'xml' is not one of text|tsv|csv|json"* ]]
	run -2 pt-top --by colour "$GAME"
	run -2 pt-top --from word "$GAME"
	[[ $output == *"choose from: pts, easyprof"* ]]
}

@test "options may follow files, - is standard input, and -- ends options" {
	pt-top --format tsv -n 3 "$GAME" >want
	[[ $(wc -l <want) == 4 ]]
	pt-top "$GAME" -n3 --format=tsv | diff want -
	pt-top --format tsv -n 3 - <"$GAME" | diff want -
	cp "$GAME" ./-n
	pt-top --format tsv -n 3 -- -n | diff want -
}

@test "inputs are told by content, and --from overrides" {
	cp "$GAME" game.json
	[[ $(pt-info --format tsv game.json | cell format value) == easyprof ]]
	run -2 pt-top --from pts game.json
	run -2 pt-top "$ROOT/Makefile"
	[[ $output == *"not a capture in any format"* ]]
	run -2 pt-top missing
	[[ $output == "pt-top: missing: No such file or directory" ]]
}

@test "--keep-going goes past a bad input, finishes, and exits 2" {
	run -2 --separate-stderr pt-top --keep-going --format tsv missing "$GAME"
	[[ $stderr == "pt-top: missing: No such file or directory; skipped" ]]
	[[ $(cell Frame calls <<<"$output") == 151 ]]
}

@test "a terminal as standard input gives the usage" {
	run -2 on_terminal 80 pt-top
	[[ $output == "usage: pt-top "* ]]
}

@test "-o leaves the old file after any failure, and nothing beside it" {
	mkdir out
	echo old >out/file
	head -c 200000 "$GAME" >short
	run -2 pt-decode -o out/file short
	run -2 bash -c "ulimit -f 8 && pt-decode -o out/file '$GAME'"
	[[ $output == "pt-decode: out/file: File too large" ]]
	[[ $(ls -A out) == file ]]
	[[ $(<out/file) == old ]]
}

@test "-o may name the input, and keeps a file's mode and links" {
	pt-decode "$GAME" >want
	grep -q drawMesh want
	cp want real
	chmod 640 real
	ln -s real link
	pt-decode link -o link
	cmp want real
	[[ -L link ]]
	[[ $(stat -c %a real) == 640 ]]
}

@test "-o writes a FIFO or a device directly" {
	mkfifo fifo
	cat fifo >got 3>&- &
	pt-top -o fifo "$GAME"
	wait "$!"
	pt-top "$GAME" | diff - got
	[[ -p fifo ]]
	pt-top -o /dev/stdout "$GAME" | diff - got
}

@test "a signal leaves no temporary file" {
	mkdir out
	ulimit -c 0
	for signal in INT TERM HUP XCPU; do
		start_waiting
		kill -s "$signal" "$!"
		wait "$!" || status=$?
		[[ $(kill -l "$status") == "$signal" ]]
		[[ $(ls -A out) == "" ]]
		rm wait
	done
}

@test "no file takes the place of a closed standard descriptor" {
	pt-top -o got --keep-going missing "$GAME" 2>&- || (($? == 2))
	pt-top "$GAME" | diff - <(grep -v '^incomplete: ' got)
	run -2 sh -c "pt-top '$GAME' >&-"
	[[ $output == "pt-top: standard output: Bad file descriptor" ]]
	run -2 sh -c 'pt-top -o got <&-'
	[[ $output == "pt-top: standard input: Bad file descriptor" ]]
}

@test "no write error is missed" {
	for command in "pt-top $GAME" "pt-decode $GAME" "pt-top --help"; do
		run -2 sh -c "$command >/dev/full"
		[[ $output == *"standard output: No space left on device" ]]
	done
}

@test "a closed pipe ends a tool silently" {
	run -0 sh -c "pt-decode $GAME $GAME $GAME $GAME $GAME | head -c 2"
	[[ $output == PT ]]
	run -0 sh -c "trap '' PIPE; pt-decode $GAME $GAME $GAME $GAME $GAME | head -c 2"
	[[ $output == PT ]]
}

@test "a pipe that must be read twice needs TMPDIR, and leaves nothing in it" {
	mkdir spool
	cat <"$GAME" | TMPDIR=spool pt-top >/dev/null
	[[ $(ls -A spool) == "" ]]
	run -2 sh -c "cat '$GAME' | TMPDIR=missing pt-top"
	[[ $output == *"temporary file in missing"*"TMPDIR"* ]]
	run -2 bash -c "cat '$GAME' | (ulimit -f 100 && TMPDIR=spool pt-top)"
	[[ $output == *"temporary file in spool: File too large"* ]]
	[[ $(ls -A spool) == "" ]]
}

@test "text fits a terminal, with colour only there" {
	named "start$(printf '%0200d' 0)end" >long.pts
	on_terminal 60 'NO_COLOR=1 pt-top long.pts' >fitted
	grep -q 'start0*…0*end$' fitted
	[[ $(LC_ALL=C.UTF-8 wc -L <fitted) == 60 ]]
	[[ $(<fitted) != *$'\e'* ]]
	[[ $(on_terminal 60 'NO_COLOR= pt-top long.pts') == *$'\e[1m'* ]]
	[[ $(pt-top long.pts) != *[$'\e'…]* ]]
}

@test "binary output is refused on a terminal" {
	run -2 on_terminal 80 "pt-encode --to pprof '$GAME'"
	[[ $output == *"pprof is binary"* ]]
}

@test "slow work shows progress, but only on a terminal" {
	slow="{ head -c 70000 '$GAME'; sleep 1.2; tail -c +70001 '$GAME'; } | pt-top -o top"
	sh -c "$slow" 2>quiet &
	[[ $(on_terminal 80 "$slow") == *"pt-top: standard input: "*KiB*$'\e[K' ]]
	wait "$!"
	[[ ! -s quiet ]]
}

@test "names stay text in every report and message" {
	named '\x1b[31mred' 'tab\there' '\xff' '=SUM(A1)' 'a,"b"' '\xc2\x9b' >odd.pts
	for format in text tsv csv json; do
		pt-top --format "$format" odd.pts >report
		iconv -f UTF-8 -t UTF-8 report >/dev/null
		LC_ALL=C run -1 grep -aP '\x1b|\xc2\x9b' report
	done
	[[ $(pt-top --format tsv odd.pts | cell 'tab\there' self) == 1 ]]
	pt-top --format csv odd.pts >report
	grep -qF "\"'=SUM(A1)\",1," report
	grep -qF '"a,""b""",1,' report
	pt-top --format json odd.pts | jq -e 'any(.name == "tab\there" and .self == 1)'
	run -2 pt-top $'\e[31m'
	[[ $output == 'pt-top: \x1b[31m: No such file or directory' ]]
}

@test "a regular expression sees a whole name, and letters beyond ASCII" {
	named 'foo\xffbar' foo größe >odd.pts
	picked() {
		pt-filter "$@" odd.pts | pt-top --format tsv | tail -n +2 | cut -f 1
	}
	[[ $(picked -i --exact -f FOO) == foo ]]
	[[ $(picked -E -f 'o.+b') == 'foo\xffbar' ]]
	[[ $(picked -E -f '^g\w+$') == größe ]]
}

@test "an empty report is whole in every form" {
	named >empty.pts
	[[ $(pt-top --format json empty.pts) == "[]" ]]
	[[ $(pt-top --format csv empty.pts) == name,self,self_pct,total,total_pct,metric,unit ]]
	[[ $(pt-top empty.pts) == "n: 0" ]]
}

@test "--set-label labels every sample, in place of a label of that key" {
	pt-decode --set-label build=1 --set-label 'os=a b' "$GAME" >labelled
	pt-top --set-label build=2 --by label:os,label:build --format tsv labelled >top
	[[ $(tail -n +2 top | cut -f1-3) == "$(tabs <<<'a b|2|265824202')" ]]
	run -2 pt-decode --set-label build "$GAME"
}
