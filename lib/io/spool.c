#include "io/spool.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "io/os.h"

static char *
bytes_of(const struct pt_spool *spool, size_t slot)
{
	return spool->memory + slot * PT_SPOOL_PAGE;
}

static int
save_page(struct pt_spool *spool, size_t slot)
{
	const uint64_t offset = spool->pages[slot].number * PT_SPOOL_PAGE;

	if (!spool->has_file &&
	    (spool->fd = pt_temp_open(&spool->failure)) == -1)
		return -1;
	spool->has_file = true;
	if (pt_temp_seek(spool->fd, offset, &spool->failure) == -1)
		return -1;
	return pt_temp_write(
	    spool->fd, bytes_of(spool, slot), PT_SPOOL_PAGE, &spool->failure);
}

/* Bring a page in; if there is no room, over the one that came in first. */
static int
load_page(struct pt_spool *spool, uint64_t number)
{
	size_t slot = spool->npages;

	if (spool->memory == NULL &&
	    (spool->memory = calloc(PT_SPOOL_PAGES, PT_SPOOL_PAGE)) == NULL)
		return pt_nomem(&spool->failure);
	if (slot < PT_SPOOL_PAGES) {
		spool->npages++;
	} else {
		slot = spool->victim++ % PT_SPOOL_PAGES;
		if (spool->pages[slot].dirty && save_page(spool, slot) == -1)
			return -1;
	}
	spool->pages[slot] = (struct pt_spool_page){.number = number};
	spool->latest = slot;
	if (!spool->has_file)
		return 0;
	return pt_temp_read_at(spool->fd, bytes_of(spool, slot), PT_SPOOL_PAGE,
	    number * PT_SPOOL_PAGE, &spool->failure);
}

/* The byte at the offset, or NULL. Its page becomes the latest. */
static char *
locate(struct pt_spool *spool, uint64_t offset)
{
	const uint64_t number = offset / PT_SPOOL_PAGE;
	size_t slot = spool->latest;

	if (spool->failed)
		return NULL;
	if (slot >= spool->npages || spool->pages[slot].number != number)
		for (slot = 0; slot < spool->npages; slot++)
			if (spool->pages[slot].number == number)
				break;
	if (slot < spool->npages)
		spool->latest = slot;
	else if ((spool->failed = load_page(spool, number) == -1))
		return NULL;
	return bytes_of(spool, spool->latest) + offset % PT_SPOOL_PAGE;
}

void
pt_spool_write(
    struct pt_spool *spool, uint64_t offset, const void *bytes, size_t n)
{
	for (size_t done = 0, part; done < n; done += part, offset += part) {
		char *place = locate(spool, offset);

		if (place == NULL)
			return;
		part = PT_MIN(n - done, PT_SPOOL_PAGE - offset % PT_SPOOL_PAGE);
		memcpy(place, (const char *)bytes + done, part);
		spool->pages[spool->latest].dirty = true;
	}
}

void
pt_spool_read(struct pt_spool *spool, uint64_t offset, void *bytes, size_t n)
{
	for (size_t done = 0, part; done < n; done += part, offset += part) {
		const char *place = locate(spool, offset);

		part = PT_MIN(n - done, PT_SPOOL_PAGE - offset % PT_SPOOL_PAGE);
		if (place == NULL)
			memset((char *)bytes + done, 0, part);
		else
			memcpy((char *)bytes + done, place, part);
	}
}

void
pt_spool_append(struct pt_spool *spool, const void *bytes, size_t n)
{
	pt_spool_write(spool, pt_spool_reserve(spool, n), bytes, n);
}

int
pt_spool_check(const struct pt_spool *spool, struct pt_error *e)
{
	return spool->failed ? pt_fatal(e, "%s", spool->failure.text) : 0;
}

void
pt_spool_clear(struct pt_spool *spool)
{
	if (spool->has_file)
		close(spool->fd);
	spool->has_file = false;
	spool->size = spool->npages = 0;
}

void
pt_spool_free(struct pt_spool *spool)
{
	pt_spool_clear(spool);
	free(spool->memory);
	spool->memory = NULL;
}
