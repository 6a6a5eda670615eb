#include "symbol/run.h"

#include <stdlib.h>

#include "symbol/search.h"

struct pt_parsed_names {
	struct pt_kept_names names;
	uint64_t text_hash;
	unsigned users;
	struct pt_parsed_names *next;
};

static void
free_unused_names(struct pt_symbol_run *run)
{
	for (struct pt_parsed_names **link = &run->parsed, *p;
	     (p = *link) != NULL;) {
		if (p->users > 0) {
			link = &p->next;
			continue;
		}
		*link = p->next;
		pt_kept_free(&p->names);
		free(p);
	}
}

static void
init(void *state)
{
	struct pt_symbol_run *run = state;

	pthread_mutex_init(&run->lock, NULL);
}

static void
release(void *state)
{
	struct pt_symbol_run *run = state;

	free_unused_names(run);
	pt_file_cache_free(&run->files);
	pt_strings_free(&run->searches);
	pt_strings_free(&run->warned);
	free(run->found);
	pthread_mutex_destroy(&run->lock);
}

struct pt_symbol_run *
pt_symbol_run_get(const struct pt_decode_opts *opts, struct pt_error *e)
{
	static const struct pt_run_state_kind kind = {
	    sizeof(struct pt_symbol_run), init, release};

	return pt_run_state_get(opts->run_state, &kind, e);
}

/*
 * Device numbers are not compared, because overlayfs and btrfs show others than
 * the kernel records. overlayfs may also use the top of the inode number.
 */
static bool
has_recorded_inode(
    const struct pt_symbol_file *f, const struct pt_module_spec *m)
{
	if (m->inode != 0 && (uint32_t)m->inode != (uint32_t)f->stat.st_ino)
		return false;
	return m->generation == 0 || f->generation == 0 ||
	    (uint32_t)m->generation == f->generation;
}

struct pt_binary
pt_symbol_run_binary(struct pt_symbol_run *run,
    const struct pt_decode_opts *opts, const struct pt_module_spec *m)
{
	const uint32_t known = run->searches.count;
	struct pt_binary binary = {0};
	struct pt_buf key = {0};
	uint32_t id;

	pt_buf_printf(&key, "%d %d %s %" PRIx64 " %s%c%s%c%s", m->kind,
	    m->is_local, m->build_id, m->kernel_address, m->kernel_symbol, '\0',
	    m->kernel_release, '\0', m->path);
	if (!key.failed &&
	    PT_GROW(run->found, run->found_cap, (size_t)known + 2) == 0 &&
	    pt_strings_add(&run->searches, pt_buf_str(&key), &id) == 0) {
		run->files.max_bytes = opts->max_memory;
		if (id > known)
			run->found[id] = pt_search_binary(&run->files, m,
			    opts->symbol_paths, opts->nsymbol_paths);
		binary = run->found[id];
	}
	pt_buf_free(&key);
	if (!binary.by_path_only || binary.code == NULL)
		return binary;
	if (binary.code->stat.st_mtime > m->recorded_at)
		return (struct pt_binary){.rejected = binary.code->path,
		    .reason = "is newer than the recording"};
	if (!has_recorded_inode(binary.code, m))
		return (struct pt_binary){.rejected = binary.code->path,
		    .reason = "is not the one that was recorded",
		    .is_other_file = true};
	return binary;
}

const struct pt_kept_names *
pt_symbol_run_names(struct pt_symbol_run *run, struct pt_str text,
    uint64_t text_hash, struct pt_error *e)
{
	struct pt_parsed_names *p = run->parsed;

	while (p != NULL && p->text_hash != text_hash)
		p = p->next;
	if (p == NULL) {
		free_unused_names(run);
		if ((p = calloc(1, sizeof(*p))) == NULL)
			return pt_nomem(e), NULL;
		if (pt_kept_parse(&p->names, text, e) == -1) {
			pt_kept_free(&p->names);
			free(p);
			return NULL;
		}
		p->text_hash = text_hash;
		p->next = run->parsed;
		run->parsed = p;
	}
	p->users++;
	return &p->names;
}

void
pt_symbol_run_release(
    struct pt_symbol_run *run, const struct pt_kept_names *names)
{
	for (struct pt_parsed_names *p = run->parsed; p != NULL; p = p->next)
		p->users -= &p->names == names;
}
