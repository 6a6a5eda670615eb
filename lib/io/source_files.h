/*
 * Finding and reading the source files that a capture names. A capture may
 * come from anyone, so only regular files are read.
 */
#ifndef PT_IO_SOURCE_FILES_H
#define PT_IO_SOURCE_FILES_H

#include "base/buf.h"
#include "base/hash.h"

struct pt_source_file {
	char *path; /* where it was found, or NULL if it was not */
	char *text;
	uint32_t *line_starts;
	size_t nlines;
};

/* Set the first three members; the rest starts as zeros. */
struct pt_source_files {
	const char *const *dirs; /* --source-dir; borrowed */
	size_t ndirs;
	/*
	 * Read only files that really lie under those folders, wherever links
	 * and ".." lead. Set it for any output that is meant to be passed on.
	 */
	bool confined;

	struct pt_strings paths;
	struct pt_source_file *files; /* by id of path */
	size_t cap, bytes;
};

/* Fail unless each of the dirs is a folder. */
int pt_source_files_check(const struct pt_source_files *, struct pt_error *);

/*
 * Look for the longest tail of the path under each of the dirs and then, unless
 * confined, for the path itself. The result lasts until the next call, and is
 * NULL only if memory runs out.
 */
const struct pt_source_file *pt_source_files_find(
    struct pt_source_files *, struct pt_str path, struct pt_error *);

/* Append where that looks, as in "at /a/b.c" or "under src and lib". */
void pt_source_files_where(
    const struct pt_source_files *, struct pt_str path, struct pt_buf *);

void pt_source_files_free(struct pt_source_files *);

/* A line, from 1, without its end. p is NULL if the file has no such line. */
struct pt_str pt_source_line(const struct pt_source_file *, int64_t number);

#endif
