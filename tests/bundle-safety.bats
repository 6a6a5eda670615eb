# Nothing is lost, and extract stays in its folder.
load helper
load packing

old_bundle() {
	two_captures
	pt-bundle create "$1" d/a.prof
	cp "$1" old
}

no_temporary_file() {
	[ -z "$(find . -name '.pt-*')" ]
}

# inject CALL FAULT N COMMAND...: make the command's Nth such system call fail.
inject() {
	local call=$1 fault=$2 n=$3

	shift 3
	strace -o trace -e "trace=$call" -e "inject=$call:$fault:when=$n" "$@"
}

needs_strace() {
	needs_plain_build
	strace -o trace true || skip "strace cannot run here"
}

# paused COMMAND...: start it, and return once it has opened the FIFO "gate".
paused() {
	mkfifo gate
	"$@" 2>paused.err 3>&- &
	paused_pid=$!
	exec 8>gate
}

# resumed: send a capture through the gate, and wait for the command.
resumed() {
	cat "$GAME" >&8
	exec 8>&-
	wait "$paused_pid"
}

@test "after kill -9 at any write, sync or rename, the bundle is whole" {
	needs_strace
	old_bundle b.tar
	for command in create add; do
		for point in write:1 write:2 fsync:1 /^rename:1; do
			run -137 inject "${point%:*}" signal=KILL "${point#*:}" \
				pt-bundle "$command" b.tar "$GAME" d
			cmp b.tar old
		done
	done
	run -137 inject fsync signal=KILL 2 pt-bundle add b.tar "$GAME"
	table b.tar | diff <(table d/a.prof "$GAME") -
	# No lock is left, and what was half written is not read as captures.
	pt-bundle add b.tar d/b.prof
	rm -r d old trace
	table . | diff <(table b.tar) -
}

@test "the new bundle is synced before the rename, and its folder after" {
	needs_strace
	old_bundle b.tar
	strace -o trace -e 'trace=fsync,/^rename' pt-bundle add b.tar "$GAME"
	[ "$(grep -oE '^(fsync|rename)' trace | paste -sd ' ')" = "fsync rename fsync" ]
}

@test "a disk that is found full at any write or sync leaves the old bundle" {
	needs_strace
	old_bundle b.tar
	for point in write:1 write:2 fsync:1 /^rename:1; do
		run -2 inject "${point%:*}" error=ENOSPC "${point#*:}" \
			pt-bundle add b.tar "$GAME" d
		[ "$output" = "pt-bundle: b.tar: No space left on device" ]
		cmp b.tar old
		no_temporary_file
	done
}

@test "a limit on file size leaves the old bundle, in any container" {
	two_small_captures
	for ending in tar tar.gz tar.xz tar.zst zip; do
		pt-bundle create "b.$ending" d/a.prof
		cp "b.$ending" old
		for command in create add; do
			run -2 bash -c 'ulimit -f 8; exec "$@"' - \
				pt-bundle "$command" "b.$ending" "$DATA/before.prof"
			[ "$output" = "pt-bundle: b.$ending: File too large" ]
			cmp "b.$ending" old
			no_temporary_file
		done
	done
}

@test "a full standard output is an error" {
	run -2 sh -c "pt-bundle create - '$GAME' >/dev/full"
	[ "$output" = "pt-bundle: standard output: No space left on device" ]
}

@test "SIGTERM leaves the old bundle and no temporary file" {
	old_bundle b.tar
	paused pt-bundle add b.tar gate
	[ -n "$(find . -name '.pt-*')" ]
	kill -TERM "$paused_pid"
	wait "$paused_pid" || [ $? = 143 ]
	cmp b.tar old
	no_temporary_file
}

@test "an add waits for one that has begun, and both land" {
	old_bundle b.tar.zst
	paused pt-bundle add b.tar.zst gate
	mkfifo said
	pt-bundle add b.tar.zst d/b.prof 2>said 3>&- 8>&- &
	second=$!
	read -r message <said
	[ "$message" = "pt-bundle: b.tar.zst: waiting for another writer" ]
	resumed
	wait "$second"
	table b.tar.zst | diff <(table d "$GAME") -
}

@test "many adds at once all land" {
	old_bundle b.zip
	seq 8 | xargs -P 8 -I{} pt-bundle add b.zip --set-label build={} "$DATA/easyprof/ties-2.1.0.prof"
	[ "$(builds --member 'ties*' b.zip)" = "1 2 3 4 5 6 7 8" ]
	pt-bundle verify b.zip
}

@test "a capture that changes while it is being stored is an error" {
	old_bundle b.tar
	for change in 'spoil new' 'truncate -s -1 new' 'truncate -s +1 new' \
		'spoil new; touch -r d/b.prof new' 'touch new'; do
		cp -p d/b.prof new
		rm -f gate
		paused pt-bundle add b.tar new gate
		eval "$change"
		resumed || failure=$?
		[ "${failure-}" = 2 ]
		unset failure
		[ "$(cat paused.err)" = "pt-bundle: new: changed while it was being stored" ]
		cmp b.tar old
		no_temporary_file
	done
}

@test "add does not launder a damaged bundle, or drop what was put in it" {
	unpacked
	cp b.tar changed.tar
	spoil changed.tar
	cp b.tar missing.tar
	tar --delete -f missing.tar captures/b.prof
	cp b.tar unlisted.tar
	tar -rf unlisted.tar d/a.prof
	for problem in changed missing unlisted; do
		cp "$problem.tar" old
		run -2 pt-bundle add "$problem.tar" "$GAME"
		[[ $output == "pt-bundle: $problem.tar("*"): $problem"* ]]
		cmp "$problem.tar" old
	done
}

@test "add keeps the bundle's mode, and a link to it" {
	old_bundle b.tar
	chmod 640 b.tar
	ln -s b.tar latest.tar
	pt-bundle add latest.tar d/b.prof
	[ -L latest.tar ]
	[ "$(stat -c %a b.tar)" = 640 ]
	table b.tar | diff <(table d) -
}

@test "a capture far larger than the memory in use streams through" {
	needs_plain_build
	long_stream 4000000 >big.pts
	for command in 'create b.tar big.pts' 'verify b.tar' 'extract b.tar'; do
		# shellcheck disable=SC2086
		command time -f %M -o peak pt-bundle $command
		[ "$(cat peak)" -lt 24000 ]
	done
	cmp big.pts captures/big.pts
}

@test "a lack of memory is trouble, and no fault of the bundle" {
	needs_plain_build
	pt-bundle create - "$GAME" | zstd -q --long=27 >wide.tar.zst
	for command in 'verify wide.tar.zst' "create b.tar.xz $GAME"; do
		run -2 bash -c "ulimit -v 100000 && pt-bundle $command"
		[ "$output" = "pt-bundle: out of memory" ]
	done
	no_temporary_file
}

@test "extract overwrites nothing unless told to, and then not through a link" {
	unpacked
	mkdir -p out/captures
	echo mine >mine
	ln -s ../../mine out/captures/b.prof
	run -2 pt-bundle extract b.tar -C out
	[ "$output" = "pt-bundle: out/captures/b.prof: already exists; --overwrite replaces it" ]
	[ "$(find out ! -type d)" = out/captures/b.prof ]
	pt-bundle extract b.tar -C out --overwrite
	diff -r u out
	[ "$(cat mine)" = mine ]
}

@test "extract does not follow a link to a folder" {
	unpacked
	mkdir out elsewhere
	ln -s ../elsewhere out/captures
	run -2 pt-bundle extract b.tar -C out --overwrite
	[[ $output == *"a link or a file is where one of its folders belongs" ]]
	[ -z "$(ls -A elsewhere)" ]
}

@test "extract refuses a listed path that leads out of its folder" {
	unpacked
	cp u/PT-MANIFEST manifest
	sum=$(xxhsum -H2 <d/a.prof | cut -c 1-32)
	for path in ../escaped captures/../../escaped "$PWD/escaped"; do
		head -n 2 manifest | sed "s|captures/a.prof|$path|" >u/PT-MANIFEST
		(cd u && xxhsum -H2 PT-MANIFEST 2>/dev/null) >u/XXH128SUMS
		echo "$sum  $path" >>u/XXH128SUMS
		tar -C u -Pcf bad.tar --transform "s|captures/a.prof|$path|" \
			PT-MANIFEST XXH128SUMS captures/a.prof
		run -2 pt-bundle extract bad.tar -C out
		[[ $output == *"'$path' is not a plain path under captures/" ]]
		[ ! -e escaped ]
	done
}

@test "extract writes no unlisted member and no link" {
	unpacked
	cp b.tar stray.tar
	tar -Prf stray.tar --transform 's|.*|../escaped|' d/a.prof
	run -2 pt-bundle extract stray.tar -C one
	[[ $output == *"stray.tar(../escaped): unlisted"* ]]
	[ ! -e escaped ]
	ln -sf ../../d/a.prof u/captures/a.prof
	repack link.tar
	run -2 pt-bundle extract --keep-going link.tar -C two
	[ "$(ls two/captures)" = b.prof ]
}

@test "extract leaves no changed or partial capture" {
	unpacked
	head -c 20000 b.tar >short.tar
	spoil b.tar
	for bundle in b.tar short.tar; do
		run -2 pt-bundle extract "$bundle" -C "$bundle.out"
		[[ $output == "pt-bundle: $bundle(captures/a.prof): "* ]]
		[ ! -e "$bundle.out/captures/a.prof" ]
	done
	run -2 pt-bundle extract --keep-going short.tar -C little
	run -2 pt-bundle extract --keep-going b.tar -C rest
	cmp rest/captures/b.prof d/b.prof
	[ ! -e rest/captures/a.prof ]
	no_temporary_file
}

@test "SIGTERM in extract leaves no temporary file" {
	needs_strace
	unpacked
	run -143 inject write signal=TERM 3 pt-bundle extract b.tar -C out
	no_temporary_file
}
