load ../helper
load svg

@test "a browser shows the tooltip of the box under the pointer, and no label spills" {
	pt-timeline --frame-no worst "$DATA/hitches.pts.zst" -o timeline.svg
	inspect_svg timeline.svg <<-'EOF' >got
		const label = all("text").find(t => t.textContent.startsWith("Lock assets"));
		const under = document.elementFromPoint(box(label).x + 5, box(label).y + 5);
		const spilled = all("text[fill]").filter(t => box(t).right > box(t.previousElementSibling).right);
		const frame = all("rect").find(r => r.textContent.startsWith("Frame #437"));
		return [under.textContent, Math.round(100 * box(under).width / box(frame).width),
			spilled.length, outside.length];
	EOF
	[[ $(<got) == 'Lock assets: 22.6 ms, from 7.35492 s,74,0,0' ]]
}
