#include "io/links.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "base/limits.h"
#include "io/os.h"

/* Charging for this too bounds the table of an archive of empty files. */
#define TAR_HEADER_SIZE 512

bool
pt_links_keep(struct pt_links *l, const char *path, uint64_t size)
{
	uint64_t cost = size + TAR_HEADER_SIZE + 4 * strlen(path);
	uint32_t id = pt_strings_find(&l->paths, pt_cstr(path));
	struct pt_error ignored;

	/* A link is to the latest member of a name, kept or not. */
	if (id != 0)
		l->extents[id].offset = UINT64_MAX;
	if (l->failed || cost > PT_MAX_LINKED - l->charged)
		return false;
	if (!l->opened)
		l->opened = (l->fd = pt_temp_open(&ignored)) != -1;
	l->failed = !l->opened ||
	    PT_GROW(l->extents, l->cap, (size_t)l->paths.count + 2) == -1 ||
	    pt_strings_add(&l->paths, pt_cstr(path), &id) == -1;
	if (l->failed)
		return false;
	l->extents[id] = (struct pt_extent){l->written, size};
	l->charged += cost;
	return true;
}

void
pt_links_write(struct pt_links *l, struct pt_str bytes)
{
	l->failed = l->failed || pt_os_write(l->fd, bytes.p, bytes.len) == -1;
	if (!l->failed)
		l->written += bytes.len;
}

const struct pt_extent *
pt_links_find(const struct pt_links *l, const char *path)
{
	uint32_t id = pt_strings_find(&l->paths, pt_cstr(path));

	if (id == 0 || l->extents[id].offset > l->written ||
	    l->extents[id].size > l->written - l->extents[id].offset)
		return NULL;
	return &l->extents[id];
}

ssize_t
pt_links_read(const struct pt_links *l, struct pt_extent *rest, void *p,
    size_t len, struct pt_error *e)
{
	ssize_t n =
	    pt_os_read_at(l->fd, p, PT_MIN(len, rest->size), rest->offset);

	if (n == -1)
		return pt_fatal(e, "temporary file: %s", strerror(errno));
	rest->offset += (uint64_t)n;
	rest->size -= (uint64_t)n;
	return n;
}

void
pt_links_free(struct pt_links *l)
{
	if (l->opened)
		close(l->fd);
	pt_strings_free(&l->paths);
	free(l->extents);
	*l = (struct pt_links){0};
}
