/* What a format provides. format/registry.c lists all formats. */
#ifndef PT_CODEC_FORMAT_H
#define PT_CODEC_FORMAT_H

#include "io/output.h"
#include "model/record.h"

struct pt_decoder;

/*
 * How sure a format is of an input. The highest bid wins, and the earlier row
 * of the registry wins a tie. A bid below PT_BID_SURE loses to a match in
 * source/unsupported.c.
 */
enum pt_bid {
	PT_BID_MORE = -1, /* cannot tell yet: ask again with a longer head */
	PT_BID_NO,
	PT_BID_WEAK,   /* it could be, unless the file is a README */
	PT_BID_LIKELY, /* it has the right shape */
	PT_BID_SURE,   /* it has the magic number */
};

/* What a written file can hold. The user is told of the rest. */
enum {
	PT_HOLDS_TIMES = 1 << 0,
	PT_HOLDS_THREADS = 1 << 1,
	PT_HOLDS_LABELS = 1 << 2,
	PT_HOLDS_COUNTERS = 1 << 3,
	PT_HOLDS_WAITS = 1 << 4,
	PT_HOLDS_BOOKMARKS = 1 << 5,
	PT_HOLDS_MODULES = 1 << 6,
	PT_HOLDS_LINES = 1 << 7,
	PT_HOLDS_ADDRESSES = 1 << 8,
	PT_HOLDS_FRACTIONS = 1 << 9,
	/* All of them. Without this, only the section's default metric. */
	PT_HOLDS_METRICS = 1 << 10,
	/* The calls of spans, beside that one metric. */
	PT_HOLDS_CALLS = 1 << 11,
	/* Timed samples beside the spans, unless the user chose a metric. */
	PT_HOLDS_SAMPLES = 1 << 12,
	/* How many captures a merge summed. */
	PT_HOLDS_RUNS = 1 << 13,
	/* The mark that part of the input was lost. */
	PT_HOLDS_INCOMPLETE = 1 << 14,
	PT_HOLDS_ALL = (1 << 15) - 1,
};

struct pt_encode_opts {
	struct pt_output *out;
	const struct pt_diag *diag;
	const char *metric; /* -m, or NULL */
	/* If not NULL, how many inputs were lost, by the time of finish. */
	const uint64_t *damaged;
};

/* An input option of one format. Every tool that reads gets a flag for it. */
struct pt_format_option {
	const char *flag;    /* without the dashes; NULL ends a table */
	const char *key;     /* of the attr that records it in a bundle */
	const char *choices; /* as in "1|2" */
	const char *help;
};

/*
 * A key that only one JSON format has. The path starts at the document, with
 * ".key" for a member and "[]" for one of the first few elements of an array:
 * ".nodes[].callFrame".
 */
struct pt_json_key {
	const char *path;       /* NULL ends a table */
	const char *other_path; /* if not NULL, the document needs this too */
	const char *value_end;  /* if not NULL, the value must end in this */
};

struct pt_format {
	const char *name, *summary;

	/*
	 * Judge the input's first bytes, past any compression and byte-order
	 * mark; whole says that they are all of it. NULL if only written.
	 */
	enum pt_bid (*bid)(struct pt_str head, bool whole);
	/* For a JSON format, in place of bid: any one of these identifies it.
	 */
	const struct pt_json_key *json_keys;
	int (*decode)(struct pt_decoder *, struct pt_error *);
	const struct pt_format_option *options; /* or NULL */
	/* The reader uses lib/symbol itself, in place of symbol/stage.h. */
	bool names_addresses;

	/*
	 * A sink that writes the format, or NULL if it is only read. Unless
	 * many_sections, it is given one section, whose default metric is the
	 * one that the user chose. The options outlive it.
	 */
	struct pt_sink *(*encoder)(
	    const struct pt_encode_opts *, struct pt_error *);
	const char *endings; /* of file names, with spaces between */
	unsigned holds;
	bool binary, many_sections;
};

#endif
