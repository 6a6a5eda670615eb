#include "format/chrome/reader.h"
#include "format/chrome/write.h"

static const struct pt_json_key json_keys[] = {
    {.path = ".traceEvents"},
    {.path = ".stackFrames"},
    {.path = "[].ph"},
    {0},
};

const struct pt_format pt_format_chrome = {
    .name = "chrome",
    .summary = "Chrome Trace Event JSON (DevTools, clang, cmake, PyTorch)",
    .json_keys = json_keys,
    .decode = pt_chrome_decode,
    .encoder = pt_chrome_writer_new,
    .endings = ".json .trace.json",
    .holds = PT_CHROME_HOLDS,
};
