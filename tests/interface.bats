#!/usr/bin/env bats
# Scripts depend on flags and columns. tests/data/interface.txt lists them all;
# add to it, and never take from it.

load helper

@test "each tool has exactly the flags that are listed" {
	for tool in "$BUILD"/bin/pt-*; do
		"$tool" --help | grep -oP '^  (\K-., |    \K)--\S+( \S+)?' |
			sed "s/^/${tool##*/}: /"
	done >got
	grep -P '^pt-[a-z]+: ' "$DATA/interface.txt" | diff -u - got
}

@test "each report has exactly the columns that are listed" {
	out=$PWD/got
	cd "$DATA"
	while IFS= read -r line; do
		command=${line%% => *}
		echo "$command => $(sh -c "$command --format tsv" 2>/dev/null | sed -n '1s/\t/ /gp')"
	done < <(grep ' => ' interface.txt) >"$out"
	[[ -s $out ]]
	grep ' => ' interface.txt | diff -u - "$out"
}
