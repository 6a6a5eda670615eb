#include "source/output_guard.h"

#include <sys/stat.h>
#include <unistd.h>

#include "io/output.h"

/* As stat(2), but NULL and "-" stand for the descriptor. */
static bool
stat_file(const char *path, int standard, struct stat *st)
{
	const bool is_standard = path == NULL || strcmp(path, "-") == 0;

	return (is_standard ? fstat(standard, st) : stat(path, st)) == 0 &&
	    S_ISREG(st->st_mode);
}

void
pt_output_guard_init(struct pt_output_guard *guard, const char *path)
{
	struct stat st;

	if (!(guard->exists = stat_file(path, STDOUT_FILENO, &st)))
		return;
	guard->in_place = pt_output_names_descriptor(path);
	guard->device = st.st_dev;
	guard->inode = st.st_ino;
}

bool
pt_output_guard_matches(const struct pt_output_guard *guard, const char *path)
{
	struct stat st;

	return guard != NULL && guard->exists &&
	    stat_file(path, STDIN_FILENO, &st) && st.st_dev == guard->device &&
	    st.st_ino == guard->inode;
}

int
pt_output_guard_refuse(
    struct pt_output_guard *guard, const char *name, struct pt_error *e)
{
	guard->is_input = true;
	return pt_fatal(e,
	    "%s: this input is also the output; write to another file", name);
}

int
pt_output_guard_check(
    struct pt_output_guard *guard, const char *path, struct pt_error *e)
{
	return pt_output_guard_matches(guard, path) ?
	    pt_output_guard_refuse(guard, path, e) :
	    0;
}
