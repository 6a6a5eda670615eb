#include "io/links.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/limits.h"

/*
 * Each member is charged for its row, which bounds an archive of empty files.
 */
#define ROW_COST 512

static bool
add(struct pt_links *l, const char *path, struct pt_extent extent)
{
	const uint64_t cost =
	    (extent.in_file ? 0 : extent.size) + ROW_COST + strlen(path);
	uint32_t id = pt_strings_find(&l->paths, pt_cstr(path));

	/* A link is to the latest member of a name, kept or not. */
	if (id != 0)
		l->extents[id] = (struct pt_extent){.offset = UINT64_MAX};
	if (l->stopped || l->spool.failed ||
	    cost > PT_MAX_LINKED - l->charged ||
	    PT_GROW(l->extents, l->cap, (size_t)l->paths.count + 2) == -1 ||
	    pt_strings_add(&l->paths, pt_cstr(path), &id) == -1)
		return false;
	l->extents[id] = extent;
	l->charged += cost;
	return true;
}

void
pt_links_remember(
    struct pt_links *l, const char *path, uint64_t offset, uint64_t size)
{
	add(l, path, (struct pt_extent){offset, size, true});
}

bool
pt_links_keep(struct pt_links *l, const char *path, uint64_t size)
{
	return add(l, path, (struct pt_extent){l->spool.size, size, false});
}

void
pt_links_write(struct pt_links *l, struct pt_str bytes)
{
	pt_spool_append(&l->spool, bytes.p, bytes.len);
}

const struct pt_extent *
pt_links_find(const struct pt_links *l, const char *path)
{
	uint32_t id = pt_strings_find(&l->paths, pt_cstr(path));

	if (id != 0 && l->extents[id].in_file)
		return &l->extents[id];
	if (id == 0 || l->spool.failed ||
	    l->extents[id].offset > l->spool.size ||
	    l->extents[id].size > l->spool.size - l->extents[id].offset)
		return NULL;
	return &l->extents[id];
}

ssize_t
pt_links_read(struct pt_links *l, const struct pt_input *tar,
    struct pt_extent *rest, void *p, size_t len, struct pt_error *e)
{
	int status;

	len = PT_MIN(len, rest->size);
	if (rest->in_file) {
		status = pt_input_reread(tar, rest->offset, p, len, e);
	} else {
		pt_spool_read(&l->spool, rest->offset, p, len);
		status = pt_spool_check(&l->spool, e);
	}
	rest->offset += len;
	rest->size -= len;
	return status == -1 ? -1 : (ssize_t)len;
}

void
pt_links_free(struct pt_links *l)
{
	pt_spool_free(&l->spool);
	pt_strings_free(&l->paths);
	free(l->extents);
	*l = (struct pt_links){0};
}
