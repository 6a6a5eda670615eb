# shellcheck shell=bash
# pprof profiles beside go tool pprof: a fleet, one large, and generated ones.

# The program itself, so that the go command's start is not held against it.
pprof=$(CGO_ENABLED=0 go tool -n pprof)

samples_in() {
	pt-top -m samples --format tsv "$@" |
		awk -F'\t' 'NR > 1 { n += $2 } END { printf "%.0f\n", n }'
}

# As the peer counts them.
samples_by_pprof() {
	"$pprof" -symbolize=none -top -sample_index=samples -nodecount=1 "$@" |
		sed -n 's/.* of \([0-9]*\) total$/\1/p'
}

# time_merge TITLE SAMPLES FOLDER COUNTER
time_merge() {
	pt-merge "$3" -o merged.pb.gz
	expect "$1" "$2" "$("$4" merged.pb.gz)"
	peer "$1" "go tool pprof -proto" "$pprof -symbolize=none -proto $3/*"
	ours "pt-merge --to pprof" "pt-merge --to pprof $3"
}

# time_top TITLE SAMPLES FILE
time_top() {
	expect "$1" "$2" "$(samples_in "$3")"
	peer "$1" "go tool pprof -top" "$pprof -symbolize=none -top $3"
	ours "pt-top FILE" "pt-top $3"
}

if [[ -n ${PT_BENCH_CORPUS-} ]]; then
	fleet=("$PT_BENCH_CORPUS"/pprof/fleet/*.pb.gz)
	copies=$((125 * SCALE))
	mkdir fleet
	for ((i = 0; i < copies; i++)); do
		for file in "${fleet[@]}"; do
			cp "$file" "fleet/$i-${file##*/}"
		done
	done
	time_merge "$((copies * ${#fleet[@]})) profiles of the Go compiler, merged" \
		"$((copies * $(samples_by_pprof "${fleet[@]}")))" fleet samples_by_pprof
	ours "pt-merge --to pprof -j 1" "pt-merge --to pprof -j 1 fleet"

	cp "$PT_BENCH_CORPUS/pprof/pprof-large.cpu" large.cpu
	time_top "pprof-large.cpu" "$(samples_by_pprof large.cpu)" large.cpu
fi

mkdir varied
mapfile -t files < <(seq -f 'varied/%.0f' $((1000 * SCALE)))
time_merge "${#files[@]} generated profiles, no two alike, merged" \
	"$(make-pprof 100 "${files[@]}")" varied samples_by_pprof

stacks=$((100000 * SCALE))
mkdir two
samples=$(make-pprof "$stacks" two/a two/b)
time_top "A generated profile of $stacks stacks" \
	"$((samples - $(samples_in two/b)))" two/a
time_merge "Two generated profiles of $stacks stacks, merged" \
	"$samples" two samples_in
