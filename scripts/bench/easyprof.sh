# shellcheck shell=bash
# A real recording of a game, repeated to 10 million blocks, beside
# easy_profiler's own reader.

copies=$(tile-prof $((10000000 * SCALE)) "$ROOT/tests/data/game.prof" game.prof)

# column NAME [ROW]: from the tsv on standard input, or the sum of all rows.
column() {
	awk -F'\t' -v name="$1" -v row="${2-}" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		row == "" || $at["name"] == row { sum += $at[name] }
		END { printf "%.0f\n", sum }'
}

# The microseconds in one copy, from the nanoseconds in all on standard input.
microseconds_a_copy() {
	awk -v copies="$copies" '{ printf "%.0f\n", $1 / copies / 1000 }'
}

# The recording has 11,529 calls in 151 frames. Render takes 73,213 microseconds,
# and "Render commands", which -f Render also keeps, another 9,140.
pipeline='pt-decode game.prof | pt-filter -f Render | pt-top'
expect pipeline 82353 \
	"$(eval "$pipeline --format tsv" | column self | microseconds_a_copy)"
expect 'pt-top -f' 82353 \
	"$(pt-top -f Render --format tsv game.prof | column self | microseconds_a_copy)"
expect pt-top 73213 \
	"$(pt-top --format tsv game.prof | column total Render | microseconds_a_copy)"
expect pt-tree 73213 \
	"$(pt-tree --format tsv game.prof | column total Render | microseconds_a_copy)"
expect pt-stat $((11529 * copies + 1)) \
	"$(pt-stat --format tsv game.prof | column calls)"
expect pt-frames $((151 * copies)) \
	"$(pt-frames --summary --format tsv game.prof | column frames Frame)"

title="$((10 * SCALE)) million easy_profiler blocks:"
title+=" $(($(wc -c <game.prof) / 1000000)) MB, game.prof $copies times over"
if [[ -n ${PT_BENCH_EASYPROF-} ]]; then
	peer "$title" "easy_profiler's reader, with statistics" \
		"$(printf %q "$PT_BENCH_EASYPROF") game.prof"
else
	peer "$title" "md5sum, for want of easy_profiler's reader" 'md5sum game.prof'
fi
ours 'pt-decode FILE | pt-filter -f Render | pt-top' "$pipeline"
ours 'pt-top -f Render FILE' 'pt-top -f Render game.prof'
for tool in pt-top pt-tree pt-stat pt-frames pt-flame; do
	ours "$tool FILE" "$tool game.prof"
done
ours 'cat FILE | pt-top' 'cat game.prof | pt-top'
[[ -z ${PT_BENCH_EASYPROF-} ]] || ours '(md5sum)' 'md5sum game.prof'
rm game.prof
