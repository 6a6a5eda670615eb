# shellcheck shell=bash
# A game's capture of 10 million blocks, beside easy_profiler's own reader.

read -r blocks frames wall render < <(make-game $((10000000 * SCALE)) game.prof)

# column NAME ROW: from the tsv on standard input, or the sum of all rows.
column() {
	awk -F'\t' -v name="$1" -v row="${2-}" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		row == "" || $at["name"] == row { sum += $at[name] }
		END { printf "%.0f\n", sum }'
}

pipeline='pt-decode game.prof | pt-filter -f Render | pt-top'
expect pipeline "${render#*=}" "$(eval "$pipeline --format tsv" | column self)"
expect pt-top "${wall#*=}" "$(pt-top --format tsv game.prof | column self)"
expect pt-tree "${wall#*=}" "$(pt-tree --format tsv game.prof | column self)"
expect pt-stat "${blocks#*=}" "$(pt-stat --format tsv game.prof | column calls)"
expect pt-frames "${frames#*=}" \
	"$(pt-frames --summary --format tsv game.prof | column frames Frame)"

title="${blocks#*=} blocks, $(($(wc -c <game.prof) / 1000000)) MB"
if [[ -n ${PT_BENCH_EASYPROF-} ]]; then
	peer "$title" "easy_profiler's reader, with statistics" \
		"$PT_BENCH_EASYPROF game.prof"
	ours '(md5sum)' 'md5sum game.prof'
else
	peer "$title" "md5sum, for want of easy_profiler's reader" 'md5sum game.prof'
fi
ours 'pt-decode FILE | pt-filter -f Render | pt-top' "$pipeline"
ours 'cat FILE | pt-top' 'cat game.prof | pt-top'
for tool in pt-top pt-tree pt-stat pt-frames pt-flame; do
	ours "$tool FILE" "$tool game.prof"
done
ours 'pt-filter --since 1s --until 20s FILE | pt-top' \
	'pt-filter --since 1s --until 20s game.prof | pt-top'
rm game.prof
