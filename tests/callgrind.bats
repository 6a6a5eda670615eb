#!/usr/bin/env bats
# callgrind, cachegrind and Xdebug. The expected values of the recorded files
# are callgrind_annotate's.

load helper

DIR=$DATA/callgrind

# row NAME: its self, total and calls, from the tsv in the file top.
row() {
	echo "$(cell "$1" self <top) $(cell "$1" total <top) $(cell "$1" calls <top)"
}

@test "parts and threads are summed, with exact self, total and calls" {
	pt-top --format tsv "$DIR/scene-parts.callgrind.gz" >top
	[[ $(sum self <top) == 3129537 ]]
	[[ $(row _dl_lookup_symbol_x) == "632486 1269226 1786" ]]
	[[ $(row 'scene::names(void*)') == "207857 742547 1" ]]
	pt-top --by thread --format tsv "$DIR/scene-parts.callgrind.gz" >top
	[[ $(sum self <top) == 3129537 && $(wc -l <top) == 3 ]]
}

@test "each of cachegrind's events is a metric, and nothing is estimated" {
	[[ $(pt-top -m D1mr --format tsv "$DIR/primes.cachegrind.gz" | sum self) == 1168 ]]
	pt-tree "$DIR/primes.cachegrind.gz" >tree
	[[ $(<tree) == "Ir: 311,719"* && $(<tree) != *estimated* ]]
}

@test "Xdebug's time is wall, and its memory is in bytes" {
	pt-top --format tsv "$DIR/cart.xdebug.gz" >top
	[[ $(sum self <top) == 3018590 && $(cell '{main}' metric <top) == wall ]]
	[[ $(pt-top -m 'Memory_(bytes)' --format tsv "$DIR/cart.xdebug.gz" | cell '{main}' unit) == bytes ]]
	printf 'version: 1\ncreator: xdebug 2.9\nevents: Time Memory\nfn=f\nsummary: 5 0\n1 5 -16\n' >old
	[[ $(pt-top --format tsv old | cell f self) == 5000 ]]
	[[ $(pt-top -m Memory --format tsv old | cell f self) == -16 ]]
}

@test "compressed positions and names, inlined files, jumps and calls=0" {
	cat >in <<-'E'
		positions: instr line
		events: A B
		fl=(1) a.c
		fn=(1) main
		0x10 5 1 10
		jfn=(2) f
		jump=1 +4 +9
		* *
		+2 +1 2
		fi=(2) b.h
		+1 -4 4
		fe=(1)
		cfn=(2)
		calls=0 0x80 20
		* 9 8 1
		fn=(2)
		0x80 20 8 1
	E
	pt-list --format tsv in | cut -f 1-5 >got
	same_as cat got <<-'E'
		name|file|line|self|total
		f|a.c|20|8|8
		main|a.c|5|1|1
		main|a.c|6|2|2
		main|a.c|9|0|8
		main|b.h|2|4|4
	E
	[[ $(pt-top -m B --format tsv in | cell main total) == 11 ]]
}

@test "a callee's cost and calls are split among its callers as recorded" {
	printf '%s\n' 'events: Ir' fn=a cfn=c 'calls=1 1' '1 90' fn=b cfn=c 'calls=9 1' '1 10' \
		fn=c '1 50' cfn=d 'calls=10 1' '2 50' fn=d '1 50' >in
	same_as pt-encode --to folded in <<-'E'
		a;c 45
		a;c;d 45
		b;c 5
		b;c;d 5
	E
	[[ $(pt-top -f b --format tsv in | cell c calls) == 9 ]]
}

@test "levels of recursion are one function, with an exact total" {
	printf '%s\n' 'events: Ir' fn=main '1 1' cfn=a 'calls=1 1' '1 100' \
		fn=a '1 10' cfn=b 'calls=1 1' '2 90' fn=b '1 20' "cfn=a'2" 'calls=1 1' '2 70' \
		"fn=a'2" '1 70' | pt-top --format tsv >top
	[[ $(row a) == "80 100 2" && $(row b) == "20 90 1" ]]
}

@test "totals that the file's own numbers do not allow get a warning" {
	graph() { printf '%s\n' 'events: Ir' fn=main '1 100' cfn=f 'calls=1 1' "1 $1" fn=f '1 900'; }

	run -0 --separate-stderr pt-top --format tsv < <(graph 1100)
	[[ $(cell main total <<<"$output") == 1000 && $stderr == *"20.0% of the capture for main" ]]
	run -0 --separate-stderr pt-top < <(graph 905)
	[[ $stderr == "" ]]
}

@test "a graph with 2^200 paths, and a cycle of 20,000 functions, are read" {
	awk 'BEGIN {
		print "events: Ir"
		for (i = 0; i < 200; i++)
			for (j = 0; j < 2; j++)
				for (k = 0; k < 2; k++)
					printf "fn=f%d_%d\ncfn=f%d_%d\ncalls=1 1\n1 500\n", i, j, i + 1, k
		print "fn=f200_0\n1 1000\nfn=f200_1\n1 1000"
	}' | timeout 60 pt-top --format tsv >top
	[[ $(row f150_1) == "0 1000 2" ]]
	awk 'BEGIN {
		print "events: Ir"
		for (i = 0; i < 20000; i++)
			printf "fn=f%d\n1 1\ncfn=f%d\ncalls=1 1\n1 %d\n", i, (i + 1) % 20000, 19999 - i
	}' | timeout 60 pt-top --format tsv >top
	[[ $(row f15000) == "1 5000 1" ]]
}

@test "a cut file is an error that says where, at the end of a line too" {
	for file in scene-parts.callgrind cart.xdebug primes.cachegrind; do
		gzip -dc "$DIR/$file.gz" >whole
		head -n 500 whole >in
		run -2 pt-top in
		[[ $output == "pt-top: in: line 500: cut short"* ]]
		head -c -2 in >short
		run -2 pt-top short
		[[ $output == "pt-top: short: line "*": cut short"* ]]
	done
	run -2 pt-top --keep-going in
	[[ $output == *incomplete*function* ]]
}

@test "bad lines are errors that say where" {
	while IFS='|' read -r text message; do
		run -2 pt-top < <(printf 'events: Ir\nfn=f\n%b\n' "$text")
		[[ $output == *"line "[34]": $message"* ]]
	done <<-'E'
		1 2 3|more costs than
		1 x|expected a cost
		1 9223372036854775807\n1 1|a sum overflows
		calls=1 1\nfn=g|expected the cost of a call
		calls=1 1|cut short
		hello|not a line of a callgrind file
	E
}

@test "the command line is shown by pt-info alone" {
	sed 's/^cmd:.*/cmd: app --password=hunter2\nmore of it/' "$DIR/before.callgrind" >in
	[[ $(pt-info in) == *hunter2* ]]
	pt-decode in >stream
	[[ $(<stream) == *is_prime* && $(<stream) != *hunter2* ]]
}

@test "one run a side is enough for a gate" {
	run -1 pt-diff --fail-above 1 "$DIR/before.callgrind" "$DIR/after.callgrind"
	[[ $output == *is_prime* ]]
	run -0 pt-diff --fail-above 1 "$DIR/before.callgrind" "$DIR/before.callgrind"
}

@test "a converter's call into another object needs no cob= line" {
	printf '%s\n' 'events: cpu(ms)' ob=app fn=main '1 1' cfn=memcpy 'calls=0 1' '* 9' \
		ob=libc.so fn=memcpy '1 9' | pt-top --format tsv >top
	[[ $(cell main total <top) == 10000000 && $(cell memcpy module <top) == libc.so ]]
}
