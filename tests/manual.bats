#!/usr/bin/env bats
# The manual says what the tools do.

load helper

# example COMMAND OUTPUT: it succeeds, and prints that if any is given. A line
# of three dots stands for any lines.
example() {
	local got line pattern=""

	examples=$((examples + 1))
	echo "\$ $1"
	got=$(eval "set +e; $1") || return
	[[ -n $2 ]] || return 0
	while IFS= read -r line; do
		if [[ $line == ... ]]; then
			pattern+='*'
		else
			pattern+=$(printf %q "$line"$'\n')
		fi
	done <<<"$2"
	# The first line of the output has lost its indentation.
	got=${got#"${got%%[! ]*}"}$'\n'
	eval "[[ \$got == $pattern ]]" || { echo "$got" && false; }
}

run_examples() {
	local examples=0

	cp -R "$DATA" "${1##*/}.d"
	awk -f "$ROOT/tests/examples.awk" "$1" >"${1##*/}.sh"
	cd "${1##*/}.d" || return
	# shellcheck source=/dev/null
	source "../${1##*/}.sh"
	cd .. || return
	((examples > 0))
}

# The flags in a tool's --help, one a line.
flags_of() {
	"$1" --help | awk '/^  (-., |    )--/ {
		if ($1 ~ /,$/) print substr($1, 1, 2)
		print $1 ~ /,$/ ? $2 : $1
	}'
}

@test "the examples of each tool's page run, and print what it shows" {
	for page in "$ROOT"/man/*.[15]; do
		run_examples "$page"
	done
}

@test "the tour and the README run, and print what they show" {
	run_examples "$ROOT/man/pt.7"
	run_examples "$ROOT/README.md"
}

@test "an example with other output is caught" {
	run -1 example 'echo 1; echo 2' $'1\n3'
	run -1 example 'echo 1; echo 2' '1'
	run -1 example 'echo 1; false' '1'
	run -0 example 'seq 5' $'1\n...\n5'
}

# The flags that a page defines, one a line.
flags_in_page() {
	awk '/^\.It Fl/ {
		for (i = 2; i < NF; i++)
			if ($i == "Fl") print "-" $(i + 1)
	}' "$ROOT/man/$1" | sort -u
}

@test "every flag is in the tool's page, or is shared and in pt(7)" {
	flags_in_page pt.7 >shared
	for tool in "$BUILD"/bin/pt-*; do
		echo "$tool"
		flags_of "$tool" | sort -u >help
		grep -qx -e --version help
		flags_in_page "${tool##*/}.1" >page
		[[ $(sort -u page shared | comm -13 - help) == "" ]]
		# A page may say more about a filter, but invents no flag.
		[[ $(flags_of pt-filter | sort -u - help | comm -13 - page) == "" ]]
	done
}

@test "every limit is in pt(7)" {
	limits=$(grep -c '^#define PT_[A-Z_]* ' "$ROOT/lib/base/limits.h")
	[[ $(sed -n '/^\.Sh LIMITS/,/^\.El/p' "$ROOT/man/pt.7" | grep -c '^\.It [^S]') == "$limits" ]]
}

@test "no page has text that mdoc takes for markup" {
	awk -f "$ROOT/tests/macros.awk" "$ROOT"/man/*.[157]
}

@test "each kind of macro accident is caught" {
	while IFS= read -r line; do
		echo "$line"
		run -1 awk -f "$ROOT/tests/macros.awk" <<<"$line"
	done <<-'END'
		.Ss In a browser
		.It An empty file
		.It No frames
		.Pq Ql new , Ql gone No or empty
		.It a name Pq else it stays Ta 4 KiB
		.Ql ;
		.Ql say "yes"
		'tis a request
	END
	run -0 awk -f "$ROOT/tests/macros.awk" <<<'.Ss \&In a browser'
}
