# Shared by the tests of the JSON readers.

# records FILE: the stack, time, duration and values of each sample.
records() {
	pt-decode "$1" | awk -F'\t' '
		$1 == "F" { name[$2] = $3 }
		$1 == "N" { path[$2] = ($3 ? path[$3] ";" : "") name[$4] }
		$1 == "S" {
			printf "%s", path[$2]
			for (i = 5; i <= NF; i++) printf "\t%s", $i
			print ""
		}'
}

# lines_of KIND FILE: the stream's lines of that kind, without it.
lines_of() {
	pt-decode "$2" | sed -n "s/^$1\t//p"
}

# refused PATTERN [OPTION...]: pt-decode fails on standard input, saying so.
refused() {
	local status=0

	pt-decode "${@:2}" >/dev/null 2>refusal || status=$?
	cat refusal
	[[ $status == 2 ]]
	grep -q -- "$1" refusal
}
