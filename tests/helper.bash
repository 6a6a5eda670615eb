# Loaded by every .bats file. Each test starts in an empty folder of its own,
# with the built tools on its PATH.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$(cd "$ROOT" && cd "${PT_BUILD:-build}" && pwd)
DATA=$ROOT/tests/data
GAME=$DATA/game.prof
PATH=$BUILD/bin:$PATH
export ROOT BUILD DATA GAME PATH
# A sanitizer's report must not pass for one of our own exit codes.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
export TSAN_OPTIONS=exitcode=99

setup() {
	set -o pipefail
	cd "$BATS_TEST_TMPDIR" || return
}

# tabs: standard input with each | as a tab, for streams and tables in tests.
tabs() {
	tr '|' '\t'
}

# same_as COMMAND...: it prints exactly standard input, in which | is a tab.
same_as() {
	local got=$BATS_TEST_TMPDIR/same_as.out

	"$@" >"$got" </dev/null
	diff -u <(tabs) "$got"
}

# cell ROW COLUMN: from the tsv on standard input, the cell in that column of
# each row whose name is ROW. Fails if there is none.
cell() {
	ROW=$1 COLUMN=$2 awk -F'\t' '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		$at["name"] == ENVIRON["ROW"] && ENVIRON["COLUMN"] in at {
			print $at[ENVIRON["COLUMN"]]
			found = 1
		}
		END { exit !found }'
}

# sum COLUMN: the sum of that column of the tsv on standard input.
sum() {
	COLUMN=$1 awk -F'\t' '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		{ sum += $at[ENVIRON["COLUMN"]] }
		END { printf "%.0f\n", sum }'
}

# on_terminal COLUMNS COMMAND: run a shell command on a terminal that wide.
on_terminal() {
	TERM=xterm script -qec "stty cols $1; unset COLUMNS; $2" /dev/null \
		</dev/null | tr -d '\r'
}

# needs_plain_build: skip where a sanitizer's use of memory or time is in the way.
needs_plain_build() {
	[[ -z ${PT_SANITIZED-} ]] || skip "not under a sanitizer"
}
