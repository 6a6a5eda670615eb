# Compression, plain archives and folders, which every tool reads.
load helper
load packing

# reads_as FILE CAPTURE...: it gives those captures, as a file and by a pipe.
reads_as() {
	local file=$1

	shift
	table "$@" >want
	table "$file" | diff want -
	# shellcheck disable=SC2002
	cat "$file" | table | diff want -
}

# sources FILE...: the name of each capture that is read, in order.
sources() {
	pt-decode "$@" | awk -F'\t' '$1 == "PT" { print substr($3, 8) }'
}

# rename_in ZIP OLD NEW: respell a name in both places. NEW may have escapes.
rename_in() {
	for _ in 1 2; do
		printf %b "$3" | dd of="$1" bs=1 seek="$(offset_of "$2" "$1")" \
			conv=notrunc status=none
	done
}

@test "every compression is read, whatever the file's name" {
	for packer in gzip bzip2 xz zstd lz4; do
		"$packer" -c <"$GAME" >packed
		reads_as packed "$GAME"
	done
}

@test "compressed files that are joined with cat are read to the end" {
	for packer in gzip bzip2 xz zstd lz4; do
		head -c 1000 "$GAME" | "$packer" -c >packed
		tail -c +1001 "$GAME" | "$packer" -c >>packed
		reads_as packed "$GAME"
	done
}

@test "gzip that is too large to unpack in one piece is read" {
	long_stream 1500000 >big.pts
	gzip -1 <big.pts >big.gz
	reads_as big.gz big.pts
}

@test "zeros may pad a gzip file" {
	{ gzip <"$GAME" && head -c 1000 /dev/zero; } >padded
	reads_as padded "$GAME"
}

@test "a compressed file that is cut is an error that says where" {
	for packer in gzip bzip2 xz zstd lz4; do
		"$packer" -c <"$GAME" >packed
		for keep in 30 2000 -1; do
			head -c "$keep" packed >short
			run -2 --separate-stderr table short
			[[ $stderr == "pt-top: short: byte "*"cut short"* ]]
			[ -z "$output" ]
		done
	done
}

@test "a compressed file with a wrong byte is an error" {
	for packer in gzip bzip2 xz zstd lz4; do
		"$packer" -c <"$GAME" >packed
		size=$(wc -c <packed)
		for at in $((size / 2)) $((size - 3)); do
			cp packed bad
			flip bad "$at"
			run -2 --separate-stderr table bad
			[[ $stderr == *"pt-top: bad: "* ]]
		done
	done
}

@test "an empty compressed file is an empty input" {
	for packer in gzip bzip2 xz zstd lz4; do
		"$packer" -c </dev/null >packed
		run -2 table packed
		[ "$output" = "pt-top: packed: the input is empty" ]
	done
}

@test "a file of zeros is not taken for an empty tar" {
	head -c 10240 /dev/zero >zeros
	run -2 table zeros
	[[ $output == *"zeros: byte 0: not a capture"* ]]
}

@test "UTF-16 of either byte order is read, and a cut one is an error" {
	printf 'PT|1\nV|n|count\nF|1|größe𝄞|0||0|0\nN|1|0|1\nS|1|0|0|||7\nEND\n' |
		tabs >plain
	{ printf '\xff\xfe' && iconv -f UTF-8 -t UTF-16LE plain; } >little
	{ printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE plain; } >big
	reads_as little plain
	reads_as big plain
	dd if=little bs=7 status=none | table | diff want -
	head -c -1 little >short
	run -2 table short
	[[ $output == *"short: byte "*"the UTF-16 text is cut short" ]]
}

@test "tars of every dialect and compression are read" {
	two_captures
	for dialect in v7 ustar gnu pax; do
		tar --format="$dialect" -cf plain.tar d
		reads_as plain.tar d
	done
	for packer in gzip bzip2 xz zstd lz4; do
		"$packer" -c <plain.tar >packed
		reads_as packed d
	done
}

@test "zips are read: deflated, stored, streamed and zip64" {
	two_captures
	zip -qr deflated.zip d
	zip -qr -0 stored.zip d
	zip -qr -fz wide.zip d
	zip -qr - d | cat >streamed.zip
	for file in *.zip; do
		reads_as "$file" d
	done
}

@test "a member is named for its archive and its path" {
	two_captures
	tar -cf x.tar ./d/a.prof d/b.prof
	same_as sources x.tar <<-EOF
		x.tar(d/a.prof)
		x.tar(d/b.prof)
	EOF
}

@test "tars that are joined with cat are all read" {
	two_captures
	tar -cf a.tar d/a.prof
	tar -cf b.tar d/b.prof
	cat a.tar b.tar >both
	reads_as both d
}

@test "layers nest" {
	two_captures
	table d >plain
	gzip d/a.prof
	zip -qr inner.zip d
	tar --zstd -cf outer inner.zip
	table outer | diff plain -
	[ "$(sources outer | sort | head -n 1)" = "outer(inner.zip)(d/a.prof.gz)" ]
}

@test "eight layers are read and nine are refused, of any kind" {
	for packer in gzip zstd "tar -cf - packed"; do
		cp "$DATA/before.prof" packed
		for layer in $(seq 9); do
			$packer <packed >next
			mv next packed
			if ((layer == 8)); then
				reads_as packed "$DATA/before.prof"
			fi
		done
		run -2 table packed
		[[ $output == *"more layers"*"than the limit of 8" ]]
	done
}

@test "a tar is an error wherever it is cut, even between members" {
	two_captures
	tar -cf x.tar d/a.prof d/b.prof
	between=$((512 + ($(wc -c <d/a.prof) + 511) / 512 * 512))
	for keep in 512 2000 "$between" $((between + 100)); do
		head -c "$keep" x.tar >short
		run -2 --separate-stderr table short
		[[ $stderr == "pt-top: short"*"cut short"* ]]
	done
}

@test "the checksum after a compressed tar's end mark is checked" {
	two_captures
	for packer in gzip xz zstd; do
		tar -b 2048 -cf - d | "$packer" -c >packed
		flip packed $(($(wc -c <packed) - 3))
		run -2 table packed
		[[ $output == *"damaged"* ]]
	done
}

@test "a cut zip and a wrong CRC are errors" {
	two_captures
	zip -qr -0 x.zip d/a.prof d/b.prof
	head -c 5000 x.zip >short
	run -2 table short
	[[ $output == *"short(d/a.prof): byte "*"cut short"* ]]
	spoil x.zip
	run -2 table x.zip
	[[ $output == *"x.zip(d/a.prof): "*CRC* ]]
}

@test "a zip member whose header is damaged is an error from a pipe too" {
	two_captures
	zip -q x.zip d/a.prof d/b.prof
	flip x.zip "$(offset_of $'PK\3\4' x.zip 2)"
	run -2 table x.zip
	run -2 table < <(cat x.zip)
	[[ $output == "pt-top: standard input: byte "*damaged* ]]
}

@test "zips that are joined with cat are refused, not half read" {
	zip -qj x.zip "$GAME"
	cat x.zip x.zip >both
	run -2 table both
	[[ $output == "pt-top: both: byte $(wc -c <x.zip): "*"cannot be joined with cat" ]]
	run -2 table < <(cat both)
}

@test "a file that only ends in a zip is no archive" {
	echo Words. >README
	zip -q x.zip README
	cat README x.zip >ending
	run -2 table ending
	[[ $output == "pt-top: ending: byte 0: not a capture"* ]]
}

@test "a zstd window too wide to read is not called damage" {
	zstd -q --long=31 < <(cat "$GAME") >wide
	run -2 table wide
	[[ $output == *"unpack it with zstd -d --long=31" ]]
}

@test "an encrypted zip is refused as that" {
	zip -qj -P secret x.zip "$GAME"
	run -2 table x.zip
	[ "$output" = "pt-top: x.zip(game.prof): encrypted; unpack it with unzip" ]
}

@test "--keep-going reads the members after a bad one" {
	two_captures
	head -c 30 "$GAME" >d/0.prof
	tar --sort=name -czf x.tgz d
	zip -q x.zip d/0.prof d/a.prof d/b.prof
	for input in x.tgz x.zip d; do
		run -2 --separate-stderr table "$input"
		[ -z "$output" ]
		run -2 --separate-stderr table --keep-going "$input"
		[ "$output" = "$(table d/a.prof d/b.prof)" ]
		[[ $stderr == *"d/0.prof"*"; skipped" ]]
	done
}

@test "--keep-going finds the next member after a damaged header" {
	two_captures
	tar -cf x.tar -C "$DATA" game.prof -C "$PWD" d/a.prof d/b.prof
	flip x.tar "$(offset_of d/a.prof x.tar)"
	run -2 --separate-stderr table --keep-going x.tar
	[ "$output" = "$(table "$GAME" d/b.prof)" ]
	[[ $stderr == "pt-top: x.tar: byte "*"damaged"*"; skipped" ]]
}

@test "--keep-going reads the zip members after one that does not inflate" {
	two_captures
	zip -q x.zip d/a.prof d/b.prof
	printf '\xff\xff\xff\xff' | dd of=x.zip bs=1 seek=66 conv=notrunc status=none
	run -2 --separate-stderr table --keep-going x.zip
	[ "$output" = "$(table d/b.prof)" ]
}

@test "--keep-going keeps what is before a cut, and says so once" {
	two_captures
	tar -cf x.tar d/a.prof d/b.prof
	head -c $(($(offset_of d/b.prof x.tar) + 530)) x.tar >short
	run -2 --separate-stderr table --keep-going short
	[ "$output" = "$(table d/a.prof)" ]
	[ "${#stderr_lines[@]}" = 1 ]
	[[ $stderr == *"short(d/b.prof): byte "*"cut short"* ]]
}

@test "members that are no captures are skipped with one note" {
	two_captures
	echo "Captures of the night's run." >d/README
	: >d/empty
	ln -s nowhere d/link
	tar --sort=name -cf x.tar d
	run -0 --separate-stderr table x.tar
	[ "$output" = "$(table d/a.prof d/b.prof)" ]
	[ "$stderr" = "pt-top: skipped 3 files that are not captures, such as x.tar(d/README)" ]
}

@test "an archive with no capture is an error" {
	echo "Nothing here." >README
	tar -cf x.tar README
	run -2 table x.tar
	[[ $output == *"no capture could be read" ]]
}

@test "the Finder's files in a macOS zip are skipped, even with --from" {
	two_captures
	mkdir -p __MACOSX/d
	printf '\0\5\26\7\0\2\0\0Mac OS X        \0\2' >__MACOSX/d/._a.prof
	printf '\0\0\0\1Bud1\0\0\20\0' >d/.DS_Store
	zip -qr - d __MACOSX | cat >mac.zip
	reads_as mac.zip d
	run -0 --separate-stderr table --from easyprof mac.zip
	[ "$output" = "$(cat want)" ]
	[[ $stderr == *"skipped 2 files"* ]]
}

@test "a Windows zip may have backslashes, and names in a code page" {
	two_captures
	mv d/b.prof d/Z.prof
	zip -qk win.zip d/a.prof d/Z.prof
	rename_in win.zip D/A.PRO 'D\\A.PRO'
	rename_in win.zip D/Z.PRO 'D/\x82.PRO'
	reads_as win.zip d
	same_as sources win.zip <<-'EOF'
		win.zip(D/A.PRO)
		win.zip(D/\x82.PRO)
	EOF
}

@test "names that are not ASCII are the same in any locale" {
	cp "$GAME" 測定-é.prof
	LC_ALL=C.UTF-8 zip -q x.zip 測定-é.prof
	LC_ALL=C.UTF-8 tar --format=pax -cf x.pax 測定-é.prof
	tar --format=gnu -cf x.gnu 測定-é.prof
	for locale in C POSIX C.UTF-8 ja_JP.eucJP; do
		for file in x.*; do
			env LC_ALL="$locale" pt-decode --member '測?-*' "$file" >out
			grep -qF "source=$file(測定-é.prof)" out
		done
	done
}

@test "a hard link is the capture that it links to, as in the folder" {
	two_captures
	ln d/a.prof d/c.prof
	tar --sort=name -czf x.tgz d
	tar -tvf x.tgz | grep -q 'link to'
	reads_as x.tgz d
	table --member c.prof x.tgz | diff <(table d/a.prof) -
}

@test "a large tar needs TMPDIR only for a hard link in a pipe" {
	long_stream 300000 >a.pts
	ln a.pts b.pts
	tar -cf x.tar a.pts b.pts
	reads_as x.tar a.pts b.pts
	TMPDIR=$PWD/none table --member a.pts x.tar | diff <(table a.pts) -
	TMPDIR=$PWD/none table x.tar | diff <(table a.pts b.pts) -
	run -2 env TMPDIR="$PWD/none" pt-top <(cat x.tar)
	[[ $output == *"(b.pts): a hard link to a.pts"*"--hard-dereference" ]]
}

@test "the holes of a sparse member are zeros, at its end too" {
	gzip <"$GAME" >holes
	truncate -s 1M holes
	gzip <"$DATA/before.prof" >>holes
	truncate -s 3M holes
	for dialect in gnu pax; do
		tar --format="$dialect" --sparse -cf x.tar holes
		reads_as x.tar "$GAME" "$DATA/before.prof"
	done
	pt-bundle create b.tar holes
	tar -xf b.tar
	cp --sparse=always holes captures/holes
	tar --sparse -cf again.tar PT-MANIFEST XXH128SUMS captures
	pt-bundle verify again.tar
}

@test "--member matches the whole path or any end of it" {
	two_captures
	tar -cf x.tar d/a.prof d/b.prof
	for glob in d/a.prof a.prof 'a*' '*/a.*'; do
		[ "$(sources --member "$glob" x.tar)" = "x.tar(d/a.prof)" ]
		[ "$(sources --member "$glob" d)" = d/a.prof ]
	done
	[ "$(sources --member a.prof --member b.prof x.tar | wc -l)" = 2 ]
	run -2 table --member .prof x.tar
	[ "$output" = "pt-top: no capture matches --member '.prof'" ]
}

@test "--member does not match the path that leads to a folder" {
	two_captures
	mkdir bench
	mv d bench
	[ "$(sources --member 'b*' bench/d)" = bench/d/b.prof ]
	pt-bundle create x.tar --member 'b*' bench/d
	[ "$(sources x.tar)" = "x.tar(captures/d/b.prof)" ]
}

@test "--member picks inside the archives of a folder, or picks them whole" {
	two_captures
	mkdir nights
	tar -czf nights/one.tgz d/a.prof d/b.prof
	zip -q nights/two.zip d/a.prof d/b.prof
	same_as sources --member b.prof nights <<-EOF
		nights/one.tgz(d/b.prof)
		nights/two.zip(d/b.prof)
	EOF
	same_as sources --member 'two.*' nights <<-EOF
		nights/two.zip(d/a.prof)
		nights/two.zip(d/b.prof)
	EOF
}

@test "damage in a file that --member leaves out does not matter" {
	two_captures
	zstd -q "$GAME" -o d/short.zst
	truncate -s 100 d/short.zst
	head -c 100 "$GAME" >d/short.prof
	[ "$(sources --member a.prof d)" = d/a.prof ]
}

@test "a folder is read in order, without dot files, loops or second names" {
	two_captures
	mkdir d/B d/.git
	cp "$GAME" d/B/x.prof
	cp "$GAME" d/.git/x.prof
	ln -s .. d/loop
	ln -s a.prof d/latest
	mkfifo d/fifo
	same_as sources d/ <<-EOF
		d/B/x.prof
		d/a.prof
		d/b.prof
	EOF
}

@test "an empty folder and a link to nowhere are errors" {
	mkdir d
	run -2 table d
	[ "$output" = "pt-top: d: no captures in this folder" ]
	run -2 --separate-stderr table --keep-going d "$GAME"
	[ "$output" = "$(table "$GAME")" ]
	[ "$stderr" = "pt-top: d: no captures in this folder; skipped" ]
	ln -s nowhere d/a.prof
	run -2 table d
	[ "$output" = "pt-top: d/a.prof: No such file or directory" ]
}

@test "a list of files may have a byte-order mark and CRLF, but no NUL" {
	two_captures
	printf '\xef\xbb\xbfd/a.prof\r\nd/b.prof\r\n' >list
	pt-merge --files-from list | cmp <(pt-merge d) -
	run -2 pt-merge -o merged --files-from <(find d -type f -print0)
	[[ $output == *"line 1: a path holds a NUL"* ]]
}
