# shellcheck shell=bash
# pt-view on a game's capture of 10 million blocks: how soon it answers each key.

read -r blocks _ < <(make-game $((10000000 * SCALE)) game.prof)
blocks=${blocks#*=}

# Each row is a group of keys, pressed in this order, and what they do.
steps='output|progress appears
screen|the first screen
jjjkk|a move in the table
x|a new filter: exclude
uH|undo, and a new filter: hide
u2|undo, and the tree
3kkj|the flame graph, and moves in it
5|the timeline, for the first time
+d+a++++++dd--------|a zoom or pan in the timeline
+_|a time filter of half the capture
1x|the table, and a new filter within that time
uu5|undo, and the timeline again
x|a new filter in the timeline
www|a jump to the next worst frame'

peer "$blocks blocks in pt-view" pt-top 'pt-top game.prof'
keys=$(cut -d '|' -f 1 <<<"$steps" | tail -n +3 | xargs)
# Each line is the median of its runs, as the peer's time is.
runs=${PT_BENCH_RUNS:-5}
for ((i = 0; i < runs; i++)); do
	drive-view "$keys" pt-view --max-memory "$MAX_MEMORY" game.prof |
		awk '{ print NR, $0 }'
done | sort -k1,1n -k3,3n |
	awk -v runs="$runs" '++seen[$1] == int(runs / 2) + 1 { print $2, $3 }' >waits
expect 'the keys that pt-view answered' "$(cut -d '|' -f 1 <<<"$steps" | xargs) memory" \
	"$(cut -d ' ' -f 1 waits | xargs)"
# shellcheck disable=SC2154 # peer sets peer_seconds
cut -d '|' -f 2 <<<"$steps" | paste waits - |
	awk -F '\t' -v top="$peer_seconds" -v blocks="$blocks" '
		{ split($1, got, " ") }
		got[1] == "memory" { printf "  %-52s %7.1f\n", "bytes for each span, at the peak", got[2] / blocks; next }
		{ printf "  %-52s %7.3f s", $2, got[2] / 1000 }
		got[1] == "screen" { printf "   %.1f times the time of pt-top", got[2] / 1000 / top }
		{ print "" }'
rm game.prof waits
