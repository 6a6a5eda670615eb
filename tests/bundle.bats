# pt-bundle's commands. bundle-safety.bats has what they must never do.
load helper
load packing

ENDINGS=(tar tar.gz tar.xz tar.zst zip)

paths() {
	pt-bundle list --format tsv "$@" | tail -n +2 | cut -f 1
}

@test "each ending gives its container, which opens and checks without pt" {
	two_small_captures
	for ending in "${ENDINGS[@]}"; do
		run -0 pt-bundle create "b.$ending" d/a.prof d/b.prof
		[ -z "$output" ]
		mkdir "$ending"
		case $ending in
		tar) tar -xf - -C tar <b.tar ;;
		tar.gz) gzip -dc b.tar.gz | tar -xf - -C tar.gz ;;
		tar.xz) xz -dc b.tar.xz | tar -xf - -C tar.xz ;;
		tar.zst) zstd -dc b.tar.zst | tar -xf - -C tar.zst ;;
		zip) unzip -q b.zip -d zip ;;
		esac
		(cd "$ending" && xxhsum -c --strict XXH128SUMS) >checked
		[ "$(grep -c ': OK$' checked)" = 3 ]
		diff -r d "$ending/captures"
	done
}

@test "the manifest and the sums come first, and no owner is named" {
	unpacked
	same_as tar -tf b.tar <<-EOF
		PT-MANIFEST
		XXH128SUMS
		captures/a.prof
		captures/b.prof
	EOF
	[ "$(tar -tvf b.tar | cut -d ' ' -f 1,2 | sort -u)" = "-rw-r--r-- 0/0" ]
}

@test "the manifest has a version, then path, size, format, attrs and labels" {
	printf 'PT|1|pid=42|duration=9\nV|n|count\nS|0|0|0|||7\nEND\n' | tabs >a.pts
	pt-bundle create b.tar --set-label build=7 --set-label $'a#b=c\td' a.pts
	same_as tar -xOf b.tar PT-MANIFEST <<-'EOF'
		PT-MANIFEST|1
		captures/a.pts|49|pts|pid=42|duration=9|label:build=7|label:a\x23b=c\td
	EOF
}

@test "a bundle goes to standard output, and a capture may come from a pipe" {
	# shellcheck disable=SC2002
	cat "$GAME" | pt-bundle create - - | tar -xOf - captures/stdin | cmp - "$GAME"
	pt-bundle create --to tar.zst - "$GAME" | zstd -dc | pt-bundle verify
	pt-bundle create --to zip - "$GAME" | cat >b.zip
	unzip -qt b.zip
}

@test "a bundle is not written to a terminal" {
	run on_terminal 80 "pt-bundle create - '$GAME'"
	[[ $output == "pt-bundle: a bundle is not written to a terminal"* ]]
}

@test "a compressed capture and an archive are stored as they are" {
	two_captures
	gzip <"$GAME" >game.gz
	zip -qr d.zip d
	pt-bundle create b.tar game.gz d.zip
	tar -xOf b.tar captures/game.gz | cmp - game.gz
	tar -xOf b.tar captures/d.zip | cmp - d.zip
	[ "$(pt-bundle list --format tsv b.tar | cut -f 3 | paste -sd ' ')" = "format easyprof archive" ]
	table b.tar | diff <(table "$GAME" d) -
	table --member a.prof b.tar | diff <(table d/a.prof) -
}

@test "a file that does not decode is refused, and no bundle is made" {
	head -c 5000 "$GAME" >short.prof
	echo "Some words." >README
	tar -cf words.tar README
	for bad in short.prof README words.tar absent; do
		run -2 pt-bundle create b.tar "$GAME" "$bad"
		[[ $output == "pt-bundle: $bad: "* ]]
		[ ! -e b.tar ]
	done
}

@test "--keep-going leaves out a file that does not decode, and exits 2" {
	head -c 5000 "$GAME" >short.prof
	run -2 pt-bundle create --keep-going b.tar short.prof "$GAME"
	[[ $output == "pt-bundle: short.prof: "*"; left out" ]]
	[ "$(paths b.tar)" = captures/game.prof ]
	pt-bundle verify b.tar
}

@test "a folder keeps its name and shape, and what is no capture is left out" {
	two_captures
	mkdir d/sub
	cp "$GAME" d/sub
	echo "Some words." >d/README
	run -0 pt-bundle create b.tar "$PWD/d/"
	[[ $output == "pt-bundle: skipped "*"d/README: not a capture" ]]
	same_as paths b.tar <<-EOF
		captures/d/a.prof
		captures/d/b.prof
		captures/d/sub/game.prof
	EOF
	(cd d/sub && pt-bundle create ../../up.tar --member 'b*' ..)
	[ "$(paths up.tar)" = captures/b.prof ]
}

@test "a bundle in the folder that it is made from is not put in itself" {
	two_captures
	pt-bundle create d/b.tar d
	pt-bundle create d/b.tar d
	[ "$(paths d/b.tar | wc -l)" = 2 ]
	run -2 pt-bundle add d/b.tar d/b.tar
	[ "$output" = "pt-bundle: d/b.tar: a bundle cannot hold itself" ]
}

@test "files of one base name all survive, whatever their case" {
	mkdir x y z
	cp "$DATA/before.prof" x/a.prof
	cp "$DATA/after.prof" y/a.prof
	cp "$GAME" z/A.PROF
	cp "$GAME" 3
	pt-bundle create b.tar 3 x/a.prof y/a.prof
	pt-bundle add b.tar z/A.PROF
	same_as paths b.tar <<-EOF
		captures/3
		captures/a.prof
		captures/2/a.prof
		captures/4/A.PROF
	EOF
	tar -xf b.tar
	cmp captures/a.prof x/a.prof
	cmp captures/2/a.prof y/a.prof
}

@test "any file name makes a bundle that pt, tar, unzip and xxhsum agree on" {
	mkdir d
	long=$(printf 'long%.0s' {1..60})
	for name in '測定 1' $'cafe\xcc\x81' $'caf\xe9' $'a\tb\nc\\d' "$long" \
		PT-MANIFEST.txt '*-x'; do
		cp "$DATA/easyprof/ties-2.1.0.prof" "d/$name"
	done
	cp "$DATA/easyprof/ties-2.1.0.prof" PT-MANIFEST
	export LC_ALL=C.UTF-8
	for ending in tar zip; do
		LC_ALL=C pt-bundle create "b.$ending" d PT-MANIFEST
		LC_ALL=C pt-bundle verify "b.$ending"
		[ "$(pt-decode "b.$ending" | grep -c ^END)" = 8 ]
	done
	mkdir t
	tar -xf b.tar -C t
	unzip -q b.zip -d z
	(cd t && xxhsum -c --quiet --strict XXH128SUMS)
	diff -r t z
	[ "$(pt-decode t | grep -c ^END)" = 8 ]
	[ -f t/captures/d/café ]
	[ -f t/captures/d/a_b_c_d ]
}

@test "the same inputs give the same bytes, anywhere and on any number of cores" {
	two_captures
	mkdir other
	cp -r d other
	touch -d 2001-02-03 other/d/*
	chmod 600 other/d/*
	export SOURCE_DATE_EPOCH=1700000000
	cpu=$(taskset -cp $$ | sed 's/.*[ ,-]//')
	for ending in "${ENDINGS[@]}"; do
		TZ=UTC0 pt-bundle create "one.$ending" d
		TZ=JST-9 taskset -c "$cpu" pt-bundle create "two.$ending" other/d
		cmp "one.$ending" "two.$ending"
	done
	[ "$(od -An -tu4 -j 4 -N 4 one.tar.gz)" -eq 0 ]
	[ "$(TZ=UTC0 tar -tvf one.tar | grep -c '2023-11-14 22:13')" = 4 ]
}

@test "without SOURCE_DATE_EPOCH the times are the files' own" {
	two_captures
	touch -d @1500000000 d/a.prof
	touch -d @1600000000 d/b.prof
	unset SOURCE_DATE_EPOCH
	pt-bundle create b.tar d/a.prof
	pt-bundle add b.tar d/b.prof
	[ "$(TZ=UTC0 tar -tvf b.tar | awk '{ print $4 }' | paste -sd ' ')" = "2020-09-13 2020-09-13 2017-07-14 2020-09-13" ]
	pt-bundle extract b.tar
	[ "$(stat -c %Y captures/a.prof)" = 1500000000 ]
	SOURCE_DATE_EPOCH=noon run -2 pt-bundle create b.tar d
	[[ $output == *"SOURCE_DATE_EPOCH: 'noon' is not"* ]]
}

@test "add labels only the new captures, and gives what create would" {
	two_small_captures
	export SOURCE_DATE_EPOCH=1700000000
	for ending in "${ENDINGS[@]}"; do
		pt-bundle create "b.$ending" --set-label build=1 d/a.prof
		cp "b.$ending" "same.$ending"
		pt-bundle add "b.$ending" --set-label build=2 d/b.prof
		[ "$(builds --member a.prof "b.$ending")" = 1 ]
		[ "$(builds --member b.prof "b.$ending")" = 2 ]
		pt-bundle add "same.$ending" --set-label build=1 d/b.prof
		pt-bundle create "whole.$ending" --set-label build=1 d/*
		cmp "same.$ending" "whole.$ending"
	done
}

@test "add refuses what is not a bundle in a file" {
	tar -cf plain.tar -C "$DATA" game.prof
	run -2 pt-bundle add plain.tar "$GAME"
	[[ $output == *"plain.tar: not a bundle"* ]]
	run -2 pt-bundle add - "$GAME"
	[ "$output" = "pt-bundle: standard output: can add only to a file" ]
}

@test "a bundle made from an unpacked one keeps its paths and labels" {
	unpacked
	pt-bundle create again.tar u
	tar -xOf again.tar PT-MANIFEST | diff u/PT-MANIFEST -
}

@test "list has the four forms" {
	printf 'PT|1|duration=1500000\nV|n|count\nS|0|0|0|||7\nEND\n' | tabs >a.pts
	sum=$(xxhsum -H2 <a.pts | cut -c 1-32)
	pt-bundle create b.zip --set-label build=7 --set-label os=ios a.pts
	same_as pt-bundle list b.zip <<-EOF
		b.zip: 1 capture, 48 B
		path            size  format  duration  labels
		captures/a.pts  48 B  pts      1.50 ms  build=7,os=ios
	EOF
	same_as pt-bundle list --format tsv b.zip <<-EOF
		path|size|format|duration|labels|xxh128|bundle
		captures/a.pts|48|pts|1500000|build=7,os=ios|$sum|b.zip
	EOF
	same_as pt-bundle list --format csv b.zip <<-EOF
		path,size,format,duration,labels,xxh128,bundle
		captures/a.pts,48,pts,1500000,"build=7,os=ios",$sum,b.zip
	EOF
	[ "$(pt-bundle list --format json b.zip | jq -c '[.. | objects | select(.path) | .size, .labels]')" = '[48,"build=7,os=ios"]' ]
}

@test "list takes many bundles, a folder, a pipe and --member" {
	unpacked
	[ "$(paths b.tar u | wc -l)" = 4 ]
	[ "$(gzip <b.tar | paths --member 'b*')" = captures/b.prof ]
}

@test "verify is silent about a sound bundle, from a file, a pipe or a folder" {
	unpacked two_small_captures
	for ending in "${ENDINGS[@]}"; do
		pt-bundle create "b.$ending" d
		# shellcheck disable=SC2002
		cat "b.$ending" | pt-bundle verify -
	done
	run -0 pt-bundle verify b.* u
	[ -z "$output" ]
}

@test "verify names each changed, missing and unlisted member, in any order" {
	unpacked
	spoil u/captures/a.prof
	mv u/captures/b.prof u/captures/c.prof
	repack sorted.tar
	tar -C u -cf backwards.tar captures XXH128SUMS PT-MANIFEST
	for bundle in sorted.tar backwards.tar u; do
		run -1 --separate-stderr pt-bundle verify --format csv "$bundle"
		diff - <(echo "$output") <<-EOF
			problem,bundle,path
			changed,$bundle,captures/a.prof
			missing,$bundle,captures/b.prof
			unlisted,$bundle,captures/c.prof
		EOF
		[ -z "$stderr" ]
	done
}

@test "verify names a changed manifest, and still checks the captures" {
	unpacked
	sed -i s/build=7/build=8/ u/PT-MANIFEST
	spoil u/captures/b.prof
	repack bad.tar
	for bundle in bad.tar u; do
		run -1 pt-bundle verify --format csv "$bundle"
		[ "${lines[*]:1}" = "changed,$bundle,PT-MANIFEST changed,$bundle,captures/b.prof" ]
	done
}

@test "verify names sums that are cut, and sums or a manifest that are gone" {
	unpacked
	sed -i '$d' u/XXH128SUMS
	repack bad.tar
	run -1 pt-bundle verify --format csv bad.tar u
	[ "${lines[*]:1}" = "changed,bad.tar,XXH128SUMS changed,u,XXH128SUMS" ]
	for gone in XXH128SUMS PT-MANIFEST; do
		cp b.tar bad.tar
		tar --delete -f bad.tar "$gone"
		run -1 pt-bundle verify --format csv bad.tar
		[ "${lines[*]:1}" = "missing,bad.tar,$gone" ]
	done
}

@test "verify names a second member of one name" {
	unpacked
	tar -rf b.tar -C u captures/a.prof
	run -1 pt-bundle verify --format csv b.tar
	[ "${lines[*]:1}" = unlisted,b.tar,captures/a.prof ]
}

@test "verify says no to a cut or damaged container, and names what is lost" {
	two_captures
	for ending in "${ENDINGS[@]}"; do
		pt-bundle create "b.$ending" "$GAME" d/a.prof d/b.prof
		size=$(wc -c <"b.$ending")
		head -c $((size * 9 / 10)) "b.$ending" >short
		flip "b.$ending" $((size * 9 / 10))
		for bundle in short "b.$ending"; do
			run -1 --separate-stderr pt-bundle verify "$bundle"
			[[ $output == *captures/b.prof* ]]
			[[ $output != *captures/game.prof* ]]
		done
	done
}

@test "verify says no to damage before the manifest, and goes on to the next" {
	for ending in "${ENDINGS[@]}"; do
		pt-bundle create "b.$ending" "$DATA/easyprof/ties-2.1.0.prof"
		head -c 100 "b.$ending" >short
		[ "$ending" != tar ] || head -c 600 b.tar >short
		run -1 --separate-stderr pt-bundle verify --format csv short short
		[ "$(grep -c '^damaged,short,' <<<"$output")" = 2 ]
		[[ $stderr == "pt-bundle: short"*"cut short"* ]]
	done
}

@test "what is no bundle is trouble, not a no" {
	tar -cf plain.tar -C "$DATA" game.prof
	zstd -q "$GAME" -o game.zst
	mkdir folder
	for command in verify list; do
		for input in plain.tar game.zst "$GAME" folder; do
			run -2 pt-bundle "$command" "$input"
			[[ $output == "pt-bundle: $input: not a bundle"* ]]
		done
	done
}

@test "extract gives what tar does, and makes its folder" {
	unpacked two_small_captures
	for ending in "${ENDINGS[@]}"; do
		pt-bundle create "b.$ending" --set-label build=7 d/*
		pt-bundle extract "b.$ending" -C "out/$ending"
		diff -r u "out/$ending"
	done
	gzip <b.tar | pt-bundle extract -C piped
	diff -r u piped
}

@test "extract --member gives only those captures" {
	unpacked
	pt-bundle extract b.tar -C out --member 'b*'
	[ "$(find out -type f)" = out/captures/b.prof ]
	run -2 pt-bundle extract b.tar -C out --member 'z*'
	[ "$output" = "pt-bundle: no capture matches --member 'z*'" ]
}

@test "a mistake on the command line is an error that says what to do" {
	cp "$GAME" a.prof
	while IFS='|' read -r words message; do
		# shellcheck disable=SC2086
		run -2 pt-bundle $words </dev/null
		[[ $output == *"$message"* ]]
	done <<-EOF
		|start with create, add, list, verify or extract
		pack b.tar|start with create
		create|name the bundle
		create b.tar|name the captures
		create a.prof a.prof|a.prof: the bundle comes first
		create -o b.tar a.prof|create takes no -o
		verify --set-label a=b b.tar|verify takes no --set-label
		extract b.tar out|extract takes one bundle
	EOF
	cmp a.prof "$GAME"
}

@test "add makes a missing bundle, and jobs that race to do so lose nothing" {
	mkdir store
	for i in 1 2 3 4 5 6; do
		{ sleep 0.1 && echo "main;job$i $i"; } | pt-bundle add store/n.tar - 2>/dev/null &
	done
	wait
	[ "$(pt-top --format tsv store/n.tar | sum self)" = 21 ]
	[ "$(ls -A store)" = n.tar ]
}

@test "list shows each of several joined bundles, and fails if one is cut" {
	echo 'main;a 1' >a.folded
	echo 'main;b 2' >b.folded
	pt-bundle create 1.tar.zst a.folded
	pt-bundle create 2.tar.zst b.folded a.folded
	cat 1.tar.zst 2.tar.zst >both.tar.zst
	run -0 pt-bundle list --format tsv both.tar.zst
	[ "$(cut -f 1 <<<"$output" | xargs)" = "path captures/a.folded captures/b.folded captures/a.folded" ]
	truncate -s -9 both.tar.zst
	run -2 pt-bundle list both.tar.zst
}
