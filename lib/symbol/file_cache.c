#include "symbol/file_cache.h"

#include <fcntl.h>
#include <stdlib.h>

#include "base/array.h"
#include "symbol/elf_symbols.h"
#include "symbol/host.h"

/* Of the files whose DWARF has not been read, only the latest stay open. */
#define OPEN_FILES_MAX 64

struct identity {
	uint64_t device, inode, kind;
};

/* The file with this identity; *is_new says that it is still blank. */
static struct pt_symbol_file *
find_or_add(struct pt_file_cache *c, struct identity key, const char *path,
    bool *is_new)
{
	uint32_t id = pt_keys_find(&c->identities, &key, sizeof(key));
	struct pt_symbol_file *f;

	if (!(*is_new = id == 0))
		return c->files[id - 1];
	if ((f = calloc(1, sizeof(*f))) == NULL)
		return NULL;
	if ((f->path = strdup(path)) == NULL ||
	    PT_GROW(c->files, c->cap, (size_t)c->identities.count + 1) == -1 ||
	    pt_keys_add(&c->identities, &key, sizeof(key), &id) == -1) {
		free(f->path);
		free(f);
		return NULL;
	}
	f->max_bytes = c->max_bytes;
	return c->files[id - 1] = f;
}

static void
read_text(struct pt_symbol_file *f, int fd, enum pt_symbol_file_kind kind)
{
	struct pt_error ignored;
	struct pt_input *in = pt_input_of_fd(fd, f->path, NULL, &ignored);

	if (in == NULL)
		return;
	if (kind == PT_FILE_KALLSYMS)
		pt_read_kallsyms(
		    in, f->max_bytes, &f->symbols, &f->kernel_start);
	else
		pt_read_jit_map(in, f->max_bytes, &f->symbols);
	pt_input_close(in);
	f->read_symbols = f->has_all_symbols = true;
	f->usable = f->symbols.ranges.npieces > 0;
}

/* A path comes from a capture, so it may lead to a device, a FIFO or /proc. */
struct pt_symbol_file *
pt_file_cache_open(
    struct pt_file_cache *c, const char *path, enum pt_symbol_file_kind kind)
{
	struct pt_symbol_file *f;
	struct stat st;
	bool is_new;
	int fd;

	if (stat(path, &st) == -1 || !S_ISREG(st.st_mode) ||
	    (st.st_size == 0 && strcmp(path, PT_HOST_KALLSYMS) != 0))
		return NULL;
	f = find_or_add(c, (struct identity){st.st_dev, st.st_ino, kind + 1},
	    path, &is_new);
	if (f == NULL || !is_new)
		return f;
	f->stat = st;
	if (c->identities.count > OPEN_FILES_MAX)
		pt_elf_close_descriptor(
		    &c->files[c->identities.count - OPEN_FILES_MAX - 1]->elf);
	if ((fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)) == -1)
		return f;
	f->generation = pt_host_inode_generation(fd);
	if (kind == PT_FILE_ELF)
		f->usable = pt_elf_open(&f->elf, fd);
	else
		read_text(f, fd, kind);
	return f;
}

struct pt_symbol_file *
pt_file_cache_vdso(struct pt_file_cache *c)
{
	bool is_new;
	struct pt_symbol_file *f =
	    find_or_add(c, (struct identity){1, 1, 0}, "[vdso]", &is_new);

	if (f != NULL && is_new)
		f->usable = pt_host_open_vdso(&f->elf);
	return f != NULL && f->usable ? f : NULL;
}

void
pt_file_cache_free(struct pt_file_cache *c)
{
	for (size_t i = 0; i < c->identities.count; i++) {
		struct pt_symbol_file *f = c->files[i];

		pt_symbols_free(&f->symbols);
		pt_symbols_free(&f->plt);
		pt_debug_info_close(f->debug_info);
		dwarf_cfi_end(f->eh_frame);
		pt_elf_close(&f->elf);
		free(f->path);
		free(f);
	}
	free(c->files);
	pt_keys_free(&c->identities);
}

const struct pt_symbols *
pt_symbol_file_functions(struct pt_symbol_file *f)
{
	if (!f->read_symbols)
		f->has_all_symbols =
		    pt_elf_read_symbols(&f->elf, f->max_bytes, &f->symbols);
	f->read_symbols = true;
	return &f->symbols;
}

const struct pt_symbols *
pt_symbol_file_plt(struct pt_symbol_file *f, const struct pt_symbols *functions)
{
	if (!f->read_plt)
		pt_elf_read_plt(&f->elf, f->max_bytes, functions, &f->plt);
	f->read_plt = true;
	return &f->plt;
}

struct pt_debug_info *
pt_symbol_file_debug_info(struct pt_symbol_file *f)
{
	if (f->read_debug_info || f->elf.elf == NULL)
		return f->debug_info;
	f->read_debug_info = true;
	f->debug_info = pt_debug_info_open(&f->elf,
	    f->shared != NULL ? pt_symbol_file_debug_info(f->shared) : NULL,
	    f->max_bytes);
	return f->debug_info;
}

Dwarf_CFI *
pt_symbol_file_eh_frame(struct pt_symbol_file *f)
{
	if (!f->read_eh_frame && f->elf.elf != NULL)
		f->eh_frame = dwarf_getcfi_elf(f->elf.elf);
	f->read_eh_frame = true;
	return f->eh_frame;
}
