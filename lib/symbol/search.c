#include "symbol/search.h"

#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include <elfutils/libdwelf.h>

#include "base/array.h"
#include "symbol/elf_symbols.h"
#include "symbol/host.h"

#define SYSTEM_DEBUG "/usr/lib/debug"

struct search {
	struct pt_file_cache *cache;
	const struct pt_module_spec *m;
	const char *const *paths;
	size_t npaths;

	struct pt_binary found;
	const char *id; /* the recorded one, or else that of the first file */
	struct pt_str recorded, name; /* its path, and the last part of that */
	bool in_user_paths;
	bool by_name; /* the path being tried was made from the module's name */
	/* Following a debug link, the checksum that the file must have. */
	const GElf_Word *crc;
	bool wants_shared; /* the file is dwz's, and has no segments */
	struct pt_buf path;
};

static int
richness(const struct pt_symbol_file *f)
{
	if (f == NULL)
		return 0;
	return f->elf.has_dwarf ? 3 : f->elf.has_symtab ? 2 : 1;
}

static bool
is_done(const struct search *s)
{
	return (s->found.code != NULL || s->wants_shared) &&
	    richness(s->found.names) == 3;
}

static bool
has_crc(const struct pt_symbol_file *f, GElf_Word crc)
{
	size_t size;
	const char *bytes = elf_rawfile(f->elf.elf, &size);

	return bytes != NULL && crc32_z(0, (const Bytef *)bytes, size) == crc;
}

static bool
reject(struct search *s, const struct pt_symbol_file *f, const char *reason)
{
	if (s->by_name && s->found.rejected == NULL) {
		s->found.rejected = f->path;
		s->found.reason = reason;
	}
	return false;
}

static bool
is_same_build(struct search *s, const struct pt_symbol_file *f)
{
	if (!f->usable || (f->elf.nsegments == 0) != s->wants_shared)
		return reject(s, f, "cannot be read as an ELF file");
	if (*s->id != '\0')
		return pt_build_id_matches(s->id, f->elf.build_id) ||
		    reject(s, f, "is another build");
	if (s->crc != NULL)
		return has_crc(f, *s->crc);
	return s->by_name && s->found.names == NULL;
}

static void
consider(struct search *s, struct pt_symbol_file *f)
{
	const struct pt_binary before = s->found;

	if (f == NULL || !is_same_build(s, f))
		return;
	s->id = *s->id != '\0' ? s->id : f->elf.build_id;
	if (s->found.code == NULL && f->elf.has_code)
		s->found.code = f;
	if (richness(f) > richness(s->found.names))
		s->found.names = f;
	if (s->found.code != before.code || s->found.names != before.names)
		s->found.from_user |= s->in_user_paths;
}

static struct pt_symbol_file *open_formatted(struct search *s,
    enum pt_symbol_file_kind kind, const char *format, ...) PT_PRINTF(3, 4);

static struct pt_symbol_file *
open_formatted(
    struct search *s, enum pt_symbol_file_kind kind, const char *format, ...)
{
	va_list args;

	s->path.len = 0;
	va_start(args, format);
	pt_buf_vprintf(&s->path, format, args);
	va_end(args);
	return pt_file_cache_open(s->cache, pt_buf_cstr(&s->path), kind);
}

#define TRY(s, ...) \
	(is_done(s) ? \
		(void)0 : \
		consider(s, open_formatted(s, PT_FILE_ELF, __VA_ARGS__)))

/* The arguments for "%.*s". No path is too long for an int. */
#define WHOLE(str) (int)(str).len, (str).p

/* Under a folder that is laid out as debug packages and perf's cache are. */
static void
try_build_id(struct search *s, const char *folder, const char *subfolder)
{
	static const char *const endings[] = {
	    "", ".debug", "/elf", "/debug", "/vdso"};

	for (size_t i = 0; i < PT_COUNT(endings) && strlen(s->id) > 2; i++)
		TRY(s, "%s%s/.build-id/%.2s/%s%s", folder, subfolder, s->id,
		    s->id + 2, endings[i]);
}

static bool
is_named(const char *path, struct pt_str name)
{
	struct pt_str base = pt_str_basename(pt_cstr(path));

	if (!pt_str_equal(base, name) && pt_str_ends(base, ".debug"))
		base.len -= strlen(".debug");
	return pt_str_equal(base, name);
}

static void
try_user_paths(struct search *s)
{
	s->in_user_paths = true;
	for (size_t i = 0; i < s->npaths; i++) {
		const char *path = s->paths[i];

		try_build_id(s, path, "");
		try_build_id(s, path, SYSTEM_DEBUG);
		if ((s->by_name = is_named(path, s->name)) || *s->id != '\0')
			TRY(s, "%s", path);
		s->by_name = true;
		TRY(s, "%s/%.*s", path, WHOLE(s->recorded));
		TRY(s, "%s/%.*s", path, WHOLE(s->name));
		TRY(s, "%s/%.*s.debug", path, WHOLE(s->name));
		s->by_name = false;
	}
	s->in_user_paths = false;
}

static void
try_this_machine(struct search *s)
{
	const char *home = getenv("HOME");
	const bool was_deleted = s->recorded.len < strlen(s->m->path);

	if (s->m->kind == PT_MODULE_VDSO &&
	    (*s->id != '\0' || pt_host_has_release(s->m->kernel_release)) &&
	    s->m->mapping_size > 0) {
		s->by_name = *s->id == '\0';
		consider(s, pt_file_cache_vdso(s->cache));
	} else if (pt_str_starts(s->recorded, "/") &&
	    (*s->id != '\0' || (s->m->is_local && !was_deleted))) {
		s->by_name = true;
		s->found.by_path_only =
		    *s->m->build_id == '\0' && s->found.names == NULL;
		TRY(s, "%.*s", WHOLE(s->recorded));
	}
	s->by_name = false;
	/* The cache comes second, as it lacks the files that lie beside a
	 * binary. */
	if (home != NULL)
		try_build_id(s, home, "/.debug");
	try_build_id(s, SYSTEM_DEBUG, "");
}

static void
try_link_near(struct search *s, struct pt_str program, const char *link)
{
	const struct pt_str folder =
	    pt_str(program.p, program.len - pt_str_basename(program).len);

	TRY(s, "%.*s%s", WHOLE(folder), link);
	TRY(s, "%.*s.debug/%s", WHOLE(folder), link);
	TRY(s, SYSTEM_DEBUG "/%.*s%s", WHOLE(folder), link);
}

static void
try_debug_link(struct search *s)
{
	GElf_Word crc;
	const char *link = s->found.code == NULL ?
	    NULL :
	    dwelf_elf_gnu_debuglink(s->found.code->elf.elf, &crc);

	if (link == NULL || strchr(link, '/') != NULL)
		return;
	s->crc = &crc;
	s->in_user_paths = true;
	for (size_t i = 0; i < s->npaths; i++) {
		if (is_named(s->paths[i], pt_cstr(link)))
			TRY(s, "%s", s->paths[i]);
		TRY(s, "%s/%s", s->paths[i], link);
	}
	s->in_user_paths = false;
	try_link_near(s, pt_cstr(s->found.code->path), link);
	if (pt_str_starts(s->recorded, "/"))
		try_link_near(s, s->recorded, link);
	s->crc = NULL;
}

/* A folder of the user's may be an unpacked package, or hold just the file. */
static void
find_shared_dwarf(const struct search *program, struct pt_symbol_file *f)
{
	const struct pt_str own = pt_cstr(f->path);
	const struct pt_str folder =
	    pt_str(own.p, own.len - pt_str_basename(own).len);
	struct pt_shared_link link;
	struct search s = {.cache = program->cache,
	    .paths = program->paths,
	    .npaths = program->npaths,
	    .id = link.build_id,
	    .wants_shared = true};

	if (!pt_elf_shared_link(&f->elf, &link) || *link.build_id == '\0')
		return;
	s.recorded = pt_cstr(link.path);
	s.name = pt_str_basename(s.recorded);
	try_user_paths(&s);
	TRY(&s, "%.*s%s", *link.path == '/' ? 0 : (int)folder.len, folder.p,
	    link.path);
	TRY(&s, "%.*s%.*s", WHOLE(folder), WHOLE(s.name));
	try_build_id(&s, SYSTEM_DEBUG, "");
	f->shared = s.found.names;
	pt_buf_free(&s.path);
}

static void
find_elf(struct search *s)
{
	try_user_paths(s);
	try_this_machine(s);
	/* The program's own build id may lead to a debug file. */
	if (s->id != s->m->build_id) {
		try_user_paths(s);
		try_this_machine(s);
		s->found.by_path_only = !s->found.from_user;
	}
	try_debug_link(s);
	if (s->found.names != NULL && s->found.names->shared == NULL)
		find_shared_dwarf(s, s->found.names);
}

/* The text file of this name in one of the user's folders, or given itself. */
static struct pt_symbol_file *
find_user_text(
    struct search *s, enum pt_symbol_file_kind kind, struct pt_str name)
{
	for (size_t i = 0; i < s->npaths; i++) {
		struct pt_symbol_file *f = is_named(s->paths[i], name) ?
		    open_formatted(s, kind, "%s", s->paths[i]) :
		    open_formatted(
			s, kind, "%s/%.*s", s->paths[i], WHOLE(name));

		if (f != NULL && f->usable) {
			s->found.from_user = true;
			return f;
		}
	}
	return NULL;
}

/* Anyone can write to /tmp, so only the user's own maps and root's are read. */
static void
find_jit_map(struct search *s)
{
	struct pt_symbol_file *f = find_user_text(s, PT_FILE_JIT_MAP, s->name);

	if (f == NULL && s->m->is_local &&
	    (f = open_formatted(s, PT_FILE_JIT_MAP, "%s", s->m->path)) !=
		NULL &&
	    geteuid() != 0 && f->stat.st_uid != 0 &&
	    f->stat.st_uid != geteuid()) {
		s->by_name = true;
		reject(s, f, "belongs to another user");
		return;
	}
	s->found.names = f != NULL && f->usable ? f : NULL;
}

/* Use the file for the kernel, which may have been loaded somewhere else. */
static bool
use_kernel(struct search *s, struct pt_symbol_file *f)
{
	uint64_t start;

	if (f == NULL || !f->usable)
		return false;
	start = strcmp(s->m->kernel_symbol, "_stext") == 0 ?
	    f->kernel_start.stext :
	    f->kernel_start.text;
	if (f->elf.elf != NULL)
		start = pt_elf_symbol_address(&f->elf, s->m->kernel_symbol);
	if (start == 0 || s->m->kernel_address == 0)
		return false;
	s->found.names = f;
	s->found.kernel_shift = start - s->m->kernel_address;
	return true;
}

static bool
use_vmlinux(struct search *s)
{
	struct pt_symbol_file *f;

	s->recorded = s->name = PT_STR("vmlinux");
	if (s->m->kind == PT_MODULE_KERNEL)
		try_user_paths(s);
	f = s->found.names;
	s->found.code = s->found.names = NULL;
	s->id = s->m->build_id;
	return s->found.from_user = use_kernel(s, f);
}

/*
 * A pipe has no build ids. There, the same release at the same address is taken
 * to be the same boot.
 */
static void
find_kernel(struct search *s)
{
	const char *home = getenv("HOME"), *id = s->id;

	if (use_vmlinux(s) ||
	    use_kernel(
		s, find_user_text(s, PT_FILE_KALLSYMS, PT_STR("kallsyms"))))
		return;
	if (home != NULL && strlen(id) > 2 &&
	    use_kernel(s,
		open_formatted(s, PT_FILE_KALLSYMS,
		    "%s/.debug/.build-id/%.2s/%s/kallsyms", home, id, id + 2)))
		return;
	if (*id != '\0' ? !pt_host_has_build_id(id) :
			  !pt_host_has_release(s->m->kernel_release))
		return;
	use_kernel(s, open_formatted(s, PT_FILE_KALLSYMS, PT_HOST_KALLSYMS));
	if (*id == '\0' && s->found.kernel_shift != 0)
		s->found.names = NULL;
}

struct pt_binary
pt_search_binary(struct pt_file_cache *cache, const struct pt_module_spec *m,
    const char *const *paths, size_t npaths)
{
	struct search s = {.cache = cache,
	    .m = m,
	    .paths = paths,
	    .npaths = npaths,
	    .id = m->build_id,
	    .recorded = pt_cstr(m->path)};

	if (pt_str_ends(s.recorded, " (deleted)"))
		s.recorded.len -= strlen(" (deleted)");
	s.name = pt_str_basename(s.recorded);
	if (m->kind == PT_MODULE_JIT)
		find_jit_map(&s);
	else if (m->kind == PT_MODULE_FILE || m->kind == PT_MODULE_VDSO)
		find_elf(&s);
	else
		find_kernel(&s);
	pt_buf_free(&s.path);
	return s.found;
}
