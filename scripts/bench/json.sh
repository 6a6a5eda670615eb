# shellcheck shell=bash
# A Chrome trace of 50 MB, beside jq, which builds the document first.
frames=$((50000 * SCALE))

# Four threads, children before parents, a string arg on each leaf.
awk -v frames="$frames" '
function slice(name, ts, dur, args) {
	printf "%s{\"pid\":4242,\"tid\":%d,\"ph\":\"X\",\"cat\":\"game\",", comma, tid
	printf "\"name\":\"%s\",\"ts\":%.3f,\"dur\":%.3f%s}\n", name, ts, dur, args
	comma = ","
}
BEGIN {
	print "{\"traceEvents\":["
	for (f = 0; f < frames; f++) {
		tid = 100 + f % 4
		t = 1e9 + f * 250
		for (i = 0; i < 4; i++) {
			asset = ",\"args\":{\"asset\":\"mesh-" int(rand() * 5000) "\"}"
			slice("Draw" int(rand() * 300), t + 50 * i + 5, 20 * rand(), asset)
			slice("Pass" i, t + 50 * i, 40.125, "")
		}
		slice("Frame", t, 240, "")
	}
	print "]}"
}' >trace.json

expect "the frames of the trace" "$((frames * 240000)) $frames" \
	"$(pt-top --format tsv trace.json | awk '$1 == "Frame" { print $4, $6 }')"
if command -v jq >/dev/null; then
	peer "A Chrome trace of $((frames * 9)) slices" "jq, only to count them" \
		"jq '.traceEvents | length' trace.json"
else
	peer "A Chrome trace of $((frames * 9)) slices" md5sum "md5sum trace.json"
fi
ours "pt-top FILE" "pt-top trace.json"
ours "pt-decode FILE" "pt-decode trace.json"
