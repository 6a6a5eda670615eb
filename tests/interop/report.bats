load ../helper

# browse STEPS: see browser.js, which also prints any request or error.
browse() {
	timeout 120 node "$ROOT/tests/interop/browser.js" "$1"
}

small() {
	printf '%s\n' 'main 10' 'main;load;Mesh 20' 'main;draw;mesh;mesh 31' \
		'main;draw 10' 'gc 29'
}

@test "the table sorts and searches, and the flame graph zooms, by mouse and by key" {
	small | pt-report -o small.html
	pt-report "$GAME" -o game.html
	# shellcheck disable=SC2016
	same_as browse '
		const names = () => read("#functions td.name", 3);
		const widths = async () => say(await evaluate(`shown(".boxes div").map(box => box.textContent + "=" +
			Math.round(100 * box.offsetWidth / box.parentNode.offsetWidth)).join(" ")`));
		await open("small.html"); await names();
		await click("th button", "total"); await names();
		await click("th button", "function"); await names();
		await press("Enter"); await names();
		await click("#functions input"); await type("MESH"); await names(); await read("#functions output");
		await widths();
		await click(".boxes div", "draw"); await widths(); await read(".details");
		await click("button", "Reset"); await widths();
		await click("#flame input");
		await press("Tab", "ArrowDown", "ArrowDown", "ArrowRight", "Enter"); await widths();
		await press("Escape"); await widths();
		await click("#flame input"); await type("mesh"); await read("#flame output");
		await open("game.html"); await count("#functions tbody tr");
		await click(".more"); await count("#functions tbody tr");
		await count(".timeline"); await click(".plot a", "4"); await count(".timeline");
		await click("summary"); await press("Enter", "Enter"); await count(".timeline")' <<-EOF
		mesh, gc, Mesh
		main, draw, mesh
		draw, gc, load
		Mesh, mesh, main
		Mesh, mesh
		2 of 6 rows
		all=100 gc=29 main=71 draw=41 mesh=31 mesh=31 load=20 Mesh=20
		all=100 main=100 draw=100 mesh=76 mesh=76
		drawtotal: 41 (41.00%)  ·  self: 10 (10.00%)
		all=100 gc=29 main=71 draw=41 mesh=31 mesh=31 load=20 Mesh=20
		all=100 main=100 load=100 Mesh=100
		all=100 gc=29 main=71 draw=41 mesh=31 mesh=31 load=20 Mesh=20
		3 boxes, 51.0% of the whole
		15
		67
		1
		2
		1
	EOF
}

@test "the page fits a phone, turns dark, prints, and works without script" {
	pt-report --over frame "$DATA/hitches.pts.zst" -o report.html
	pt-report "$GAME" -o game.html
	same_as browse '
		const ink = async () => say(await evaluate("getComputedStyle(document.body).color"));
		await open("report.html", {width: 360}); await ink();
		say(await evaluate("document.documentElement.scrollWidth"));
		await open("report.html", {dark: true}); await ink();
		await open("report.html", {dark: true, media: "print"}); await ink();
		await count("nav, .tools"); await count(".timeline");
		await open("game.html", {script: false}); await count(".tools");
		await read(".boxes div", 3); await click(".more"); await count("#functions tbody tr");
		await click("#worst-2"); await count(".timeline")' <<-EOF
		rgb(31, 35, 40)
		360
		rgb(228, 232, 237)
		rgb(31, 35, 40)
		0
		5
		0
		all, Audio, Audio thread loop
		67
		2
	EOF
}

@test "names stay text in every section, and the policy allows no other script or request" {
	name='</script><img src=x onerror=alert(1)>"><b id=hit>'
	for side in before after; do
		pt-decode "$DATA/$side.prof" |
			sed "s|\tMark\t|\t$name\t|; s|\tMain\t|\t$name\t|; s|\tFrame\t|\tFrame$name\t|" >"$side"
	done
	pt-report --title "$name" -x "$name!" --over file before --vs after -o report.html || (($? == 1))
	pt-report --title "$name" --over frame after -o frames.html
	sed 's|<main>|&<script>document.title = "ran"</script><img src="local.png">|' frames.html >edited.html
	same_as browse '
		for (const page of ["report.html", "frames.html"]) {
			await open(page);
			say(await evaluate("document.querySelectorAll(\"img, #hit, script, [onerror]\").length"));
		}
		await read("h1");
		await click("#functions input"); await type("onerror"); await read("#functions td.name", 1);
		await click(".boxes div", "Frame<"); await read(".details b");
		await open("edited.html"); say(await evaluate("document.title"))' <<-EOF
		1
		1
		$name
		$name
		Frame$name
		log: security
		log: security
		request: file://$PWD/local.png
		$name
	EOF
}
