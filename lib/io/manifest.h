/* The files that describe a bundle's captures: see pt-bundle(5). */
#ifndef PT_IO_MANIFEST_H
#define PT_IO_MANIFEST_H

#include "base/buf.h"
#include "base/hash.h"
#include "io/checksum.h"

#define PT_MANIFEST_NAME "PT-MANIFEST"
#define PT_SUMS_NAME "XXH128SUMS"
#define PT_NAMES_NAME "PT-NAMES"
#define PT_CAPTURES "captures/"
/* The format of a capture that is itself a tar or zip. */
#define PT_ARCHIVE_FORMAT "archive"

/* One capture. The lists are spelled as model/attrs.h says. */
struct pt_entry {
	const char *path; /* under PT_CAPTURES, with no way out of it */
	struct pt_checksum sum;
	struct pt_str format, attrs, labels;
	const struct pt_manifest *manifest; /* that lists it */
};

/* {0} is empty. */
struct pt_manifest {
	struct pt_entry *at;
	size_t count, cap;
	/* The two files, as they were read or are to be written. */
	struct pt_buf text, sums;
	/* A third file, if captures needed names for their addresses. */
	bool lists_names;
	struct pt_checksum names_sum;
	struct pt_buf names; /* empty until it has been read and checked */
	/* After a failure to parse: the name of the one that is damaged. */
	const char *damaged;
	bool absent; /* it is not there at all */

	struct pt_strings paths;
	struct pt_arena arena;
};

/* Copies all that the entry points to. Its path must be new. */
int pt_manifest_add(
    struct pt_manifest *, const struct pt_entry *, struct pt_error *);
/* The entry, or NULL. */
const struct pt_entry *pt_manifest_find(
    const struct pt_manifest *, const char *path);
void pt_manifest_free(struct pt_manifest *);

/* Consume one of the files, into the manifest's text, sums or names. */
int pt_manifest_slurp(const struct pt_manifest *, struct pt_buf *,
    struct pt_input *, struct pt_error *);

/* Make the entries from text and sums. An error starts with the file's name. */
int pt_manifest_parse(struct pt_manifest *, struct pt_error *);
/* After that: whether at least the paths and checksums can be relied on. */
bool pt_manifest_has_sums(const struct pt_manifest *);

/* After that: whether the names are the listed ones. If not, drop them. */
bool pt_manifest_check_names(struct pt_manifest *);

/* All these steps, for an unpacked bundle. root is "" or ends in a slash. */
int pt_manifest_load(
    struct pt_manifest *, struct pt_str root, struct pt_error *);

/* Make text and sums from the entries and the names. */
int pt_manifest_print(struct pt_manifest *, struct pt_error *);

#endif
