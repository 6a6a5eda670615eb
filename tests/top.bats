#!/usr/bin/env bats
# pt-top and pt-info.

load helper

# main calls sort, which recurs, and draw; on two threads, with labels.
sample() {
	tabs >sample.pts <<-'EOT'
		PT|1|source=sample
		V|samples|count
		V|cpu|ms
		M|1|/bin/game
		M|2|C:\\lib\\gl.dll
		F|1|main|1|main.c|3|0x10
		F|2|sort|1|sort.c|7|0x20
		F|3|sort|1|sort.c|9|0x28
		F|4|draw|2
		N|1|0|1
		N|2|1|2
		N|3|2|3
		N|4|1|4
		T|1|Main
		T|2||tid=42
		L|1|build=a
		L|2|build=b|build=c
		S|1|1|0|||1|1
		S|2|1|1|||2|1
		S|3|1|1|||4|1
		S|4|2|2|||2|7
		S|0|2|0|||1
		END
	EOT
}

top() {
	sample
	pt-top --format tsv "$@" sample.pts
}

@test "total counts recursion once, ties sort by total, and no stack is a row" {
	same_as top <<-'END'
		name|self|self_pct|total|total_pct|module|metric|unit
		sort|6|60.00|6|60.00|game|samples|count
		draw|2|20.00|2|20.00|gl.dll|samples|count
		main|1|10.00|9|90.00|game|samples|count
		[no stack]|1|10.00|1|10.00||samples|count
	END
}

@test "-s and -n choose the rows" {
	[[ $(top -s total -n 2 | cut -f1 | xargs) == "name main sort" ]]
	[[ $(top -s name | cut -f1 | xargs) == "name [no stack] draw main sort" ]]
	[[ $(pt-top -s calls -n1 --format tsv "$GAME" | cell bindMaterial calls) == 1208 ]]
	run -2 top -s calls
}

@test "--by makes rows of lines, addresses, files, modules and sources" {
	[[ $(top --by line | cell 'sort sort.c:7' total) == 6 ]]
	[[ $(top --by line | cell 'sort sort.c:9' total) == 4 ]]
	[[ $(top --by address | cell '0x28 sort' self) == 4 ]]
	[[ $(top --by file | cell '[no file]' self) == 2 ]]
	[[ $(top --by module | cell game total) == 9 ]]
	[[ $(top --by module | cell game self) == 7 ]]
	[[ $(top --by source | cell sample total) == 10 ]]
}

@test "--by label counts each record once" {
	same_as top --by label:build <<-'END'
		name|self|self_pct|total|total_pct|metric|unit
		a|6|60.00|6|60.00|samples|count
		[no label]|2|20.00|2|20.00|samples|count
		b,c|2|20.00|2|20.00|samples|count
	END
}

@test "earlier keys are columns, and -n counts in each table" {
	same_as top --by thread,function -n 2 <<-'END'
		thread|name|self|self_pct|total|total_pct|module|metric|unit
		Main|sort|6|60.00|6|60.00|game|samples|count
		Main|main|1|10.00|7|70.00|game|samples|count
		[thread 42]|draw|2|20.00|2|20.00|gl.dll|samples|count
		[thread 42]|[no stack]|1|10.00|1|10.00||samples|count
	END
}

@test "text has units, a table for each thread, and says what it left out" {
	sample
	same_as pt-top -m cpu --by thread,function -n 1 sample.pts <<-'END'
		cpu: 10.0 ms

		thread [thread 42]: 7.00 ms (70.0%)
		   self  self%    total  total%  module  function
		7.00 ms  70.0%  7.00 ms   70.0%  gl.dll  draw
		1 more row with 0 of self (0.0%); -n 0 shows all

		thread Main: 3.00 ms (30.0%)
		   self  self%    total  total%  module  function
		2.00 ms  20.0%  2.00 ms   20.0%  game    sort
		1 more row with 1.00 ms of self (10.0%); -n 0 shows all
	END
}

@test "after a filter the heading gives the share, and --of-capture the base" {
	pt-filter -f Render "$GAME" >render.pts
	[[ $(pt-top render.pts | head -n 1) == *"% of the capture's 266 ms" ]]
	whole=$(pt-top --format tsv "$GAME" | cell drawMesh self_pct)
	[[ $(pt-top --format tsv render.pts | cell drawMesh self_pct) != "$whole" ]]
	[[ $(pt-top --format tsv --of-capture render.pts | cell drawMesh self_pct) == "$whole" ]]
}

@test "inputs with different default metrics need -m, and the error lists them" {
	sample
	run -2 pt-top sample.pts "$GAME"
	[[ $output == *"choose with -m from: samples, cpu, wall, calls" ]]
	run -0 --separate-stderr pt-top -m wall --format tsv sample.pts "$GAME"
	[[ $stderr == "pt-top: sample: left out, as it has no metric 'wall'" ]]
	run -2 pt-top -m nothing "$GAME"
	[[ $output == *"choose with -m from: wall, calls" ]]
}

@test "like units are converted, and unlike ones are never added" {
	one() { printf 'PT|1\nV|t|%s\nS|0|0|0|||1\nEND\n' "$1" | tabs; }
	[[ $({ one ms && one us; } | pt-top --format tsv | sum self) == 1001000 ]]
	run -2 pt-top < <(one ms && one bytes)
	[[ $output == *"cannot be added" ]]
}

@test "a stack 100,000 deep is no trouble" {
	awk -v OFS='\t' 'BEGIN {
		print "PT", 1; print "V", "n", "count"; print "F", 1, "f"
		for (i = 1; i <= 100000; i++) {
			print "N", i, i - 1, 1
			print "S", i, 0, 0, "", "", 1
		}
		print "END"
	}' >deep.pts
	[[ $(pt-top --format tsv deep.pts | cell f total) == 100000 ]]
}

@test "pt-info lists metrics, counts, threads, labels and modules" {
	sample
	same_as pt-info sample.pts <<-'END'
		sample
		kind     name         value
		capture  format       pts
		         default      samples
		metric   samples      10
		         cpu          10.0 ms
		count    samples      5
		         threads      2
		         functions    3
		         stacks       4
		         depth        3
		thread   Main         3 records
		         [thread 42]  2 records
		label    build        a, b, c
		module   game         /bin/game
		         gl.dll       C:\\lib\\gl.dll
	END
}

@test "pt-info has one table for many captures" {
	pt-info --format tsv "$GAME" "$DATA/before.prof" >info
	[[ $(grep -c '^source' info) == 1 ]]
	[[ $(cell format value <info | xargs) == "easyprof easyprof" ]]
	[[ $(cell duration value <info | head -n 1) == 285991547 ]]
}

@test "a long name gives up what is in its brackets first, and can be pasted" {
	local long=std::vector\<double,std::allocator\<double\>\>

	cat >in <<-EOT
		ns::Grid<$long>::operator()($long const&) const 3
		example.com/a/long/path/of/packages/that/goes/on.(*ReaderAndWriter).Flush 2
		operator<<(std::ostream&, $long, $long) 1
	EOT
	on_terminal 64 'NO_COLOR=1 pt-top in' | sed 1,3d | cut -c 29- >names
	diff -u - names <<-'END'
		ns::Grid<…>::operator()(…) const
		…/goes/on.(*ReaderAndWriter).Flush
		operator<<(std::ostrea…tor<double>>)
	END
	[[ $(pt-filter --exact -f "$(sed 1q names)" in | pt-top --format tsv | sum self) == 3 ]]
}

@test "each table's title has its weight, and fits the terminal" {
	sample
	pt-top --by thread,function sample.pts | grep -qx 'thread Main: 7 (70.0%)'
	printf '%0200d 1\n' 0 >in
	on_terminal 60 'NO_COLOR=1 pt-top --by function,file in' >out
	grep -Eqx 'function 0{19}…0{19}: 1 \(100.0%\)' out
}

@test "text has 20 tables and says what the rest weigh, unless -n is given" {
	seq -f 'f%g 1' 25 >in
	pt-top --by function,file in >out
	[[ $(grep -c '^function' out) == 20 ]]
	[[ $(tail -n 1 out) == "5 more tables with 5 of self (20.0%); -n 0 shows all" ]]
	[[ $(pt-top --by function,file -n 1 in | grep -c '^function') == 25 ]]
}

@test "text of any length has all its rows, in pages" {
	seq -f 'f%g 1' 40001 >in
	pt-top -n 0 in >out
	[[ $(grep -c ' f[0-9]*$' out) == 40001 ]]
	[[ $(grep -c 'self%' out) == 3 ]]
}

@test "pt-info tells threads of one name apart, and names what it leaves out" {
	pt-info "$GAME" >out
	grep -Eq ' Job \([0-9]+\) ' out
	[[ $(pt-info --format tsv "$GAME" | cell Job kind | uniq) == thread ]]
	pt-info -n 1 "$GAME" | grep -Eqx '[0-9]+ more threads; -n 0 shows all'
}

@test "a name that is all in brackets keeps its ends, however narrow its column" {
	sample
	sed -i "s,/bin/game,[kernel.kallsyms],; s,\tsort\t,\t$(printf '%090d' 0)\t," sample.pts
	on_terminal 70 'NO_COLOR=1 pt-top sample.pts' | grep -Eq '\[ker.*….*yms\]'
}

@test "text does not hold many rows of a huge name" {
	needs_plain_build
	awk 'BEGIN { for (name = "x"; length(name) < 500000;) name = name name
		print "PT\t1\nV\tn\tcount\nF\t1\t" name
		for (i = 1; i <= 300; i++) print "N\t" i "\t" i - 1 "\t1"
		print "S\t300\t0\t0\t\t\t1\nEND" }' >in
	[[ $(ulimit -v 150000; pt-tree in | grep -c xxxx) == 300 ]]
}
