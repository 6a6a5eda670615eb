load ../helper

@test "a browser draws a trend with every label inside the picture" {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run
		--disable-background-networking --disable-component-update
		--disable-sync --user-data-dir="$PWD/profile")

	# Chromium will not start as root with its sandbox.
	if ((EUID == 0)); then
		flags+=(--no-sandbox)
	fi
	pt-trend "$DATA"/gate/s*.folded -o trend.svg
	cat >page.html <<-EOF
		<!DOCTYPE html><meta charset="utf-8"><body><script>
		const text = $(jq -Rs . trend.svg | sed 's|</|<\\/|g');
		const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
		document.body.append(svg);
		const all = s => [...svg.querySelectorAll(s)];
		const box = e => e.getBoundingClientRect();
		const outside = all("text").filter(t => t.textContent && (box(t).left < box(svg).left ||
			box(t).right > box(svg).right || box(t).bottom > box(svg).bottom));
		const before = all("circle").filter(c => box(c).x + box(c).width / 2 < box(all(".step")[0]).x);
		document.title = [all(".name")[0].textContent, all("circle").length, before.length, outside.length];
		</script>
	EOF
	timeout 120 "${CHROMIUM:-chromium}" "${flags[@]}" --dump-dom "file://$PWD/page.html" \
		>dom 2>chromium.log
	grep -qF '<title>Shadows,30,20,0</title>' dom
}
