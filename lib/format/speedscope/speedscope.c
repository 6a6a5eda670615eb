#include "codec/json/sniff.h"
#include "format/speedscope/read.h"
#include "format/speedscope/write.h"

static enum pt_bid
speedscope_bid(struct pt_str head, bool whole)
{
	return pt_json_bid(PT_JSON_SPEEDSCOPE, head, whole);
}

const struct pt_format pt_format_speedscope = {
    .name = "speedscope",
    .summary = "speedscope JSON (py-spy, dotnet-trace, rbspy)",
    .bid = speedscope_bid,
    .decode = pt_speedscope_decode,
    .encoder = pt_speedscope_writer_new,
    .endings = ".speedscope.json .speedscope",
    .holds = PT_SPEEDSCOPE_HOLDS,
};
