#!/usr/bin/env bats
# pt-report, as text. tests/interop/report.bats works the page in a browser.

load helper

HITCHES=$DATA/hitches.pts.zst

# text SECTION: that section of report.html without its markup.
text() {
	sed -n "/^<section id=\"$1\">/,/^<\/section>/p" report.html |
		sed 's/<\/a><p>/: /; s/<td[^>]*>/ /g; s/<[^>]*>//g; s/^ //; /^$/d' | unescape
}

unescape() {
	sed 's/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&amp;/\&/g'
}

sections() {
	sed -n 's/^<section id="\(.*\)">$/\1/p' report.html | xargs
}

commands() {
	sed -n 's/^<p class="command">.*<code>\(.*\)<\/code><\/p>$/\1/p' report.html | unescape
}

# Each command in the page runs. Only a gate may answer no.
run_commands() {
	local command status

	commands >commands.sh
	[[ -s commands.sh ]]
	while IFS= read -r command; do
		echo "$command"
		status=0
		sh -c "$command" >>commands.out </dev/null || status=$?
		[[ $status == 0 || ($status == 1 && $command == *--fail-above*) ]]
	done <commands.sh
}

@test "a report starts with its findings in sentences" {
	pt-report --budget 60fps "$HITCHES" -o report.html
	[[ $(sections) == "findings functions flame frames worst" ]]
	same_as text findings <<-EOF
		Findings
		Frames: 12 of 600 frames (2.0%) took longer than the budget of 16.7 ms. A typical frame took 7.46 ms.
		Worst frame: Frame 437 took 30.4 ms, 22.9 ms more than usual. The largest cause is Lock assets, which added 22.6 ms. Meanwhile, the thread Streamer spent 22.5 ms in DecompressTexture.
		Regular hitch: Autosave slows a frame every 60 frames, 10 times in all.
		Largest cost: Draw costs the most: 2.43 s, which is 6.9% of the time. Next are Physics (3.5%) and Submit (3.2%). Waiting, as in Idle, is not ranked.
		Called from: All of the cost of Draw comes through RenderFrame.
		The metric wall, summed over all threads, comes to 35.1 s.
		The capture lasted 10.1 s.
	EOF
	[[ $(grep -c '^<rect class="over"' report.html) == 12 ]]
	[[ $(grep -c '<svg class="timeline"' report.html) == 5 ]]
	text worst | grep -Fx 'The counter stream queue was at 14 (usually 1).'
}

@test "the findings name the callers that most of the largest cost comes through" {
	printf '%s\n' 'main;a;b;hot 30' 'main;a;b;b;hot;hot 21' 'main;c;b;hot 9' 'main;d;hot 40' |
		pt-report -o report.html
	same_as text findings <<-EOF
		Findings
		Largest cost: hot costs the most: 100 samples, which is 100.0% of all samples.
		Called from: Most of the cost of hot comes through main › a › b.
		The metric samples comes to 100.
	EOF
	printf '%s\n' 'a;hot 50' 'b;hot 50' | pt-report -o report.html
	run -1 grep 'Called from' report.html
}

@test "the findings say in words what has no function's name" {
	pt-report "$DATA/firefox/orbit.json.gz" -o report.html
	text findings | grep -F 'A name such as [orbit] stands for all the code in that file'
	pt-report "$DATA/tracy/game.tracy" -o report.html
	text findings | grep -Fx 'Worst frame: Frame 157 took 5.12 ms, 4.67 ms more than usual. The largest cause is time outside any measured function, such as waiting, which added 4.68 ms.'
	text findings | grep '^Slow frame: Frame 279 took 3.65 ms, .* in LoadLevel, which added 2.56 ms.$'
}

# loop NAME STEP: a Chrome trace of a second, with ten calls of 90 to 99% of STEP us.
loop() {
	printf '[{"ph":"X","pid":1,"tid":1,"name":"main","ts":0,"dur":1000000}'
	for i in {0..9}; do
		printf ',{"ph":"X","pid":1,"tid":1,"name":"%s","ts":%d,"dur":%d}' \
			"$1" $((i * $2)) $(($2 * (90 + i) / 100))
	done
	echo ']'
}

@test "a span that merely repeats for a while is not reported as the main loop" {
	loop Optimize 1000 | pt-report -o report.html
	[[ $(sections) == "findings functions flame" ]]
	for loop in 'Optimize 100000' 'Tick 1000'; do
		# shellcheck disable=SC2086
		loop $loop | pt-report -o report.html
		[[ $(sections) == *" frames worst" ]]
	done
	loop Optimize 1000 | pt-report --frame Optimize -o report.html
	[[ $(sections) == *" frames worst" ]]
}

@test "several captures share one table, and their charts start with the worst" {
	for i in {1..5}; do
		loop Frame $((i * 1000)) >"run$i"
	done
	pt-report --budget 2ms run? -o report.html
	[[ $(sed -n 's/^<h4 class="capture"><code>\([^<]*\).*/\1/p' report.html | xargs) == "run5 run4 run3 run2 run1" ]]
	[[ $(sed -n '/^<section id="frames">/,/^<\/section>/p' report.html | grep -c '<table') == 1 ]]
	text frames | grep -Fx '2 more charts'
	run -1 grep -e █ -e '\^ *</p>' report.html
}

@test "the table has the numbers of pt-top" {
	pt-report "$GAME" -o report.html
	sed -n 's/^<tr><td class="name">\([^<]*\)<td data-value="\([0-9]*\)">[^<]*<td class="share"[^<]*<td data-value="\([0-9]*\)".*/\1\t\2\t\3/p' \
		report.html | unescape | cut -f 2,3 >got
	pt-top --format tsv "$GAME" | sed 1d | cut -f 2,4 | diff - got
	text functions | grep -Fx 'Mark 36.4 ms 13.7% 36.4 ms 13.7% 6'
}

@test "a section with no data is left out" {
	pt-report "$DATA/pprof/go-cpu.pb.gz" -o report.html
	[[ $(sections) == "findings functions flame" ]]
	run -1 pt-report -f nothing "$GAME" -o report.html
	[[ $(sections) == findings ]]
	text findings | grep -F 'No function has any cost after the filters.'
}

@test "the same input gives the same bytes, and a pipe the same findings" {
	pt-report "$GAME" -o report.html
	TZ=Asia/Tokyo LC_ALL=C pt-report "$GAME" | cmp - report.html
	text findings >from-file
	grep -F 'collectGarbage slows a frame every 23 frames' from-file
	pt-decode "$GAME" | pt-report -o report.html
	text findings | diff from-file -
	[[ $(grep -c '<svg class="timeline"' report.html) == 5 ]]
}

@test "each section's command runs as printed, with the options that were given" {
	cp "$GAME" "./-it's.prof"
	pt-report -it main --since 100ms --frame Render --budget 1ms -o report.html -- "-it's.prof"
	commands | sed -n '1p;3p' >got
	diff - got <<-'EOF'
		pt-top -n 0 -i -t main --since 100ms './-it'\''s.prof'
		pt-frames --summary --frame Render --budget 1ms -i -t main --since 100ms './-it'\''s.prof'
	EOF
	[[ $(commands | grep -c '^pt-timeline --since [^ ]* --until [^ ]* -i -t main [^ ]*$') == 5 ]]
	run_commands
	pt-report --frame Render --frame-no worst "$GAME" -o report.html
	run_commands
}

@test "the worst frames of several captures each have their own timeline" {
	mkdir runs
	cp "$DATA/before.prof" "$HITCHES" "$GAME" runs
	tar cf runs.tar runs
	pt-report runs.tar -o report.html
	text worst | grep -F 'Frame 437 took 30.4 ms in runs.tar(runs/hitches.pts.zst)'
	[[ $(grep -c '<svg class="timeline"' report.html) == 5 ]]
	grep -F '<title>Lock assets: 22.6 ms' report.html
	run_commands
}

@test "--vs leads with the verdict, and only --fail-above sets the status" {
	pt-report "$DATA"/gate/same-* --vs "$DATA"/gate/slower-* -o report.html
	[[ $(sections) == "findings comparison change functions flame" ]]
	[[ $(text findings | sed -n 2p) == "The gate fails: 1 of the 10 rows tested grew by more than 5%." ]]
	text findings | grep '^Regression: Shadows rose from .* to 248.0 samples per run'
	# There are twice as many base runs, which the flame graph must not sum.
	text change | grep '^samples per run: 1,5.* → 1,580.2 '
	run_commands
	run -1 pt-report --fail-above 5 "$DATA"/gate/same-* --vs "$DATA"/gate/slower-* -o report.html
	pt-report --fail-above 50 "$DATA"/gate/same-* --vs "$DATA"/gate/slower-* -o report.html
	text findings | grep '^The gate passes'
}

@test "a gate that cannot be trusted neither passes nor fails" {
	few=("$DATA"/gate/same-0[12].folded --vs "$DATA"/gate/slower-0[12].folded)
	pt-report "${few[@]}" -o report.html
	text findings | grep -Fx 'The gate could not decide.'
	text findings | grep '^The reason: with 2 base and 2 new runs'
	run_commands
	run -2 pt-report --fail-above 5 "${few[@]}" -o report.html
	head -c 20000 "$GAME" >cut.prof
	run -2 pt-report --keep-going "$GAME" --vs cut.prof -o report.html
	text findings | grep -Fx 'The reason: some input was damaged.'
}

@test "--over adds the trends, also beside --vs" {
	mkdir old new
	for night in {1..12}; do
		side=$( ((night > 6)) && echo new || echo old)
		printf 'main;work %d\nmain;rest 100\n' $((night > 6 ? 150 + night % 2 : 100 + night % 2)) |
			pt-decode --set-label night="$night" >"$side/$night"
	done
	pt-report --over label:night old new -o report.html
	[[ $(sections) == "findings trends functions flame" ]]
	text findings | grep '^Trend: work rose from .* at night 7, and is still up.$'
	run_commands
	run -1 pt-report --over label:night --fail-above 10 old new -o report.html
	pt-report --over file old/{1..6} --vs new/{7..12} -o report.html
	[[ $(sections) == "findings comparison change trends functions flame" ]]
	text findings | grep -F 'at file new/7,'
	run_commands
}

@test "source text comes only from under a --source-dir" {
	mkdir -p src/shop linked/shop
	seq -f 'private <line> %g' 50 >src/shop/main.go
	ln -s ../../src/shop/main.go linked/shop/main.go
	pt-decode "$DATA/pprof/go-cpu.pb.gz" | sed "s|example.com/shop/|$PWD/src/shop/|" >cpu
	pt-list cpu | grep -F 'private <line> 6'
	for options in '' '--source-dir linked'; do
		# shellcheck disable=SC2086
		pt-report $options cpu -o report.html
		run -1 grep -F -e 'private &lt;' -e "$PWD" report.html
	done
	pt-report --source-dir src cpu -o report.html
	text source | grep -Fx '530 ms 1.01 s 6 private <line> 6'
	run -1 grep -F "$PWD" report.html
	run_commands
}

@test "the source section passes over hotter functions whose source is not there" {
	mkdir -p src/shop
	seq -f 'line %g' 200 >src/shop/main.go
	pt-report --source-dir src "$DATA/pprof/go-cpu.pb.gz" -o report.html 2>stderr
	[[ $(text source | grep -c '  main.go   self ') == 5 && ! -s stderr ]]
	[[ $(text source) != *runtime.asyncPreempt* ]]
	rm src/shop/main.go
	pt-report --source-dir src "$DATA/pprof/go-cpu.pb.gz" -o report.html 2>stderr
	text source | grep -Fx 'No source was found for any function.'
	grep -q 'found no source for any function' stderr
}

@test "a report has no path that its own command line did not have" {
	pt-decode "$DATA/before.prof" "$DATA/after.prof" >both
	grep -qF "$DATA" both
	pt-report both -o "$PWD/report.html"
	text frames | grep -Fx before.prof
	run -1 grep -F -e "$DATA" -e "$PWD" report.html
}

@test "a large profile makes a small page that says what it left out" {
	awk 'BEGIN { name = sprintf("%200s", ""); gsub(/ /, "<", name)
		for (i = 0; i < 6000; i++) print "main;a" i % 70 ";f" i name, 1 + i % 9 }' >wide
	pt-report wide --vs wide -o report.html
	(($(wc -c <report.html) < 3000000))
	text functions | grep '^To keep this file small, 5,7.. lesser functions are left out'
	text flame | grep '^To keep this file small, the narrowest boxes are joined'
	# It has no self, but must be there to come first by total.
	text functions | grep '^main 0 0.0% .* 100.0%$'
}

@test "the limit of 3 MB holds for the whole file" {
	awk 'BEGIN { name = sprintf("%240s", ""); gsub(/ /, "\\&", name)
		printf "["
		for (i = 0; i < 600; i++)
			printf "%s{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"Frame\",\"ts\":%d,\"dur\":%d}," \
				"{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"name\":\"%d%s\",\"ts\":%d,\"dur\":500}",
				i ? "," : "", i * 2000, 1000 + i, i % 280, name, i * 2000
		print "]" }' >trace
	mkdir runs
	for i in {1..40}; do
		ln trace "runs/$i"
	done
	pt-report runs --vs runs -o report.html
	(($(wc -c <report.html) < 3000000 && $(grep -c '<figure class="frames"' report.html) < 32))
	[[ $(sections) == "findings comparison change functions flame frames worst" ]]
	text frames | grep '^To keep this file small, only [0-9]* of the 40 captures have a chart'
	[[ $(grep -c '^<!doctype' report.html) == 1 ]]
}

@test "a misuse is refused before anything is written" {
	run -2 pt-report "$GAME" -o report.pdf
	[[ $output == *"the report is an .html file"* ]]
	run -2 pt-report --per frame "$GAME" -o report.html
	[[ $output == *"--per needs --vs or --over"* ]]
	run -2 pt-report "$GAME" --vs -o report.html
	run -2 pt-report --source-dir nowhere "$GAME" -o report.html
	run -2 on_terminal 80 "pt-report '$GAME'"
	[[ $output == *"add -o FILE.html"* && -z $(ls report.* 2>/dev/null) ]]
}
