#include "format/perfdata/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "codec/lines.h"
#include "format/perfdata/header.h"

#define HEAD_NAME "data"
#define PART_PREFIX HEAD_NAME "."

/* The word of the header that has the first 64 feature bits. */
#define FEATURES_AT 72

static bool
is_part_name(struct pt_str name)
{
	const size_t len = strlen(PART_PREFIX);

	return pt_str_starts(name, PART_PREFIX) && name.len > len &&
	    pt_count_digits(pt_str_from(name, len)) == name.len - len;
}

/* The path of a file in the same folder as the input. */
static const char *
beside(struct pt_buf *path, const struct pt_input *in, const char *name)
{
	const struct pt_str own = pt_cstr(in->name);

	path->len = 0;
	pt_buf_add(path, pt_str(own.p, own.len - pt_str_basename(own).len));
	pt_buf_add(path, pt_cstr(name));
	return pt_buf_cstr(path);
}

static bool
has_parts(struct pt_input *in)
{
	const struct pt_str head = pt_input_peek(in, FEATURES_AT + 8);

	return head.len >= FEATURES_AT + 8 &&
	    pt_str_starts(head, PT_PERFDATA_MAGIC) &&
	    (pt_load64(head.p + FEATURES_AT) >> PT_PERFDATA_FEATURE_FOLDER & 1);
}

bool
pt_perfdata_is_part(const struct pt_input *in)
{
	struct pt_buf path = {0};
	struct pt_input *head = NULL;
	struct pt_error ignored;
	struct stat st;
	bool is_part;

	if (in->fd != -1 && is_part_name(pt_str_basename(pt_cstr(in->name))) &&
	    stat(beside(&path, in, HEAD_NAME), &st) == 0 && S_ISREG(st.st_mode))
		head = pt_input_open(pt_buf_cstr(&path), NULL, &ignored);
	is_part = head != NULL && has_parts(head);
	pt_input_close(head);
	pt_buf_free(&path);
	return is_part;
}

static int
names_part(const struct dirent *entry)
{
	return is_part_name(pt_cstr(entry->d_name));
}

int
pt_perfdata_each_part(const struct pt_input *data,
    int (*use)(void *context, struct pt_input *, struct pt_error *),
    void *context, const struct pt_diag *diag, struct pt_error *e)
{
	struct pt_buf path = {0};
	struct dirent **entries = NULL;
	int count, status;

	if (data->outer != NULL ||
	    !pt_str_is(pt_str_basename(pt_cstr(data->name)), HEAD_NAME))
		return 0;
	count =
	    scandir(beside(&path, data, "."), &entries, names_part, alphasort);
	status = count == -1 ?
	    pt_fail(e, "%s: %s", pt_buf_cstr(&path), strerror(errno)) :
	    0;
	for (int i = 0; i < count; i++) {
		if (status == 0) {
			struct pt_input *part = pt_input_open(
			    beside(&path, data, entries[i]->d_name), diag, e);

			status = part == NULL ? -1 : use(context, part, e);
			pt_input_close(part);
		}
		free(entries[i]);
	}
	free(entries);
	pt_buf_free(&path);
	return status == -1 ? -1 : count;
}
