load ../helper

# browse SCRIPT: run it on graph.svg in Chromium, with the functions of
# flame.js, and print what they log.
browse() {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run
		--disable-background-networking --disable-component-update
		--disable-sync --user-data-dir="$PWD/profile"
		--allow-file-access-from-files '--window-size=1200,800')

	# Chromium will not start as root with its sandbox.
	if ((EUID == 0)); then
		flags+=(--no-sandbox)
	fi
	cp "$ROOT"/tests/interop/flame.{html,js} .
	echo "function steps() { $1 }" >steps.js
	timeout 120 "${CHROMIUM:-chromium}" "${flags[@]}" --dump-dom \
		"file://$PWD/flame.html" 2>chromium.log |
		sed -n '/<pre id="log">/,/<\/pre>/p' |
		sed 's/.*<pre id="log">//; /<\/pre>/d; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g' |
		tabs
}

small() {
	printf '%s\n' 'main 10' 'main;load;Mesh 20' 'main;draw;mesh;mesh 30' \
		'main;draw 10' 'gc 30'
}

@test "a click zooms, and the button or Esc resets" {
	small | pt-flame -o graph.svg
	same_as browse 'widths(); click("draw"); widths(); click("main"); widths();
		reset(); widths(); click("gc"); widths(); press("Escape"); widths()' <<-EOF
		all=100 gc=30 main=70 draw=40 mesh=30 mesh=30 load=20 Mesh=20
		all=100 main=100 draw=100 mesh=75 mesh=75
		all=100 main=100 draw=57 mesh=43 mesh=43 load=28 Mesh=28
		all=100 gc=30 main=70 draw=40 mesh=30 mesh=30 load=20 Mesh=20
		all=100 gc=100
		all=100 gc=30 main=70 draw=40 mesh=30 mesh=30 load=20 Mesh=20
	EOF
}

@test "a search marks its matches and counts each stack once" {
	small | pt-flame -o graph.svg
	same_as browse 'type("mesh"); matches(); type("Mesh"); matches();
		type("/^(gc|load)$/"); matches(); type("("); matches();
		type("mesh"); click("draw"); matches(); press("Escape"); matches()' <<-EOF
		3 boxes: Matched 50.00%
		1 boxes: Matched 20.00%
		2 boxes: Matched 50.00%
		0 boxes: Matched 0.00%
		3 boxes: Matched 50.00% of all, 75.00% of the zoom
		0 boxes:
	EOF
}

@test "an inverted differential graph zooms, and searches both profiles" {
	echo 'main;old 50' >before
	small | pt-flame --inverted --base before -o graph.svg
	same_as browse 'hover(label("old")); type("old"); matches(); click("old"); widths()' <<-EOF
		old|total: 50 → 0 (-50, gone)|self: 50 → 0 (-50, gone)
		1 boxes: Matched 0.00% (base 100.00%)
		all=100 old=100 main=100
	EOF
}

@test "labels fit their boxes, also when zoomed" {
	pt-flame "$GAME" -o graph.svg
	same_as browse 'overflows(); click("Render"); overflows(); hover(label("Frame"))' <<-EOF
		0 overflow of many
		0 overflow of many
		Frame|total: 165 ms (61.94%)|self: 4.77 ms (1.79%)
	EOF
}

@test "a zoom brings out rows that were too faint to draw" {
	printf '%s\n' 'a 99000' 'b 999' 'b;c;d;e 1' 'b;c 99' | pt-flame -o graph.svg
	same_as browse 'const box = n => all("#boxes rect")[n]; widths();
		point("click", box(2)); point("click", box(3)); point("click", box(4)); widths()' <<-EOF
		all=100 a=99
		all=100 b=100 c=100 d=100 e=100
	EOF
}

@test "markup in a name is shown, not run" {
	printf '%s\xff\xef\xbf\xbe 1\n' '</script>]]><script>alert(1)</script>&' |
		pt-flame -o graph.svg
	same_as browse 'hover(all("#boxes rect")[1]); say(all("script").length)' <<-'EOF'
		</script>]]><script>alert(1)</script>&\xff�|total: 1 (100.00%)|self: 1 (100.00%)
		1
	EOF
}

@test "the graph of a million distinct stacks opens, zooms and searches" {
	awk 'BEGIN { for (i = 0; i < 1e6; i++)
		print "a" i % 10 ";b" i % 100 ";c" i % 10000 ";d" i " 1" }' |
		pt-flame -o graph.svg
	(($(wc -c <graph.svg) < 6000000))
	same_as browse 'click("a3"); click("b43"); widths(); type("a3"); matches()' <<-EOF
		all=100 a3=100 b43=100
		1 boxes: Matched at least 10.00% of all, 100.00% of the zoom
	EOF
}
