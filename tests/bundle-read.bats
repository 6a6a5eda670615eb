# Every tool reads bundles in place.
load helper
load packing

@test "a bundle gives its captures and labels, from a file or a pipe" {
	two_small_captures
	table --by label:build,function --set-label build=7 d >want
	for ending in tar tar.gz tar.xz tar.zst zip; do
		pt-bundle create "b.$ending" --set-label build=7 d
		table --by label:build,function "b.$ending" 2>&1 | diff want -
		dd if="b.$ending" bs=7 status=none |
			table --by label:build,function 2>&1 | diff want -
	done
}

@test "the frozen version 1 bundle reads as it always has" {
	frozen=$DATA/bundle-v1.tar.zst
	pt-bundle verify "$frozen"
	same_as eval "pt-bundle list --format tsv '$frozen' | cut -f 1-6" <<-EOF
		path|size|format|duration|labels|xxh128
		captures/client-1.prof|770|easyprof|186640|build=1041,device=Pixel 8|ce09165769c5d61c0b6738ecab3bd2f4
		captures/server-1.folded|56|folded||build=1041,device=Pixel 8|5e69289e861c70a2282224faf2a03019
		captures/2/server-1.folded|62|folded||build=1042,device=größe|044e5bc84043843ae4e1e8932e4c9709
	EOF
	same_as table --member 'server-*' --by label:device,label:build "$frozen" <<-EOF
		label:device|name|self|self_pct|total|total_pct|metric|unit
		größe|1042|130|56.52|130|56.52|samples|count
		Pixel 8|1041|100|43.48|100|43.48|samples|count
	EOF
	table --member 'client-*' "$frozen" |
		diff <(table "$DATA/easyprof/clipped-2.1.0.prof") -
	cp "$frozen" longer.tar.zst
	chmod u+w longer.tar.zst
	pt-bundle add longer.tar.zst --set-label build=1043 "$GAME"
	[ "$(builds --member '*.prof' longer.tar.zst)" = "1041 1043" ]
}

@test "an unpacked bundle is read as a bundle, wherever it is in a folder" {
	unpacked
	mkdir -p years/2026
	mv u years/2026/night
	pt-bundle create years/other.zip --set-label build=8 "$GAME"
	run -0 builds years/2026/night
	[ "$output" = 7 ]
	[ "$(builds years)" = "7 8" ]
	[ "$(builds --member a.prof years)" = 7 ]
	tar --sort=name -cf years.tar years
	table years.tar 2>&1 | diff <(table d "$GAME") -
	[ "$(builds years.tar)" = "7 8" ]
}

@test "bundles that are joined with cat keep their own labels" {
	pt-bundle create 1.tar.zst --set-label build=1 "$GAME"
	pt-bundle create 2.tar.zst --set-label build=2 "$GAME"
	[ "$(cat ./*.tar.zst | builds)" = "1 2" ]
	cat ./*.tar.zst | pt-bundle verify
}

@test "the user's label wins over a bundle's, and a bundle's over a capture's" {
	pt-decode --set-label build=1 --set-label os=ios "$GAME" >a.pts
	pt-bundle create b.tar --set-label build=2 a.pts
	[ "$(builds b.tar)" = 2 ]
	[ "$(builds --set-label build=3 b.tar)" = 3 ]
	[ "$(pt-decode b.tar | grep ^L | cut -f 3-)" = $'os=ios\tbuild=2' ]
}

@test "a capture is read later with the --from that it was stored with" {
	printf 'main;work 3 5\n' >a.txt
	pt-bundle create b.tar --from folded --folded-counts 1 a.txt
	tar -xOf b.tar PT-MANIFEST | grep -qF "$(echo 'from=folded|folded_counts=1' | tabs)"
	[ "$(table b.tar | cell 'work 3' self)" = 5 ]
}

@test "a changed capture fails the tool, and the one after it in the pipe" {
	unpacked
	spoil u/captures/a.prof
	spoil b.tar
	run -2 table b.tar
	[ "$output" = "pt-top: b.tar(captures/a.prof): changed: the checksum differs" ]
	run -2 table u
	[ "$output" = "pt-top: u/captures/a.prof: changed: the checksum differs" ]
	run -2 sh -c 'pt-decode --member a.prof b.tar | pt-top'
	table --member b.prof b.tar u | diff <(table d/b.prof d/b.prof) -
}

@test "a change that stops the decoding is told as a change" {
	unpacked
	flip b.tar "$(offset_of ysaE b.tar)"
	run -2 table b.tar
	[ "$output" = "pt-top: b.tar(captures/a.prof): changed: the checksum differs" ]
}

@test "--keep-going uses no record of a changed capture" {
	unpacked
	spoil u/captures/a.prof
	spoil b.tar
	for bundle in b.tar u; do
		run -2 --separate-stderr table --keep-going "$bundle"
		[ "$output" = "$(table d/b.prof)" ]
		[[ $stderr == *"a.prof"*"the checksum differs; skipped" ]]
	done
}

@test "a missing capture fails the tool, unless --member leaves it out" {
	unpacked
	rm u/captures/b.prof
	repack bad.tar
	for bundle in bad.tar u; do
		run -2 table "$bundle"
		[[ $output == "pt-top: $bundle"?"captures/b.prof"* ]]
		table --member a.prof "$bundle" | diff <(table d/a.prof) -
	done
}

@test "an unlisted capture fails the tool, and a README is passed over" {
	unpacked
	echo "Some words." >u/captures/README
	repack notes.tar
	cp "$GAME" u/captures
	repack bad.tar
	run -0 table notes.tar
	[[ $output == *"skipped notes.tar(captures/README)"* ]]
	for bundle in bad.tar u; do
		run -2 table "$bundle"
		[[ $output == *"captures/game.prof"*": unlisted"* ]]
	done
}

@test "a changed manifest, or one without sums, fails the tool" {
	unpacked
	sed -i s/build=7/build=8/ u/PT-MANIFEST
	repack changed.tar
	for bundle in changed.tar u; do
		run -2 table "$bundle"
		[[ $output == *"PT-MANIFEST: changed: the checksum differs" ]]
		run -2 --separate-stderr table --keep-going "$bundle"
		[ "$output" = "$(table d)" ]
	done
	rm u/XXH128SUMS
	repack bare.tar
	for bundle in bare.tar u; do
		run -2 table "$bundle"
		[[ $output == "pt-top: $bundle"?XXH128SUMS* ]]
	done
}

@test "a bundle that is packed again in another order is still checked" {
	unpacked
	tar -C u -cf late.tar captures PT-MANIFEST XXH128SUMS
	run -0 --separate-stderr table late.tar
	[ "$output" = "$(table d)" ]
	[[ $stderr == *"2 captures came before the manifest, and got no labels"* ]]
	spoil late.tar
	run -2 table late.tar
	[[ $output == *"the checksum differs" ]]
}

@test "another program's XXH128SUMS does not make a bundle" {
	two_captures
	xxhsum -H2 d/* >XXH128SUMS 2>/dev/null
	tar -cf plain.tar XXH128SUMS d
	run -0 --separate-stderr table plain.tar
	[ "$stderr" = "pt-top: skipped plain.tar(XXH128SUMS): not a capture" ]
}

@test "unknown attrs are carried, and a later version is refused" {
	unpacked
	sed -i 's/$/\tfuture=1/' u/PT-MANIFEST
	resum
	repack new.tar
	[ "$(builds new.tar)" = 7 ]
	pt-bundle add new.tar "$GAME"
	[ "$(tar -xOf new.tar PT-MANIFEST | grep -c 'prof.*future=1')" = 2 ]
	sed -i '1s/\t1/\t2/' u/PT-MANIFEST
	resum
	repack new.tar
	for command in pt-top 'pt-bundle verify' 'pt-bundle list'; do
		for bundle in new.tar u; do
			# shellcheck disable=SC2086
			run -2 $command "$bundle"
			[[ $output == *"line 1: version 2 needs a newer pt"* ]]
		done
	done
}

@test "a bad line in a manifest is an error that says which" {
	unpacked
	cp u/PT-MANIFEST good
	while IFS='|' read -r edit message; do
		sed "$edit" good >u/PT-MANIFEST
		resum
		run -2 table u
		[[ $output == "pt-top: u/$message"* ]]
	done <<-'EOF'
		1d|PT-MANIFEST: line 1: no version
		3s/\t/\t-/|PT-MANIFEST: line 3: not a path, a size and a format
		2s/$/\tlabel:x/|PT-MANIFEST: line 2: 'label:x' is not KEY=VALUE
		2p|PT-MANIFEST: line 3: captures/a.prof is listed twice
		2s/a.prof/c.prof/|PT-MANIFEST: line 2: captures/c.prof has no checksum
		3d|XXH128SUMS: captures/b.prof is not in PT-MANIFEST
	EOF
}

nights() {
	mkdir nights
	cp "$DATA/before.prof" server-1.prof
	cp "$DATA/after.prof" client-1.prof
	pt-bundle create nights/1.tar.zst --set-label build=1 ./*-1.prof
	pt-bundle create nights/2.tar.zst --set-label build=2 "$GAME"
	pt-bundle create nights/3.tar.zst --set-label build=3 \
		"$DATA/easyprof/deep-2.1.0.prof"
}

@test "a member is picked, and a filtered subtree is told by build" {
	nights
	pt-decode --member '*/server-*' nights/1.tar.zst | table |
		diff <(table server-1.prof) -
	pt-filter -f Render nights/*.tar.zst | table --by label:build >got
	[ "$(cell 1 self <got)" = "$(pt-filter -f Render ./*-1.prof | table | sum self)" ]
	[ "$(cell 2 self <got)" = "$(pt-filter -f Render "$GAME" | table | sum self)" ]
}

@test "the manual's GNU parallel line gives what one pt-merge does, or fails" {
	nights
	export PARALLEL_HOME=$PWD
	line=$(grep -A1 '^\$ parallel ' "$ROOT/man/pt.7" | cut -c3- | sed s/Shadows/Render/)
	pt-filter -f Render nights/*.tar.zst | pt-merge >want
	sh -c "$line"
	cmp all.pts want
	rm all.pts
	truncate -s 9000 nights/2.tar.zst
	run -2 sh -c "$line"
	[[ $output == *nights/2.tar.zst* ]]
	[ ! -e all.pts ]
}
