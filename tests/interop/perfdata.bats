#!/usr/bin/env bats
# Programs are recorded here with perf record, and pt agrees with perf script.

load ../helper

setup() {
	set -o pipefail
	cd "$BATS_TEST_TMPDIR" || return
	# perf keeps a cache of binaries in the home folder.
	export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup} HOME=$PWD
	perf --version
	perf record -q -e cpu-clock:u -o probe.data true ||
		skip "perf is not allowed to record here"
	cat >work.c <<-'EOF'
		volatile unsigned long sink;
		static inline __attribute__((always_inline)) void stir(long n) {
			while (n--) sink = sink * 31 + 7;
		}
		__attribute__((noinline)) void inner(long n) { stir(n); sink++; }
		__attribute__((noinline)) void outer(long n) { inner(n); stir(n / 2); }
		int main(int argc, char **argv) { outer(argc * 60000000L); return !argv; }
	EOF
}

record() {
	perf record -q -e cpu-clock:u -F 999 -o perf.data "$@"
}

# table PATTERN: the matching functions of the capture on standard input.
table() {
	pt-top --no-inline --format tsv | tee whole |
		awk -F'\t' -v pattern="$1" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
			$at["name"] ~ pattern { print $at["name"], $at["self"], $at["total"] }' | sort
	sum self <whole
}

# agrees_with_perf PATTERN: in three functions that match, and in the total.
agrees_with_perf() {
	perf script -i perf.data --no-inline --no-demangle | table "$1" >want
	[[ $(wc -l <want) == 4 ]]
	table "$1" <perf.data | diff want -
}

# Nearly all samples are in the inlined function, on this line of the file.
finds_inlined() {
	pt-top --by line --format tsv perf.data >lines
	awk -F'\t' -v place="stir.*$1" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		{ all += $at["self"] } $0 ~ place { hot += $at["self"] }
		END { exit !(hot > all / 2) }' lines
}

@test "gcc with frame pointers, and the same through a pipe" {
	gcc -O2 -g -fno-omit-frame-pointer -o work work.c
	record -g ./work
	agrees_with_perf '^(main|outer|inner)$'
	finds_inlined 'work.c.3'
	perf record -q -e cpu-clock:u -g -o - ./work | pt-top --format tsv >top
	(($(cell stir self <top) > $(sum self <top) / 2))
}

@test "stacks of gcc -flto and of clang are unwound, also when compressed" {
	for compiler in 'gcc -flto' clang 'gcc -gsplit-dwarf'; do
		$compiler -O2 -g -fomit-frame-pointer -o work work.c
		record -z --call-graph dwarf,2048 ./work
		agrees_with_perf '^(main|outer|inner)$'
		finds_inlined 'work.c.3'
	done
}

@test "the folder of --threads is one capture, which a bundle refuses" {
	gcc -O2 -g -fno-omit-frame-pointer -o work work.c
	for options in -g -gz; do
		rm -rf perf.data
		record --threads "$options" sh -c './work & ./work; wait'
		perf script -i perf.data --no-inline --no-demangle | table '^(main|outer|inner)$' >want
		pt-decode perf.data 2>stderr | table '^(main|outer|inner)$' | diff want -
		[[ $(wc -l <want) == 4 && $(<stderr) != *skipped* ]]
	done
	run -2 pt-bundle create b.tar perf.data
	[[ $output == *"perf inject"* && ! -e b.tar ]]
	printf '\t\0\0' >perf.data/data.99
	run -2 pt-top perf.data
	[[ $output == *"perf.data/data.99: byte "*"cut short"* ]]
}

@test "debug sections that zlib or zstd packed are read" {
	for method in zlib zlib-gnu zstd; do
		gcc -O2 -g -Wl,--compress-debug-sections=$method -o work work.c
		record ./work
		finds_inlined 'work.c.3'
	done
}

@test "what dwz moved to a shared file is found, and missed with a warning" {
	gcc -O2 -g -o work work.c
	record -N ./work
	cp work twin
	dwz -m common.debug -M /usr/lib/debug/.dwz/work.debug work twin
	run -0 --separate-stderr pt-top --format tsv perf.data
	[[ $stderr == *"inlined calls or lines are missing"*"needs /usr/lib/debug/.dwz/work.debug"* ]]
	(($(cell inner self <<<"$output") > 0))

	install -D common.debug package/usr/lib/debug/.dwz/work.debug
	(($(pt-top --symbols package --format tsv perf.data | cell stir self) > 0))
	mv common.debug work.debug
	finds_inlined 'work.c.3'
}

@test "a .dwo file is found beside the program, and missed with a warning" {
	mkdir built
	(cd built && gcc -O2 -g -gsplit-dwarf -o work ../work.c)
	mv built moved
	record moved/work
	finds_inlined 'work.c.3'
	rm moved/*.dwo
	run -0 --separate-stderr pt-top perf.data
	[[ $stderr == *"inlined calls or lines are missing"*"needs work.dwo"* ]]
}

@test "a PLT entry is unwound though the linker did not describe it" {
	cat >calls.c <<-'EOF'
		int abs(int);
		int main(void) { int sum = 0; for (int i = 0; i < 100000000; i++) sum ^= abs(i); return sum; }
	EOF
	gcc -O2 -fno-builtin -Wl,--no-ld-generated-unwind-info -o calls calls.c
	record --call-graph dwarf,1024 ./calls
	pt-encode --to folded perf.data | grep 'abs@plt [0-9]*$' >stacks ||
		skip "this processor never stopped in the PLT"
	run -1 grep -v 'main;abs@plt' stacks
}

@test "Go, by frame pointers and by its .debug_frame, and when it is stripped" {
	cat >work.go <<-'EOF'
		package main
		var sink uint64
		func stir(n int) { for ; n > 0; n-- { sink = sink*31 + 7 } }
		//go:noinline
		func inner(n int) { stir(n) }
		//go:noinline
		func outer(n int) { inner(n); stir(n / 2) }
		func main() { outer(60000000) }
	EOF
	go build -o work work.go
	record -g ./work
	agrees_with_perf '^main[.](main|outer|inner)$'
	finds_inlined 'work.go.3'
	record --call-graph dwarf,2048 ./work
	pt-top --format tsv perf.data >top
	(($(cell runtime.main total <top) >= $(cell main.stir total <top)))

	pt-top --no-inline --format tsv perf.data >want
	strip work
	rm -rf .debug
	pt-top --symbols work --format tsv perf.data >top
	for name in main.inner main.outer; do
		[[ $(cell $name self <top) == $(cell $name self <want) ]]
	done
}

@test "Rust" {
	cat >work.rs <<-'EOF'
		#[inline(always)] fn stir(mut n: u64, mut x: u64) -> u64 {
			while n > 0 { x = (x ^ x >> 7) * 31 + n; n -= 1; } x
		}
		#[inline(never)] fn inner(n: u64) -> u64 { stir(n, 1) }
		#[inline(never)] fn outer(n: u64) -> u64 { stir(n / 2, inner(n)) }
		fn main() { println!("{}", outer(60000000 * std::env::args().count() as u64)); }
	EOF
	rustc -O -g work.rs
	record --call-graph dwarf,2048 ./work
	agrees_with_perf '^work::(main|outer|inner)(::h[0-9a-f]*)?$'
	finds_inlined 'work.rs.2'
}

@test "a bundle gives the same table when the program is gone" {
	gcc -O2 -g -o work work.c
	record --call-graph dwarf,2048 ./work
	pt-top --by line --format tsv perf.data >want
	grep -q 'stir.*work.c' want
	pt-bundle create b.tar.zst perf.data
	rm -r work .debug
	pt-top --by line --format tsv b.tar.zst | diff want -
	pt-top --format tsv perf.data | cell '[work]' self
}
