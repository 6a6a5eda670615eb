#include "format/pprof/pprof.h"

#include "codec/wire.h"

/* There is no magic number, so a bid counts fields that text cannot fake. */
#define EVIDENCE_LIKELY 2
#define EVIDENCE_SURE 6

/* Whether it is a whole message of its kind, with only the known fields. */
static bool
is_typical(const struct pt_wire_field *message)
{
	static const unsigned limits[PROFILE_FIELDS] = {
	    [PROFILE_SAMPLE_TYPE] = TYPE_FIELDS,
	    [PROFILE_SAMPLE] = SAMPLE_FIELDS,
	    [PROFILE_MAPPING] = MAPPING_FIELDS,
	    [PROFILE_LOCATION] = LOCATION_FIELDS,
	    [PROFILE_FUNCTION] = FUNCTION_FIELDS,
	    [PROFILE_PERIOD_TYPE] = TYPE_FIELDS,
	};
	const bool nests = message->number == PROFILE_SAMPLE ||
	    message->number == PROFILE_LOCATION;
	struct pt_wire w = pt_wire(message->bytes);
	struct pt_wire_field f;

	if (message->number >= PROFILE_FIELDS || message->bytes.len == 0)
		return false;
	while (pt_wire_next(&w, &f))
		if (f.number == 0 || f.number >= limits[message->number] ||
		    (f.type != PT_WIRE_VARINT &&
			!(nests && f.type == PT_WIRE_BYTES)))
			return false;
	return w.fault == PT_WIRE_OK;
}

/* Damage after a valid start is left for the reader, which can say where. */
static enum pt_bid
pprof_bid(struct pt_str head, bool whole)
{
	struct pt_wire w = pt_wire(head);
	struct pt_wire_field f;
	unsigned evidence = 0;
	bool has_strings = false;

	while (evidence < EVIDENCE_SURE && pt_wire_next(&w, &f) &&
	    pt_pprof_field_fits(f.number, f.type)) {
		if (f.number == PROFILE_STRING && !has_strings && f.value != 0)
			break;
		has_strings |= f.number == PROFILE_STRING;
		evidence += f.number == PROFILE_STRING || is_typical(&f);
	}
	if (evidence >= EVIDENCE_LIKELY)
		return evidence < EVIDENCE_SURE ? PT_BID_LIKELY : PT_BID_SURE;
	if (evidence == 0 || (w.p != w.end && w.fault != PT_WIRE_CUT_SHORT))
		return PT_BID_NO;
	return whole ? PT_BID_WEAK : PT_BID_MORE;
}

const struct pt_format pt_format_pprof = {
    .name = "pprof",
    .summary = "pprof (profile.proto), of Go and many other profilers",
    .bid = pprof_bid,
    .decode = pt_pprof_decode,
    .encoder = pt_pprof_writer_new,
    .endings = ".pb.gz .pprof .pb .pgo",
    .holds = PT_HOLDS_THREADS | PT_HOLDS_LABELS | PT_HOLDS_MODULES |
	PT_HOLDS_LINES | PT_HOLDS_ADDRESSES | PT_HOLDS_METRICS | PT_HOLDS_RUNS |
	PT_HOLDS_INCOMPLETE,
    .binary = true,
};
