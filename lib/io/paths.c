#include "io/paths.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/buf.h"
#include "io/input.h"

static int
append(struct pt_paths *paths, const char *name, const char *folder,
    struct pt_error *e)
{
	if (PT_GROW(paths->at, paths->cap, paths->count + 1) == -1 ||
	    (name = pt_arena_copy(&paths->arena, pt_cstr(name))) == NULL)
		return pt_nomem(e);
	paths->at[paths->count++] = (struct pt_path){name, folder};
	return 0;
}

static int
by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A link that leads nowhere counts, so that reading it says so. */
static bool
is_file(const FTSENT *entry)
{
	struct stat st;

	return entry->fts_info == FTS_F ||
	    (entry->fts_info == FTS_SL &&
		(stat(entry->fts_path, &st) == -1 || S_ISREG(st.st_mode)));
}

static int
add_folder(struct pt_paths *paths, const char *path, struct pt_error *e)
{
	char *roots[] = {pt_arena_copy(&paths->arena, pt_cstr(path)), NULL};
	size_t before = paths->count;
	int status = 0;
	FTSENT *entry;
	FTS *walk;

	if (roots[0] == NULL)
		return pt_nomem(e);
	walk = fts_open(
	    roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
	if (walk == NULL)
		return pt_fail(e, "%s: %s", path, strerror(errno));
	while (status == 0 && (entry = fts_read(walk)) != NULL) {
		if (entry->fts_level > 0 && entry->fts_name[0] == '.')
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_DNR ||
		    entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
			status = pt_fail(e, "%s: %s", entry->fts_path,
			    strerror(entry->fts_errno));
		else if (is_file(entry))
			status = append(paths, entry->fts_path, roots[0], e);
	}
	if (status == 0 && errno != 0)
		status = pt_fail(e, "%s: %s", path, strerror(errno));
	fts_close(walk);
	if (status == 0 && paths->count == before)
		return pt_fail(e, "%s: no captures in this folder", path);
	return status;
}

int
pt_paths_add(struct pt_paths *paths, const char *path, struct pt_error *e)
{
	struct stat st;

	if (strcmp(path, "-") != 0 && stat(path, &st) == 0 &&
	    S_ISDIR(st.st_mode))
		return add_folder(paths, path, e);
	return append(paths, path, NULL, e);
}

int
pt_paths_add_from(struct pt_paths *paths, const char *list, struct pt_error *e)
{
	struct pt_input *in = pt_input_open(list, NULL, e);
	struct pt_buf path = {0};
	struct pt_str line;
	int status;

	if (in == NULL)
		return -1;
	while ((status = pt_input_line(in, &line, e)) == 1) {
		path.len = 0;
		pt_buf_add(&path, line);
		if (path.failed)
			status = pt_nomem(e);
		else if (line.len > 0)
			status = pt_paths_add(paths, pt_buf_cstr(&path), e);
		if (status == -1)
			break;
	}
	pt_buf_free(&path);
	pt_input_close(in);
	return status;
}

void
pt_paths_free(struct pt_paths *paths)
{
	free(paths->at);
	pt_arena_free(&paths->arena);
	*paths = (struct pt_paths){0};
}
