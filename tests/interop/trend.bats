load ../helper
load svg

@test "a browser draws a trend with every label inside the picture" {
	pt-trend "$DATA"/gate/s*.folded -o trend.svg
	inspect_svg trend.svg <<-'EOF' >got
		const before = all("circle").filter(c => box(c).x + box(c).width / 2 < box(all(".step")[0]).x);
		return [all(".name")[0].textContent, all("circle").length, before.length, outside.length];
	EOF
	[[ $(<got) == Shadows,30,20,0 ]]
}
