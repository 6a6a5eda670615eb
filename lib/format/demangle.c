#include "format/demangle.h"

#include <setjmp.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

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
	/* The callback interface keeps its state on the stack, so may be left.
	 */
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
	    name, DMGL_PARAMS | DMGL_ANSI, collect, a);
}

uint32_t
pt_add_symbol(struct pt_decoder *d, struct pt_str name)
{
	uint32_t id = pt_add_string(d->section, name);
	struct attempt attempt;

	name = pt_string(d->section, id);
	/* macOS puts one more underscore in front. */
	if (pt_str_starts(name, "__"))
		name = pt_str_from(name, 1);
	if (d->opts->no_demangle ||
	    !(pt_str_starts(name, "_Z") || pt_str_starts(name, "_R")) ||
	    strlen(name.p) != name.len)
		return id;
	attempt.text = (struct pt_buf){0};
	if (demangle(&attempt, name.p))
		id = pt_add_buf(d->section, &attempt.text);
	pt_buf_free(&attempt.text);
	return id;
}
