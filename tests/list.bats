#!/usr/bin/env bats
# pt-list

load helper

BEFORE=$DATA/callgrind/before.callgrind
AFTER=$DATA/callgrind/after.callgrind

# capture PATH [LINE]: a function f with a weight of 7 on one line of that file.
capture() {
	printf 'events: Ir\nfl=%s\nfn=f\n%s 7\n' "$1" "${2:-1}"
}

# text_of PATH OPTION...: the source that pt-list finds for that path.
text_of() {
	capture "$1" | pt-list --format tsv "${@:2}" | cell f text
}

@test "a function's source has its weights in the margin, and context" {
	same_as pt-list -f main --exact -C 1 --source-dir "$DATA/callgrind" "$BEFORE" <<-'E'
		Ir: 180,575, 100.0% of the capture's 180,575
		stacks are estimated: the capture records only callers and callees

		main  primes.c   self 15  total 180,575
		self    total  line
		   .        .    22  main(int argc, char *argv[])
		   5        5    23  {
		   .        .    24      (void)argv;
		   8  180,568    25      return count_primes(argc > 1 ? 2200 : 2000) == 0;
		   2        2    26  }
	E
}

@test "-n lists the functions with the most self, and a pipe gives the same" {
	pt-list -n 2 --format tsv "$BEFORE" >direct
	[[ $(cut -f 1 direct | uniq | xargs) == "name is_prime count_primes" ]]
	[[ $(sum self <direct) == 180560 ]]
	pt-decode "$BEFORE" | pt-list -n 2 --format tsv | cmp - direct
}

@test "inlined calls count on the calling line" {
	pt-list -f main.mix --exact --format tsv "$DATA/pprof/go-cpu.pb.gz" >got
	[[ $(cut -f 3-5 got | sed 1d) == $'6\t530000000\t1010000000' ]]
}

@test "the longest tail of the path wins, among all the folders" {
	mkdir -p a b/src
	echo short >a/io.c
	echo long >b/src/io.c
	echo spaced >'a/my io.js'
	[[ $(text_of /ci/src/io.c --source-dir a --source-dir b) == long ]]
	[[ $(text_of /ci/src/io.c --source-dir a) == short ]]
	[[ $(text_of 'C:\ci\src\io.c' --source-dir b) == long ]]
	[[ $(text_of ./lib/../src/io.c --source-dir b/) == long ]]
	[[ $(text_of file:///ci/my%20io.js --source-dir a) == spaced ]]
	[[ $(text_of "$PWD/a/io.c") == short ]]
	run -2 pt-list --source-dir none "$BEFORE"
	[[ $output == *"--source-dir none: No such file"* ]]
}

@test "without the source it gives the lines, and says where it looked" {
	mkdir empty
	run -0 --separate-stderr pt-list -n 1 --source-dir empty "$BEFORE"
	[[ $output == *"no source under empty or at /build/app/primes.c"* ]]
	[[ $output == *"80,382  80,382     6"* ]]
	[[ $stderr == *"no source for 1 file"*--source-dir* ]]
}

@test "another version of the source gets a warning" {
	printf 'a\n\nc\n' >x.c
	[[ $(capture x.c 3 | pt-list 2>&1 >/dev/null) == "" ]]
	[[ $(capture x.c 2 | pt-list 2>&1) == *"x.c is not the version"*"line 2"*"no code"* ]]
	[[ $(capture x.c 4 | pt-list 2>&1) == *"x.c is not the version"*"line 4"*"ends before"* ]]
}

@test "only regular files are read" {
	mkfifo pipe.c
	mkdir folder.c
	for path in pipe.c folder.c; do
		[[ $(capture $path | timeout 10 pt-list) == *"no source at $path"* ]]
	done
}

@test "source text stays text" {
	printf '\xef\xbb\xbfputs("\\n\033[2J\xff");\r\n' >x.c
	[[ $(capture x.c | pt-list | tail -1) == *' 1  puts("\n\x1b[2J\xff");' ]]
	[[ $(capture x.c | pt-list --format json | jq '.[0].line') == 1 ]]
}

@test "a terminal gets heat, and lines that fit" {
	printf 'x%.0s' {1..200} >x.c
	capture x.c >in
	on_terminal 60 'env -u NO_COLOR pt-list in' >got
	grep -q $'\033\\[31m7' got
	(($(sed $'s/\033\\[[0-9]*m//g' got | LC_ALL=C.UTF-8 wc -L) <= 60))
}

@test "--base shows the change on each line, also if built in another folder" {
	sed 's|/build/app|/ci/7|' "$BEFORE" >moved
	for base in "$BEFORE" moved; do
		pt-list -f is_prime --format tsv --base "$base" "$AFTER" >got
		[[ $(awk '$3 == 6' got | cut -f 4,7,9) == $'90744\t80382\t10362' ]]
		[[ $(sum total_change <got) == 20693 ]]
	done
}

@test "--base follows a function that has moved in its file" {
	pt-decode "$DATA/pprof/go-cpu.pb.gz" >base
	sed '/\tmain\.mix\t/ { s/go\t6/go\t16/; s/start_line=/&1/; }' base >new
	pt-list -f main.mix --exact --format tsv --base base new >got
	[[ $(cut -f 3,4,9 got | sed 1d) == $'16\t530000000\t0' ]]
}

@test "a Java method's source is found by its class, in the right package only" {
	mkdir -p src/shop other
	{ echo 'package shop;' && seq -f 'line%g();' 2 400; } >src/shop/Shop.java
	sed 1s/shop/shop.old/ src/shop/Shop.java >other/Shop.java
	pt-list -f 'shop.Shop' --source-dir src --format tsv "$DATA/jfr/shop.jfr.gz" >got
	[[ $(cell shop.Shop.spin text <got | head -n 1) == "line$(cell shop.Shop.spin line <got | head -n 1)();" ]]
	grep -q 'Shop[$].*line[0-9]*();' got
	pt-list -f 'shop.Shop' --source-dir other --format tsv "$DATA/jfr/shop.jfr.gz" >got
	grep -q shop.Shop.spin got
	run -1 grep '();' got
}

@test "the answer is no if nothing matches, or there are no lines" {
	run -1 pt-list -f nothing "$BEFORE"
	[[ $output == *"no function matches"* ]]
	run -1 pt-list <<<'a;b 1'
	[[ $output == *"no line numbers"* ]]
}

@test "--base compares the sampled event if the rates differ" {
	sample() { printf 'app 1 1.0: %s cpu-clock:\n\t10 f (/app)\n  x.c:3\n\n' "$1"; }

	sample 4000000 >base
	for _ in 1 2 3 4 5; do sample 1000000; done >new
	pt-list --format tsv --base base new >got
	[[ $(cell f self_change <got) == 1000000 && $(cell f metric <got) == cpu-clock ]]
}
