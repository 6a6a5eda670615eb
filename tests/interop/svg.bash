# inspect_svg FILE: show the picture in Chromium, run the body of a function from
# standard input, and print what it returns. The function can use all(selector),
# box(element), and outside, the labels that stick out of the picture.
inspect_svg() {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run
		--disable-background-networking --disable-component-update
		--disable-sync --user-data-dir="$PWD/profile" '--window-size=1300,900')

	# Chromium will not start as root with its sandbox.
	if ((EUID == 0)); then
		flags+=(--no-sandbox)
	fi
	cat >page.html <<-EOF
		<!DOCTYPE html><meta charset="utf-8"><body><script>
		const text = $(jq -Rs . "$1" | sed 's|</|<\\/|g');
		const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
		document.body.append(svg);
		const all = s => [...svg.querySelectorAll(s)];
		const box = e => e.getBoundingClientRect();
		const outside = all("text").filter(t => t.textContent && (box(t).left < box(svg).left ||
			box(t).right > box(svg).right || box(t).bottom > box(svg).bottom));
		document.title = (() => { $(cat) })();
		</script>
	EOF
	timeout 120 "${CHROMIUM:-chromium}" "${flags[@]}" --dump-dom "file://$PWD/page.html" \
		2>chromium.log | sed -n 's|.*<title>\(.*\)</title></head>.*|\1|p'
}
