# shellcheck shell=bash
# A JFR recording to folded stacks. Chunks stand alone, so copies of a recording
# end to end are one recording. The peer is async-profiler's converter, if
# $PT_BENCH_JFRCONV is the path of its jar; else md5sum stands in for it.

# jfr_to_folded RECORDING SAMPLES: time 200 MB of copies of one with so many.
jfr_to_folded() {
	local copies title i

	gzip -dc "$1" >one.jfr
	copies=$((200000000 * SCALE / $(wc -c <one.jfr) + 1))
	for ((i = 0; i < copies; i++)); do
		cat one.jfr
	done >big.jfr
	title="JFR to folded: $(($(wc -c <big.jfr) / 1000000)) MB, ${1##*/} $copies times over"
	expect "$title" $((copies * $2)) "$(pt-encode --to folded big.jfr 2>/dev/null |
		awk '{ n += $NF } END { print n }')"
	if [[ -n ${PT_BENCH_JFRCONV-} ]]; then
		peer "$title" "async-profiler's converter" \
			"java -jar $(printf %q "$PT_BENCH_JFRCONV") -o collapsed big.jfr peer.collapsed"
	else
		peer "$title" md5sum "md5sum big.jfr"
	fi
	ours "pt-encode --to folded" "pt-encode --to folded big.jfr"
	rm -f one.jfr big.jfr peer.collapsed
}

if [[ -n ${PT_BENCH_CORPUS-} ]]; then
	jfr_to_folded "$PT_BENCH_CORPUS/jfr/build-17.jfr.gz" 2545
else
	jfr_to_folded "$ROOT/tests/data/jfr/async-profiler.jfr.gz" 471
fi
