# shellcheck shell=bash
# perf.data to a table, beside perf report, which resolves no inlined calls here
# while pt does. The recordings are kept in $PT_BENCH_PERFDATA, if that is set.

# perfdata_to_table FILE TITLE
perfdata_to_table() {
	local file samples title

	file=$(printf %q "$1")
	samples=$(perf script -i "$1" -F tid -G 2>/dev/null | wc -l)
	title="perf.data to a table: $samples samples, $2"
	expect "$title" "$samples" "$(pt-top --format tsv "$1" 2>/dev/null | awk -F'\t' '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == "self") self = i; next }
		{ sum += $self } END { print sum }')"
	peer "$title" "perf report --children -g none --no-inline" \
		"perf report -i $file --stdio --children -g none --no-inline"
	ours "pt-top" "pt-top $file"
}

if perf record -q -N -e cpu-clock:u -o probe.data true 2>/dev/null; then
	"$HERE/record-mill" "${PT_BENCH_PERFDATA:-mill}"
	perfdata_to_table "${PT_BENCH_PERFDATA:-mill}/fp.data" "frame pointers"
	perfdata_to_table "${PT_BENCH_PERFDATA:-mill}/dwarf.data" "unwound by DWARF"
	rm -rf mill
else
	printf '\nperf.data: skipped, as perf record is not allowed here\n'
fi
