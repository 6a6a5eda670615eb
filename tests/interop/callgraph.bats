#!/usr/bin/env bats
# Fresh recordings by Python and Valgrind, against their own reports.

load ../helper

@test "cProfile: each function has the self, total and calls that pstats gives" {
	cat >work.py <<-'EOF'
		def even(n): return n == 0 or odd(n - 1)
		def odd(n): return n != 0 and even(n - 1)
		def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
		def squares(n):
		    for i in range(n): yield i * i
		def small(): return sum(squares(10))
		def large(): return sum(squares(9000))
		for i in range(20): small(), large(), even(50), fib(12)
	EOF
	python3 -m cProfile -o work.prof work.py
	pt-top --format tsv work.prof >top.tsv
	python3 - <<-'EOF'
		import csv, pstats
		rows = {r["name"]: r for r in csv.DictReader(open("top.tsv"), delimiter="\t")}
		stats = pstats.Stats("work.prof").stats
		assert len(stats) == len(rows) > 8
		for (file, line, name), (_, calls, own, total, _) in stats.items():
		    row = rows[name if file == "~" else f"{name} ({file}:{line})"]
		    assert (int(row["calls"]), int(row["self"])) == (calls, round(own * 1e9)), row
		    assert abs(int(row["total"]) - total * 1e9) <= len(stats), (row, total)
	EOF
}

# annotated FUNCTION OPTION...: callgrind_annotate's count for that function.
annotated() {
	callgrind_annotate --auto=no --threshold=100 "${@:2}" out |
		awk -v name="primes.c:$1( |\$)" '$0 ~ name && !seen++ { gsub(/,/, "", $1); print $1 }'
}

@test "callgrind: each event has the self and total that callgrind_annotate gives" {
	cc -g -o primes "$DATA/callgrind/primes.c"
	valgrind -q --tool=callgrind --cache-sim=yes --dump-instr=yes --collect-jumps=yes \
		--callgrind-out-file=out ./primes
	for event in Ir Dr Dw; do
		pt-top -m $event --format tsv out >top
		for name in main count_primes is_prime; do
			(($(cell $name self <top) > 0))
			[[ $(cell $name self <top) == $(annotated $name --show=$event) ]]
			[[ $(cell $name total <top) == $(annotated $name --show=$event --inclusive=yes) ]]
		done
	done
	[[ $(cell is_prime calls <top) == 1998 ]]
	line=$(callgrind_annotate --show=Ir out | awk '/n % i == 0/ { gsub(/,/, "", $1); print $1 }')
	[[ $(pt-list -f is_prime --format tsv out | grep -F 'n % i == 0' | cut -f 4) == "$line" ]]
}

@test "cachegrind: the sum is the file's summary" {
	cc -g -o primes "$DATA/callgrind/primes.c"
	valgrind -q --tool=cachegrind --cachegrind-out-file=out ./primes
	[[ $(pt-top --format tsv out | sum self) == $(awk '/^summary:/ { print $2 }' out) ]]
}
