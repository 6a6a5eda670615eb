/* Telling the JSON formats apart by their keys. */
#ifndef PT_CODEC_JSON_SNIFF_H
#define PT_CODEC_JSON_SNIFF_H

#include "codec/format.h"

/*
 * Parse the head of an input once, and set *format to the first of the formats
 * (a list that ends with NULL) whose key it meets. The result is PT_BID_SURE,
 * PT_BID_MORE or PT_BID_NO.
 */
enum pt_bid pt_json_sniff(const struct pt_format *const *formats,
    struct pt_str head, bool whole, const struct pt_format **format);

#endif
