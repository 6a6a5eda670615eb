#!/usr/bin/env bats
# Captures that are read on several threads share their binaries and names.

load helper

PD=$DATA/perfdata

@test "perf.data files and bundles are named on four threads as on one" {
	mkdir runs
	for i in 1 2 3 4; do
		for file in "$PD"/{tool.data,dwarf-signal.data,clang.data.gz} \
			"$DATA/bundle-names.tar.zst"; do
			cp "$file" "runs/$i-${file##*/}"
		done
	done
	pt-merge -j 1 --symbols "$PD/symbols" runs >one
	pt-merge -j 4 --symbols "$PD/symbols" runs | cmp - one
	[[ $(pt-top -m samples --format tsv one | cell stir self) == $((8 * 162)) ]]
}
