#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "bundle/extract.h"
#include "bundle/list.h"
#include "bundle/store.h"
#include "bundle/verify.h"
#include "common/tool.h"

#define UNSET UINT32_MAX

static unsigned container = UNSET;
static const char *folder;
static bool overwrite;

static const struct flag flags[] = {
    {0, "to", PT_CONTAINER_NAMES, take_choice, &container,
	"the kind of archive (from BUNDLE's ending)"},
    {'C', "directory", "DIR", take_text, &folder, "extract into DIR (.)"},
    {0, "overwrite", NULL, take_switch, &overwrite,
	"let extract replace files"},
    {0},
};

static void check_command(struct run *);

static const struct tool tool = {
    .name = "pt-bundle",
    .usage = "create [options] BUNDLE FILE...\n"
	     "add [options] BUNDLE FILE...\n"
	     "list [options] BUNDLE...\n"
	     "verify [options] BUNDLE...\n"
	     "extract [options] BUNDLE [-C DIR]\n",
    .about =
	"Keep captures, with labels and checksums, in a tar or zip that every pt tool\n"
	"reads in place. BUNDLE ends in .tar, .tar.gz, .tar.xz, .tar.zst or .zip, or is\n"
	"- for standard output or input.\n",
    .examples =
	"  pt-bundle create night.tar.zst --set-label build=1042 runs/\n"
	"  pt-bundle add night.tar.zst --set-label device=pixel8 late.prof\n"
	"  pt-bundle verify nights/*.tar.zst\n"
	"  pt-top --by label:build nights/*.tar.zst\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_REPORTS,
    .check = check_command,
};

enum {
	CREATE = 1 << 0,
	ADD = 1 << 1,
	LIST = 1 << 2,
	VERIFY = 1 << 3,
	EXTRACT = 1 << 4,
};

/* Refuse a flag that the command would otherwise ignore. */
static void
check_flags(struct run *run, const char *name, unsigned command)
{
	const struct pt_source_opts *source = &run->source;
	const struct {
		const char *flag;
		bool given;
		unsigned commands;
	} uses[] = {
	    {"--to", container != UNSET, CREATE | ADD},
	    {"--set-label", source->labels.len > 0, CREATE | ADD},
	    {"--from", source->decode.from != NULL, CREATE | ADD},
	    {"--member", source->nmembers > 0, CREATE | ADD | LIST | EXTRACT},
	    {"--format", run->report.style != PT_TEXT, LIST | VERIFY},
	    {"-o", run->output_path != NULL, LIST | VERIFY},
	    {"-C", folder != NULL, EXTRACT},
	    {"--overwrite", overwrite, EXTRACT},
	};

	for (size_t i = 0; i < PT_COUNT(uses); i++)
		if (uses[i].given && !(uses[i].commands & command))
			tool_misuse(run, "%s takes no %s", name, uses[i].flag);
}

static enum pt_container
choose_container(struct run *run, const char *bundle)
{
	enum pt_container chosen = PT_TAR;

	if (container != UNSET)
		return (enum pt_container)container;
	if (strcmp(bundle, "-") != 0 && !pt_container_of_path(bundle, &chosen))
		tool_misuse(run,
		    "%s: the bundle comes first, and ends in .tar, .tar.gz, .tar.xz, .tar.zst or .zip unless --to is given",
		    bundle);
	return chosen;
}

static int
store(struct run *run, const char *const *words, size_t count, bool add)
{
	const char *epoch = getenv("SOURCE_DATE_EPOCH");
	struct pt_store_opts opts = {.source = &run->source,
	    .container = choose_container(run, words[0]),
	    .target = words[0],
	    .add = add,
	    .has_epoch = epoch != NULL && *epoch != '\0'};
	struct pt_output *out;

	if (count == 1)
		tool_misuse(run,
		    "name the captures for %s; - is standard input", words[0]);
	if (opts.has_epoch &&
	    (!pt_parse_int(pt_cstr(epoch), &opts.epoch) || opts.epoch < 0))
		tool_misuse(run,
		    "SOURCE_DATE_EPOCH: '%s' is not a count of seconds", epoch);
	/* A zip has local times, which must not vary from place to place. */
	setenv("TZ", "UTC0", 1);
	tzset();
	tool_paths(run, words + 1, count - 1);
	if ((out = tool_output(run, words[0]))->terminal)
		tool_misuse(run, "a bundle is not written to a terminal");
	tool_check(run,
	    pt_bundle_store(&opts, &run->paths, out, &run->count, &run->e));
	/* It was already committed, while the lock was held. */
	run->report.out = NULL;
	tool_remove_on_signal(NULL);
	pt_output_close(out);
	return 1;
}

static int
create(struct run *run, const char *const *words, size_t count)
{
	return store(run, words, count, false);
}

static int
add(struct run *run, const char *const *words, size_t count)
{
	return store(run, words, count, true);
}

static void
open_report(struct run *run, const char *const *bundles, size_t count)
{
	for (size_t i = 0; i < count; i++)
		tool_check(run,
		    pt_output_guard_check(
			run->source.guard, bundles[i], &run->e));
	tool_output(run, NULL);
}

static int
list(struct run *run, const char *const *words, size_t count)
{
	open_report(run, words, count);
	return pt_bundle_list(&run->report, &run->source, words, count,
		   &run->count, &run->e) == -1 ?
	    -1 :
	    1;
}

static int
verify(struct run *run, const char *const *words, size_t count)
{
	open_report(run, words, count);
	return pt_bundle_verify(
	    &run->report, &run->source, words, count, &run->count, &run->e);
}

static int
extract(struct run *run, const char *const *words, size_t count)
{
	static struct pt_buf temp;
	struct pt_extract_opts opts = {.source = &run->source,
	    .folder = folder != NULL ? folder : ".",
	    .overwrite = overwrite};

	if (count > 1)
		tool_misuse(run,
		    "extract takes one bundle; pick captures with --member, and a folder with -C");
	pt_buf_printf(&temp, "%s/.pt-%ld.tmp", opts.folder, (long)getpid());
	opts.temp = pt_buf_cstr(&temp);
	if (temp.failed)
		return pt_nomem(&run->e);
	tool_remove_on_signal(opts.temp);
	return pt_bundle_extract(&opts, words[0], &run->count, &run->e) == -1 ?
	    -1 :
	    1;
}

/* Each returns 1 for yes, 0 for no, or -1. */
static const struct command {
	const char *name;
	unsigned bit;
	int (*run)(struct run *, const char *const *words, size_t count);
} commands[] = {
    {"create", CREATE, create},
    {"add", ADD, add},
    {"list", LIST, list},
    {"verify", VERIFY, verify},
    {"extract", EXTRACT, extract},
};

static const struct command *
find_command(struct run *run)
{
	for (size_t i = 0; i < PT_COUNT(commands) && run->operands.count > 0;
	     i++)
		if (strcmp(run->operands.at[0], commands[i].name) == 0)
			return &commands[i];
	tool_misuse(run, "start with create, add, list, verify or extract");
}

static void
check_command(struct run *run)
{
	const struct command *command = find_command(run);

	check_flags(run, command->name, command->bit);
}

int
main(int argc, char *argv[])
{
	static const char *const standard_input[] = {"-"};
	struct run *run = tool_start(&tool, argc, argv);
	const struct command *command = find_command(run);
	int answer;

	if (run->operands.count > 1)
		answer = command->run(
		    run, run->operands.at + 1, run->operands.count - 1);
	else if (command->bit & (CREATE | ADD) || isatty(STDIN_FILENO))
		tool_misuse(run, "name the bundle");
	else
		answer = command->run(run, standard_input, 1);
	tool_check(run, answer);
	return tool_finish(run, answer == 1);
}
