#include "io/paths.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/buf.h"
#include "base/hash.h"
#include "io/input.h"
#include "io/utf16.h"

/* A bundle in a folder. */
struct pt_unpacked {
	struct pt_unpacked *next;
	struct pt_str root; /* ends in a slash */
	struct pt_manifest manifest;
};

static int
append(struct pt_paths *paths, struct pt_path path, struct pt_error *e)
{
	path.name = pt_arena_copy(&paths->arena, pt_cstr(path.name));
	if (path.name == NULL ||
	    PT_GROW(paths->at, paths->cap, paths->count + 1) == -1)
		return pt_nomem(e);
	paths->at[paths->count++] = path;
	return 0;
}

/* Record the failure as a path, so that --keep-going can skip it later. */
static int
append_fault(struct pt_paths *paths, struct pt_path path, struct pt_error *e)
{
	if (e->fatal)
		return -1;
	path.fault = pt_arena_copy(&paths->arena, pt_cstr(e->text));
	return path.fault == NULL ? pt_nomem(e) : append(paths, path, e);
}

static int
append_listed(struct pt_paths *paths, const struct pt_unpacked *bundle,
    struct pt_path path, struct pt_error *e)
{
	struct pt_buf name = {0};
	int status = 0;

	for (size_t i = 0; i < bundle->manifest.count && status == 0; i++) {
		path.entry = &bundle->manifest.at[i];
		name.len = 0;
		pt_buf_printf(&name, "%s%s", bundle->root.p, path.entry->path);
		path.name = pt_buf_cstr(&name);
		status = name.failed ? pt_nomem(e) : append(paths, path, e);
	}
	pt_buf_free(&name);
	return status;
}

/* The path is of a manifest. Sets *found to the bundle if it is valid. */
static int
add_bundle(struct pt_paths *paths, struct pt_path path,
    const struct pt_unpacked **found, struct pt_error *e)
{
	struct pt_unpacked *bundle = calloc(1, sizeof(*bundle));
	struct pt_str root =
	    pt_str(path.name, strlen(path.name) - strlen(PT_MANIFEST_NAME));

	if (bundle == NULL)
		return pt_nomem(e);
	bundle->next = paths->bundles;
	paths->bundles = bundle;
	bundle->root = pt_str(pt_arena_copy(&paths->arena, root), root.len);
	if (bundle->root.p == NULL)
		return pt_nomem(e);
	if (pt_manifest_load(&bundle->manifest, root, e) == 0) {
		*found = bundle;
		return append_listed(paths, bundle, path, e);
	}
	return append_fault(paths, path, e);
}

/* *bundle is the latest of the walk, whose manifest sorts before its rest. */
static int
add_found(struct pt_paths *paths, struct pt_path path,
    const struct pt_unpacked **bundle, struct pt_error *e)
{
	const struct pt_str name = pt_cstr(path.name);

	if (*bundle != NULL && pt_str_starts(name, (*bundle)->root.p)) {
		const char *inside = path.name + (*bundle)->root.len;

		if (strcmp(inside, PT_SUMS_NAME) == 0 ||
		    strcmp(inside, PT_NAMES_NAME) == 0 ||
		    pt_manifest_find(&(*bundle)->manifest, inside) != NULL)
			return 0;
		path.stray = pt_str_starts(pt_cstr(inside), PT_CAPTURES);
	}
	if (!path.stray && pt_str_ends(name, "/" PT_MANIFEST_NAME))
		return add_bundle(paths, path, bundle, e);
	return append(paths, path, e);
}

static int
by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static FTS *
open_walk(char *folder)
{
	char *roots[] = {folder, NULL};

	return fts_open(
	    roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
}

static bool
is_hidden(const FTSENT *entry)
{
	return entry->fts_level > 0 && entry->fts_name[0] == '.';
}

/* Add a file to a set of files: 1 if it is new there, 0, or -1. */
static int
note_file(struct pt_keys *files, const struct stat *st, struct pt_error *e)
{
	const uint64_t key[] = {st->st_dev, st->st_ino};
	uint32_t known = files->count, id;

	return pt_keys_add(files, key, sizeof(key), &id) == -1 ? pt_nomem(e) :
								 id > known;
}

/* A link to a folder above is a loop, and would bring in all beside it. */
static int
note_parents(struct pt_keys *files, const char *folder, struct pt_error *e)
{
	struct pt_buf path = {0};
	struct stat st;
	int status = 1;

	pt_buf_add(&path, pt_cstr(folder));
	while (status == 1) {
		pt_buf_add(&path, PT_STR("/.."));
		if (path.failed)
			status = pt_nomem(e);
		else if (stat(pt_buf_cstr(&path), &st) == 0)
			status = note_file(files, &st, e);
		else
			status = 0;
	}
	pt_buf_free(&path);
	return status;
}

/* Note all that the folder holds without following any link. */
static int
note_own_files(struct pt_keys *files, char *folder, struct pt_error *e)
{
	FTS *walk = open_walk(folder);
	FTSENT *entry;
	int status = 0;

	if (walk == NULL)
		return pt_fail(e, "%s: %s", folder, strerror(errno));
	while (status != -1 && (entry = fts_read(walk)) != NULL) {
		if (is_hidden(entry))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F || entry->fts_info == FTS_D)
			status = note_file(files, entry->fts_statp, e);
	}
	fts_close(walk);
	return status == -1 ? -1 : note_parents(files, folder, e);
}

/*
 * 1 to use the entry, 0 if a link led to what the walk has anyway, or -1.
 * fts_number marks the entries that were reached through a link.
 */
static int
is_wanted(
    struct pt_keys *files, char *folder, FTSENT *entry, struct pt_error *e)
{
	if (is_hidden(entry))
		return 0;
	if (entry->fts_level > 0)
		entry->fts_number |= entry->fts_parent->fts_number;
	if (entry->fts_number == 0 ||
	    (entry->fts_info != FTS_F && entry->fts_info != FTS_D))
		return 1;
	if (files->count == 0 && note_own_files(files, folder, e) == -1)
		return -1;
	return note_file(files, entry->fts_statp, e);
}

static int
add_unreadable(struct pt_paths *paths, const FTSENT *entry, struct pt_error *e)
{
	pt_error_set(e, entry->fts_errno == ENOMEM, "%s: %s", entry->fts_path,
	    strerror(entry->fts_errno));
	return append_fault(
	    paths, (struct pt_path){.name = entry->fts_path}, e);
}

static int
add_folder(struct pt_paths *paths, const char *path, struct pt_error *e)
{
	char *folder = pt_arena_copy(&paths->arena, pt_cstr(path));
	const struct pt_unpacked *bundle = NULL;
	struct pt_keys files = {0};
	size_t before = paths->count;
	int status = 0, wanted;
	FTSENT *entry;
	FTS *walk;

	if (folder == NULL)
		return pt_nomem(e);
	if ((walk = open_walk(folder)) == NULL)
		return pt_fail(e, "%s: %s", path, strerror(errno));
	while (status == 0 && (entry = fts_read(walk)) != NULL) {
		if ((wanted = is_wanted(&files, folder, entry, e)) != 1) {
			fts_set(walk, entry, FTS_SKIP);
			status = wanted;
		} else if (entry->fts_info == FTS_SL) {
			entry->fts_number = 1;
			fts_set(walk, entry, FTS_FOLLOW);
		} else if (entry->fts_info == FTS_DNR ||
		    entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
			status = add_unreadable(paths, entry, e);
		} else if (entry->fts_info == FTS_F ||
		    entry->fts_info == FTS_SLNONE) {
			/* A link that leads nowhere fails when it is read. */
			status = add_found(paths,
			    (struct pt_path){
				.name = entry->fts_path, .folder = folder},
			    &bundle, e);
		}
	}
	if (status == 0 && errno != 0)
		status = pt_fail(e, "%s: %s", path, strerror(errno));
	fts_close(walk);
	pt_keys_free(&files);
	if (status == -1 || paths->count > before)
		return status;
	pt_fail(e, "%s: no captures in this folder", path);
	return append_fault(paths, (struct pt_path){.name = path}, e);
}

int
pt_paths_add(struct pt_paths *paths, const char *path, struct pt_error *e)
{
	struct stat st;

	if (strcmp(path, "-") != 0 && stat(path, &st) == 0 &&
	    S_ISDIR(st.st_mode))
		return add_folder(paths, path, e);
	return append(paths, (struct pt_path){.name = path}, e);
}

/* Blanks around a path are part of it only if there is such a file. */
static int
add_line(struct pt_paths *paths, struct pt_buf *line, struct pt_error *e)
{
	const char *path = pt_buf_cstr(line);
	const size_t indent = strspn(path, " \t\r");

	if (line->failed)
		return pt_nomem(e);
	if (indent == line->len)
		return 0;
	if (access(path, F_OK) == -1) {
		while (strchr(" \t\r", path[line->len - 1]) != NULL)
			line->len--;
		path = pt_buf_cstr(line) + indent;
	}
	return pt_paths_add(paths, path, e);
}

static int
add_lines(struct pt_paths *paths, struct pt_input *in, struct pt_error *e)
{
	struct pt_buf path = {0};
	struct pt_str line;
	int status;

	pt_input_skip_mark(in);
	while ((status = pt_input_line(in, &line, e)) == 1) {
		path.len = 0;
		pt_buf_add(&path, line);
		if (memchr(line.p, '\0', line.len) != NULL)
			status = pt_fail_at_line(e, in,
			    "a path holds a NUL; give one path a line, in UTF-8");
		else
			status = add_line(paths, &path, e);
		if (status == -1)
			break;
	}
	pt_buf_free(&path);
	return status;
}

int
pt_paths_add_from(struct pt_paths *paths, const char *list, struct pt_error *e)
{
	struct pt_input *file = pt_input_open(list, NULL, e), *in = file;
	int status;

	if (file != NULL && pt_utf16_starts(pt_input_peek(file, 2)))
		in = pt_utf16_open(file, e);
	status = in == NULL ? -1 : add_lines(paths, in, e);
	if (in != file)
		pt_input_close(in);
	pt_input_close(file);
	return status;
}

const char *
pt_path_own_name(const struct pt_path *path)
{
	const char *name = path->name;
	size_t end = strlen(path->folder != NULL ? path->folder : name);

	while (end > 0 && name[end - 1] == '/')
		end--;
	while (end > 0 && name[end - 1] != '/')
		end--;
	return name + end;
}

void
pt_paths_free(struct pt_paths *paths)
{
	while (paths->bundles != NULL) {
		struct pt_unpacked *bundle = paths->bundles;

		paths->bundles = bundle->next;
		pt_manifest_free(&bundle->manifest);
		free(bundle);
	}
	free(paths->at);
	pt_arena_free(&paths->arena);
	*paths = (struct pt_paths){0};
}
