#include "format/speedscope/read.h"
#include "format/speedscope/write.h"

static const struct pt_json_key json_keys[] = {
    {.path = ".$schema", .value_end = "speedscope.app/file-format-schema.json"},
    {.path = ".shared", .other_path = ".profiles"},
    {.path = ".profiles[].endValue"},
    {0},
};

const struct pt_format pt_format_speedscope = {
    .name = "speedscope",
    .summary = "speedscope JSON (py-spy, dotnet-trace, rbspy)",
    .json_keys = json_keys,
    .decode = pt_speedscope_decode,
    .encoder = pt_speedscope_writer_new,
    .endings = ".speedscope.json .speedscope",
    .holds = PT_SPEEDSCOPE_HOLDS,
};
