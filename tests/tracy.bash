# Small Tracy captures, written table by table in the layout of 0.9.0.

# le SIZE NUMBER...: little-endian integers.
le() {
	local size=$1 n hex escapes=""

	for n in "${@:2}"; do
		printf -v hex %016x "$n"
		escapes+="\\x${hex:14:2}\\x${hex:12:2}\\x${hex:10:2}\\x${hex:8:2}"
		escapes+="\\x${hex:6:2}\\x${hex:4:2}\\x${hex:2:2}\\x${hex:0:2}"
		escapes=${escapes:0:${#escapes}-4*(8-size)}
	done
	printf %b "$escapes"
}

zeros() {
	head -c "$1" /dev/zero
}

# zone START CHILDREN [LOCATION]: the fields before a zone's children. Each time
# in a thread is the difference from the one before.
zone() {
	le 2 "${3:--1}"
	le 8 "$1"
	le 4 0 "$2"
}

# tables: the unpacked data of a capture with one thread and a vsync frame set.
# The files zones and samples, if they exist, hold that thread's lists.
tables() {
	local text handle=0

	printf 'tracy\0\11\0'
	le 8 0 0 0 1000 0 7 125000 # the last time, the pid, the sampling period
	zeros $((17 + 6 * 8))
	le 8 7 900 1 # a crash: its thread, time and cause
	zeros 4
	le 8 1 $((1 << 63))
	le 1 1
	le 8 3
	for _ in 1 2 3; do le 8 100 && zeros 4; done
	le 8 6
	for text in Segfault work main inlined game.c /opt/game; do
		le 8 $((++handle)) ${#text}
		printf %s "$text"
	done
	le 8 1 1 1 0 0 0 0 0 0 1 # a static string, and a run-time location
	zeros 9
	le 8 1 && le 1 3
	zeros $((17 + 7 * 8))
	le 8 1 7
	zeros 17
	if [[ -e zones ]]; then cat zones; else zeros 4; fi
	zeros 8
	if [[ -e samples ]]; then cat samples; else zeros 16; fi
	zeros $((6 * 8))
	# Stack 1 is main, work and inlined. Stack 2 is main and an unnamed address.
	le 8 2
	le 2 2 && le 8 0x20 0x10
	le 2 2 && le 8 0x3fffffff81000000 0x10
	le 8 2
	le 8 0x10 && le 1 1 && le 3 6 3 5 && le 4 30 0 0
	le 8 0x20 && le 1 2 && le 3 6 4 5 && le 4 10 0 0 && le 3 2 5 && le 4 20 0 0
	zeros $((4 + 8 * (4 + 256 + 9)))
}

# pack FILE: that data as a capture, in one LZ4 block that has only literals.
pack() {
	local size extra

	size=$(wc -c <"$1")
	extra=$(((size - 15) / 255))
	printf 'tlZ\4'
	le 4 $((size + extra + 2))
	printf '\360'
	zeros "$extra" | tr '\0' '\377'
	le 1 $(((size - 15) % 255))
	cat "$1"
}

# capture FILE: write the capture.
capture() {
	tables >unpacked
	pack unpacked >"$1"
}
