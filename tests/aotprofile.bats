#!/usr/bin/env bats
# Mono AOT profiles, in and out. Counts and names are aprofutil's.

load helper

AOT=$BATS_TEST_DIRNAME/data/aotprofile

methods() {
	pt-decode "$@" | awk -F'\t' '
		$1 == "F" { name[$2] = $3 }
		$1 == "N" { leaf[$2] = name[$4] }
		$1 == "S" { print leaf[$2] }'
}

number() {
	printf '%b' "$(printf '\\x%02x' $(($1 & 255)) $(($1 >> 8 & 255)) \
		$(($1 >> 16 & 255)) $(($1 >> 24 & 255)))"
}

string() {
	number ${#1}
	printf %s "$1"
}

# The records, each with its id first. A GINST of -1 is none.
header() { printf 'AOTPROFILE\0\0\1\0'; }
image() { printf '\1' && number "$1" && string "$2" && string "$3"; }
class() {
	printf '\2' && number "$1" && printf '\22'
	number "$2" && number "$3" && string "$4"
}
ginst() {
	local id

	printf '\3' && number "$1" && number $(($# - 1))
	for id in "${@:2}"; do number "$id"; done
}
method() {
	printf '\4' && number "$1" && number "$2" && number "$3" && number 0
	string "$4" && string "$5"
}
trailer() { printf '\0\0\0\0\0'; }

@test "each method is one sample, under its module and its type" {
	pt-top --format tsv "$AOT/shop.aotprofile" >top
	[[ $(sum self <top) == 420 ]]
	[[ $(cell Shop total <top) == 75 ]]
	[[ $(cell 'Shop.Box`1<System.Int32>' total <top) == 5 ]]
	[[ $(cell 'Shop.Mid/Deep' total <top) == 4 ]]
	[[ $(cell 'void Shop.Renderer:Render (int,string)' self <top) == 1 ]]
	[[ $(cell 'int Shop.Renderer:Size<System.Int64> ()' self <top) == 1 ]]
}

@test "a name goes before the parenthesis that matches the last" {
	{
		header && image 0 A 1 && class 1 0 -1 .T
		method 2 1 -1 f 'bool(*(),string)'
		method 3 1 -1 g 'void modreq(Init)(bool)'
		trailer
	} >a.aprof
	same_as methods a.aprof <<-'EOF'
		bool A.T:f (*(),string)
		void modreq(Init) A.T:g (bool)
	EOF
}

@test "a profile loses nothing to its own format, through the stream too" {
	for file in shop.aotprofile unicode.aotprofile app-1.aprof; do
		pt-decode <"$AOT/$file" >want
		pt-encode -o again.aotprofile <want 2>stderr
		pt-decode <again.aotprofile | cmp - want
		[[ ! -s stderr ]]
	done
}

@test "any bytes in names, and any nesting of arguments, come back the same" {
	{
		header && image 0 'a|b%1' 'm;{' && class 1 0 -1 $'x{\t;}\\'
		ginst 2 && class 3 0 2 Empty && ginst 4 1 3 && class 5 0 4 Pair
		ginst 6 5 1 && method 7 5 6 'f=g' 'void()'
		method 8 5 6 'f=g' 'void()' && trailer
	} >odd.aprof
	pt-decode odd.aprof | pt-encode --to aotprofile | cmp - odd.aprof
}

@test "a stripped assembly stays only as a generic argument of what is kept" {
	pt-filter --exact --exclude-module App "$AOT/app-1.aprof" |
		pt-encode -o stripped.aprof
	diff <(methods "$AOT/app-1.aprof" | grep -v ' App\.App:') \
		<(methods stripped.aprof)
	methods stripped.aprof | grep -F 'Same<App.Point>'
	run -1 grep -c Main stripped.aprof
}

@test "a merged profile has each method once, in the order first seen" {
	methods "$AOT"/app-[12].aprof | awk '!seen[$0]++' >want
	grep Größe want
	pt-merge "$AOT"/app-[12].aprof "$AOT/app-1.aprof" |
		pt-encode --to aotprofile | methods | diff want -
	pt-encode --to aotprofile "$AOT"/app-[12].aprof | methods | diff want -
}

@test "a method of a rebuilt assembly is the same method" {
	{
		header && image 0 A old && class 1 0 -1 N.T
		method 2 1 -1 f 'void()'
	} >start
	{ cat start && trailer; } >old.aprof
	{
		header && image 0 A new && class 1 0 -1 N.T
		method 2 1 -1 g 'void()' && method 3 1 -1 f 'void()' && trailer
	} >new.aprof
	pt-merge old.aprof new.aprof | pt-encode --to aotprofile |
		cmp - <(cat start && method 3 1 -1 g 'void()' && trailer)
}

@test "profiles joined with cat are both read" {
	cat "$AOT/shop.aotprofile" "$AOT/unicode.aotprofile" >both
	[[ $(methods both | wc -l) == 500 ]]
}

@test "what has no Mono methods is refused, and nothing is written" {
	echo 'main;work 3' >cpu.folded
	run -2 --separate-stderr pt-encode --to aotprofile cpu.folded
	[[ $stderr == *"no stack ends in a method of a Mono AOT profile"* ]]
	[[ -z $output ]]
}

@test "a type expression that was edited into nonsense is refused" {
	pt-decode "$AOT/shop.aotprofile" | sed 's/}$//' >edited
	run -2 pt-encode -o out.aprof edited
	[[ $output == *"is malformed" ]]
	[[ ! -e out.aprof ]]
}

@test "a file from the old C# writer is refused with that cause" {
	run -2 --separate-stderr pt-top "$AOT/unicode-miswritten.aprof"
	[[ $stderr == *"byte 636: "*"counts characters, not bytes"*"old C# writer"* ]]
}

@test "a cut, a bad reference and an unknown record each name their byte" {
	head -c 3000 "$AOT/unicode.aotprofile" >cut.aprof
	run -2 pt-top cut.aprof
	[[ $output == *"cut.aprof: byte "*": cut short: "* ]]
	{ header && image 0 A 1 && method 1 0 -1 f 'void()' && trailer; } >bad
	run -2 pt-top bad
	[[ $output == *"byte 34: corrupt: no earlier TYPE record has the id 0" ]]
	{ header && printf '\11'; } >bad
	run -2 pt-top bad
	[[ $output == *"byte 14: corrupt: a record is of the unknown kind 9" ]]
}

@test "arguments that double at each level meet the limit on names" {
	{
		header && image 0 A 1 && class 1 0 -1 T
		for ((id = 2; id < 80; id += 2)); do
			ginst $id $((id - 1)) $((id - 1)) && class $((id + 1)) 0 $id T
		done
		trailer
	} >bomb
	run -2 pt-top bomb
	[[ $output == *"a name is longer than the limit"* ]]
}
