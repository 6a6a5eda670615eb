load helper

PPROF=$DATA/pprof

# Protobuf, as escapes for printf: a varint, a number field, a message field.
varint() {
	local n=$1

	while ((n < 0 || n > 127)); do
		printf '\\x%02x' $((n & 127 | 128))
		n=$((n >> 7 & 0x1ffffffffffffff))
	done
	printf '\\x%02x' "$n"
}

number() {
	varint $(($1 << 3)) && varint "$2"
}

message() {
	varint $(($1 << 3 | 2)) && varint $((${#2} / 4)) && printf %s "$2"
}

# numbers FIELD N...: a message whose fields 1, 2, 3... are these.
numbers() {
	local field=$1 i=0 n

	shift
	message "$field" "$(for n; do number $((++i)) "$n"; done)"
}

# sample VALUE LOCATION...: leaf first.
sample() {
	local value=$1 id

	shift
	message 2 "$(for id; do number 1 "$id"; done && number 2 "$value")"
}

# location ID FUNCTION...: innermost first.
location() {
	local id=$1 f

	shift
	message 4 "$(number 1 "$id" && for f; do numbers 4 "$f"; done)"
}

# profile STRING...: the fields on standard input, a column n/count, and the
# strings, which count from 3.
profile() {
	local s

	printf %b "$(numbers 1 1 2)$(cat)"
	for s in '' n count "$@"; do
		printf '2%b%s' "$(varint ${#s})" "$s"
	done
}

# Each function and location N has the Nth of the strings.
named() {
	local i

	for ((i = 1; i <= $1; i++)); do
		numbers 5 "$i" $((i + 2)) && location "$i" "$i"
	done
}

# The stream without the name of its input.
decoded() {
	pt-decode "$@" | sed '1s/\tsource=[^\t]*//'
}

# Each record as "STACK VALUE".
stacks() {
	pt-decode "$@" | awk -F'\t' '
		$1 == "F" { name[$2] = $3 }
		$1 == "N" { path[$2] = ($3 ? path[$3] ";" : "") name[$4] }
		$1 == "S" { print path[$2], $7 }'
}

# refuses PATTERN STRING...: the profile made of standard input is an error.
refuses() {
	local pattern=$1

	shift
	profile "$@" >bad
	run -2 --separate-stderr pt-decode bad
	[[ $stderr == "pt-decode: bad: byte "[0-9]*": "$pattern ]]
}

@test "a Go CPU profile has the numbers that pprof gives" {
	pt-top --format tsv "$PPROF/go-cpu.pb.gz" >top
	[[ $(sum self <top) == 2940000000 ]]
	[[ $(cell main.step self <top) == 30000000 ]]
	[[ $(cell main.step total <top) == 1050000000 ]]
}

@test "plain, gzip, zstd and LZ4 are one profile, from a pipe too" {
	decoded "$PPROF/go-cpu.pb.gz" >want
	grep -q main.main want
	gzip -dc "$PPROF/go-cpu.pb.gz" | decoded | cmp - want
	decoded <"$PPROF/go-cpu.pprof.zst" | cmp - want
	decoded "$PPROF/go-cpu.pprof.lz4" | cmp - want
}

@test "the default metric is the one named, else the last" {
	[[ $(pt-top --format tsv "$PPROF/go-heap.pb.gz" | sum self) == 1727390 ]]
	{ numbers 1 3 2 && message 2 "$(number 2 5 && number 2 7)"; } >fields
	profile other <fields >last
	{ cat fields && number 14 1; } | profile other >first
	[[ $(pt-top --format tsv last | sum self) == 7 ]]
	[[ $(pt-top --format tsv first | sum self) == 5 ]]
}

@test "two columns of one name stay apart" {
	{ numbers 1 1 2 && message 2 "$(number 2 5 && number 2 7)"; } | profile >p
	[[ $(pt-top --format tsv -m n p | sum self) == 5 ]]
	[[ $(pt-top --format tsv -m n_2 p | sum self) == 7 ]]
}

@test "values and the period are put in base units" {
	{
		numbers 1 3 4 && numbers 11 3 4 && number 12 10
		message 2 "$(number 2 1 && number 2 -7)"
	} | profile wall microseconds >p
	[[ $(pt-top --format tsv p | sum self) == -7000 ]]
	pt-decode p | grep -q 'period=10000.period_type=wall.period_unit=nanoseconds'
}

@test "inlined functions are frames, and share their location again" {
	{ named 3 && location 4 3 2 && sample 5 4 1 && sample 1 3 2 1; } |
		profile main outer inner >p
	same_as stacks p <<-'END'
		main;outer;inner 5
		main;outer;inner 1
	END
	[[ $(pt-decode p | grep -c 'inline=1') == 1 ]]
	pt-encode --to pprof p | decoded | cmp - <(decoded p)
}

@test "ids may be sparse, lists packed or not, and unknown fields anywhere" {
	{
		numbers 5 -1 3 && numbers 5 1 4 && location $((1 << 40)) -1
		location 1 1 && number 99 1 && printf '\\xa5\\x06\\x01\\x02\\x03\\x04'
		message 2 "$(message 1 "$(varint 1 && varint 1)" && number 9 9 &&
			number 1 $((1 << 40)) && message 2 "$(varint 4)")"
		sample 2
	} | profile main leaf >p
	same_as stacks p <<-'END'
		main;leaf;leaf 4
		 2
	END
}

@test "a location without a name is called after its mapping" {
	{
		numbers 3 1 4096 8192 0 3 && numbers 3 2 0 0 0 4
		numbers 4 1 1 4100 && numbers 4 2 2 8 && numbers 4 3 77 9
		sample 1 3 2 1
	} | profile /lib/libc.so.6 '[vdso]' >p
	[[ $(stacks p) == '[libc.so.6];[vdso];[unknown] 1' ]]
}

@test "thread labels become threads and stay labels" {
	pt-decode "$PPROF/python-ddtrace.pb.gz" >stream
	grep -qx $'T\t1\tworker-0\ttid=29125' stream
	grep -q $'^L\t1\t.*\tthread name=worker-0' stream
}

@test "labels keep numbers, units and repeats; a key alone is no label" {
	message 2 "$(number 2 1 && numbers 3 3 4 && numbers 3 3 5 &&
		numbers 3 4 0 -5 && numbers 3 5 0 0 2 && numbers 3 4)" |
		profile key a b >p
	pt-decode p | grep -qx $'L\t1\tkey=a\tkey=b\ta#=-5\tb#count=0'
}

@test "linker names are demangled unless --no-demangle" {
	{ named 5 && sample 1 5 4 3 2 1; } | profile _ZN1a1fIiEEvT_ __Z3macv \
		_ZN4core3fmt5write17h0123456789abcdefE _Z3foov@plt _Zebra >p
	[[ $(stacks p) == 'void a::f<int>(int);mac();core::fmt::write;foo()@plt;_Zebra 1' ]]
	[[ $(stacks --no-demangle p) == '_ZN1a1fIiEEvT_;__Z3macv;_ZN4core'* ]]
	pt-decode p | grep -q 'system_name=_ZN1a1fIiEEvT_'
}

@test "a linker name of over a thousand bytes is demangled" {
	name=$(printf 'x%.0s' {1..1500})
	{ named 1 && sample 1 1; } | profile "_Z1500${name}v" >p
	[[ $(stacks p) == "$name() 1" ]]
}

@test "a linker name that would overflow the demangler's stack stays as it is" {
	name=_Z1fIiEvN1a$(printf 'IE%.0s' {1..900})E$(printf 'RT_%.0s' {1..740})
	{ named 2 && sample 1 2 1; } | profile "$name" _Z1gv >p
	[[ $(stacks p) == "$name;g() 1" ]]
}

@test "a linker name that would never be demangled is given up, with a warning" {
	conversions=_Z$(printf 'N1acvT_I%.0s' {1..40})i$(printf 'EE%.0s' {1..40})v
	for name in _RMINvC1a1bFGzzzzzzzzzz_EuEu "$conversions"; do
		{ named 3 && sample 1 3 2 1; } | profile _Z1fv "$name" _Z1gv >p
		[[ $(stacks p 2>stderr) == "f();$name;_Z1gv 1" ]]
		grep -q '^pt-decode: p: demangling took over 250 ms' stderr
	done
	pt-merge -j 2 p p >merged 2>stderr
	[[ $(grep -c 'demangling took' stderr) == 2 ]]
}

@test "drop_frames cuts at the first marked frame under an unmarked one" {
	{
		named 6 && number 7 9 && number 8 7 && location 7 4 3 2
		sample 1 4 3 2 1 && sample 2 3 1 && sample 3 4 5 2 && sample 4 4 7
		sample 5 4 6 2
	} | profile d1 u d2 x dk 'd3(int)' 'd.' >p
	same_as stacks p <<-'END'
		d1;u 1
		d1;d2 2
		u;dk;x 3
		u 4
		u 5
	END
}

@test "a drop_frames that is no pattern is ignored with a warning" {
	{ named 2 && number 7 5 && sample 1 2 1; } | profile a b '(' >p
	run -0 --separate-stderr stacks p
	[[ $output == 'a;b 1' ]]
	[[ $stderr == 'pt-decode: p: ignored drop_frames'* ]]
}

@test "a location of many inlined functions can be used again" {
	# shellcheck disable=SC2046
	{ named 2 && location 3 $(yes 2 | head -n 40) && sample 1 3 1 &&
		sample 2 1 3 1; } | profile a b >p
	many=$(printf ';b%.0s' {1..40})
	same_as stacks p <<-END
		a$many 1
		a$many;a 2
	END
}

@test "function ids that are all 0 are numbered, with a warning" {
	{ numbers 5 0 3 && numbers 5 0 4 && location 1 2 1 && sample 1 1; } |
		profile a b >p
	run -0 --separate-stderr stacks p
	[[ $output == 'a;b 1' ]]
	[[ $stderr == 'pt-decode: p: all function ids are 0'* ]]
}

@test "damage is an error that says where and what" {
	refuses 'a sample names location 9, which is missing' < <(sample 1 9)
	refuses 'a line names function 9, *' < <(location 1 9)
	refuses 'a function names string 9, *' < <(numbers 5 1 9)
	refuses 'a function has the id 0' < <(numbers 5 0 && numbers 5 2)
	refuses 'a location repeats the id 1*' < <(location 1 && location 1)
	refuses 'a sample has 0 values for 1 sample type' < <(message 2 '')
	refuses 'a sample is cut short' < <(message 2 '\x10\x80')
	refuses 'a mapping has a field of the wrong wire type' \
		< <(message 3 "$(message 1 '')")
}

@test "two profiles in one file are refused as that" {
	run -2 --separate-stderr pt-decode "$PPROF/go-written-twice.pb.gz"
	[[ $stderr == *'more than one profile'* ]]
}

@test "a plain profile that is cut short is known as one" {
	gzip -dc "$PPROF/go-cpu.pb.gz" >whole
	head -c 2000 whole >part
	run -2 --separate-stderr pt-decode part
	[[ $stderr == 'pt-decode: part: byte '*': the profile is cut short'* ]]
}

@test "--keep-going keeps the samples before a bad one" {
	{ named 2 && sample 3 2 1 && sample 1 9; } | profile a b >p
	run -2 --separate-stderr stacks --keep-going p
	[[ $output == 'a;b 3' ]]
}

@test "a profile counts against --max-memory" {
	run -2 --separate-stderr pt-decode --max-memory 100k "$PPROF/go-cpu.pb.gz"
	[[ $stderr == *'memory limit'* ]]
}

@test "a long string that is named again and again meets the memory limit" {
	for i in {1..30}; do
		numbers 5 "$i" 1 3
	done | profile "$(printf '%100000s' '')" >p
	run -2 --separate-stderr pt-decode --max-memory 2M p
	[[ $stderr == *'memory limit'* ]]
}

@test "to its own format a profile loses nothing, and says nothing" {
	for file in "$PPROF"/{go-{cpu,heap,goroutine},py*,cpp*,node*,run1}.pb.gz; do
		pt-decode "$file" | pt-encode -o again.pb.gz 2>stderr
		gzip -t again.pb.gz
		[[ ! -s stderr ]]
		decoded again.pb.gz | cmp - <(decoded "$file")
	done
}

@test "odd parts of a profile survive too" {
	tabs >in.pts <<-'STREAM'
		PT|1|format=pprof|start=17|clock=unix|default=a|comment=one\n\ntwo|doc_url=http://x|program=/unused|build_id=ab
		V|a|count
		V|b|widgets
		M|1|/lib/c.so|start=0x1000|limit=0x2000|offset=0x0|has=inlining
		F|1|f\x01|1|f.c|-3|0xffffffffffffffff|start_line=2|system_name=g|column=4|folded=1
		N|1|0|1
		L|1|empty=|zero#=0
		S|1|0|1|||-9223372036854775808|9223372036854775807
		S|1|0|1|||0
		END|total.a=9223372036854775808|total.b=9223372036854775807
	STREAM
	pt-encode --to pprof in.pts | decoded | diff - in.pts
}

@test "spans become wall and calls, with threads as labels" {
	run -0 --separate-stderr pt-encode "$GAME" -o game.pprof
	[[ $stderr == *'lost, as pprof cannot hold them: times'* ]]
	gzip -t <game.pprof
	pt-top --by thread,function --format tsv "$GAME" >want
	pt-top --by thread,function --format tsv game.pprof | diff - want
	pt-decode game.pprof >stream
	grep -q $'^L\t1\tthread=.*\tthread_id=' stream
	[[ $(grep '^V' stream | cut -f2 | xargs) == 'calls wall' ]]
}

@test "names from other formats are written as UTF-8, with a warning" {
	printf 'PT|1\nV|n|count\nF|1|caf\\xe9|0|||\nN|1|0|1\nS|1|0|0|||1\nEND\n' |
		tabs >in.pts
	run -0 --separate-stderr pt-encode in.pts -o out.pb
	[[ $stderr == *'UTF-8'* ]]
	gzip -dc <out.pb | grep -aqF 'caf\xe9'
}

@test "an inlined frame whose caller is hidden keeps its own address" {
	pt-filter --hide main.step "$PPROF/go-cpu.pb.gz" >in.pts
	pt-top --by address --format tsv in.pts >want
	grep -q 0x want
	pt-encode --to pprof in.pts | pt-top --by address --format tsv | diff - want
}

@test "a profile too large for the caches is read and written the same" {
	samples=$("$BUILD/bench/make-pprof" 60000 large.pb.gz)
	pt-decode large.pb.gz >stream
	(($(grep -c '^N' stream) > 600000))
	[[ $(grep '^S' stream | cut -f2 | sort -u | wc -l) == 60000 ]]
	[[ $(pt-top -m samples --format tsv stream | sum self) == "$samples" ]]
	pt-encode --to pprof stream | cmp - <(pt-encode --to pprof large.pb.gz)
}

@test "a function without a name takes its system name" {
	same_as pt-encode --to folded "$PPROF/system-name-only.pb" <<<'main;compute 7'
}

@test "drop_frames matches a template without its arguments and return type" {
	same_as pt-encode --to folded "$PPROF/spec-drop-template.pb" <<<'main 5'
}

@test "the percentages of a comparison are of its base" {
	pt-decode "$PPROF/diff-base.pb" | tail -n 1 | grep -q '=200$'
}

@test "the default is the last column that has data" {
	printf '%b' "$(numbers 1 1 2)$(numbers 1 3 2)" \
		"$(message 2 "$(number 1 1 && number 2 7 && number 2 0)")" \
		"$(location 1 1)$(numbers 5 1 4)" \
		'\x32\x00\x32\x03cpu\x32\x05count\x32\x04idle\x32\x01f' >in.pb
	same_as pt-encode --to folded in.pb <<<'f 7'
}

@test "a profile whose last column is empty still goes with its fellows" {
	local idle

	for idle in 0 5; do
		printf '%b' "$(numbers 1 1 2)$(numbers 1 3 2)" \
			"$(message 2 "$(number 1 1 && number 2 7 && number 2 "$idle")")" \
			"$(location 1 1)$(numbers 5 1 4)" \
			'\x32\x00\x32\x03cpu\x32\x05count\x32\x04idle\x32\x01f' >"$idle.pb"
	done
	same_as pt-encode --to folded 5.pb 0.pb 5.pb <<<'f 10'
	[[ $(pt-diff --format tsv 5.pb 0.pb | cell f delta) == -5 ]]
	# Here cpu did not grow, but idle did.
	run -2 pt-diff --fail-above 5 0.pb 5.pb
	[[ $output == *"choose with -m from: cpu, idle" ]]
	pt-encode -m cpu 5.pb -o cpu.pb
	run -2 pt-top 5.pb cpu.pb
}

@test "strings are written as UTF-8, even if a pprof profile's were not" {
	printf 'PT|1|format=pprof\nV|n|count\nL|1|k=\\x80\\xfe\nS|0|0|1|||1\nEND\n' | tabs >in.pts
	pt-encode --to pprof in.pts | gzip -d >out
	grep -aqF '\x80\xfe' out
	LC_ALL=C run -1 grep -a $'\x80\xfe' out
}

@test "fractions are rounded so that the total stays" {
	printf 'main;%s 0.4\n' a b c d e >in
	[[ $(pt-encode --to pprof in | pt-top --format tsv | sum self) == 2 ]]
}
