#include "source/unsupported.h"

#include "base/array.h"
#include "base/bytes.h"
#include "codec/wire.h"

#define VIA_PPROF "; convert it with: pprof -proto BINARY FILE >out.pb.gz"
#define VIA_SPEEDSCOPE "; open it in speedscope, export it, and read that"
#define VIA_FLAMEGRAPH "; convert it with FlameGraph's: "
#define VIA_INFERNO "; convert it with inferno's: "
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

static bool
mentions(struct pt_str s, const char *text)
{
	return pt_str_find(pt_str(s.p, PT_MIN(s.len, 1024)), pt_cstr(text)) !=
	    NULL;
}

/* A message of nothing but field 1, of which pprof has only short ones. */
static bool
is_perfetto(struct pt_str s)
{
	struct pt_wire w = pt_wire(s);
	struct pt_wire_field f;
	size_t packets = 0;

	while (pt_wire_next(&w, &f)) {
		if (f.number != 1 || f.type != PT_WIRE_BYTES)
			return false;
		packets += f.bytes.len > 32;
	}
	return packets >= 3;
}

static bool
is_netperf(struct pt_str s)
{
	return s.len >= 4 &&
	    pt_str_starts(pt_str_from(s, 4), "!FastSerialization.1");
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

/* A format is known by any of the shapes, all of the words, and the test. */
static const struct sign {
	const char *refusal;
	const char *shapes[4]; /* of its first bytes */
	const char *words[2];  /* near its start */
	bool (*test)(struct pt_str);
} signs[] = {
    {"this is a table from perf report; pt reads the perf.data itself",
	.test = is_perf_report},
    {"this is a GHC (Haskell) text report" NOT_READ
     "; record with +RTS -pj, open that in speedscope, export it, and read that",
	.words = {"Time and Allocation Profiling Report"}},
    {"this is a GHC (Haskell) profile" NOT_READ VIA_SPEEDSCOPE, .shapes = {"{"},
	.words = {"\"program\"", "\"rts_arguments\""}},
    {"this is gprof data (gmon.out)" NOT_READ "; see: gprof BINARY FILE",
	.shapes = {"gmon\1"}},
    {"this is a legacy gperftools CPU profile" VIA_PPROF,
	.test = is_legacy_cpu},
    {"this is a legacy heap profile of gperftools or Go (debug=1)" VIA_PPROF,
	.shapes = {"heap profile: "}},
    {"this is a jemalloc heap profile; convert it with: jeprof --collapsed BINARY FILE",
	.shapes = {"heap_v2/#"}},
    {"this is a legacy text profile of Go (debug=1); fetch it again without debug=, or convert it with: go tool pprof -proto BINARY FILE >out.pb.gz",
	.shapes = {"* profile: total #", "--- mutex:", "--- contention:"}},
    {"this is a legacy text profile" VIA_PPROF,
	.shapes = {"--- contentionz ", "--- threadz #", "--- Thread ",
	    "--- heapz #"}},
    {"this is a Go stack dump (debug=2); fetch the goroutine profile without debug=",
	.shapes = {"goroutine # ["}},
    {"this is a Go execution trace; take a profile from it with: go tool trace -pprof=sched FILE",
	.shapes = {"go #.# trace"}},
    {"this is a .netperf trace or another PerfView file; record a nettrace with dotnet-trace collect",
	.test = is_netperf},
    {"this is a V8 log (node --prof); record with node --cpu-prof instead",
	.shapes = {"v8-version,", "shared-library,"}},
    {"this is a V8 heap snapshot, which has no stacks; record with node --heap-prof instead",
	.shapes = {"{"}, .words = {"\"snapshot\"", "\"node_fields\""}},
    {"this is an Unreal Insights trace (utrace)" NOT_READ, .shapes = {"2CRT"}},
    {"this is a Perfetto trace; convert it with: traceconv json FILE out.json",
	.test = is_perfetto},
    {"this is simpleperf's protobuf report; pt reads the perf.data that it was made from",
	.shapes = {"SIMPLEPERF\1"}},
    {"this is an Android method trace" NOT_READ,
	.shapes = {"SLOW\xf2", "SLOW\xf3", "*\n#\ndata-file-overflow="}},
    {"this is an Android systrace" NOT_READ, .shapes = {"<"},
	.words = {"<title>Android System Trace"}},
    {"this is a Java heap dump (HPROF)" NOT_READ,
	.shapes = {"JAVA PROFILE #.#"}},
    {"this is the Firefox Profiler's binary form (JSLB)" NOT_READ
     "; save the profile as JSON",
	.shapes = {"\xdc\xdfJSLB"}},
    {"this is a Safari timeline recording" NOT_READ VIA_SPEEDSCOPE,
	.shapes = {"{"}, .words = {"\"recording\"", "\"instrumentTypes\""}},
    {"this is a Ruby stackprof profile" NOT_READ VIA_SPEEDSCOPE,
	.shapes = {"{"}, .words = {"\"mode\"", "\"missed_samples\""}},
    {"this is massif output" NOT_READ "; see: ms_print FILE",
	.shapes = {"desc: "}, .words = {"\ntime_unit: "}},
    {"this is an ftrace log" NOT_READ
     "; record the same events with: perf record -e EVENT",
	.shapes = {"* tracer: "}, .words = {"# tracer: "}},
    {"this is bpftrace output" VIA_FLAMEGRAPH "stackcollapse-bpftrace.pl FILE",
	.shapes = {"Attaching # probe"}},
    {"this is DTrace output" VIA_FLAMEGRAPH "stackcollapse.pl FILE",
	.shapes = {"CPU "}, .words = {" FUNCTION:NAME"}},
    {"this is a report of macOS's sample" VIA_FLAMEGRAPH
     "stackcollapse-sample.awk FILE",
	.shapes = {"Analysis of sampling ", "Sampling process # for "}},
    {"this is a call tree copied from Instruments" NOT_READ VIA_SPEEDSCOPE,
	.words = {"\tSymbol Name"}},
    {"this is an export of Instruments (xctrace)" VIA_INFERNO
     "inferno-collapse-xctrace FILE",
	.shapes = {"<"}, .words = {"<trace-query-result>"}},
    {"this is a VTune report" VIA_INFERNO "inferno-collapse-vtune FILE",
	.words = {"Function Stack,CPU Time:Self"}},
    {"this is a Visual Studio call tree" VIA_INFERNO
     "inferno-collapse-vsprof FILE",
	.shapes = {"Level,Function Name,"}},
    {"this is an LLVM instrumentation profile" NOT_READ
     "; see: llvm-profdata show FILE",
	.shapes = {"\x81rforpl\xff", "\xfflprofi\x81"}},
    {"this is a Mono log profile (mlpd)" NOT_READ "; see: mprof-report FILE",
	.shapes = {"\1ZPM"}},
    {"this is an easy_profiler capture from a big-endian machine" NOT_READ,
	.shapes = {"Easy\2\1", "Easy\1\3"}},
    {"its lines end in CR alone; convert it with: tr '\\r' '\\n' <FILE",
	.test = has_bare_returns},
};

static bool
shows(struct pt_str head, const struct sign *sign)
{
	bool shaped = sign->shapes[0] == NULL;

	for (size_t i = 0; i < PT_COUNT(sign->shapes); i++)
		shaped |=
		    sign->shapes[i] != NULL && has_shape(head, sign->shapes[i]);
	for (size_t i = 0; i < PT_COUNT(sign->words); i++)
		if (sign->words[i] != NULL && !mentions(head, sign->words[i]))
			return false;
	return shaped && (sign->test == NULL || sign->test(head));
}

const char *
pt_unsupported(struct pt_str head)
{
	for (size_t i = 0; i < PT_COUNT(signs); i++)
		if (shows(head, &signs[i]))
			return signs[i].refusal;
	return NULL;
}
