#include "io/bundle_check.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/limits.h"

/* What is known of a member that has already been read. */
struct seen_member {
	struct pt_checksum sum;
	enum {
		ACCOUNTED, /* absent, or judged as part of an earlier bundle */
		SEEN,
		SUMMED,     /* before its entry was known */
		UNREADABLE, /* likewise */
	} state;
};

/* The bundle that is being read. An archive may hold one after another. */
struct bundle {
	struct pt_buf root; /* its folder: "", or a path and a slash */
	struct pt_manifest manifest;
	bool has_text, has_sums, has_names;
	bool has_captures; /* some have been met */
	bool usable;       /* the manifest has the paths and checksums */
};

struct pt_bundle_check {
	struct pt_archive *archive;
	const char *name;
	struct pt_bundle_check_opts opts;
	struct bundle bundle;
	uint64_t bundles;
	struct pt_checked_member current;
	uint32_t current_id; /* among the paths, or 0 */
	struct pt_strings paths;
	struct seen_member *seen; /* by the id of the path */
	size_t seen_cap, unlisted_bytes;
	struct pt_buf scratch;
};

struct pt_bundle_check *
pt_bundle_check_open(
    struct pt_input *in, struct pt_bundle_check_opts opts, struct pt_error *e)
{
	struct pt_bundle_check *a = calloc(1, sizeof(*a));

	if (a == NULL) {
		pt_nomem(e);
		return NULL;
	}
	a->name = in->name;
	a->opts = opts;
	if ((a->archive = pt_archive_open(in, e)) == NULL) {
		free(a);
		return NULL;
	}
	return a;
}

static void
forget_bundle(struct bundle *b)
{
	pt_buf_free(&b->root);
	pt_manifest_free(&b->manifest);
	*b = (struct bundle){0};
}

void
pt_bundle_check_close(struct pt_bundle_check *a)
{
	if (a == NULL)
		return;
	pt_archive_close(a->archive);
	forget_bundle(&a->bundle);
	pt_strings_free(&a->paths);
	pt_buf_free(&a->scratch);
	free(a->seen);
	free(a);
}

bool
pt_bundle_check_is_broken(const struct pt_bundle_check *a)
{
	return pt_archive_is_broken(a->archive);
}

uint64_t
pt_bundle_check_bundles(const struct pt_bundle_check *a)
{
	return a->bundles;
}

const struct pt_manifest *
pt_bundle_check_manifest(const struct pt_bundle_check *a)
{
	const struct bundle *b = &a->bundle;

	return b->usable && b->manifest.damaged == NULL ? &b->manifest : NULL;
}

int
pt_problem_fail(struct pt_error *e, enum pt_problem problem, const char *name)
{
	static const char *const causes[] = {
	    [PT_CHANGED] = "changed: the checksum differs",
	    [PT_MISSING] = "missing from the bundle",
	    [PT_UNLISTED] =
		"unlisted: the bundle's manifest has no line for it",
	};

	return pt_fail(e, "%s: %s", name, causes[problem]);
}

static int
report(struct pt_bundle_check *a, enum pt_problem problem, const char *path,
    struct pt_error *e)
{
	struct pt_buf name = {0};

	if (a->scratch.failed || a->bundle.root.failed)
		return pt_nomem(e);
	pt_buf_printf(&name, "%s(%s)", a->name, path);
	pt_problem_fail(e, problem, pt_buf_cstr(&name));
	pt_buf_free(&name);
	return a->opts.found(a->opts.context, problem, path, e);
}

/* The path in the archive of one in the bundle, until the next call. */
static const char *
full_path(struct pt_bundle_check *a, const char *path)
{
	a->scratch.len = 0;
	pt_buf_add(&a->scratch, pt_buf_str(&a->bundle.root));
	pt_buf_add(&a->scratch, pt_cstr(path));
	return pt_buf_cstr(&a->scratch);
}

/* NULL if no member of that path is waiting to be accounted for. */
static struct seen_member *
find_seen(const struct pt_bundle_check *a, const char *path)
{
	uint32_t id = pt_strings_find(&a->paths, pt_cstr(path));

	return id == 0 || a->seen[id].state == ACCOUNTED ? NULL : &a->seen[id];
}

static int
judge_early_members(struct pt_bundle_check *a, struct pt_error *e)
{
	const struct pt_manifest *m = &a->bundle.manifest;
	size_t unlabelled = 0;

	for (size_t i = 0; i < m->count; i++) {
		const char *path = full_path(a, m->at[i].path);
		const struct seen_member *s = find_seen(a, path);

		if (s == NULL || s->state == SEEN)
			continue;
		a->bundle.has_captures = true;
		unlabelled += m->at[i].labels.len > 0;
		if ((s->state == UNREADABLE ||
			!pt_checksum_equal(s->sum, m->at[i].sum)) &&
		    report(a, PT_CHANGED, path, e) == -1)
			return -1;
	}
	if (unlabelled > 0)
		pt_warn(a->opts.diag,
		    "%s: %zu capture%s came before the manifest, and got no labels from it; unpack the archive and read the folder",
		    a->name, unlabelled, pt_plural(unlabelled));
	return 0;
}

/* The manifest and the names may come in either order. */
static int
judge_names(struct pt_bundle_check *a, struct pt_error *e)
{
	struct bundle *b = &a->bundle;

	if (!b->has_names || !b->usable)
		return 0;
	if (pt_manifest_check_names(&b->manifest)) {
		if (b->has_captures)
			pt_warn(a->opts.diag,
			    "%s: captures came before " PT_NAMES_NAME
			    ", and got no names from it; unpack the archive and read the folder",
			    a->name);
		return 0;
	}
	if (b->manifest.damaged != NULL ||
	    (!b->manifest.lists_names && !a->opts.strict))
		return 0;
	return report(a, b->manifest.lists_names ? PT_CHANGED : PT_UNLISTED,
	    full_path(a, PT_NAMES_NAME), e);
}

static int
begin_bundle(struct pt_bundle_check *a, struct pt_error *e)
{
	struct bundle *b = &a->bundle;

	b->usable = pt_manifest_parse(&b->manifest, e) == 0;
	if (!b->usable) {
		const char *damaged = b->manifest.damaged;

		pt_fail_in(e, "%s", a->name);
		/* Nothing can be said of what follows a later version. */
		e->fatal |= damaged == NULL;
		if (e->fatal)
			return -1;
		b->usable = pt_manifest_has_sums(&b->manifest);
		if (a->opts.found(a->opts.context, PT_CHANGED,
			full_path(a, damaged), e) == -1)
			return -1;
	}
	if (b->usable && judge_early_members(a, e) == -1)
		return -1;
	return judge_names(a, e);
}

/* Without usable checksums, the members so far cannot be verified. */
static void
account_for_all(struct pt_bundle_check *a)
{
	pt_strings_free(&a->paths);
	a->unlisted_bytes = 0;
}

static int
end_bundle(struct pt_bundle_check *a, struct pt_error *e)
{
	const struct bundle *b = &a->bundle;

	if (!b->usable && (b->has_text || b->has_sums))
		account_for_all(a);
	if (b->has_text != b->has_sums)
		return report(a, PT_MISSING,
		    full_path(a, b->has_text ? PT_SUMS_NAME : PT_MANIFEST_NAME),
		    e);
	if (b->manifest.lists_names && !b->has_names &&
	    report(a, PT_MISSING, full_path(a, PT_NAMES_NAME), e) == -1)
		return -1;
	for (size_t i = 0; b->usable && i < b->manifest.count; i++) {
		const char *path = full_path(a, b->manifest.at[i].path);
		struct seen_member *s = find_seen(a, path);

		if (s != NULL)
			s->state = ACCOUNTED;
		else if (report(a, PT_MISSING, path, e) == -1)
			return -1;
	}
	return 0;
}

int
pt_bundle_check_end(struct pt_bundle_check *a, struct pt_error *e)
{
	if (end_bundle(a, e) == -1)
		return -1;
	if (!a->opts.strict || a->bundles == 0)
		return 0;
	for (uint32_t id = 1; id <= a->paths.count; id++)
		if (a->seen[id].state != ACCOUNTED &&
		    report(a, PT_UNLISTED, pt_strings_get(&a->paths, id).p,
			e) == -1)
			return -1;
	return 0;
}

/* Other archives have a file of that name too, but not with this line. */
static bool
is_bundle_sums(struct pt_input *in)
{
	return pt_str_find(pt_input_peek(in, PT_MAX_MANIFEST),
		   PT_STR("  " PT_MANIFEST_NAME "\n")) != NULL;
}

/* 1 if the member is a manifest, its sums or its names, and is now read; 0; or
 * -1. */
static int
take_index(
    struct pt_bundle_check *a, const struct pt_member *m, struct pt_error *e)
{
	const char *slash = strrchr(m->path, '/');
	const char *base = slash != NULL ? slash + 1 : m->path;
	const struct pt_str root = pt_str(m->path, (size_t)(base - m->path));
	const bool is_text = strcmp(base, PT_MANIFEST_NAME) == 0;
	const bool is_names = strcmp(base, PT_NAMES_NAME) == 0;
	struct bundle *b = &a->bundle;
	bool *has = is_text ? &b->has_text :
	    is_names        ? &b->has_names :
			      &b->has_sums;
	struct pt_buf *file = is_text ? &b->manifest.text :
	    is_names                  ? &b->manifest.names :
					&b->manifest.sums;
	bool is_other = *has || !pt_str_equal(root, pt_buf_str(&b->root));
	int status;

	if (!is_text && !is_names &&
	    (strcmp(base, PT_SUMS_NAME) != 0 ||
		((is_other || !b->has_text) && !is_bundle_sums(m->in))))
		return 0;
	/* A capture may have any name. */
	if (a->current.entry != NULL)
		return 0;
	if (is_other) {
		status = end_bundle(a, e);
		forget_bundle(b);
		pt_buf_add(&b->root, root);
		if (status == -1)
			return -1;
	}
	if (pt_manifest_slurp(&b->manifest, file, m->in, e) == -1) {
		pt_buf_free(file);
		return -1;
	}
	a->bundles += !is_names && !b->has_text && !b->has_sums;
	*has = true;
	if (is_names)
		return judge_names(a, e) == -1 ? -1 : 1;
	return b->has_text && b->has_sums && begin_bundle(a, e) == -1 ? -1 : 1;
}

static void
look_up(const struct bundle *b, struct pt_checked_member *m)
{
	const char *path = m->member.path;

	m->entry = NULL;
	m->stray = false;
	if (!b->usable || path == NULL ||
	    strncmp(path, pt_buf_str(&b->root).p, b->root.len) != 0)
		return;
	path += b->root.len;
	m->entry = pt_manifest_find(&b->manifest, path);
	/* An unpacked bundle may share its folder with other captures. */
	m->stray = m->entry == NULL &&
	    (b->root.len == 0 || pt_str_starts(pt_cstr(path), PT_CAPTURES));
}

/* Record that the member is present, unless no manifest could list it. */
static int
mark_seen(struct pt_bundle_check *a, struct pt_error *e)
{
	struct pt_checked_member *m = &a->current;
	const struct pt_str path = pt_cstr(m->member.path);

	if (m->entry == NULL) {
		if (!a->opts.strict && strstr(path.p, PT_CAPTURES) == NULL)
			return 0;
		a->unlisted_bytes += path.len + PT_CHECKSUM_DIGITS;
		if (a->unlisted_bytes > PT_MAX_MANIFEST && !a->opts.strict)
			return 0;
		if (a->unlisted_bytes > PT_MAX_MANIFEST)
			return pt_fatal(e,
			    "%s: more members than a manifest can list",
			    a->name);
	} else if (find_seen(a, path.p) != NULL) {
		/* A second member of one name, as tar -r makes. */
		m->entry = NULL;
		m->stray = true;
		return a->opts.strict ? report(a, PT_UNLISTED, path.p, e) : 0;
	}
	if (PT_GROW_ZERO(a->seen, a->seen_cap, (size_t)a->paths.count + 2) ==
		-1 ||
	    pt_strings_add(&a->paths, path, &a->current_id) == -1)
		return pt_nomem(e);
	a->seen[a->current_id].state = SEEN;
	return 0;
}

int
pt_bundle_check_next(
    struct pt_bundle_check *a, struct pt_checked_member *m, struct pt_error *e)
{
	struct pt_member *member = &a->current.member;
	int status;

	a->current_id = 0;
	do {
		if ((status = pt_archive_next(a->archive, member, e)) != 1)
			return status;
		look_up(&a->bundle, &a->current);
	} while (
	    member->path != NULL && (status = take_index(a, member, e)) == 1);
	if (status == -1 || (member->path != NULL && mark_seen(a, e) == -1))
		return -1;
	a->bundle.has_captures |= a->current.entry != NULL;
	*m = a->current;
	return 1;
}

int
pt_bundle_check_member(struct pt_bundle_check *a, struct pt_error *e)
{
	const struct pt_checked_member *m = &a->current;
	struct pt_checksum sum = {0};
	int status;

	if (a->current_id == 0)
		return 1;
	status = pt_archive_checksum(a->archive, &sum, e);
	if (m->entry == NULL) {
		a->seen[a->current_id] = (struct seen_member){
		    sum, status == -1 ? UNREADABLE : SUMMED};
		return status == -1 && e->fatal ? -1 : 1;
	}
	if (status == -1)
		return e->fatal ? -1 :
				  a->opts.found(a->opts.context, PT_CHANGED,
				      m->member.path, e);
	if (pt_checksum_equal(sum, m->entry->sum))
		return 1;
	return report(a, PT_CHANGED, m->member.path, e);
}
