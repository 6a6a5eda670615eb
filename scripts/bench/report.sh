# shellcheck shell=bash
# pt-report on 10 million spans and on a million stacks, beside the flat table
# alone; then the page's size, and how long Chromium takes to open it.

time_report() {
	local bytes

	pt-report --max-memory "$MAX_MEMORY" "$2" -o report.html
	bytes=$(wc -c <report.html)
	expect "the hottest function in the report" \
		"$(pt-top -n 1 --format tsv "$2" | awk -F'\t' 'NR == 2 { print $2 }')" \
		"$(sed -n '/^<tr><td class="name">/ { s/^[^>]*>[^>]*>[^<]*<td data-value="\([0-9]*\).*/\1/p; q }' report.html)"
	expect "the report is under 3 MB" 1 $((bytes < 3000000))
	peer "$1" "pt-top FILE" "pt-top $2"
	ours "pt-report FILE" "pt-report --max-memory $MAX_MEMORY $2"
	printf '  %-52s %7d KB\n' "the page" $((bytes / 1000))
	if command -v node >/dev/null && command -v "${CHROMIUM:-chromium}" >/dev/null; then
		printf '  %-52s %7.3f s\n' "opening it in Chromium (processor time)" "$(
			node "$ROOT/tests/interop/browser.js" 'await open("report.html");
				say(await seconds())'
		)"
	fi
	rm -rf "$2" report.html profile
}

read -r blocks _ < <(make-game $((10000000 * SCALE)) game.prof)
time_report "${blocks#*=} blocks" game.prof
make-pprof $((1000000 * SCALE)) stacks.pb.gz >/dev/null
time_report "A profile of $((1000000 * SCALE)) stacks" stacks.pb.gz
