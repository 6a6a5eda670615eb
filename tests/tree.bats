load helper

# small: folded stacks that weigh 100, with recursion and a tie.
small() {
	printf '%s\n' 'main 5' 'main;draw 10' 'main;draw;mesh 40' \
		'main;load;mesh 4' 'main;load;read 20' 'main;sort;sort;sort 1' \
		'idle 10' 'gc 10' >small
}

# chain DEPTH NAMES: one deep stack of so many names, with 1 at each level.
chain() {
	awk -v depth="$1" -v names="$2" 'BEGIN {
		print "PT|1\nV|samples|count"
		for (i = 1; i <= names; i++) print "F|" i "|f" i "|0||0|"
		for (i = 1; i <= depth; i++)
			print "N|" i "|" i - 1 "|" (i - 1) % names + 1 "\nS|" i "|0|0|||1"
		print "END"
	}' | tabs >chain
}

# widest: the most characters in a line of standard input.
widest() {
	LC_ALL=C.UTF-8 wc -L
}

@test "children are sorted by total, and ties by name" {
	small
	same_as pt-tree --format tsv small <<-EOF
		thread|depth|name|self|total|total_pct|metric|unit
		[no thread]|1|main|5|80|80.00|samples|count
		[no thread]|2|draw|10|50|50.00|samples|count
		[no thread]|3|mesh|40|40|40.00|samples|count
		[no thread]|2|load|0|24|24.00|samples|count
		[no thread]|3|read|20|20|20.00|samples|count
		[no thread]|3|mesh|4|4|4.00|samples|count
		[no thread]|2|sort|0|1|1.00|samples|count
		[no thread]|3|sort|0|1|1.00|samples|count
		[no thread]|4|sort|1|1|1.00|samples|count
		[no thread]|1|gc|10|10|10.00|samples|count
		[no thread]|1|idle|10|10|10.00|samples|count
	EOF
}

@test "text draws the branches, and does not indent a chain" {
	small
	same_as pt-tree small <<'EOF'
samples: 100

total  total%  self  function
   80   80.0%     5  main
   50   50.0%    10  ├ draw
   40   40.0%    40  │ └ mesh
   24   24.0%        ├ load
   20   20.0%    20  │ ├ read
    4    4.0%     4  │ └ mesh
    1    1.0%        └ sort
    1    1.0%          └ sort
    1    1.0%     1    ↳ sort
   10   10.0%    10  gc
   10   10.0%    10  idle
EOF
}

@test "each limit leaves a row for the rest, and text says how to lift it" {
	small
	same_as pt-tree --depth 2 --min-pct 24 small <<'EOF'
samples: 100

total  total%  self  function
   80   80.0%     5  main
   50   50.0%    10  ├ draw
   40   40.0%        │ └ [1 more]
   24   24.0%        ├ load
   24   24.0%        │ └ [2 more]
    1    1.0%        └ [1 more]
   20   20.0%        [2 more]

what is under 24% is left out; --min-pct 0 shows all
what is deeper than 2 is left out; --depth 0 shows all
EOF
}

@test "a row of exactly the least percentage is shown" {
	printf 'a 999\nb 1\n' >in
	[[ $(pt-tree --min-pct 0.1 --format tsv in | cell b total) == 1 ]]
	[[ $(pt-tree --min-pct 0.11 --format tsv in | cell '[left out]' total) == 1 ]]
}

@test "by default a flat profile still shows its ten heaviest" {
	seq 1000 | sed 's/.*/f& &/' >in
	pt-tree in >out
	[[ $(awk 'NR > 3 && NR < 15 { printf "%s ", $NF }' out) == \
		'f1000 f999 f998 f997 f996 f995 f994 f993 f992 f991 more] ' ]]
	pt-tree --min-pct 0.5 in | grep -F '[1,000 more]'
}

@test "self adds up to the whole under any limits" {
	whole=$(pt-top --format tsv "$GAME" | sum self)
	((whole > 0))
	for flags in '' --inverted --merge-threads '--depth 2' '--min-pct 5' \
		'--inverted --depth 1 --min-pct 3'; do
		# shellcheck disable=SC2086
		[[ $(pt-tree $flags --format tsv "$GAME" | sum self) == "$whole" ]]
	done
}

@test "each thread has a tree, the heaviest first, unless they are merged" {
	pt-tree --format tsv "$GAME" | cut -f1 | uniq >threads
	same_as cat threads <<-EOF
		thread
		Main
		Audio
		Physics
		Render worker
		Loader
		Job
	EOF
	pt-tree --merge-threads --format tsv "$GAME" | cut -f1 | uniq >threads
	same_as cat threads <<<$'thread\n[all threads]'
	run -0 pt-tree --min-pct 5 "$GAME"
	[[ $output == *$'\nthread Main: 165 ms (61.9%)\n'*$'\n3 more threads with 24.1 ms (9.1%)\n'* ]]
}

@test "inverted, each function leads to its callers" {
	small
	same_as pt-tree --inverted --min-pct 15 --format csv small <<-EOF
		thread,depth,name,self,total,total_pct,metric,unit
		[no thread],1,mesh,44,44,44.00,samples,count
		[no thread],2,draw,0,40,40.00,samples,count
		[no thread],3,main,0,40,40.00,samples,count
		[no thread],2,[left out],0,4,4.00,samples,count
		[no thread],1,read,20,20,20.00,samples,count
		[no thread],2,load,0,20,20.00,samples,count
		[no thread],3,main,0,20,20.00,samples,count
		[no thread],1,[left out],36,36,36.00,samples,count
	EOF
}

@test "the first level of an inverted tree is the self column of pt-top" {
	pt-tree --inverted --merge-threads --format tsv "$GAME" |
		awk -F'\t' '$2 == 1 { print $3 "\t" $4 }' >got
	grep -q drawMesh got
	pt-top --format tsv "$GAME" | tail -n +2 | cut -f1,2 | diff - got
}

@test "the hot path follows the heaviest child to its end" {
	small
	same_as pt-tree --hot-path --format tsv small <<-EOF
		thread|depth|name|self|total|total_pct|metric|unit
		[no thread]|1|main|5|80|80.00|samples|count
		[no thread]|2|draw|10|50|50.00|samples|count
		[no thread]|3|mesh|40|40|40.00|samples|count
	EOF
}

@test "a peek has callers above and callees below, and counts recursion once" {
	small
	same_as pt-tree -E --peek 'mesh|sort' small <<'EOF'
samples: 100

total  total%  self  function
   40   40.0%    40  ┌ draw
    4    4.0%     4  ├ load
   44   44.0%    44  mesh

total  total%  self  function
    1    1.0%        ┌ main
    1    1.0%     1  ├ sort
    1    1.0%     1  sort
    1    1.0%     1  └ sort
EOF
	same_as pt-tree --peek load --format tsv small <<-EOF
		thread|depth|name|self|total|total_pct|function|metric|unit
		[no thread]|-1|main|0|24|24.00|load|samples|count
		[no thread]|0|load|0|24|24.00|load|samples|count
		[no thread]|1|read|20|20|20.00|load|samples|count
		[no thread]|1|mesh|4|4|4.00|load|samples|count
	EOF
}

@test "a peek at every function agrees with pt-top" {
	pt-tree -E --peek . --merge-threads --format tsv "$GAME" |
		awk -F'\t' '$2 == 0 { print $3 "\t" $4 "\t" $5 }' >got
	grep -q drawMesh got
	pt-top -s total --format tsv "$GAME" | tail -n +2 | cut -f1,2,4 | diff - got
}

@test "a peek that matches no function says so and exits 1" {
	run -1 --separate-stderr pt-tree --peek drawMess "$GAME"
	[[ $stderr == *"no function matches 'drawMess'; nearest: 'drawMesh'"* ]]
	run -1 pt-tree --exact --peek Main "$GAME"
}

@test "options that make no sense are refused" {
	run -2 pt-tree --peek a --inverted "$GAME"
	[[ $output == *"does not go with"* ]]
	run -2 pt-tree --min-pct 101 "$GAME"
	run -2 pt-tree -E --peek '(' "$GAME"
	[[ $output == "pt-tree: pattern '('"* ]]
}

@test "--of-capture makes percentages of what came before the filter" {
	small
	pt-filter -f draw small >part
	[[ $(pt-tree --format tsv part | cell draw total_pct) == 100.00 ]]
	[[ $(pt-tree --of-capture --format tsv part | cell draw total_pct) == 50.00 ]]
}

@test "a file, its stream and JSON give the same tree" {
	pt-tree --format tsv "$GAME" >want
	grep -q drawMesh want
	pt-decode "$GAME" | pt-tree --format tsv | diff want -
	pt-tree --format json "$GAME" | jq -r '.[] | [.thread, .depth, .name, .total] | @tsv' |
		diff - <(tail -n +2 want | cut -f1-3,5)
}

@test "stacks that cancel out are not hidden, and no stack has its row" {
	tabs >in <<-EOF
		PT|1
		V|samples|count
		F|1|main|0||0|
		F|2|up|0||0|
		F|3|down|0||0|
		N|1|0|1
		N|2|1|2
		N|3|1|3
		S|2|0|0|||4
		S|3|0|0|||-4
		S|0|0|0|||2
		END
	EOF
	same_as pt-tree --min-pct 10 --format tsv in <<-EOF
		thread|depth|name|self|total|total_pct|metric|unit
		[no thread]|1|[no stack]|2|2|20.00|samples|count
		[no thread]|1|main|0|0|0.00|samples|count
		[no thread]|2|down|-4|-4|-40.00|samples|count
		[no thread]|2|up|4|4|40.00|samples|count
	EOF
}

@test "a capture without records gives an empty tree" {
	same_as pt-tree --inverted --format json "$DATA/easyprof/empty-1.0.3.prof" <<<'[]'
	same_as pt-tree --format csv "$DATA/easyprof/empty-1.0.3.prof" \
		<<<'thread,depth,name,self,total,total_pct,metric,unit'
}

@test "a terminal gets bars, and a deep and bushy tree fits in 80 columns" {
	awk 'BEGIN { for (i = 1; i <= 150; i++) {
		stack = stack "com.example.service.RequestHandler.stage" i ";"
		print stack "leaf 1000000" } }' >in
	on_terminal 80 'NO_COLOR=1 pt-tree in' >out
	(($(widest <out) <= 80))
	grep -q '100.0%  ████████' out
	grep -q '+144 .*stage150$' out
	pt-tree in >plain
	run -1 grep -c '█' plain
}

@test "a stack 100,000 deep needs no C stack, and its text stays narrow" {
	chain 100000 100000
	(ulimit -s 256 && pt-tree --min-pct 0 chain) >out
	[[ $(tail -n 1 out) == *' 1  ↳ f100000' ]]
	(($(widest <out) <= 40))
	[[ $(pt-tree --format tsv chain | cell f100000 depth) == 100000 ]]
	[[ $(pt-tree --peek f99999 --format tsv chain | cell f100000 total) == 1 ]]
	pt-tree --inverted chain | grep -qF '[99,990 more]'
}

@test "a recursion 100,000 deep with weight at each level can be inverted" {
	chain 100000 1
	pt-tree --inverted --format tsv chain |
		awk -F'\t' 'NR > 1 && $2 + $5 == 100001 { n++ } END { exit n != 100000 }'
}
