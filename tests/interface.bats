#!/usr/bin/env bats
# Scripts depend on flags and columns. tests/data/interface/ lists them, in a
# file for each tool; add to those, and never take from them. A line "@GROUP"
# stands for the flags of that group in shared.txt.

load helper

# The flags that a tool's file lists, sorted.
listed_flags() {
	awk 'NR == FNR { if (/^@/) group = $0; else if (/^-/) flags[group] = flags[group] $0 "\n"; next }
		/^@/ { printf "%s", $0 in flags ? flags[$0] : "unknown group " $0 "\n" }
		/^-/' "$DATA/interface/shared.txt" "$DATA/interface/$1.txt" | sort -u
}

flags_in_help() {
	"$1" --help | grep -oP '^  (\K-., |    \K)--\S+( \S+)?'
}

# Those in its --help, and pt-filter's if the help refers to them.
offered_flags() {
	flags_in_help "$1"
	if [[ $("$1" --help) == *"all filters of pt-filter"* ]]; then
		flags_in_help pt-filter
	fi
}

@test "each tool has exactly the flags that are listed" {
	for tool in "$BUILD"/bin/pt-*; do
		offered_flags "$tool" | sort -u >got
		diff -u --label "${tool##*/}.txt" <(listed_flags "${tool##*/}") got
	done
}

@test "each report has exactly the columns that are listed" {
	out=$PWD/got
	cd "$DATA"
	while IFS= read -r line; do
		command=${line%% => *}
		echo "$command => $(sh -c "$command --format tsv" 2>/dev/null | sed -n '1s/\t/ /gp')"
	done < <(grep -h ' => ' interface/*.txt) >"$out"
	[[ -s $out ]]
	grep -h ' => ' interface/*.txt | diff -u - "$out"
}
