#include "bundle/names.h"

#include "base/text.h"
#include "bundle/writer.h"

/* The path in lower case, until the next call. */
static struct pt_str
fold(struct pt_names *n, const char *path)
{
	n->folded.len = 0;
	for (; *path != '\0'; path++)
		pt_buf_char(&n->folded,
		    (char)(*path >= 'A' && *path <= 'Z' ? *path | 0x20 :
							  *path));
	return pt_buf_str(&n->folded);
}

int
pt_names_take(struct pt_names *n, const char *path, struct pt_error *e)
{
	struct pt_str folded = fold(n, path);
	uint32_t id;

	if (n->folded.failed || pt_strings_add(&n->files, folded, &id) == -1)
		return pt_nomem(e);
	for (size_t i = 0; i < folded.len; i++)
		if (folded.p[i] == '/' &&
		    pt_strings_add(&n->folders, pt_str(folded.p, i), &id) == -1)
			return pt_nomem(e);
	return 0;
}

static bool
is_free(struct pt_names *n, const char *path)
{
	struct pt_str folded = fold(n, path);

	for (size_t i = 0; i < folded.len; i++)
		if (folded.p[i] == '/' &&
		    pt_strings_find(&n->files, pt_str(folded.p, i)) != 0)
			return false;
	return pt_strings_find(&n->files, folded) == 0 &&
	    pt_strings_find(&n->folders, folded) == 0;
}

static const char *
own_name(const struct pt_path *path)
{
	if (path->entry != NULL)
		return path->entry->path + strlen(PT_CAPTURES);
	return strcmp(path->name, "-") == 0 ? "stdin" : pt_path_own_name(path);
}

/*
 * Append it with _ for characters that tar, zip and xxhsum would write
 * differently.
 */
static void
add_part(struct pt_buf *b, struct pt_str part)
{
	while (part.len > 0) {
		uint32_t c;
		size_t n = pt_utf8_next(part, &c);

		if (n == 0 || c < ' ' || c == '\\' || (c >= 0x7f && c < 0xa0))
			pt_buf_char(b, '_');
		else
			pt_buf_add(b, pt_str(part.p, n));
		part = pt_str_from(part, PT_MAX(n, 1));
	}
}

static bool
is_ascii(struct pt_str s)
{
	for (size_t i = 0; i < s.len; i++)
		if ((uint8_t)s.p[i] >= 0x80)
			return false;
	return true;
}

static void
make_name(struct pt_buf *name, const struct pt_path *path)
{
	struct pt_str rest = pt_cstr(own_name(path)), part;

	name->len = 0;
	while (pt_str_split(&rest, '/', &part)) {
		if (part.len == 0 || pt_str_is(part, ".") ||
		    pt_str_is(part, ".."))
			continue;
		if (name->len > 0)
			pt_buf_char(name, '/');
		add_part(name, part);
	}
	if (!is_ascii(pt_buf_str(name)))
		pt_writer_respell(name);
}

const char *
pt_names_choose(
    struct pt_names *n, const struct pt_path *path, struct pt_error *e)
{
	uint32_t id, number;

	make_name(&n->name, path);
	if (pt_strings_add(&n->wanted, fold(n, pt_buf_cstr(&n->name)), &id) ==
	    -1) {
		pt_nomem(e);
		return NULL;
	}
	number = pt_ids_get(&n->numbers, id);
	do {
		n->path.len = 0;
		pt_buf_add(&n->path, PT_STR(PT_CAPTURES));
		if (++number > 1)
			pt_buf_printf(&n->path, "%" PRIu32 "/", number);
		pt_buf_add(&n->path, pt_buf_str(&n->name));
	} while (!is_free(n, pt_buf_cstr(&n->path)) && !n->path.failed &&
	    !n->folded.failed);
	if (n->name.failed || n->path.failed ||
	    pt_ids_set(&n->numbers, id, number) == -1) {
		pt_nomem(e);
		return NULL;
	}
	return pt_names_take(n, n->path.p, e) == -1 ? NULL : n->path.p;
}

void
pt_names_free(struct pt_names *n)
{
	pt_strings_free(&n->files);
	pt_strings_free(&n->folders);
	pt_strings_free(&n->wanted);
	pt_ids_free(&n->numbers);
	pt_buf_free(&n->name);
	pt_buf_free(&n->path);
	pt_buf_free(&n->folded);
}
