#include "bundle/list.h"

#include "base/text.h"
#include "bundle/reader.h"
#include "model/attrs.h"
#include "render/table.h"

static const struct pt_column columns[] = {
    {"path", NULL, PT_COLUMN_LEFT},
    {"size", NULL, 0},
    {"format", NULL, PT_COLUMN_LEFT},
    {"duration", NULL, 0},
    {"labels", NULL, PT_COLUMN_STRETCH},
    {"xxh128", NULL, PT_COLUMN_LEFT | PT_COLUMN_MACHINE_ONLY},
    {"bundle", NULL, PT_COLUMN_LEFT | PT_COLUMN_MACHINE_ONLY},
};

struct listing {
	struct pt_table *table;
	const struct pt_source_opts *source;
	struct pt_buf labels, scratch;
};

static struct pt_str
join_labels(struct listing *l, struct pt_str list)
{
	struct pt_attr label;

	l->labels.len = 0;
	while (pt_attr_next(&list, &label)) {
		if (l->labels.len > 0)
			pt_buf_char(&l->labels, ',');
		pt_buf_add(&l->labels, pt_unescape(&l->scratch, label.whole));
	}
	return pt_buf_str(&l->labels);
}

static void
add_row(struct listing *l, const char *name, const struct pt_entry *entry)
{
	int64_t duration = pt_attr_int(entry->attrs, PT_ATTR_DURATION, -1);
	char digits[PT_CHECKSUM_DIGITS + 1];

	pt_checksum_format(entry->sum, digits);
	pt_table_text(l->table, pt_cstr(entry->path));
	pt_table_amount(
	    l->table, pt_weight_of((int64_t)entry->sum.size), PT_UNIT_BYTES);
	pt_table_text(l->table, entry->format);
	if (duration < 0)
		pt_table_blank(l->table);
	else
		pt_table_time(l->table, duration);
	pt_table_text(l->table, join_labels(l, entry->labels));
	pt_table_text(l->table, pt_cstr(digits));
	pt_table_text(l->table, pt_cstr(name));
}

static void
add_rows(struct listing *l, const char *name, const struct pt_manifest *m)
{
	pt_weight size = 0;
	size_t picked = 0;

	for (size_t i = 0; i < m->count; i++)
		size += pt_weight_of((int64_t)m->at[i].sum.size);
	pt_table_line(l->table, PT_BOLD, "%s: %s capture%s, %s", name,
	    pt_human_count(m->count).text, pt_plural(m->count),
	    pt_human(size, PT_UNIT_BYTES).text);
	for (size_t i = 0; i < m->count; i++) {
		if (pt_source_picks(l->source, m->at[i].path)) {
			add_row(l, name, &m->at[i]);
			picked++;
		}
	}
	if (picked < m->count)
		pt_table_line(l->table, PT_DIM, "--member left out %s",
		    pt_human_count(m->count - picked).text);
}

/* A capture that is missing or unlisted is for pt_bundle_verify to find. */
static int
found_problem(void *context, enum pt_problem problem, const char *path,
    struct pt_error *e)
{
	(void)context, (void)e;
	return problem == PT_UNLISTED || strstr(path, PT_CAPTURES) != NULL ? 0 :
									     -1;
}

/* Go through the rest of the archive, for bundles that were joined to it. */
static int
list_joined(struct listing *l, struct pt_bundle_reader *r, struct pt_error *e)
{
	uint64_t listed = pt_bundle_check_bundles(r->checker);
	const struct pt_manifest *manifest;
	struct pt_checked_member member;
	int status = r->first_waits;

	while (status == 1) {
		if ((status = pt_bundle_check_next(r->checker, &member, e)) ==
		    -1)
			return -1;
		manifest = pt_bundle_check_manifest(r->checker);
		if (manifest != NULL &&
		    pt_bundle_check_bundles(r->checker) > listed) {
			listed = pt_bundle_check_bundles(r->checker);
			pt_table_break(l->table);
			add_rows(l, r->file->name, manifest);
		}
	}
	return 0;
}

static int
list_packed(struct listing *l, const char *path, struct pt_error *e)
{
	struct pt_bundle_reader r;
	int status = pt_bundle_open(&r, path,
	    (struct pt_bundle_check_opts){.found = found_problem}, NULL, e);

	if (status == 0 && (status = pt_bundle_start(&r, e)) == 0) {
		add_rows(l, r.file->name, r.manifest);
		status = list_joined(l, &r, e);
	}
	pt_bundle_close(&r);
	return status;
}

static int
list_one(struct listing *l, const char *path, struct pt_error *e)
{
	struct pt_manifest manifest = {0};
	struct pt_buf root = {0};
	int status = pt_bundle_folder(path, &root, e);

	if (status == 0)
		status = list_packed(l, path, e);
	else if (status == 1 &&
	    (status = pt_manifest_load(&manifest, pt_buf_str(&root), e)) == 0)
		add_rows(l, path, &manifest);
	pt_manifest_free(&manifest);
	pt_buf_free(&root);
	return l->labels.failed || l->scratch.failed ? pt_nomem(e) : status;
}

int
pt_bundle_list(const struct pt_report *report,
    const struct pt_source_opts *source, const char *const *paths, size_t count,
    struct pt_source_count *lost, struct pt_error *e)
{
	struct listing l = {.source = source,
	    .table = pt_table_new(report, columns, PT_COUNT(columns), e)};
	struct pt_error later;
	int status = 0;

	if (l.table == NULL)
		return -1;
	for (size_t i = 0; i < count && status == 0; i++) {
		if (i > 0)
			pt_table_break(l.table);
		status = pt_source_tolerate(
		    source, lost, list_one(&l, paths[i], e), "; skipped", e);
	}
	pt_buf_free(&l.labels);
	pt_buf_free(&l.scratch);
	return pt_table_end(l.table, status == 0 ? e : &later) == -1 ? -1 :
								       status;
}
