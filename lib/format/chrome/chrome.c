#include "codec/json/sniff.h"
#include "format/chrome/trace.h"
#include "format/chrome/write.h"

static enum pt_bid
chrome_bid(struct pt_str head, bool whole)
{
	return pt_json_bid(PT_JSON_CHROME, head, whole);
}

const struct pt_format pt_format_chrome = {
    .name = "chrome",
    .summary = "Chrome Trace Event JSON (DevTools, clang, cmake, PyTorch)",
    .bid = chrome_bid,
    .decode = pt_chrome_decode,
    .encoder = pt_chrome_writer_new,
    .endings = ".json .trace.json",
    .holds = PT_CHROME_HOLDS,
};
