/* From a path to records: files, pipes, compression, archives and folders. */
#ifndef PT_SOURCE_SOURCE_H
#define PT_SOURCE_SOURCE_H

#include "codec/decoder.h"
#include "io/paths.h"
#include "source/output_guard.h"

struct pt_source_opts {
	struct pt_decode_opts decode;
	struct pt_str labels; /* for every sample: see model/attrs.h */
	/* Globs that pick from archives and folders; none picks all. */
	const char **members;
	size_t nmembers;
	unsigned layers; /* layers that already enclose the input */
	/*
	 * In a folder or archive, a file that is empty or not a capture is an
	 * error, unless its name shows it to be documentation.
	 */
	bool strict_members;
	struct pt_output_guard *guard; /* or NULL */
};

/* Counts of what was read. Each thread that reads keeps its own. */
struct pt_source_count {
	uint64_t captures; /* inputs read, in whole or in part */
	uint64_t damaged;  /* failures that keep_going went past */
	uint64_t marked;   /* those that the sink has been told of */
	uint64_t skipped;  /* members that are not captures */
	char first_skipped[256];
	uint64_t members;               /* of archives, picked or not */
	const struct pt_format *format; /* of the latest capture */
};

/* Read the paths into the sink, but do not finish it. See model/loss.h too. */
int pt_source_read(const struct pt_source_opts *, const struct pt_paths *,
    struct pt_sink *, struct pt_source_count *, struct pt_error *);

/* The parts of that, for reading on several threads. */
int pt_source_read_path(const struct pt_source_opts *, const struct pt_path *,
    struct pt_sink *, struct pt_source_count *, struct pt_error *);
void pt_source_count_add(
    struct pt_source_count *, const struct pt_source_count *);
/* Warn of skipped files, and fail if nothing at all was read. */
int pt_source_finish(const struct pt_source_opts *,
    const struct pt_source_count *, struct pt_error *);

/* As pt_source_read_path, for an input that is open. */
int pt_source_read_input(const struct pt_source_opts *, struct pt_input *,
    struct pt_sink *, struct pt_source_count *, struct pt_error *);

/* Whether the globs pick this path in an archive or folder. */
bool pt_source_picks(const struct pt_source_opts *, const char *path);

/*
 * With keep_going, count one input's failure and turn it into a warning that
 * ends with the loss, such as "; skipped". Any other status is returned.
 */
int pt_source_tolerate(const struct pt_source_opts *, struct pt_source_count *,
    int status, const char *loss, struct pt_error *);

#endif
