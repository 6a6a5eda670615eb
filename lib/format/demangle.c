#include "format/demangle.h"

#include <setjmp.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/*
 * libiberty refuses C++ names of over 1,024 bytes, which templates often make,
 * to bound its stack. This bounds it instead, at about a megabyte.
 */
#define MANGLED_MAX ((size_t)4 << 10)

/* Back-references let a short name stand for gigabytes. */
#define DEMANGLED_MAX ((size_t)64 << 10)

struct attempt {
	struct pt_buf text;
	jmp_buf too_long;
};

static void
collect(const char *piece, size_t len, void *context)
{
	struct attempt *a = context;

	pt_buf_add(&a->text, pt_str(piece, len));
	/* The demangler keeps its state on the stack, so it may be left. */
	if (a->text.len > DEMANGLED_MAX)
		longjmp(a->too_long, 1);
}

static bool
demangle(struct attempt *a, const char *name)
{
	if (setjmp(a->too_long) != 0)
		return false;
	/* Rust first: its older names are valid C++ ones too. */
	if (rust_demangle_callback(name, DMGL_PARAMS, collect, a))
		return true;
	a->text.len = 0;
	return cplus_demangle_v3_callback(
	    name, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT, collect, a);
}

uint32_t
pt_add_symbol(struct pt_decoder *d, struct pt_str name)
{
	struct pt_buf symbol = {0};
	struct attempt attempt;
	struct pt_str version = name, bare;
	uint32_t id;

	if (d->opts->no_demangle || !pt_looks_mangled(name) ||
	    name.len > MANGLED_MAX || memchr(name.p, '\0', name.len) != NULL)
		return pt_add_string(d->section, name);
	/* What the linker added, as in @plt or @@GLIBCXX_3.4, stays. */
	pt_str_split(&version, '@', &bare);
	pt_buf_add(&symbol, pt_str_from(bare, pt_str_starts(bare, "__")));
	attempt.text = (struct pt_buf){0};
	if (demangle(&attempt, pt_buf_cstr(&symbol))) {
		pt_buf_add(&attempt.text, pt_str_from(name, bare.len));
		id = pt_add_buf(d->section, &attempt.text);
	} else {
		id = pt_add_string(d->section, name);
	}
	pt_buf_free(&attempt.text);
	pt_buf_free(&symbol);
	return id;
}
