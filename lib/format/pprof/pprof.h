/* pprof's profile.proto: what its reader and its writer share. */
#ifndef PT_FORMAT_PPROF_PPROF_H
#define PT_FORMAT_PPROF_PPROF_H

#include "codec/decoder.h"
#include "codec/wire.h"

/* The field numbers of each message. Its _FIELDS is one past the last. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_DROP_FRAMES,
	PROFILE_KEEP_FRAMES,
	PROFILE_TIME,
	PROFILE_DURATION,
	PROFILE_PERIOD_TYPE,
	PROFILE_PERIOD,
	PROFILE_COMMENT,
	PROFILE_DEFAULT_TYPE,
	PROFILE_DOC_URL,
	PROFILE_FIELDS
};
enum {
	TYPE_NAME = 1,
	TYPE_UNIT,
	TYPE_FIELDS
};
enum {
	SAMPLE_LOCATION = 1, /* the leaf first */
	SAMPLE_VALUE,
	SAMPLE_LABEL,
	SAMPLE_FIELDS
};
enum {
	LABEL_KEY = 1,
	LABEL_TEXT,
	LABEL_NUMBER,
	LABEL_UNIT,
	LABEL_FIELDS
};
enum {
	MAPPING_ID = 1,
	MAPPING_START,
	MAPPING_LIMIT,
	MAPPING_OFFSET,
	MAPPING_FILE,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS,
	MAPPING_HAS_FILES,
	MAPPING_HAS_LINES,
	MAPPING_HAS_INLINES,
	MAPPING_FIELDS
};
enum {
	LOCATION_ID = 1,
	LOCATION_MAPPING,
	LOCATION_ADDRESS,
	LOCATION_LINE, /* the innermost inlined function first */
	LOCATION_FOLDED,
	LOCATION_FIELDS
};
enum {
	LINE_FUNCTION = 1,
	LINE_NUMBER,
	LINE_COLUMN,
	LINE_FIELDS
};
enum {
	FUNCTION_ID = 1,
	FUNCTION_NAME,
	FUNCTION_SYSTEM_NAME,
	FUNCTION_FILE,
	FUNCTION_START_LINE,
	FUNCTION_FIELDS
};

int pt_pprof_decode(struct pt_decoder *, struct pt_error *);
struct pt_sink *pt_pprof_writer_new(
    const struct pt_encode_opts *, struct pt_error *);

/* Whether a Profile's field may have this wire type. */
static inline bool
pt_pprof_field_fits(uint64_t number, unsigned type)
{
	if (number >= PROFILE_FIELDS)
		return true;
	if (number == PROFILE_COMMENT)
		return type == PT_WIRE_VARINT || type == PT_WIRE_BYTES;
	if (number <= PROFILE_STRING || number == PROFILE_PERIOD_TYPE)
		return number != 0 && type == PT_WIRE_BYTES;
	return type == PT_WIRE_VARINT;
}

/* The word for one of the MAPPING_HAS_ fields in a module's attr "has". */
const char *pt_pprof_has_word(unsigned field);

/* This starts a comment that carries an attr. pprof shows none with a '#'. */
#define PT_PPROF_ATTR_COMMENT "#pt "

#endif
