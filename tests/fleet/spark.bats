# The Spark job, on two executor processes that listen on loopback only.
load ../helper

# submit ARGUMENT...: run the job, with a pt-filter that logs where it runs.
submit() {
	mkdir -p bin
	ln -sf "$BUILD/bin/pt-merge" bin
	# Each executor has a working folder of its own. The first task waits
	# for a second executor, so that one cannot do all of the work.
	cat >bin/pt-filter <<-EOF
		#!/bin/sh
		pwd >>'$PWD/executors'
		for _ in \$(seq 600); do
			[ "\$(sort -u '$PWD/executors' | wc -l)" -lt 2 ] || break
			sleep 0.1
		done
		exec '$BUILD/bin/pt-filter' "\$@"
	EOF
	chmod +x bin/pt-filter
	(
		export PATH=$BUILD/fleet/bin:$PATH PYSPARK_PYTHON=$BUILD/fleet/bin/python
		export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1
		export SPARK_LOCAL_DIRS=$PWD SPARK_SCALA_VERSION=2.13
		# The optimising compiler is wasted on so short a job.
		export JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1
		unset SPARK_HOME JAVA_HOME
		spark-submit --master 'local-cluster[2,1,1024]' \
			--conf spark.ui.enabled=false --conf spark.log.level=ERROR \
			"$ROOT/scripts/fleet/merge.py" --bin bin "$@" 3>&-
	)
}

# Twelve inputs: bundles, plain captures, and one that has no Render.
fleet() {
	mkdir nights
	for night in 1 2 3 4; do
		pt-bundle create "nights/$night.tar.zst" --set-label "build=$night" \
			"$DATA/before.prof" "$GAME"
		pt-bundle create "nights/$night.zip" --set-label "build=1$night" \
			"$DATA/after.prof"
	done
	cp "$DATA"/easyprof/{deep-2.1.0,game-1.0.0,game-2.0.1}.prof nights
	gzip <"$GAME" >"nights/with space.gz"
}

@test "two executors give the table and the bytes that one pt-merge does" {
	fleet
	pt-filter -f Render nights/* | pt-merge --by function >want.pts
	printf '%s\n' nights/[3-9a-z]* >list
	submit --filter='-f Render' --merge='--by function' --partitions 12 \
		-o got.pts --files-from list nights/[12]*
	[ "$(wc -l <executors)" = 12 ]
	[ "$(sort -u executors | wc -l)" = 2 ]
	pt-top --by label:build,function --format tsv want.pts >table
	grep -q '^14.Render' table
	pt-top --by label:build,function --format tsv got.pts | diff table -
	cmp want.pts got.pts
}

@test "a failed input fails the job by name, and nothing is written" {
	fleet
	truncate -s 9000 nights/3.tar.zst
	run -2 submit -o got.pts nights/*
	grep "^merge.py: pt-filter: $PWD/nights/3.tar.zst" <<<"$output"
	[ ! -e got.pts ]
}

@test "--symbols and --no-inline reach the executors" {
	cp -R "$DATA/perfdata/symbols" .
	submit --symbols symbols --no-inline --partitions 2 -o got.pts \
		"$DATA/perfdata/tool.data" "$DATA/perfdata/tool.data"
	[ "$(pt-top -m samples --format tsv got.pts | cell checksum self)" = 152 ]
}
