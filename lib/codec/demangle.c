#include "codec/demangle.h"

#include <setjmp.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include "base/limits.h"
#include "io/deadline.h"

/*
 * libiberty refuses C++ names of over 1,024 bytes, which templates often make,
 * to bound its stack. This and PT_MAX_MANGLED bound it, at about two megabytes.
 */
#define SCOPES_MAX ((size_t)32 << 10)

struct attempt {
	char symbol[PT_MAX_MANGLED + 1];
	char text[PT_MAX_DEMANGLED + PT_MAX_MANGLED];
	size_t len; /* 0 unless it succeeded */
	jmp_buf too_long;
};

/*
 * The demangler reserves stack for each template at each parameter reference.
 */
static size_t
count_scopes(const char *symbol)
{
	size_t templates = 0, references = 0;

	for (const char *p = symbol; *p != '\0'; p++) {
		templates += *p == 'I';
		references +=
		    (*p == 'R' || *p == 'O') && (p[1] == 'T' || p[1] == 'S');
	}
	return templates * references;
}

static void
collect(const char *piece, size_t len, void *attempt)
{
	struct attempt *a = attempt;

	/*
	 * The demangler keeps all its state on the stack, so longjmp leaks
	 * nothing.
	 */
	if (len > PT_MAX_DEMANGLED - a->len)
		longjmp(a->too_long, 1);
	if (len > 0)
		memcpy(a->text + a->len, piece, len);
	a->len += len;
}

static void
demangle(void *attempt)
{
	struct attempt *a = attempt;

	a->len = 0;
	if (setjmp(a->too_long) == 0) {
		/* Rust first: its older names are valid C++ ones too. */
		if (rust_demangle_callback(a->symbol, DMGL_PARAMS, collect, a))
			return;
		a->len = 0;
		if (count_scopes(a->symbol) <= SCOPES_MAX &&
		    cplus_demangle_v3_callback(a->symbol,
			DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT,
			collect, a))
			return;
	}
	a->len = 0;
}

static uint32_t
add_demangled(struct pt_decoder *d, struct pt_str name)
{
	struct pt_str version = name, bare, symbol;
	struct attempt a;

	if (name.len > PT_MAX_MANGLED ||
	    memchr(name.p, '\0', name.len) != NULL ||
	    pt_section_get(d->section, PT_ATTR_MANGLED).p != NULL)
		return pt_add_string(d->section, name);
	/* What the linker added, as in @plt or @@GLIBCXX_3.4, stays. */
	pt_str_split(&version, '@', &bare);
	symbol = pt_str_from(bare, pt_str_starts(bare, "__"));
	*(char *)mempcpy(a.symbol, symbol.p, symbol.len) = '\0';
	if (!pt_run_within(PT_MAX_DEMANGLE_MS, demangle, &a)) {
		pt_decoder_warn(d,
		    "demangling took over %d ms, so this name and all later ones stay as they are: %.*s",
		    PT_MAX_DEMANGLE_MS, PT_STR_ARG(name));
		pt_section_set_int(d->section, PT_ATTR_MANGLED, 1);
		a.len = 0;
	}
	if (a.len == 0)
		return pt_add_string(d->section, name);
	memcpy(a.text + a.len, name.p + bare.len, name.len - bare.len);
	return pt_add_string(
	    d->section, pt_str(a.text, a.len + name.len - bare.len));
}

uint32_t
pt_add_symbol(struct pt_decoder *d, struct pt_str name)
{
	const uint32_t symbol = pt_add_string(d->section, name);
	uint32_t id;

	if (d->opts->no_demangle || !pt_looks_mangled(name))
		return symbol;
	if ((id = pt_ids_get(&d->demangled, symbol)) != 0)
		return id;
	id = add_demangled(d, name);
	if (pt_ids_set(&d->demangled, symbol, id) == -1)
		d->section->fault = PT_SECTION_NO_MEMORY;
	return id;
}
