#!/usr/bin/env bats
# What pt-encode does whatever the format.

load helper

# The metric "late" is declared after the first record.
late() {
	tabs <<-'EOF'
		PT|1
		V|early|count
		F|1|f|0|||
		N|1|0|1
		S|1|0|0|||3
		V|late|count
		S|1|0|0|||0|4
		END
	EOF
}

@test "-m drops no record from a format that holds every metric" {
	late >in.pts
	for format in pprof pts; do
		pt-encode -m late --to "$format" -o out in.pts "$GAME" 2>stderr
		[[ $(pt-top --format tsv out | sum self) == 4 ]]
		[[ $(pt-top --format tsv -m early out | sum self) == 3 ]]
		[[ $(pt-top --format tsv -m wall out | sum self) == 265824202 ]]
		run -1 grep 'left out' stderr
	done
}

@test "a format of one metric names the others, and the inputs that lack it" {
	late >in.pts
	cp "$GAME" game.prof
	pt-encode -m late --to folded in.pts game.prof 2>stderr | diff - <(echo 'f 4')
	diff stderr - <<-'EOF'
		pt-encode: game.prof: left out, as it has no metric 'late'
		pt-encode: lost, as folded cannot hold them: the metric early
	EOF
}

@test "a metric that no input has is an error that lists the choices" {
	for format in pprof folded; do
		run -2 pt-encode -m absent --to "$format" -o out "$GAME"
		[[ $output == *"'absent'; choose with -m from: wall, calls" ]]
		[[ ! -e out ]]
	done
}

@test "a timeline's threads count against --max-memory" {
	awk 'BEGIN {
		print "PT|1\nV|wall|nanoseconds"
		for (i = 1; i <= 5000; i++)
			print "T|" i "|t\nS|0|" i "|0|0|5|5"
		print "END"
	}' | tabs >in.pts
	pt-top --max-memory 2M in.pts
	run -2 pt-encode --max-memory 2M -o out.json in.pts
	[[ $output == *--max-memory* ]]
}
