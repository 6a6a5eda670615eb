#!/usr/bin/env bats
# Which files are read and written: folders, links, and outputs among inputs.

load helper

total() {
	pt-top --format tsv "$@" | sum self
}

@test "an output in a folder that is read is passed over" {
	mkdir fleet
	echo 'main;a 18' >fleet/a.folded
	for _ in 1 2 3; do
		pt-merge fleet -o fleet/all.pts
		[ "$(total fleet/all.pts)" = 18 ]
	done
	rm fleet/all.pts
	seq 20000 | sed 's/.*/main;f& 1/' >fleet/b.folded
	(ulimit -f 10000 && pt-decode fleet >fleet/z.pts)
	[ "$(total fleet/z.pts)" = 20018 ]
}

@test "a report in a folder that is read can be made again" {
	mkdir runs
	echo 'main;a 18' >runs/a.folded
	for _ in 1 2; do
		pt-top runs -o runs/top.tsv
		pt-flame runs -o runs/flame.svg
	done
	[ "$(cell a self <runs/top.tsv)" = 18 ]
}

@test "an output does not replace or extend an input of another kind" {
	mkdir d
	echo 'main;a 18' >d/a
	ln -s d/a link
	tar -cf a.tar d
	pt-bundle create b.tar d
	pt-decode d/a >a.pts
	cksum d/a a.tar b.tar a.pts >before
	for command in 'pt-top d/a -o d/a' 'pt-top d -o d/a' 'pt-top d/a -o link' \
		'pt-top -o d/a <d/a' 'pt-decode d/a -o d/a' 'pt-decode a.pts >>a.pts' \
		'pt-merge --keep-going a.pts d/a -o d/a' 'pt-top --format tsv a.tar -o a.tar' \
		'pt-bundle list --format tsv b.tar -o b.tar'; do
		run -2 bash -c "$command"
		[[ $output == *"is also the output"* ]]
	done
	cksum d/a a.tar b.tar a.pts | diff before -
}

@test "an input is rewritten in its own format, and only on success" {
	echo 'main;a 18' >new
	for all in all.pts all.pb.gz; do
		pt-merge new -o "$all"
		pt-merge "$all" new -o "$all"
		run -2 pt-merge --keep-going "$all" new missing -o "$all"
		run -1 pt-merge -f absent "$all" -o "$all"
		[ "$(total "$all")" = 36 ]
	done
}

@test "-o writes through links to a file that is not there yet" {
	mkdir d
	ln -s d/second first
	ln -s new.pts d/second
	echo 'main;a 3' | pt-decode -o first
	[[ -L first && -L d/second && $(total d/new.pts) == 3 ]]
	ln -s loop loop
	run -2 pt-decode "$GAME" -o loop
}

@test "an output named .gz is compressed once, and other compression is refused" {
	echo 'main;a 3' >in
	pt-merge in -o m.folded.gz
	same_as gzip -dc m.folded.gz <<<'main;a 3'
	pt-merge in -o m.pprof.gz
	gzip -dc m.pprof.gz | grep -aq samples
	pt-decode m.pprof.gz | grep -q format=pprof
	pt-decode "$GAME" -o m.pts.gz
	pt-decode "$GAME" | cmp - <(gzip -dc m.pts.gz)
	run -2 pt-merge in -o m.folded.zst
	[[ $output == *"cannot write m.folded.zst"* && ! -e m.folded.zst ]]
	run -2 pt-encode --to folded in -o m.folded.zst
	[[ $output == *"cannot write .zst"* && ! -e m.folded.zst ]]
}

@test "the stream is not written under the name of another format" {
	local tool name

	echo 'main;a 1' >in
	for tool in pt-decode pt-filter; do
		for name in out.{pb.gz,folded,json}; do
			run -2 "$tool" in -o "$name"
			[[ $output == *"pt-encode takes the same options"* && ! -e $name ]]
		done
	done
	for tool in pt-decode pt-filter pt-merge; do
		for name in out.{svg,csv,html,pts.zst}; do
			run -2 "$tool" in -o "$name"
			[[ $output == *"end the name in .pts"* && ! -e $name ]]
		done
		for name in out{,.txt,.pts,.pts.gz}; do
			"$tool" in -o "$name"
			[[ $(zcat -f "$name") == PT* ]]
		done
	done
}

@test "links in a folder are followed, and each file is read once" {
	mkdir runs other
	echo 'main;a 1' >runs/r1
	echo 'main;b 10' >other/r2
	echo 'main;c 100' >outside
	echo 'main;d 1000' >beside
	ln -s r1 runs/latest
	ln -s ../other runs/host2
	ln -s ../other/r2 runs/again
	ln -s ../outside runs/one
	ln -s ../outside runs/two
	ln -s ../runs other/back
	ln -s .. runs/up
	[ "$(total runs)" = 111 ]
}

@test "stacks of one frame are a capture in a folder too, but a README is not" {
	mkdir d
	printf 'Opaque 488\nPhysics 12\n' >d/run
	echo 'Captures of build 1042' >d/README
	pt-bundle create b.tar d
	tar -cf d.tar d
	for input in d b.tar d.tar; do
		[ "$(total "$input")" = 500 ]
	done
}

@test "a file cut inside its second compressed stream is refused" {
	for packer in bzip2 lz4 xz zstd gzip; do
		echo 'main;a 7' | "$packer" >one
		cat one one >both
		[ "$(total both)" = 14 ]
		for extra in 1 3 5 9 13; do
			head -c $(($(wc -c <one) + extra)) both >short
			run -2 pt-top short
		done
	done
}

@test "unrecognised text is quoted, and a URL gets a hint" {
	printf '\n404 page not found\n' >reply
	run -2 pt-top reply
	[[ $output == *"not a capture"*"it starts '404 page not found'" ]]
	run -2 pt-top https://example.invalid/profile
	[[ $output == *"fetch it with curl"* ]]
}
