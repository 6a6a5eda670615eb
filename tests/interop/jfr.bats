#!/usr/bin/env bats
# A fresh recording by the JDK, against what its own jfr tool prints.

load ../helper

record() {
	cat >Work.java <<-'EOF'
		import java.util.*;
		import java.util.concurrent.locks.LockSupport;

		public class Work {
			static volatile long sink;

			static void spin() {
				Map<Integer, String> map = new HashMap<>();
				for (int i = 0; i < 50000; i++)
					map.put(i, "n" + i * 31);
				sink += map.size();
			}

			public static void main(String[] args) {
				Runnable step = () -> spin();
				for (int i = 0; i < 150; i++) {
					step.run();
					if (i % 50 == 0)
						LockSupport.parkNanos(30000000);
				}
			}
		}
	EOF
	javac Work.java
	java -XX:StartFlightRecording=filename=run.jfr,settings=profile Work >/dev/null
}

# printed EVENT WEIGHT: folded stacks of the events, with that jq expression as
# the weight of each.
printed() {
	jfr print --json --stack-depth 2048 --events "$1" run.jfr | jq -r '
		[.recording.events[].values | {weight: ('"$2"'), stack: (
			if .stackTrace == null then "[no stack]" else
				[if .stackTrace.truncated then "[truncated]" else empty end,
				(.stackTrace.frames | reverse[].method |
					(.type.name | gsub("/"; ".")) + "." + .name)] | join(";")
			end)}] | group_by(.stack)[] | "\(.[0].stack) \(map(.weight) | add)"' | sort
}

@test "every stack of a fresh recording has the weight that jfr print gives" {
	record
	printed jdk.ExecutionSample 1 >want
	grep -q ';Work.spin' want
	pt-encode --to folded run.jfr | sort | diff -u want -

	printed jdk.ObjectAllocationSample .weight >want
	grep -q ';Work.spin' want
	pt-encode --to folded -m alloc_space run.jfr | sort | diff -u want -

	# Each of the two rounds ticks to nanoseconds in its own way.
	want=$(printed jdk.ThreadPark '.duration[2:-1] | tonumber * 1e9 | round' |
		awk '/^Work.main;/ { n += $NF } END { print n }')
	got=$(pt-top -m park --format tsv run.jfr | cell Work.main total)
	((want > 0 && got - want < 10 && want - got < 10))

	pt-filter --simplify run.jfr | pt-encode --to folded >simple
	grep -q 'Work[$][$]Lambda.*;Work.spin' simple
	run -1 grep 0x simple
}
