# shellcheck shell=bash
# A flame graph and a tree of distinct folded stacks, beside flamegraph.pl if
# PT_BENCH_FLAMEGRAPH is its path.
stacks=$((200000 * SCALE))

# Each function has six callees, of which the first are the likeliest.
awk -v stacks="$stacks" 'BEGIN {
	for (i = 0; i < stacks; i++) {
		stack = "main"
		f = 0
		for (depth = 8 + int(17 * rand()); depth > 0; depth--) {
			f = (31 * f + 1 + int(6 * rand() ^ 3)) % 20000
			stack = stack ";pkg.function" f
		}
		print stack ";leaf" i % 5000, 1
	}
}' >stacks.folded

expect "the total of the tree" "$stacks" \
	"$(pt-tree --depth 1 --format tsv stacks.folded | awk -F'\t' '$3 == "main" { print $5 }')"
expect "the total of the flame graph" "$stacks" \
	"$(pt-flame stacks.folded | sed -n '/<title>main$/ { n; s/,//g; s/total: //; s/ .*//p }')"
if [[ -n ${PT_BENCH_FLAMEGRAPH-} ]]; then
	peer "$stacks folded stacks" flamegraph.pl \
		"perl '$PT_BENCH_FLAMEGRAPH' stacks.folded"
else
	peer "$stacks folded stacks" md5sum "md5sum stacks.folded"
fi
ours "pt-flame FILE" "pt-flame stacks.folded"
ours "pt-tree FILE" "pt-tree stacks.folded"
