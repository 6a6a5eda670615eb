# shellcheck shell=bash
# A profile in samply's layout, beside jq, which builds the document first: eight
# threads, each with its own tables, and about a stack for every two samples.
samples=$((250000 * SCALE))

awk -v samples="$samples" '
function column(name, count, kind, i) {
	printf "\"%s\":[", name
	for (i = 0; i < count; i++) {
		if (i > 0) printf ","
		if (kind == "time") printf "%.6f", i + rand()
		else if (kind == "prefix") printf "%s", i ? int(i * (0.5 + rand() / 2)) : "null"
		else if (kind == "row") printf "%d", i
		else if (kind == "string") printf "\"game::system%d::update\"", i
		else if (kind == "one") printf "1"
		else printf "%d", int(rand() * kind)
	}
	printf "]"
}
BEGIN {
	printf "{\"meta\":{\"interval\":1,\"preprocessedProfileVersion\":49,"
	printf "\"sampleUnits\":{\"threadCPUDelta\":\"us\"}},\"threads\":["
	for (t = 0; t < 8; t++) {
		printf "%s{\"name\":\"worker\",\"tid\":\"%d\",", t ? "," : "", t
		printf "\"frameTable\":{"; column("func", 20000, 3000)
		printf ","; column("address", 20000, 9000000)
		printf "},\"funcTable\":{"; column("name", 3000, "row")
		printf "},\"samples\":{"; column("stack", samples, samples / 2)
		printf ","; column("time", samples, "time")
		printf ","; column("weight", samples, "one")
		printf ","; column("threadCPUDelta", samples, 1000)
		printf "},\"stackTable\":{"; column("prefix", samples / 2, "prefix")
		printf ","; column("frame", samples / 2, 20000)
		printf "},"; column("stringArray", 3000, "string")
		printf "}"
	}
	print "]}"
}' >samply.json

title="A samply profile of $((samples * 8)) samples"
expect "$title" $((samples * 8)) \
	"$(pt-top --format tsv samply.json | awk -F'\t' 'NR > 1 { n += $2 } END { print n }')"
if command -v jq >/dev/null; then
	peer "$title" "jq, only to count them" \
		"jq '[.threads[].samples.stack | length] | add' samply.json"
else
	peer "$title" md5sum "md5sum samply.json"
fi
ours "pt-top FILE" "pt-top samply.json"
rm -f samply.json
