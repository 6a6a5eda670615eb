load helper

# boxes: for each box of the SVG on standard input, a line of its row, x and
# width in hundredths, and the lines of its tooltip.
boxes() {
	awk -v RS='</g>' 'match($0, /<g [^>]*data-row=/) {
		split(substr($0, RSTART + RLENGTH), quoted, "\"")
		sub(/<\/title><rect.*/, "")
		sub(/.*<title>/, "")
		gsub(/\n/, "\t")
		print quoted[2] "\t" quoted[4] / 1e7 "\t" quoted[6] / 1e7 "\t" $0
	}'
}

# fill NAME FILE: the colours of the boxes of that name.
fill() {
	tr -d '\n' <"$2" | sed 's/<\/g>/\n/g' |
		sed -n "s/.*<title>$1total.* fill=\"\(#[0-9a-f]*\)\".*/\1/p" | sort -u
}

# labels FILE: the text drawn in the boxes.
labels() {
	sed -n 's/.*<text x=[^>]*>\(.*\)<\/text><\/g>$/\1/p' "$1"
}

@test "boxes are as wide as their totals, in order of name" {
	printf '%s\n' 'main 10' 'main;load 20' 'main;draw;mesh 40' 'gc 30' >in
	pt-flame in | boxes >got
	same_as cat got <<-EOF
		0|0|100|all|total: 100 (100.00%)
		1|0|30|gc|total: 30 (30.00%)|self: 30 (30.00%)
		1|30|70|main|total: 70 (70.00%)|self: 10 (10.00%)
		2|30|40|draw|total: 40 (40.00%)|self: 0 (0.00%)
		3|30|40|mesh|total: 40 (40.00%)|self: 40 (40.00%)
		2|70|20|load|total: 20 (20.00%)|self: 20 (20.00%)
	EOF
}

@test "inverted, each function leads to its callers" {
	printf '%s\n' 'a;c 1' 'b;c 2' 'b 1' >in
	pt-flame --inverted in | boxes >got
	same_as cat got <<-EOF
		0|0|100|all|total: 4 (100.00%)
		1|0|25|b|total: 1 (25.00%)|self: 1 (25.00%)
		1|25|75|c|total: 3 (75.00%)|self: 3 (75.00%)
		2|25|25|a|total: 1 (25.00%)
		2|50|50|b|total: 2 (50.00%)
	EOF
}

@test "tooltips have real units, and threads have a row only if asked" {
	pt-flame "$GAME" | boxes >merged
	grep -q $'^1\t.*\tFrame\ttotal: 165 ms (61.94%)\tself: 4.77 ms (1.79%)$' merged
	pt-flame --threads "$GAME" | boxes >apart
	grep -q $'^1\t.*\tMain\ttotal: 165 ms (61.94%)$' apart
	grep -q $'^2\t.*\tFrame\t' apart
}

@test "after a filter the heading has the share, and --of-capture the base" {
	printf 'a 1\nb 3\n' | pt-filter -f a >part
	pt-flame part | grep -F "samples: 1, 25.0% of the capture's 4"
	pt-flame --of-capture part | boxes | grep -F $'a\ttotal: 1 (25.00%)'
}

@test "a differential graph has what grew, shrank, came and is gone" {
	printf '%s\n' 'm;gone 10' 'm;less 20' 'm;more 10' 'm;same 10' >before
	printf '%s\n' 'm;new 10' 'm;less 10' 'm;more 20' 'm;same 10' >after
	pt-flame --base before after -o out.svg
	boxes <out.svg | cut -f1-5 >got
	same_as cat got <<-EOF
		0|0|100|all|total: 50 → 50
		1|0|100|m|total: 50 → 50
		2|0|10|gone|total: 10 → 0 (-10, gone)
		2|10|30|less|total: 20 → 10 (-10, -50.0%)
		2|40|30|more|total: 10 → 20 (+10, +100.0%)
		2|70|10|new|total: 0 → 10 (+10, new)
		2|80|20|same|total: 10 → 10
	EOF
	for pair in gone:-1 less:-1 same:0 more:1 new:1; do
		rgb=$(fill "${pair%:*}" out.svg)
		red=$((16#${rgb:1:2})) blue=$((16#${rgb:5:2}))
		(((red > blue) - (red < blue) == ${pair#*:}))
	done
	pt-flame --base before <after | cmp - out.svg
}

@test "a base of another metric is refused, and the old picture stays" {
	echo 'a 1' >samples
	echo old >out.svg
	run -2 pt-flame --base samples "$GAME" -o out.svg
	[[ $output == *"default metric is wall, but the base's is samples"* ]]
	run -2 pt-flame -m wall --base samples "$GAME" -o out.svg
	[[ $(cat out.svg) == old ]]
}

@test "a colour depends on the name alone" {
	printf 'a;draw 1\nb;draw 5\nload 1\n' | pt-flame -o one.svg
	printf 'draw 1\n' | pt-flame -o two.svg
	[[ $(fill draw one.svg) == '#'?????? ]]
	[[ $(fill draw one.svg) == "$(fill draw two.svg)" ]]
	[[ $(fill draw one.svg) != "$(fill load one.svg)" ]]
}

@test "ten modules have ten hues, and a legend" {
	awk 'BEGIN {
		print "PT|1\nV|samples|count"
		for (i = 1; i <= 10; i++)
			print "M|" i "|/lib/m" i ".so\nF|" i "|f" i "|" i "||0|\nN|" i "|0|" i "\nS|" i "|0|0|||1"
		print "END" }' | tabs | pt-flame -o out.svg
	boxes <out.svg | grep -q $'\tf3\t.*\tmodule: m3.so$'
	(($(sed -n 's/.*fill="\(#[0-9a-f]*\)".*>m[0-9]*\.so<.*/\1/p' out.svg | sort -u | wc -l) == 10))
}

@test "a label gives up its packages first, then its end" {
	printf '%s\n' 'a/very/long/path.(*Server).serve 9' 'b::c::evaluate(int, x::y) 6' \
		'c_function.isra.0 5' 'd騎士騎士騎士 5' 'e 1' 'whole 74' | pt-flame -o out.svg
	same_as labels out.svg <<-EOF
		all
		…Server).serve
		evaluate…
		c_func…
		d騎士…
		whole
	EOF
}

@test "names and titles stay text, whatever they hold" {
	tabs >in <<-'EOF'
		PT|1
		V|<m>|count
		M|1|<i>&
		F|1|</script><script>alert(1)</script>]]>&\x00\x1b\n\xff\xef\xbf\xbf|1||0|
		N|1|0|1
		T|1|<t>
		S|1|1|0|||1
		END
	EOF
	pt-flame --threads --title $'<b>\xfe' in -o out.svg
	grep -qF '<title>&lt;/script&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt;&amp;\x00\x1b\n\xff�' out.svg
	grep -qF '&lt;b&gt;\xfe' out.svg
	(($(grep -c '<script' out.svg) == 1 && $(grep -cF ']]>' out.svg) == 1))
	run -1 grep -E '<[mitb]>' out.svg
	iconv -f UTF-8 -t UTF-16 out.svg >/dev/null
}

@test "a huge name is cut" {
	awk 'BEGIN { for (s = "x"; length(s) < 1e6; s = s s); print "a" s "z 1" }' |
		pt-flame -o out.svg
	grep -qE '<title>ax{240,}…x{240,}z$' out.svg
	(($(wc -c <out.svg) < 30000))
}

@test "what is too narrow is merged, and still adds up" {
	awk 'BEGIN { print "wide 100000"
		for (i = 0; i < 100000; i++) print "p" i % 50 ";f" i " 1" }' >in
	pt-flame in | boxes >got
	(($(wc -l <got) == 102))
	(($(grep -cF $'\t1\t[2,000 more]\ttotal: 2,000 (1.00%)\ttoo narrow' got) == 50))
	pt-flame --inverted in | boxes | grep -F $'1\t50\t50\t[100,000 more]'
}

@test "a stack 100,000 deep is cut at the last row" {
	{ seq 100000 | paste -sd';' | tr -d '\n' && echo ' 1'; } >in
	(ulimit -s 256 && pt-flame in) | boxes | tail -n 1 >got
	same_as cat got <<<'1001|0|100|[1 more]|total: 1 (100.00%)|too deep to draw'
}

@test "a capture without records gives an empty graph" {
	pt-flame "$DATA/easyprof/empty-1.0.3.prof" | boxes >got
	same_as cat got <<<'0|0|100|all|total: 0 (0.00%)'
}

@test "the order of the stacks and the way they come change no byte" {
	pt-flame "$GAME" -o want.svg
	pt-decode "$GAME" | pt-flame | cmp - want.svg
	printf 'a;b 1\nc 2\na;d 3\n' >in
	pt-flame in | cmp - <(tac in | pt-flame)
}

@test "a picture is not written to a terminal" {
	run -2 on_terminal 80 "pt-flame $GAME"
	[[ $output == *'add -o FILE.svg'* ]]
}

@test "the picture in the README is current" {
	MAKEFLAGS='' make -s -C "$ROOT" -o "$BUILD/bin/pt-flame" B="$BUILD" \
		PICTURE="$PWD/fresh.svg" picture
	cmp fresh.svg "$ROOT/man/flame.svg"
}

@test "--per-run compares the mean run of each side" {
	echo 'main;work 10' >base1
	echo 'main;work 30' >base2
	echo 'main;work 25' >new
	pt-flame --per-run --base base1 --base base2 new >graph.svg
	grep -F 'samples per run: 20 → 25 (+5, +25.0%)' graph.svg
	run -2 pt-flame --per-run new
	[[ $output == *"--per-run needs --base"* ]]
}
