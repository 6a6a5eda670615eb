/* A confined search reads nothing from outside its folders. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "io/source_files.h"
#include "support/check.h"

static const char *const dirs[] = {"src"};
static char top[] = "/tmp/pt-sources-XXXXXX";

static void
write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	CHECK(file != NULL);
	if (file != NULL) {
		fputs(text, file);
		CHECK(fclose(file) == 0);
	}
}

static void
check_found(const char *path, bool confined, const char *want)
{
	struct pt_source_files sources = {
	    .dirs = dirs, .ndirs = PT_COUNT(dirs), .confined = confined};
	struct pt_error e;
	const struct pt_source_file *file =
	    pt_source_files_find(&sources, pt_cstr(path), &e);

	CHECK(file != NULL);
	if (file != NULL)
		CHECK_TEXT(file->path != NULL ? pt_source_line(file, 1) :
						PT_STR("not found"),
		    want);
	pt_source_files_free(&sources);
}

static void
a_confined_search_stays_in_its_folders(void)
{
	static const char *const outside[] = {
	    "src2/out.c", "src/../src2/out.c", "link.c", "up/src2/out.c"};
	static const char *const made[] = {"src/in.c", "src2/out.c",
	    "src/link.c", "src/near.c", "src/up", "src", "src2", top};

	if (!CHECK(mkdtemp(top) != NULL && chdir(top) == 0))
		return;
	CHECK(mkdir("src", 0700) == 0 && mkdir("src2", 0700) == 0);
	write_file("src/in.c", "inside");
	write_file("src2/out.c", "outside");
	CHECK(symlink("../src2/out.c", "src/link.c") == 0);
	CHECK(symlink("in.c", "src/near.c") == 0);
	CHECK(symlink("..", "src/up") == 0);
	check_found("/ci/in.c", true, "inside");
	check_found("/ci/near.c", true, "inside");
	check_found("../src2/out.c", true, "not found");
	for (size_t i = 0; i < PT_COUNT(outside); i++) {
		check_found(outside[i], false, "outside");
		check_found(outside[i], true, "not found");
	}
	for (size_t i = 0; i < PT_COUNT(made); i++)
		CHECK(remove(made[i]) == 0);
}

int
main(void)
{
	RUN(a_confined_search_stays_in_its_folders);
	return 0;
}
