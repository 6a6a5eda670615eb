#include "bundle/reader.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/gzip.h"

#define TAR_HEADER_SIZE 512

static int
fail(void *context, enum pt_problem problem, const char *path,
    struct pt_error *e)
{
	(void)context, (void)problem, (void)path, (void)e;
	return -1;
}

int
pt_bundle_refuse(const char *name, struct pt_error *e)
{
	return pt_fail(
	    e, "%s: not a bundle: it has no " PT_MANIFEST_NAME, name);
}

int
pt_bundle_open(struct pt_bundle_reader *r, const char *path,
    struct pt_bundle_check_opts opts, const struct pt_diag *diag,
    struct pt_error *e)
{
	struct pt_input *in;

	*r = (struct pt_bundle_reader){0};
	if ((in = r->file = pt_input_open(path, diag, e)) == NULL)
		return -1;
	if (pt_gzip_starts(pt_input_peek(in, 2)) &&
	    (in = r->unpacked = pt_gzip_open(in, e)) == NULL)
		return -1;
	if (!pt_archive_starts(in) && in->failure == NULL)
		return pt_fail(
		    e, "%s: not a bundle: not a tar or zip archive", in->name);
	opts.strict = true;
	if (opts.found == NULL)
		opts.found = fail;
	if (pt_input_fill(in, TAR_HEADER_SIZE, e) == 0 &&
	    (r->checker = pt_bundle_check_open(in, opts, e)) != NULL)
		return 0;
	r->damaged =
	    !e->fatal && (r->unpacked != NULL || pt_input_offset(in) > 0);
	return -1;
}

void
pt_bundle_close(struct pt_bundle_reader *r)
{
	pt_bundle_check_close(r->checker);
	pt_input_close(r->unpacked);
	pt_input_close(r->file);
	*r = (struct pt_bundle_reader){0};
}

int
pt_bundle_start(struct pt_bundle_reader *r, struct pt_error *e)
{
	int status = pt_bundle_check_next(r->checker, &r->first, e);

	if (status == -1)
		return -1;
	r->first_waits = status == 1;
	if ((r->manifest = pt_bundle_check_manifest(r->checker)) != NULL)
		return 0;
	if (pt_bundle_check_bundles(r->checker) > 0 &&
	    pt_bundle_check_end(r->checker, e) == -1)
		return -1;
	return pt_fail(e,
	    "%s: not a bundle: it does not start with " PT_MANIFEST_NAME,
	    r->file->name);
}

int
pt_bundle_need_names(const struct pt_bundle_reader *r, struct pt_error *e)
{
	if (!r->manifest->lists_names || r->manifest->names.len > 0)
		return 0;
	return pt_fail(e,
	    "%s: " PT_NAMES_NAME " is missing, or comes after the captures",
	    r->file->name);
}

int
pt_bundle_next(
    struct pt_bundle_reader *r, struct pt_checked_member *m, struct pt_error *e)
{
	int status = 1;

	if (r->ended)
		return 0;
	if (r->first_waits)
		*m = r->first;
	else
		status = pt_bundle_check_next(r->checker, m, e);
	r->first_waits = false;
	r->ended = status == 0 ||
	    (status == -1 && pt_bundle_check_is_broken(r->checker));
	if (pt_bundle_check_bundles(r->checker) > 1)
		return pt_fatal(
		    e, "%s: this is more than one bundle", r->file->name);
	if (status != 1)
		return status == 0 ? pt_bundle_check_end(r->checker, e) : -1;
	if (m->entry == NULL)
		return pt_problem_fail(e, PT_UNLISTED, m->member.in->name);
	return 1;
}

int
pt_bundle_folder(const char *path, struct pt_buf *root, struct pt_error *e)
{
	struct stat st;
	size_t len;

	if (strcmp(path, "-") == 0 || stat(path, &st) == -1 ||
	    !S_ISDIR(st.st_mode))
		return 0;
	pt_buf_printf(
	    root, "%s%s", path, pt_str_ends(pt_cstr(path), "/") ? "" : "/");
	len = root->len;
	pt_buf_add(root, PT_STR(PT_MANIFEST_NAME));
	if (root->failed)
		return pt_nomem(e);
	if (access(pt_buf_cstr(root), F_OK) == -1 && errno == ENOENT)
		return pt_bundle_refuse(path, e);
	root->len = len;
	return 1;
}
