#!/usr/bin/env bats
# The table of records that pt-encode writes.

load helper

FIXED='source|capture|kind|thread|tid|time|duration|depth|name|module|file|line|address|stack|labels|value'

@test "each kind of record is a row that stands by itself" {
	tabs >in.pts <<-'E'
		PT|1|source=a.prof
		V|wall|nanoseconds
		V|calls|count
		M|1|/lib/g.so
		F|1|main
		F|2|draw|1|draw.c|12|0x40
		N|1|0|1
		N|2|1|2
		T|1|Main|tid=7
		L|1|zone=eu|size#bytes=3
		S|2|1|1|100|50|40|1
		S|0|0|0|||2.5
		C|2|1|110|i32|-5
		W|1|120|10
		K|0|130|level 2
		x|unknown
		END
	E
	same_as pt-encode --to tsv in.pts <<-E
		$FIXED|wall|calls
		a.prof|1|span|Main|7|100|50|2|draw|/lib/g.so|draw.c|12|0x40|main;draw|zone=eu;size#bytes=3||40|1
		a.prof|1|sample|||||0|||||||||2.5|0
		a.prof|1|counter|Main|7|110||2|draw|/lib/g.so|draw.c|12|0x40|main;draw||-5||
		a.prof|1|wait|Main|7|120|10|0||||||||||
		a.prof|1|bookmark|||130||0||||||||level 2||
	E
}

@test "one header covers many sections and metrics that come late" {
	tabs >in.pts <<-'E'
		PT|1|source=a
		V|n|count
		S|0|0|0|||1
		V|late|milliseconds
		S|0|0|0|||2|3
		END
		PT|1|source=a
		V|other|bytes
		V|n|count
		S|0|0|0|||4|5
		END
	E
	pt-encode --to tsv <in.pts >out
	same_as cut -f 2,17- out <<-'E'
		capture|n|late|other
		1|1|0|0
		1|2|3000000|0
		2|5|0|4
	E
}

@test "every row has the header's width, and the columns add up to the reports" {
	inputs=("$GAME" "$DATA/easyprof/cswitch-2.1.0.prof" "$DATA/perf/arena-two-events.perf.txt")
	pt-encode -o out.tsv "${inputs[@]}"
	[[ $(awk -F'\t' '{ print NF }' out.tsv | sort -u) == 21 ]]
	for metric in wall calls samples page-faults; do
		[[ $(sum "$metric" <out.tsv) == "$(pt-top --format tsv -m "$metric" "${inputs[@]}" | sum self)" ]]
	done
}

@test "names cannot break a row, a list or a reader's quoting" {
	tabs >in.pts <<-'E'
		PT|1
		V|Time|count
		F|1|"a;b"\t\n\xff
		N|1|0|1
		N|2|1|1
		L|1|k=x;y
		S|2|0|1|||1
		END
	E
	pt-encode --to tsv in.pts >out
	same_as cut -f 9,14,15,17 out <<-'E'
		name|stack|labels|metric:Time
		\x22a;b"\t\n\xff|\x22a\x3bb"\t\n\xff;\x22a\x3bb"\t\n\xff|k=x\x3by|1
	E
}

@test "a capture without records is only the header" {
	printf 'PT|1\nV|n|count\nEND\n' | tabs >in.pts
	same_as pt-encode --to tsv in.pts <<<"$FIXED|n"
}

@test "-m keeps one metric, and needs no temporary file" {
	pt-encode --to tsv "$GAME" | cut -f 1-16,18 >want
	grep -q drawMesh want
	TMPDIR=$PWD/absent pt-encode --to tsv -m calls "$GAME" | cmp want -
}

@test "the temporary file is never left, and lack of one is an error" {
	mkdir temp
	TMPDIR=$PWD/temp pt-encode --to tsv "$GAME" >out
	rmdir temp
	TMPDIR=$PWD/temp run -2 --separate-stderr pt-encode --to tsv "$GAME"
	[[ -z $output && $stderr == *temp*"No such file or directory"* ]]
}

@test "unlike metrics of one name do not share a column" {
	printf 'PT|1\nV|n|%s\nS|0|0|0|||1\nEND\n' bytes seconds | tabs >in.pts
	run -2 --separate-stderr pt-encode --to tsv in.pts
	[[ -z $output && $stderr == *"the unit of n is nanoseconds"* ]]
}
