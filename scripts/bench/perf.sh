# shellcheck shell=bash
# perf script text to folded stacks. The peer is inferno-collapse-perf, if
# $PT_BENCH_INFERNO is its path; else md5sum stands in for it.

# perf_to_folded TITLE SAMPLES FRAMES: time perf.txt, which holds so many.
perf_to_folded() {
	local title

	title="perf script to folded: $(($(wc -c <perf.txt) / 1000000)) MB, $1"
	expect "$title" "$2 $3" "$(pt-encode --to folded perf.txt 2>/dev/null |
		awk '{ n = $NF; samples += n; frames += n * (gsub(/;/, "") + 1) }
			END { printf "%.0f %.0f\n", samples, frames }')"
	if [[ -n ${PT_BENCH_INFERNO-} ]]; then
		peer "$title" "inferno-collapse-perf, one thread" \
			"$(printf %q "$PT_BENCH_INFERNO") --nthreads 1 perf.txt"
	else
		peer "$title" "md5sum, for want of inferno" "md5sum perf.txt"
	fi
	ours "pt-encode --to folded" "pt-encode --to folded perf.txt"
	rm perf.txt
}

perf_generated() {
	local samples frames

	read -r samples frames < <(make-perf $((200000000 * SCALE)) perf.txt)
	perf_to_folded "generated, no repeats" "$samples" "$frames"
}

perf_vertx() {
	local times=$((200 * SCALE)) i

	gzip -dc "$PT_BENCH_CORPUS/perf/vertx.perf.txt.gz" >vertx.txt
	for ((i = 0; i < times; i++)); do
		cat vertx.txt
	done >perf.txt
	perf_to_folded "vertx $times times over" \
		$((times * $(grep -c '^java' vertx.txt))) \
		$((times * $(grep -c $'^\t' vertx.txt)))
}

if [[ -n ${PT_BENCH_CORPUS-} ]]; then
	perf_vertx
fi
perf_generated
