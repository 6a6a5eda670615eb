#include "io/manifest.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"

#define VERSION "1"
#define NAMES_MARK "names="
#define LABEL_MARK "label:"

static bool
keep(struct pt_manifest *m, struct pt_str *s)
{
	s->p = s->len == 0 ? "" : pt_arena_copy(&m->arena, *s);
	return s->p != NULL;
}

static int
add(struct pt_manifest *m, struct pt_str path, struct pt_entry entry,
    struct pt_error *e)
{
	uint32_t id;

	if (PT_GROW(m->at, m->cap, m->count + 1) == -1 ||
	    !keep(m, &entry.format) || !keep(m, &entry.attrs) ||
	    !keep(m, &entry.labels) ||
	    pt_strings_add(&m->paths, path, &id) == -1)
		return pt_nomem(e);
	if (id <= m->count)
		return pt_fail(e, "%.*s is listed twice", PT_STR_ARG(path));
	entry.path = pt_strings_get(&m->paths, id).p;
	entry.manifest = m;
	m->at[m->count++] = entry;
	return 0;
}

int
pt_manifest_add(
    struct pt_manifest *m, const struct pt_entry *entry, struct pt_error *e)
{
	return add(m, pt_cstr(entry->path), *entry, e);
}

static struct pt_entry *
find(const struct pt_manifest *m, struct pt_str path)
{
	uint32_t id = pt_strings_find(&m->paths, path);

	return id == 0 ? NULL : &m->at[id - 1];
}

const struct pt_entry *
pt_manifest_find(const struct pt_manifest *m, const char *path)
{
	return find(m, pt_cstr(path));
}

void
pt_manifest_free(struct pt_manifest *m)
{
	free(m->at);
	pt_buf_free(&m->text);
	pt_buf_free(&m->sums);
	pt_buf_free(&m->names);
	pt_strings_free(&m->paths);
	pt_arena_free(&m->arena);
	*m = (struct pt_manifest){0};
}

int
pt_manifest_slurp(const struct pt_manifest *m, struct pt_buf *b,
    struct pt_input *in, struct pt_error *e)
{
	const size_t limit =
	    b == &m->names ? PT_MAX_KEPT_NAMES : PT_MAX_MANIFEST;
	struct pt_str block;
	int status;

	b->len = 0;
	while ((status = pt_input_block(in, &block, e)) == 1) {
		if (block.len > limit - b->len)
			return pt_fail(e,
			    "%s: larger than the limit of %zu MiB", in->name,
			    limit >> 20);
		pt_buf_add(b, block);
	}
	return b->failed ? pt_nomem(e) : status;
}

/* Whether a path stays in the folder, and is spelled alike in both files. */
static bool
is_capture_path(struct pt_str path)
{
	struct pt_str part;

	for (size_t i = 0; i < path.len; i++)
		if ((uint8_t)path.p[i] < ' ' || path.p[i] == '\\')
			return false;
	if (!pt_str_starts(path, PT_CAPTURES) || path.len >= 2 * PATH_MAX)
		return false;
	while (pt_str_split(&path, '/', &part))
		if (part.len == 0 || pt_str_is(part, ".") ||
		    pt_str_is(part, ".."))
			return false;
	return true;
}

/* What parsing needs beside the manifest. */
struct parser {
	struct pt_manifest *m;
	struct pt_checksum manifest_sum;
	bool covers_manifest;
	struct pt_buf attrs, labels, scratch;
};

static int
parse_sum(struct parser *p, struct pt_str line, struct pt_error *e)
{
	struct pt_entry entry = {0};
	struct pt_str digits;

	pt_str_split(&line, ' ', &digits);
	if (!pt_checksum_parse(digits, &entry.sum) || !pt_str_starts(line, " "))
		return pt_fail(e, "not a checksum, two spaces and a path");
	line = pt_str_from(line, 1);
	if (pt_str_is(line, PT_MANIFEST_NAME)) {
		p->manifest_sum = entry.sum;
		p->covers_manifest = true;
		return 0;
	}
	if (!is_capture_path(line))
		return pt_fail(e,
		    "'%.*s' is not a plain path under " PT_CAPTURES,
		    PT_STR_ARG(line));
	return add(p->m, line, entry, e);
}

/* Spell it afresh, since lists are copied to the stream as they are. */
static int
parse_item(struct parser *p, struct pt_str item, struct pt_error *e)
{
	bool is_label = pt_str_starts(item, LABEL_MARK);
	struct pt_buf *list = is_label ? &p->labels : &p->attrs;
	struct pt_str key,
	    value = pt_str_from(item, is_label ? strlen(LABEL_MARK) : 0);

	pt_str_split(&value, '=', &key);
	if (key.len == 0 || value.p == NULL)
		return pt_fail(e, "'%.*s' is not KEY=VALUE", PT_STR_ARG(item));
	if (list->len > 0)
		pt_buf_char(list, '\t');
	pt_escape_key(list, pt_unescape(&p->scratch, key));
	pt_buf_char(list, '=');
	pt_escape(list, pt_unescape(&p->scratch, value));
	if (list->len > PT_MAX_NAME)
		return pt_fail(e, "the %s are longer than the limit of %zu MiB",
		    is_label ? "labels" : "attrs", PT_MAX_NAME >> 20);
	return list->failed || p->scratch.failed ? pt_nomem(e) : 0;
}

static int
parse_capture(struct parser *p, struct pt_str line, struct pt_error *e)
{
	struct pt_str path, size, format, item;
	struct pt_entry *entry;

	pt_str_split(&line, '\t', &path);
	pt_str_split(&line, '\t', &size);
	pt_str_split(&line, '\t', &format);
	if ((entry = find(p->m, path)) == NULL) {
		p->m->damaged = PT_SUMS_NAME;
		return pt_fail(e, "%.*s has no checksum in " PT_SUMS_NAME,
		    PT_STR_ARG(path));
	}
	if (entry->format.len > 0)
		return pt_fail(e, "%s is listed twice", entry->path);
	if (!pt_parse_uint(size, &entry->sum.size) ||
	    entry->sum.size > INT64_MAX || format.len == 0)
		return pt_fail(e, "not a path, a size and a format");
	p->attrs.len = p->labels.len = 0;
	while (pt_str_split(&line, '\t', &item))
		if (parse_item(p, item, e) == -1)
			return -1;
	entry->format = format;
	entry->attrs = pt_buf_str(&p->attrs);
	entry->labels = pt_buf_str(&p->labels);
	if (!keep(p->m, &entry->format) || !keep(p->m, &entry->attrs) ||
	    !keep(p->m, &entry->labels))
		return pt_nomem(e);
	return 0;
}

/* `number` lines of the file come before the text. */
static int
parse_lines(struct parser *p, const char *name, size_t number,
    struct pt_str text,
    int (*parse)(struct parser *, struct pt_str, struct pt_error *),
    struct pt_error *e)
{
	struct pt_str line;

	while (text.len > 0 && pt_str_split(&text, '\n', &line)) {
		number++;
		if (parse(p, line, e) == -1)
			return pt_fail_in(e, "%s: line %zu", name, number);
	}
	return 0;
}

static int
parse_sums(struct parser *p, struct pt_error *e)
{
	p->m->damaged = PT_SUMS_NAME;
	if (parse_lines(p, PT_SUMS_NAME, 0, pt_buf_str(&p->m->sums), parse_sum,
		e) == -1)
		return -1;
	if (!p->covers_manifest)
		return pt_fail(
		    e, PT_SUMS_NAME ": no checksum of " PT_MANIFEST_NAME);
	return 0;
}

static int
parse_text(struct parser *p, struct pt_error *e)
{
	struct pt_manifest *m = p->m;
	struct pt_str text = pt_buf_str(&m->text), line, magic, version, field;

	m->damaged = PT_MANIFEST_NAME;
	if (!pt_checksum_equal(pt_checksum_of(text), p->manifest_sum))
		return pt_fail(
		    e, PT_MANIFEST_NAME ": changed: the checksum differs");
	pt_str_split(&text, '\n', &line);
	pt_str_split(&line, '\t', &magic);
	if (!pt_str_is(magic, PT_MANIFEST_NAME) ||
	    !pt_str_split(&line, '\t', &version))
		return pt_fail(e, PT_MANIFEST_NAME ": line 1: no version");
	if (!pt_str_is(version, VERSION)) {
		m->damaged = NULL;
		return pt_fail(e,
		    PT_MANIFEST_NAME
		    ": line 1: version %.*s needs a newer pt; this one reads version " VERSION,
		    PT_STR_ARG(version));
	}
	while (pt_str_split(&line, '\t', &field))
		if (pt_str_starts(field, NAMES_MARK))
			m->lists_names = pt_checksum_parse(
			    pt_str_from(field, strlen(NAMES_MARK)),
			    &m->names_sum);
	return parse_lines(p, PT_MANIFEST_NAME, 1, text, parse_capture, e);
}

static int
check_all_described(struct pt_manifest *m, struct pt_error *e)
{
	m->damaged = PT_SUMS_NAME;
	for (size_t i = 0; i < m->count; i++)
		if (m->at[i].format.len == 0)
			return pt_fail(e,
			    PT_SUMS_NAME ": %s is not in " PT_MANIFEST_NAME,
			    m->at[i].path);
	m->damaged = NULL;
	return 0;
}

int
pt_manifest_parse(struct pt_manifest *m, struct pt_error *e)
{
	struct parser p = {.m = m};
	int status = parse_sums(&p, e);

	if (status == 0 && (status = parse_text(&p, e)) == 0)
		status = check_all_described(m, e);
	pt_buf_free(&p.attrs);
	pt_buf_free(&p.labels);
	pt_buf_free(&p.scratch);
	return status;
}

bool
pt_manifest_has_sums(const struct pt_manifest *m)
{
	return m->damaged == NULL || strcmp(m->damaged, PT_NAMES_NAME) == 0 ||
	    (!m->absent && strcmp(m->damaged, PT_MANIFEST_NAME) == 0);
}

bool
pt_manifest_check_names(struct pt_manifest *m)
{
	if (m->lists_names &&
	    pt_checksum_equal(
		pt_checksum_of(pt_buf_str(&m->names)), m->names_sum))
		return true;
	pt_buf_free(&m->names);
	return false;
}

static int
load_file(struct pt_manifest *m, struct pt_buf *b, struct pt_str root,
    const char *name, struct pt_error *e)
{
	struct pt_buf path = {0};
	struct pt_input *in;
	int status;

	pt_buf_add(&path, root);
	pt_buf_add(&path, pt_cstr(name));
	if (path.failed) {
		pt_buf_free(&path);
		return pt_nomem(e);
	}
	if (access(pt_buf_cstr(&path), F_OK) == -1 && errno == ENOENT) {
		m->damaged = name;
		m->absent = true;
	}
	in = pt_input_open(pt_buf_cstr(&path), NULL, e);
	status = in == NULL ? -1 : pt_manifest_slurp(m, b, in, e);
	pt_input_close(in);
	pt_buf_free(&path);
	return status;
}

static int
load_names(struct pt_manifest *m, struct pt_str root, struct pt_error *e)
{
	if (load_file(m, &m->names, root, PT_NAMES_NAME, e) == -1)
		return -1;
	if (pt_manifest_check_names(m))
		return 0;
	m->damaged = PT_NAMES_NAME;
	return pt_fail(e,
	    "%.*s" PT_NAMES_NAME ": changed: the checksum differs",
	    (int)root.len, root.p);
}

int
pt_manifest_load(struct pt_manifest *m, struct pt_str root, struct pt_error *e)
{
	struct pt_error cause;

	if (load_file(m, &m->text, root, PT_MANIFEST_NAME, e) == -1 ||
	    load_file(m, &m->sums, root, PT_SUMS_NAME, e) == -1)
		return -1;
	if (pt_manifest_parse(m, &cause) == 0)
		return m->lists_names ? load_names(m, root, e) : 0;
	pt_error_set(
	    e, cause.fatal, "%.*s%s", (int)root.len, root.p, cause.text);
	return -1;
}

static void
print_sum(struct pt_buf *b, struct pt_checksum sum, const char *path)
{
	char digits[PT_CHECKSUM_DIGITS + 1];

	pt_checksum_format(sum, digits);
	pt_buf_printf(b, "%s  %s\n", digits, path);
}

static void
print_items(struct pt_buf *b, const char *mark, struct pt_str list)
{
	struct pt_str item;

	while (list.len > 0 && pt_str_split(&list, '\t', &item)) {
		pt_buf_printf(b, "\t%s", mark);
		pt_buf_add(b, item);
	}
}

int
pt_manifest_print(struct pt_manifest *m, struct pt_error *e)
{
	char digits[PT_CHECKSUM_DIGITS + 1];

	if (m->names.len > PT_MAX_KEPT_NAMES)
		return pt_fail(e,
		    "the names of addresses would be larger than the limit of %zu MiB; make several bundles",
		    PT_MAX_KEPT_NAMES >> 20);
	m->text.len = m->sums.len = 0;
	pt_buf_add(&m->text, PT_STR(PT_MANIFEST_NAME "\t" VERSION));
	if (m->names.len > 0) {
		pt_checksum_format(
		    pt_checksum_of(pt_buf_str(&m->names)), digits);
		pt_buf_printf(&m->text, "\t" NAMES_MARK "%s", digits);
	}
	pt_buf_char(&m->text, '\n');
	for (size_t i = 0; i < m->count; i++) {
		const struct pt_entry *entry = &m->at[i];

		pt_buf_printf(&m->text, "%s\t%" PRIu64 "\t", entry->path,
		    entry->sum.size);
		pt_buf_add(&m->text, entry->format);
		print_items(&m->text, "", entry->attrs);
		print_items(&m->text, LABEL_MARK, entry->labels);
		pt_buf_char(&m->text, '\n');
	}
	print_sum(
	    &m->sums, pt_checksum_of(pt_buf_str(&m->text)), PT_MANIFEST_NAME);
	for (size_t i = 0; i < m->count; i++)
		print_sum(&m->sums, m->at[i].sum, m->at[i].path);
	if (m->text.failed || m->sums.failed)
		return pt_nomem(e);
	if (PT_MAX(m->text.len, m->sums.len) > PT_MAX_MANIFEST)
		return pt_fail(e,
		    "the manifest would be larger than the limit of %zu MiB; make several bundles",
		    PT_MAX_MANIFEST >> 20);
	return 0;
}
