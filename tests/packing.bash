# For the tests of containers and bundles.

export XZ_OPT=-0

# table FILE...: the whole of pt-top's answer.
table() {
	pt-top --format tsv "$@"
}

# flip FILE OFFSET: change one bit of that byte.
flip() {
	local byte

	byte=$(od -An -tu1 -j "$2" -N 1 "$1")
	printf '%b' "\\x$(printf %02x $((byte ^ 16)))" |
		dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# offset_of TEXT FILE [N]: where the text is for the Nth time, or the first.
offset_of() {
	LC_ALL=C grep -aboF "$1" "$2" | awk -F: -v n="${3:-1}" 'NR == n { print $1 }'
}

# long_stream N: a stream of that many samples, which take 12 bytes each.
long_stream() {
	printf 'PT|1\nV|n|count\n' | tabs
	head -n "$1" < <(yes "$(echo 'S|0|0|0|||1' | tabs)")
	echo END
}

# two_captures: the folder d, with a.prof and b.prof.
two_captures() {
	mkdir d
	cp "$DATA/before.prof" d/a.prof
	cp "$DATA/after.prof" d/b.prof
}

# two_small_captures: the same, for tests that would only wait for xz.
two_small_captures() {
	mkdir d
	cp "$DATA/easyprof/ties-2.1.0.prof" d/a.prof
	cp "$DATA/easyprof/clipped-2.1.0.prof" d/b.prof
}

# unpacked [MAKER]: two captures in the bundle b.tar, and that in the folder u.
unpacked() {
	"${1:-two_captures}"
	pt-bundle create b.tar --set-label build=7 d/a.prof d/b.prof
	mkdir u
	tar -xf b.tar -C u
}

# repack FILE: make a tar of the folder u, in a bundle's order.
repack() {
	tar -C u --sort=name -cf "$1" .
}

# resum: make the sums in the folder u fit what is there now.
resum() {
	(cd u && xxhsum -H2 PT-MANIFEST captures/* >XXH128SUMS 2>/dev/null)
}

# spoil FILE: change an easy_profiler capture's pid, so that it still decodes.
spoil() {
	flip "$1" $(($(offset_of ysaE "$1") + 8))
}

# builds FILE...: the values of the label build.
builds() {
	table --by label:build "$@" | tail -n +2 | cut -f 1 | sort | paste -sd ' '
}
