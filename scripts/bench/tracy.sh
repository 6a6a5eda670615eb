# shellcheck shell=bash
# A Tracy capture of 10 million zones, most of them under one open main. The
# peer is $PT_BENCH_TRACY, the path of tracy-csvexport 0.11.1 or later. Without
# it, the baseline is md5sum on 1.5 times the unpacked bytes, which takes about
# as long as tracy-csvexport does.

read -r zones frames wall render bytes < <(make-tracy $((10000000 * SCALE)) game.tracy)

# tracy_sum COLUMN: of the tsv on standard input.
tracy_sum() {
	awk -F'\t' -v name="$1" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		{ sum += $at[name] }
		END { printf "%.0f\n", sum }'
}

expect pt-top "${wall#*=}" "$(pt-top --format tsv game.tracy | tracy_sum self)"
expect "pt-top -f" "${render#*=}" \
	"$(pt-top -f Render --format tsv game.tracy | tracy_sum self)"
expect pt-stat "${zones#*=}" "$(pt-stat --format tsv game.tracy | tracy_sum calls)"
expect pt-frames "${frames#*=}" \
	"$(pt-frames --summary --frame Frame --format tsv game.tracy | tracy_sum frames)"

title="Tracy: ${zones#*=} zones, $((${bytes#*=} / 1000000)) MB unpacked"
if [[ -n ${PT_BENCH_TRACY-} ]]; then
	peer "$title" tracy-csvexport "$(printf %q "$PT_BENCH_TRACY") game.tracy"
else
	head -c $((${bytes#*=} * 3 / 2)) /dev/zero >baseline
	peer "$title" "md5sum of 1.5 times that, for want of the peer" 'md5sum baseline'
fi
ours 'pt-top FILE' 'pt-top game.tracy'
ours 'cat FILE | pt-top' 'cat game.tracy | pt-top'
ours 'pt-top -f Render FILE' 'pt-top -f Render game.tracy'
ours 'pt-frames FILE' 'pt-frames game.tracy'
rm -f game.tracy baseline
