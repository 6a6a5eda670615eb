load ../helper

PPROF=$DATA/pprof

# theirs UNIT ARGUMENT...: name, self and total, as go tool pprof has them.
theirs() {
	go tool pprof -top -symbolize=none -nodefraction=0 -nodecount=100000 \
		-unit="$1" "${@:2}" | awk '
		rows {
			name = $0
			sub(/^ *[^ ]+ +[^ ]+ +[^ ]+ +[^ ]+ +[^ ]+ +/, "", name)
			sub(/ \((partial-)?inline\)$/, "", name)
			gsub(/\\/, "&&", name)
			gsub(/\t/, "\\t", name)
			printf "%s\t%.0f\t%.0f\n", name, $1, $4
		}
		$1 == "flat" { rows = 1 }' | sort
}

ours() {
	pt-top --format tsv "$@" |
		awk -F'\t' 'NR > 1 && ($2 || $4) { print $1 "\t" $2 "\t" $4 }' | sort
}

@test "pprof shows our numbers for spans, in wall and in calls" {
	pt-encode "$GAME" -o game.pb.gz
	ours "$GAME" >want
	(($(wc -l <want) > 20))
	theirs ns game.pb.gz | diff - want
	theirs count -sample_index=calls game.pb.gz | diff - <(ours -m calls "$GAME")
}

@test "pprof picks a thread by its label" {
	pt-encode "$GAME" -o game.pb.gz
	pt-filter --exact -t Main "$GAME" | ours >want
	theirs ns -tagfocus='thread=^Main$' game.pb.gz | diff - want
}

@test "pprof shows the same for a profile before and after pt wrote it" {
	for file in "$PPROF"/{go-cpu,go-heap,python-ddtrace,cpp-heap-*}.pb.gz; do
		pt-encode "$file" -o again.pb.gz
		for report in '-top -addresses' -tags; do
			read -ra flags <<<"$report -symbolize=none"
			go tool pprof "${flags[@]}" "$file" >want
			go tool pprof "${flags[@]}" again.pb.gz | diff - want
		done
	done
}

@test "our merge is pprof's, and pprof merges it with others" {
	pt-merge "$PPROF"/run[12].pb.gz -o two.pb.gz
	pt-merge "$PPROF"/run[123].pb.gz -o three.pb.gz
	theirs ns "$PPROF"/run[123].pb.gz >want
	ours three.pb.gz | diff - want
	theirs ns three.pb.gz | diff - want
	theirs ns two.pb.gz "$PPROF/run3.pb.gz" | diff - want
}
