/*
 * Hard links in a tar. A link is only the name of an earlier member, and
 * nothing marks that member as it goes by. In an uncompressed tar file it is
 * enough to remember where each member is. Otherwise members are copied to a
 * spool, up to PT_MAX_LINKED. Few archives have links, so a member that cannot
 * be kept is an error only when a link asks for it.
 */
#ifndef PT_IO_LINKS_H
#define PT_IO_LINKS_H

#include <sys/types.h>

#include "base/hash.h"
#include "io/input.h"
#include "io/spool.h"

struct pt_extent {
	uint64_t offset, size;
	bool in_file; /* in the tar itself, not in the spool */
};

/* {0} is empty. */
struct pt_links {
	struct pt_strings paths;
	struct pt_extent *extents; /* by the id of the path */
	size_t cap;
	struct pt_spool spool;
	uint64_t charged;
	bool stopped; /* set it if a member's bytes cannot all be given */
};

/* Remember a member whose bytes are at this offset of the tar file. */
void pt_links_remember(
    struct pt_links *, const char *path, uint64_t offset, uint64_t size);

/* Whether to keep this member. If so, give all its bytes to pt_links_write. */
bool pt_links_keep(struct pt_links *, const char *path, uint64_t size);
void pt_links_write(struct pt_links *, struct pt_str);

/* Where the member's bytes are, or NULL if they were not kept. */
const struct pt_extent *pt_links_find(
    const struct pt_links *, const char *path);

/* Move bytes from the front of the extent to p, as read(2) would. */
ssize_t pt_links_read(struct pt_links *, const struct pt_input *tar,
    struct pt_extent *, void *p, size_t len, struct pt_error *);

void pt_links_free(struct pt_links *);

#endif
