#include "format/unsupported.h"

#include "base/array.h"
#include "base/bytes.h"

#define VIA_PPROF "; convert it with: pprof -proto BINARY FILE >out.pb.gz"
#define VIA_SPEEDSCOPE "; open it in speedscope, export it, and read that"
#define NOT_READ ", which pt does not read"

/* In a shape, # is one or more digits and * the rest of a word. */
static bool
has_shape(struct pt_str s, const char *shape)
{
	size_t at = 0;

	for (; *shape != '\0'; shape++) {
		size_t start = at;

		if (*shape == '#')
			while (at < s.len && s.p[at] >= '0' && s.p[at] <= '9')
				at++;
		else if (*shape == '*')
			while (at < s.len && s.p[at] != ' ' && s.p[at] != '\n')
				at++;
		else if (at < s.len && s.p[at] == *shape)
			at++;
		if (at == start)
			return false;
	}
	return true;
}

/* The words 0, 3, 0 or 1, period, 0, of either width and byte order. */
static bool
is_legacy_cpu(struct pt_str s)
{
	for (size_t width = 4; width <= 8 && s.len >= 5 * width; width += 4) {
		uint64_t word[5];

		for (size_t i = 0; i < PT_COUNT(word); i++)
			word[i] = width == 4 ? pt_load32(s.p + 4 * i) :
					       pt_load64(s.p + 8 * i);
		if (word[0] == 0 && word[3] != 0 && word[4] == 0 &&
		    (word[1] == 3 || word[1] == (uint64_t)3 << 8 * (width - 1)))
			return true;
	}
	return false;
}

/* A marshalled dict whose first key is a tuple of three. */
static bool
is_pstats(struct pt_str s)
{
	return s.len >= 3 && (s.p[0] & 0x7f) == '{' &&
	    ((s.p[1] & 0x7f) == ')' || (s.p[1] & 0x7f) == '(') && s.p[2] == 3;
}

static bool
mentions(struct pt_str s, const char *text)
{
	return pt_str_find(pt_str(s.p, PT_MIN(s.len, 1024)), pt_cstr(text)) !=
	    NULL;
}

static bool
is_ghc_text(struct pt_str s)
{
	return mentions(s, "Time and Allocation Profiling Report");
}

static bool
is_ghc_json(struct pt_str s)
{
	return pt_str_starts(s, "{") && mentions(s, "\"program\"") &&
	    mentions(s, "\"rts_arguments\"");
}

static bool
is_callgrind(struct pt_str s)
{
	return pt_str_starts(s, "# callgrind format") ||
	    pt_str_starts(s, "events: ") ||
	    (mentions(s, "\nevents: ") &&
		(pt_str_starts(s, "version: ") || mentions(s, "cmd: ")));
}

static bool
is_v8_heap(struct pt_str s)
{
	return pt_str_starts(s, "{") &&
	    ((mentions(s, "\"head\"") && mentions(s, "\"selfSize\"")) ||
		(mentions(s, "\"snapshot\"") &&
		    mentions(s, "\"node_fields\"")));
}

static bool
is_ftrace(struct pt_str s)
{
	return pt_str_starts(s, "# tracer: ");
}

static bool
is_gecko(struct pt_str s)
{
	return pt_str_starts(s, "{") && mentions(s, "\"meta\"") &&
	    (mentions(s, "\"preprocessedProfileVersion\"") ||
		mentions(s, "\"stackwalk\""));
}

static bool
is_jfr(struct pt_str s)
{
	return s.len >= 4 && memcmp(s.p, "FLR", 4) == 0;
}

static bool
is_massif(struct pt_str s)
{
	return pt_str_starts(s, "desc: ") && mentions(s, "\ntime_unit: ");
}

static bool
is_perf_report(struct pt_str s)
{
	return pt_str_starts(s, "#") &&
	    (pt_str_find(s, PT_STR("\n# Overhead  ")) != NULL ||
		pt_str_find(s, PT_STR("\n# Children  ")) != NULL);
}

/* Text that would be read as one long line. JSON does not mind. */
static bool
has_bare_returns(struct pt_str s)
{
	size_t returns = 0;

	if (pt_str_starts(s, "{") || pt_str_starts(s, "["))
		return false;
	/* The last two bytes may be a line's proper end. */
	for (size_t i = 0; i + 2 < s.len; i++) {
		if (s.p[i] == '\r')
			returns++;
		else if ((unsigned char)s.p[i] < ' ' && s.p[i] != '\t')
			return false;
	}
	return returns > 0;
}

static const struct {
	const char *shapes[4];
	bool (*test)(struct pt_str);
	const char *refusal;
} known[] = {
    {{"PERFILE2", "2ELIFREP"}, NULL,
	"this is a binary perf.data; convert it with: perf script -i FILE"},
    {{NULL}, is_pstats,
	"this is Python cProfile (pstats) data" NOT_READ
	"; convert it with: flameprof --format=log FILE"},
    {{NULL}, is_perf_report,
	"this is a table from perf report; pt reads the output of: perf script -i perf.data"},
    {{NULL}, is_ghc_text,
	"this is a GHC (Haskell) text report" NOT_READ
	"; record with +RTS -pj, open that in speedscope, export it, and read that"},
    {{NULL}, is_ghc_json,
	"this is a GHC (Haskell) profile" NOT_READ VIA_SPEEDSCOPE},
    {{"gmon\1"}, NULL,
	"this is gprof data (gmon.out)" NOT_READ "; see: gprof BINARY FILE"},
    {{NULL}, is_legacy_cpu,
	"this is a legacy gperftools CPU profile" VIA_PPROF},
    {{"heap profile: "}, NULL,
	"this is a legacy heap profile of gperftools or Go (debug=1)" VIA_PPROF},
    {{"heap_v2/#"}, NULL,
	"this is a jemalloc heap profile; convert it with: jeprof --collapsed BINARY FILE"},
    {{"* profile: total #", "--- mutex:", "--- contention:"}, NULL,
	"this is a legacy text profile of Go (debug=1); fetch it again without debug=, or convert it with: go tool pprof -proto BINARY FILE >out.pb.gz"},
    {{"--- contentionz ", "--- threadz #", "--- Thread ", "--- heapz #"}, NULL,
	"this is a legacy text profile" VIA_PPROF},
    {{"goroutine # ["}, NULL,
	"this is a Go stack dump (debug=2); fetch the goroutine profile without debug="},
    {{"go #.# trace"}, NULL,
	"this is a Go execution trace; take a profile from it with: go tool trace -pprof=sched FILE"},
    {{"Nettrace"}, NULL,
	"this is a .NET EventPipe trace (nettrace); convert it with: dotnet-trace convert --format speedscope FILE"},
    {{NULL}, is_callgrind, "this is callgrind output" NOT_READ VIA_SPEEDSCOPE},
    {{"v8-version,"}, NULL,
	"this is a V8 log (node --prof); record with node --cpu-prof instead"},
    {{NULL}, is_v8_heap, "this is a V8 heap profile or snapshot" NOT_READ},
    {{"tr\xfdP", "tlZ\4", "tZst"}, NULL, "this is a Tracy capture" NOT_READ},
    {{NULL}, is_jfr,
	"this is a Java Flight Recorder (JFR) file; convert it with async-profiler's: jfrconv -o pprof FILE out.pb.gz"},
    {{"JAVA PROFILE #.#"}, NULL, "this is a Java heap dump (HPROF)" NOT_READ},
    {{NULL}, is_gecko, "this is a Firefox Profiler (Gecko) profile" NOT_READ},
    {{NULL}, is_massif,
	"this is massif output" NOT_READ "; see: ms_print FILE"},
    {{NULL}, is_ftrace,
	"this is an ftrace log" NOT_READ
	"; record the same events with: perf record -e EVENT"},
    {{"Attaching # probe"}, NULL,
	"this is bpftrace output; convert it with FlameGraph's: stackcollapse-bpftrace.pl FILE"},
    {{"Analysis of sampling ", "Sampling process # for "}, NULL,
	"this is a report of macOS's sample; convert it with FlameGraph's: stackcollapse-sample.awk FILE"},
    {{"\x81rforpl\xff", "\xfflprofi\x81"}, NULL,
	"this is an LLVM instrumentation profile" NOT_READ
	"; see: llvm-profdata show FILE"},
    {{"\1ZPM"}, NULL,
	"this is a Mono log profile (mlpd)" NOT_READ
	"; see: mprof-report FILE"},
    {{"Easy\2\1", "Easy\1\3"}, NULL,
	"this is an easy_profiler capture from a big-endian machine" NOT_READ},
    {{NULL}, has_bare_returns,
	"its lines end in CR alone; convert it with: tr '\\r' '\\n' <FILE"},
};

const char *
pt_unsupported(struct pt_str head)
{
	for (size_t i = 0; i < PT_COUNT(known); i++) {
		if (known[i].test != NULL && known[i].test(head))
			return known[i].refusal;
		for (size_t k = 0; k < PT_COUNT(known[i].shapes); k++)
			if (known[i].shapes[k] != NULL &&
			    has_shape(head, known[i].shapes[k]))
				return known[i].refusal;
	}
	return NULL;
}
