#!/usr/bin/env bats
# pt-filter: --since, --until, --during and --slower-than.

load helper

# Main has two frames with a draw in each; Worker has one long job.
spans() {
	tabs >spans.pts <<-'EOT'
		PT|1|duration=100
		V|wall|ns
		V|calls|count
		F|1|frame
		F|2|draw
		F|3|job
		F|4|fps
		N|1|0|1
		N|2|1|2
		N|3|0|3
		N|4|1|4
		T|1|Main
		T|2|Worker
		S|1|1|0|0|40|30|1
		S|2|1|0|10|10|10|1
		C|4|1|15|i32|60
		S|1|1|0|50|50|20|1|id=2
		S|2|1|0|60|30|30|1
		S|3|2|0|5|90|90|1
		W|2|18|50|to=7
		K|0|30|loaded
		extra|data
		END
	EOT
}

# The records that the options leave, with names in place of ids.
left() {
	spans
	pt-filter "$@" spans.pts | awk -F'\t' -v OFS='\t' '
		$1 == "F" { name[$2] = $3 }
		$1 == "N" { leaf[$2] = name[$4] }
		$1 == "S" || $1 == "C" { $2 = leaf[$2] }
		$1 ~ /^([SCWK]|extra)$/'
}

# The self and calls of each function in the stream on standard input.
figures() {
	pt-top --format tsv -s name | cut -f1,2,6
}

# many N: one span around N pairs of a 3 ns tick and a 1 ns tock, and a long job.
many() {
	awk -v n="$1" 'BEGIN {
		OFS = "\t"
		print "PT\t1\nV\twall\tns\nV\tcalls\tcount\nT\t1\ta\nT\t2\tb"
		print "F\t1\tloop\nF\t2\ttick\nF\t3\ttock\nF\t4\tjob"
		print "N\t1\t0\t1\nN\t2\t1\t2\nN\t3\t1\t3\nN\t4\t0\t4"
		print "S", 4, 2, 0, 0, 10 * n, 10 * n, 1
		print "S", 1, 1, 0, 0, 10 * n, 6 * n, 1
		for (i = 0; i < 10 * n; i += 10) {
			print "S", 2, 1, 0, i + 1, 3, 3, 1
			print "S", 3, 1, 0, i + 5, 1, 1, 1
		}
		print "END"
	}'
}

@test "a window clips spans and waits, and a call counts where it starts" {
	same_as left --since 15ns --until 65ns <<-'EOT'
		S|frame|1|0|15|25|20
		S|draw|1|0|15|5|5
		C|fps|1|15|i32|60
		S|frame|1|0|50|15|10|1|id=2
		S|draw|1|0|60|5|5|1
		S|job|2|0|15|50|50
		W|2|18|47|to=7
		K|0|30|loaded
		extra|data
	EOT
}

@test "a window holds its start but not its end" {
	same_as left --since 10ns --until 15ns -t Main <<-'EOT'
		S|frame|1|0|10|5|0
		S|draw|1|0|10|5|5|1
		extra|data
	EOT
}

@test "adjoining windows of a real capture add up to the whole" {
	figures <"$GAME" >want
	grep -q drawMesh want
	{
		pt-filter --until 33.3ms "$GAME"
		pt-filter --since 33.3ms --until 104996195ns "$GAME"
		pt-filter --since 104996195ns "$GAME"
	} | figures | diff -u want -
}

@test "a window of a window is their overlap" {
	pt-filter --since 20ms --until 90ms "$GAME" | grep '^[SC]' >want
	pt-filter --since 20ms "$GAME" | pt-filter --until 90ms |
		grep '^[SC]' | cmp want
}

@test "--during gives a piece for each time that a matching span was open" {
	left --during draw -t Worker | sort -s -k1,1 >got
	same_as cat got <<-'EOT'
		S|job|1|0|10|10|10
		S|job|1|0|60|30|30
		W|1|18|2|to=7
		W|1|60|8|to=7
		extra|data
	EOT
}

@test "--during follows each capture's own spans" {
	spans
	pt-filter --during draw spans.pts "$GAME" spans.pts >together
	grep -q drawMesh together
	for input in spans.pts "$GAME" spans.pts; do
		pt-filter --during draw "$input"
	done | cmp together
}

@test "timed samples are kept by their time, in any order" {
	tabs >mixed <<-'EOT'
		PT|1
		V|samples|count
		F|1|pause
		N|1|0|1
		S|0|0|0|25||1
		S|1|0|0|-10|20
		V|late|count
		S|0|0|0|-11||2
		S|1|0|0|20|10
		S|0|0|0|-10||-4.5|7
		S|0|0|0|10||8
		END
	EOT
	pt-filter --during pause mixed | grep '^S.0' >got
	same_as cat got <<-'EOT'
		S|0|0|0|25||1
		S|0|0|0|-10||-4.5|7
	EOT
}

@test "a span of the greatest length is clipped without overflow" {
	printf 'PT\t1\nV\twall\tns\nS\t0\t0\t0\t0\t%s\t%s\nEND\n' \
		9223372036854775807 9223372036854775807 >long
	pt-filter --since 7ns long >out
	same_as grep ^S out <<<'S|0|0|0|7|9223372036854775800|9223372036854775800'
}

@test "--slower-than keeps long top-level spans with all that is in them" {
	left --slower-than 40ns -t Main | grep ^S >got
	same_as cat got <<-'EOT'
		S|frame|1|0|50|50|20|1|id=2
		S|draw|1|0|60|30|30|1
	EOT
	left --slower-than 10ns -f draw | grep ^S >got
	same_as cat got <<<'S|draw|1|0|60|30|30|1'
}

@test "only time and threads select counters, waits and bookmarks" {
	same_as left -f job --hide frame --rename /fps/rate/ <<-'EOT'
		C|rate|1|15|i32|60
		S|job|2|0|5|90|90|1
		W|2|18|50|to=7
		K|0|30|loaded
		extra|data
	EOT
	[[ $(left --exclude-thread Worker | cut -c1 | tr -d 'S\n') == CKe ]]
}

@test "a counter alone is something left by a window, but not by -f" {
	spans
	grep -v ^S spans.pts >notes
	run -0 pt-filter --until 16ns notes
	run -1 pt-filter --until 15ns notes
	run -1 pt-filter -f job notes
}

@test "a window past the end says where the capture ends" {
	run -1 pt-filter -o out --since 9s "$GAME"
	[[ $output == *"--since is past the capture's end at 286 ms" ]]
}

@test "time selection refuses input that lacks times, or whose spans do not nest" {
	pt-merge "$GAME" >merged
	for option in --since=1ms --until=1ms --during=Frame; do
		run -2 pt-filter -o out $option merged
		[[ $output == *"its samples have no times"* ]]
	done
	run -2 pt-filter -o out --slower-than 1ms merged
	[[ $output == *"its samples have no durations"* ]]
	printf 'PT\t1\nS\t0\t0\t0\t5\t1\nS\t0\t0\t0\t4\t9\nEND\n' >backward
	run -2 pt-filter -o out --since 1ns backward
	[[ $output == *"at 0.000004ms follows one that starts later"* ]]
	printf 'PT\t1\nS\t0\t0\t0\t0\t5\nS\t0\t0\t0\t1\t9\nEND\n' >crossed
	run -2 pt-filter -o out --since 2ns crossed
	[[ $output == *"at 0.000001ms ends after its parent"* ]]
}

@test "what must wait goes to TMPDIR, and nothing stays there" {
	many 150000 >in
	mkdir spool
	TMPDIR=spool pt-filter --since 2ns --during tick in | figures >got
	same_as cat got <<-'EOT'
		name|self|calls
		job|449999|0
		loop|0|0
		tick|449999|149999
	EOT
	[[ $(ls -A spool) == "" ]]
	for option in --since=2ns --during=tick; do
		TMPDIR=missing run -2 pt-filter -o out $option in
		[[ $output == *"temporary file in missing"* ]]
	done
	TMPDIR=spool run -2 bash -c 'ulimit -f 100 && pt-filter -o out --during tick in'
	[[ $output == *"temporary file in spool: File too large"* ]]
	[[ ! -e out ]]
}

@test "--since keeps what is at the last time there is" {
	tabs >in <<-'END'
		PT|1
		V|wall|ns
		S|0|0|0|9223372036854775807|0|3
		S|0|0|0|9223372036854775807||4
	END
	echo END >>in
	[[ $(pt-filter --since 1s in | pt-top --format tsv | sum self) == 7 ]]
}
