# shellcheck shell=bash
# Writing timelines and .ptrace, and reading that. No other program does these
# at a command line, so the baseline is a checksum of the converted file.
blocks=$((2000000 * SCALE))

make-game "$blocks" convert.prof >/dev/null 2>&1
self_sum() {
	pt-top --format tsv "$1" | awk -F'\t' 'NR > 1 { n += $2 } END { printf "%.0f", n }'
}
want=$(self_sum convert.prof)
for format in easyprof chrome speedscope; do
	pt-encode --to "$format" convert.prof >converted 2>/dev/null
	expect "the time in $format" "$want" "$(self_sum converted)"
	peer "$blocks blocks to $format" "md5sum of the output" "md5sum converted"
	ours "pt-encode --to $format" "pt-encode --to $format convert.prof"
done

awk -v n=$((2000 * SCALE)) 'BEGIN {
	for (i = 0; i < n; i++)
		print "main;Update" i % 7 ";System" i % 61 ";Job" i, 1000
}' | pt-encode --to ptrace >convert.ptrace
expect "the samples of the .ptrace" "$blocks" "$(self_sum convert.ptrace)"
peer "A .ptrace of $blocks samples" md5sum "md5sum convert.ptrace"
ours "pt-top FILE" "pt-top convert.ptrace"
rm convert.prof converted convert.ptrace
