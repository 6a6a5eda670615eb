# shellcheck shell=bash
# Bundling the large easy_profiler capture, and checking the bundle.
make-game $((10000000 * SCALE)) bundled.prof >/dev/null 2>&1
sum=$(xxhsum -H2 <bundled.prof)

peer "Archive $((10 * SCALE)) million blocks" 'tar --zstd -cf' \
	'tar --zstd -cf plain.tar.zst bundled.prof'
ours 'pt-bundle create (decodes, sums and syncs too)' \
	'pt-bundle create bundle.tar.zst bundled.prof'
expect 'the stored capture' "$sum" \
	"$(tar -xOf bundle.tar.zst captures/bundled.prof | xxhsum -H2)"
expect 'the stored sum' "${sum%% *}  captures/bundled.prof" \
	"$(tar -xOf bundle.tar.zst XXH128SUMS | tail -n 1)"

peer 'Check that archive' 'tar -xO | xxhsum' \
	'tar -xOf bundle.tar.zst captures/bundled.prof | xxhsum -H2'
ours 'pt-bundle verify' 'pt-bundle verify bundle.tar.zst'
expect 'verify of half of it' changed "$(pt-bundle verify --format tsv \
	<(head -c $(($(wc -c <bundle.tar.zst) / 2)) bundle.tar.zst) 2>/dev/null |
	awk '$3 == "captures/bundled.prof" { print $1 }')"
rm bundled.prof plain.tar.zst bundle.tar.zst
