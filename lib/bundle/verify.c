#include "bundle/verify.h"

#include <errno.h>
#include <unistd.h>

#include "bundle/reader.h"
#include "render/table.h"

static const struct pt_column columns[] = {
    {"problem", NULL, PT_COLUMN_LEFT},
    {"bundle", NULL, PT_COLUMN_LEFT},
    {"path", NULL, PT_COLUMN_STRETCH},
};

struct verifier {
	struct pt_table *table;
	const struct pt_diag *diag;
	const char *bundle;
	bool sound;
};

static void
add_row(struct verifier *v, const char *problem, const char *path)
{
	v->sound = false;
	pt_table_color(v->table, PT_RED);
	pt_table_text(v->table, pt_cstr(problem));
	pt_table_text(v->table, pt_cstr(v->bundle));
	pt_table_text(v->table, pt_cstr(path));
}

static int
found(void *context, enum pt_problem problem, const char *path,
    struct pt_error *e)
{
	static const char *const words[] = {[PT_CHANGED] = "changed",
	    [PT_MISSING] = "missing",
	    [PT_UNLISTED] = "unlisted"};

	(void)e;
	add_row(context, words[problem], path);
	return 0;
}

/* A damaged container fails verification too, even before the manifest. */
static int
verify_members(
    struct verifier *v, struct pt_bundle_check *checker, struct pt_error *e)
{
	struct pt_checked_member m;
	bool damaged = false;
	int status;

	while ((status = pt_bundle_check_next(checker, &m, e)) != 0) {
		if (status == 1 && m.member.path == NULL)
			break;
		if (status == 1 && pt_bundle_check_member(checker, e) != -1)
			continue;
		if (e->fatal)
			return -1;
		pt_warn(v->diag, "%s", e->text);
		damaged = true;
		if (pt_bundle_check_is_broken(checker))
			break;
	}
	if (pt_bundle_check_bundles(checker) == 0 && !damaged)
		return pt_bundle_refuse(v->bundle, e);
	if (damaged)
		add_row(v, "damaged", "");
	return pt_bundle_check_end(checker, e);
}

static int
verify_packed(struct verifier *v, const char *path, struct pt_error *e)
{
	struct pt_bundle_reader r;
	int status = pt_bundle_open(&r, path,
	    (struct pt_bundle_check_opts){.found = found, .context = v},
	    v->diag, e);

	if (r.file != NULL)
		v->bundle = r.file->name;
	if (status == 0) {
		status = verify_members(v, r.checker, e);
	} else if (r.damaged) {
		pt_warn(v->diag, "%s", e->text);
		add_row(v, "damaged", "");
		status = 0;
	}
	pt_bundle_close(&r);
	return status;
}

static int
verify_file(struct verifier *v, const char *name, const struct pt_entry *entry,
    struct pt_error *e)
{
	struct pt_checksum sum = {0};
	struct pt_input *in;
	int status = 0;

	if (access(name, F_OK) == -1 && (errno == ENOENT || errno == ENOTDIR))
		return found(v, PT_MISSING, entry->path, e);
	if ((in = pt_input_open(name, v->diag, e)) == NULL)
		return -1;
	if (in->fd != -1)
		status = pt_checksum_input(in, &sum, e);
	if (status == 0 &&
	    (in->fd == -1 || !pt_checksum_equal(sum, entry->sum)))
		status = found(v, PT_CHANGED, entry->path, e);
	pt_input_close(in);
	return status;
}

/* The folder may be shared with other files, but its captures/ may not. */
static int
find_strays(struct verifier *v, struct pt_str root, struct pt_error *e)
{
	struct pt_paths paths = {0};
	int status = pt_paths_add(&paths, root.p, e);

	for (size_t i = 0; i < paths.count && status == 0; i++) {
		const struct pt_path *path = &paths.at[i];
		struct pt_str inside =
		    pt_str_from(pt_cstr(path->name), root.len);

		if (!pt_str_starts(inside, PT_CAPTURES))
			continue;
		if (path->stray)
			status = found(v, PT_UNLISTED, inside.p, e);
		else if (path->fault != NULL)
			status = pt_fail(e, "%s", path->fault);
	}
	pt_paths_free(&paths);
	return status;
}

static int
verify_unpacked(struct verifier *v, struct pt_str root, struct pt_error *e)
{
	struct pt_manifest m = {0};
	struct pt_buf name = {0};
	int status = pt_manifest_load(&m, root, e);

	if (status == -1 && !e->fatal && m.damaged != NULL)
		status =
		    found(v, m.absent ? PT_MISSING : PT_CHANGED, m.damaged, e);
	for (size_t i = 0;
	     i < m.count && pt_manifest_has_sums(&m) && status == 0; i++) {
		name.len = 0;
		pt_buf_printf(&name, "%s%s", root.p, m.at[i].path);
		status = name.failed ?
		    pt_nomem(e) :
		    verify_file(v, pt_buf_cstr(&name), &m.at[i], e);
	}
	pt_manifest_free(&m);
	pt_buf_free(&name);
	return status == 0 ? find_strays(v, root, e) : -1;
}

static int
verify_one(struct verifier *v, const char *path, struct pt_error *e)
{
	struct pt_buf root = {0};
	int status = pt_bundle_folder(path, &root, e);

	v->bundle = path;
	if (status == 0)
		status = verify_packed(v, path, e);
	else if (status == 1)
		status = verify_unpacked(v, pt_cstr(pt_buf_cstr(&root)), e);
	pt_buf_free(&root);
	return status;
}

int
pt_bundle_verify(const struct pt_report *report,
    const struct pt_source_opts *source, const char *const *paths, size_t count,
    struct pt_source_count *lost, struct pt_error *e)
{
	struct verifier v = {.diag = source->decode.diag,
	    .sound = true,
	    .table = pt_table_new(report, columns, PT_COUNT(columns), e)};
	struct pt_error later;
	int status = 0;

	if (v.table == NULL)
		return -1;
	for (size_t i = 0; i < count && status == 0; i++)
		status = pt_source_tolerate(
		    source, lost, verify_one(&v, paths[i], e), "; skipped", e);
	if (pt_table_end(v.table, status == 0 ? e : &later) == -1 ||
	    status == -1)
		return -1;
	return v.sound;
}
