#include "bundle/writer.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/array.h"
#include "io/os.h"

/* xz needs some 160 MB for each. */
#define MAX_THREADS 4

/* GNU tar's --delete damages an archive that is not a multiple of this. */
#define TAR_RECORD 10240

struct pt_writer {
	struct archive *archive;
	struct pt_output *out;
	bool abandoned;
};

bool
pt_container_of_path(const char *path, enum pt_container *container)
{
	static const struct {
		const char *ending;
		enum pt_container container;
	} endings[] = {
	    {".tar", PT_TAR},
	    {".tar.gz", PT_TAR_GZ},
	    {".tgz", PT_TAR_GZ},
	    {".tar.xz", PT_TAR_XZ},
	    {".txz", PT_TAR_XZ},
	    {".tar.zst", PT_TAR_ZST},
	    {".tzst", PT_TAR_ZST},
	    {".zip", PT_ZIP},
	};
	const size_t len = strlen(path);

	for (size_t i = 0; i < PT_COUNT(endings); i++) {
		size_t n = strlen(endings[i].ending);

		if (n <= len &&
		    strcasecmp(path + len - n, endings[i].ending) == 0) {
			*container = endings[i].container;
			return true;
		}
	}
	return false;
}

static la_ssize_t
emit(struct archive *archive, void *context, const void *p, size_t len)
{
	struct pt_writer *w = context;

	(void)archive;
	/* The output remembers failure, and libarchive leaks if told of it. */
	if (!w->abandoned)
		pt_output_write(w->out, pt_str(p, len));
	return (la_ssize_t)len;
}

static int
check(const struct pt_writer *w, la_ssize_t status, struct pt_error *e)
{
	const char *cause = archive_error_string(w->archive);

	/*
	 * libarchive has no message when it could not allocate one. Status 5 is
	 * LZMA_MEM_ERROR.
	 */
	if (status < ARCHIVE_OK &&
	    (cause == NULL || archive_errno(w->archive) == ENOMEM ||
		pt_str_ends(pt_cstr(cause), "returned status 5")))
		return pt_nomem(e);
	if (status < ARCHIVE_OK)
		return pt_fatal(e, "%s: %s", w->out->name, cause);
	return pt_output_check(w->out, e);
}

static int
set_container(struct archive *a, enum pt_container container)
{
	static const int filters[] = {[PT_TAR_GZ] = ARCHIVE_FILTER_GZIP,
	    [PT_TAR_XZ] = ARCHIVE_FILTER_XZ,
	    [PT_TAR_ZST] = ARCHIVE_FILTER_ZSTD};
	unsigned processors = pt_os_processors();
	char threads[16];
	int status;

	if (container == PT_ZIP)
		return archive_write_set_format_zip(a);
	/* This has a pax header only where a name or size needs one. */
	status = archive_write_set_format_pax_restricted(a);
	if (status != ARCHIVE_OK || container == PT_TAR ||
	    (status = archive_write_add_filter(a, filters[container])) !=
		ARCHIVE_OK)
		return status;
	if (container == PT_TAR_GZ)
		return archive_write_set_filter_option(
		    a, NULL, "timestamp", NULL);
	/*
	 * Any thread count from two gives the same bytes. Failing to set it
	 * only costs speed.
	 */
	snprintf(threads, sizeof(threads), "%u",
	    PT_MIN(PT_MAX(processors, 2), MAX_THREADS));
	archive_write_set_filter_option(a, NULL, "threads", threads);
	return ARCHIVE_OK;
}

struct pt_writer *
pt_writer_open(
    struct pt_output *out, enum pt_container container, struct pt_error *e)
{
	struct pt_writer *w = calloc(1, sizeof(*w));

	if (w == NULL || (w->archive = archive_write_new()) == NULL) {
		free(w);
		pt_nomem(e);
		return NULL;
	}
	w->out = out;
	/* Only a bare tar is padded: zstd rejects zeros after its data. */
	archive_write_set_bytes_per_block(
	    w->archive, container == PT_TAR ? TAR_RECORD : 0);
	if (check(w, set_container(w->archive, container), e) == -1 ||
	    check(w, archive_write_open(w->archive, w, NULL, emit, NULL), e) ==
		-1) {
		pt_writer_close(w);
		return NULL;
	}
	return w;
}

int
pt_writer_finish(struct pt_writer *w, struct pt_error *e)
{
	return check(w, archive_write_close(w->archive), e);
}

void
pt_writer_close(struct pt_writer *w)
{
	if (w == NULL)
		return;
	/* Freeing ends the archive, which must not look whole if it is not. */
	w->abandoned = true;
	archive_write_free(w->archive);
	free(w);
}

static int
write_header(struct archive *a, const char *path, uint64_t size, int64_t mtime)
{
	struct archive_entry *entry = archive_entry_new();
	int status;

	if (entry == NULL)
		return ARCHIVE_FATAL;
	archive_entry_copy_pathname(entry, path);
	archive_entry_set_mode(entry, AE_IFREG | 0644);
	archive_entry_set_size(entry, (la_int64_t)size);
	archive_entry_set_mtime(entry, (time_t)mtime, 0);
	status = archive_write_header(a, entry);
	archive_entry_free(entry);
	return status;
}

int
pt_writer_begin(struct pt_writer *w, const char *path, uint64_t size,
    int64_t mtime, struct pt_error *e)
{
	return check(w, write_header(w->archive, path, size, mtime), e);
}

int
pt_writer_write(struct pt_writer *w, struct pt_str bytes, struct pt_error *e)
{
	while (bytes.len > 0) {
		la_ssize_t n =
		    archive_write_data(w->archive, bytes.p, bytes.len);

		if (check(w, n > 0 ? n : ARCHIVE_FATAL, e) == -1)
			return -1;
		bytes = pt_str_from(bytes, (size_t)n);
	}
	return 0;
}

void
pt_writer_respell(struct pt_buf *path)
{
	struct archive *writer = archive_write_new();
	struct archive *reader = archive_read_new();
	const size_t room = 2 * path->len + 16384;
	struct archive_entry *entry;
	char *tar = malloc(room);
	size_t used = 0;

	if (writer != NULL && reader != NULL && tar != NULL &&
	    set_container(writer, PT_TAR) == ARCHIVE_OK &&
	    archive_write_open_memory(writer, tar, room, &used) == ARCHIVE_OK &&
	    write_header(writer, pt_buf_cstr(path), 0, 0) == ARCHIVE_OK &&
	    archive_write_close(writer) == ARCHIVE_OK &&
	    archive_read_support_format_tar(reader) == ARCHIVE_OK &&
	    archive_read_open_memory(reader, tar, used) == ARCHIVE_OK &&
	    archive_read_next_header(reader, &entry) == ARCHIVE_OK) {
		path->len = 0;
		pt_buf_add(path, pt_cstr(archive_entry_pathname(entry)));
	}
	archive_write_free(writer);
	archive_read_free(reader);
	free(tar);
}
