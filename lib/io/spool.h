/*
 * Any number of bytes in fixed memory: the pages in use are kept, and the rest
 * go to a file in $TMPDIR. Like a FILE it remembers failure, after which what
 * it reads is not to be trusted: ask pt_spool_check before passing that on.
 */
#ifndef PT_IO_SPOOL_H
#define PT_IO_SPOOL_H

#include <stddef.h>

#include "base/error.h"

#define PT_SPOOL_PAGE ((size_t)32 << 10)
#define PT_SPOOL_PAGES 64

/* {0} is empty. */
struct pt_spool {
	uint64_t size;

	struct pt_spool_page {
		uint64_t number;
		bool dirty;
	} pages[PT_SPOOL_PAGES];
	char *memory; /* their bytes */
	size_t npages, latest, victim;
	bool has_file, failed;
	int fd;
	struct pt_error failure;
};

/* Add n bytes, to be written later, and give their offset. */
static inline uint64_t
pt_spool_reserve(struct pt_spool *spool, size_t n)
{
	return (spool->size += n) - n;
}

void pt_spool_write(struct pt_spool *, uint64_t offset, const void *, size_t);
void pt_spool_read(struct pt_spool *, uint64_t offset, void *, size_t);
void pt_spool_append(struct pt_spool *, const void *, size_t);

int pt_spool_check(const struct pt_spool *, struct pt_error *);

/* Both leave it empty. The first keeps its memory for the next use. */
void pt_spool_clear(struct pt_spool *);
void pt_spool_free(struct pt_spool *);

#endif
