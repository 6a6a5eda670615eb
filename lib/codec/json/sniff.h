/* Telling the JSON formats apart by their keys. */
#ifndef PT_CODEC_JSON_SNIFF_H
#define PT_CODEC_JSON_SNIFF_H

#include "codec/format.h"

enum pt_json_format {
	PT_JSON_UNKNOWN,
	PT_JSON_CHROME,
	PT_JSON_CPUPROFILE,
	PT_JSON_SPEEDSCOPE,
};

/* That format's bid. The first key that only one of them has decides. */
enum pt_bid pt_json_bid(enum pt_json_format, struct pt_str head, bool whole);

#endif
