#include "symbol/symbolizer.h"

#include <stdlib.h>

#include "codec/native_frame.h"
#include "symbol/run.h"

/* The warning names this many modules, and counts the rest. */
#define MODULES_IN_WARNING 4

#define RECENT_BITS 11

struct module {
	struct pt_module_spec spec; /* its strings are the section's */
	uint32_t row;
	struct pt_binary binary;
	uint32_t kept;    /* the bundle's binary that answers for it, or 0 */
	uint32_t keep_as; /* the binary to note the answers under, or 0 */
	uint64_t unnamed; /* addresses that are worth a warning */
};

struct pt_symbolizer {
	struct pt_decoder *d;
	struct pt_symbol_run *run;
	const struct pt_kept_names *kept; /* or NULL */
	struct module *modules;           /* by id, less 1 */
	size_t count, cap;
	struct pt_strings rules;
	struct pt_buf scratch;
	/* By where their strings are, which neither move nor change. */
	struct recent_frame {
		struct pt_native_frame frame;
		uint32_t id;
	} recent[1 << RECENT_BITS];
};

struct pt_symbolizer *
pt_symbolizer_new(struct pt_decoder *d, struct pt_error *e)
{
	const struct pt_bundled_names *bundled = &d->opts->names;
	struct pt_symbol_run *run = pt_symbol_run_get(d->opts, e);
	struct pt_symbolizer *n;

	if (run == NULL)
		return NULL;
	if ((n = calloc(1, sizeof(*n))) == NULL)
		return pt_nomem(e), NULL;
	n->d = d;
	n->run = run;
	if (bundled->text.len == 0)
		return n;
	pthread_mutex_lock(&run->lock);
	n->kept = pt_symbol_run_names(run, bundled->text, bundled->hash, e);
	pthread_mutex_unlock(&run->lock);
	if (n->kept != NULL)
		return n;
	pt_fail_in(e, "%s: the names in its bundle", d->in->name);
	free(n);
	return NULL;
}

void
pt_symbolizer_free(struct pt_symbolizer *n)
{
	if (n == NULL)
		return;
	pthread_mutex_lock(&n->run->lock);
	pt_symbol_run_release(n->run, n->kept);
	pthread_mutex_unlock(&n->run->lock);
	free(n->modules);
	pt_strings_free(&n->rules);
	pt_buf_free(&n->scratch);
	free(n);
}

static const char *
own(struct pt_section *s, const char *text)
{
	return pt_string(s, pt_add_string(s, pt_cstr(text))).p;
}

/* What tells a module from the others of its capture, in a bundle. */
static void
spell_module(struct pt_buf *b, const struct pt_module_spec *m)
{
	static const char *const kinds[] = {
	    "file", "vdso", "jit", "kernel", "extension"};
	static const char *const bases[] = {"offset", "elf", "image", "either"};

	pt_buf_printf(b, "%s %s %" PRIx64 " %s %s", kinds[m->kind],
	    bases[m->base], m->kernel_address,
	    *m->build_id != '\0' ? m->build_id : "-", m->path);
}

/* Captures share answers if they come from the same files of the same build. */
static void
spell_identity(struct pt_buf *b, const struct module *m, const char *capture)
{
	const struct pt_symbol_file *names = m->binary.names;

	if (names != NULL && m->spec.kind == PT_MODULE_FILE &&
	    m->binary.code != NULL && *names->elf.build_id != '\0') {
		pt_buf_printf(b, "%s %d %016" PRIx64, names->elf.build_id,
		    m->spec.base, (uint64_t)names->stat.st_size);
	} else if (names != NULL || m->kept != 0) {
		pt_buf_printf(b, "%s ", capture);
		spell_module(b, &m->spec);
	}
}

/*
 * If a bundle was made without the module's binary, then whatever is at its
 * path by now is not trusted.
 */
static void
find_files(struct pt_symbolizer *n, struct module *m)
{
	const struct pt_bundled_names *bundled = &n->d->opts->names;
	struct pt_buf key = {0}, identity = {0};

	spell_module(&key, &m->spec);
	if (n->kept != NULL &&
	    pt_kept_find_module(
		n->kept, bundled->capture, pt_buf_str(&key), &m->kept))
		m->spec.is_local = false;
	if (m->kept == 0 || n->d->opts->nsymbol_paths > 0)
		m->binary = pt_symbol_run_binary(n->run, n->d->opts, &m->spec);
	if (m->kept != 0 && m->binary.from_user && m->binary.code != NULL &&
	    m->binary.names->elf.has_dwarf && *m->spec.build_id != '\0')
		m->kept = 0;
	if (m->kept != 0)
		m->binary = (struct pt_binary){0};
	if (bundled->keep != NULL) {
		spell_identity(&identity, m, bundled->keep_as);
		m->keep_as = pt_kept_add_module(bundled->keep, bundled->keep_as,
		    pt_buf_str(&key), pt_buf_str(&identity));
	}
	if (key.failed || identity.failed)
		n->d->section->fault = PT_SECTION_NO_MEMORY;
	pt_buf_free(&key);
	pt_buf_free(&identity);
}

uint32_t
pt_symbolizer_module(
    struct pt_symbolizer *n, const struct pt_module_spec *spec, uint32_t row)
{
	struct pt_section *s = n->d->section;
	struct module m = {.spec = *spec, .row = row};

	m.spec.path = own(s, spec->path);
	m.spec.build_id = own(s, spec->build_id);
	m.spec.kernel_release = own(s, spec->kernel_release);
	m.spec.kernel_symbol = own(s, spec->kernel_symbol);
	if (!pt_section_charge(s, 2 * sizeof(m)))
		return 0;
	if (PT_GROW(n->modules, n->cap, n->count + 1) == -1) {
		s->fault = PT_SECTION_NO_MEMORY;
		return 0;
	}
	pthread_mutex_lock(&n->run->lock);
	find_files(n, &m);
	pthread_mutex_unlock(&n->run->lock);
	n->modules[n->count++] = m;
	return (uint32_t)n->count;
}

static bool
is_system_library(const struct module *m)
{
	const struct pt_str path = pt_cstr(m->spec.path);

	return (pt_str_starts(path, "/usr/lib") ||
		   pt_str_starts(path, "/lib")) &&
	    strstr(path.p, ".so") != NULL;
}

/*
 * A system library that is stripped, or is another machine's, lacks a few names
 * in nearly every profile, such as that of main's caller. That matters only
 * where time is spent.
 */
static bool
is_worth_a_warning(const struct module *m, bool is_leaf)
{
	const struct pt_symbol_file *names = m->binary.names;

	if (m->kept != 0 || m->spec.kind == PT_MODULE_VDSO)
		return false;
	if (m->spec.carried != NULL)
		return is_leaf && m->spec.kind != PT_MODULE_JIT;
	if (m->binary.is_other_file && is_system_library(m))
		return is_leaf;
	return names == NULL || (is_leaf && !names->has_all_symbols);
}

static void
find_place(struct pt_symbolizer *n, struct module *m, struct pt_address a,
    struct pt_place *place)
{
	struct pt_str symbol;

	pthread_mutex_lock(&n->run->lock);
	if (m->kept != 0)
		pt_kept_find_place(n->kept, m->kept, a.lookup, place);
	else
		pt_binary_find(&m->binary, &m->spec, a.lookup,
		    !n->d->opts->ignores_lines, place);
	if (m->keep_as != 0)
		pt_kept_add_place(
		    n->d->opts->names.keep, m->keep_as, a.lookup, place);
	if (place->count == 0 && m->spec.carried != NULL &&
	    (symbol = pt_symbols_find(m->spec.carried, a.lookup)).len > 0)
		place->calls[place->count++] =
		    (struct pt_call){symbol, PT_STR(""), 0};
	m->unnamed += place->count == 0 && is_worth_a_warning(m, a.is_leaf);
	pthread_mutex_unlock(&n->run->lock);
}

static uint32_t
frame_of_call(struct pt_symbolizer *n, struct pt_address a,
    const struct pt_call *call, bool inlined)
{
	const struct pt_native_frame frame = {.symbol = call->symbol,
	    .module = n->modules[a.module - 1].row,
	    .address = n->d->opts->ignores_addresses ? 0 : a.shown,
	    .file = call->file,
	    .line = call->line,
	    .inlined = inlined};
	struct recent_frame *recent =
	    &n->recent[((uintptr_t)call->symbol.p + call->line) *
		    0x9e3779b97f4a7c15 >>
		(64 - RECENT_BITS)];
	const struct pt_native_frame *known = &recent->frame;

	if (recent->id == 0 || known->symbol.p != frame.symbol.p ||
	    known->symbol.len != frame.symbol.len ||
	    known->file.p != frame.file.p || known->line != frame.line ||
	    known->module != frame.module || known->address != frame.address ||
	    known->inlined != inlined)
		*recent = (struct recent_frame){
		    frame, pt_add_native_frame(n->d, &frame)};
	return recent->id;
}

size_t
pt_symbolizer_frames(struct pt_symbolizer *n, struct pt_address a,
    uint32_t frames[PT_MAX_INLINED])
{
	struct pt_place place;

	if (a.module == 0)
		return 0;
	find_place(n, &n->modules[a.module - 1], a, &place);
	if (n->d->opts->no_inline)
		place.count = PT_MIN(place.count, 1);
	for (size_t i = 0; i < place.count; i++)
		frames[i] = frame_of_call(n, a, &place.calls[i], i > 0);
	return place.count;
}

struct pt_str
pt_symbolizer_rule(struct pt_symbolizer *n, uint32_t module, uint64_t address)
{
	struct module *m;
	uint32_t id = 0;

	if (module == 0)
		return PT_STR("");
	m = &n->modules[module - 1];
	/* The stack ends here, which is worth a warning even in libc. */
	m->unnamed += m->binary.is_other_file;
	n->scratch.len = 0;
	pthread_mutex_lock(&n->run->lock);
	if (m->kept != 0)
		pt_buf_add(
		    &n->scratch, pt_kept_find_rule(n->kept, m->kept, address));
	else
		pt_binary_rule(&m->binary, &m->spec, address, &n->scratch);
	if (m->keep_as != 0)
		pt_kept_add_rule(n->d->opts->names.keep, m->keep_as, address,
		    pt_buf_str(&n->scratch));
	pthread_mutex_unlock(&n->run->lock);
	if (n->scratch.failed ||
	    pt_strings_add(&n->rules, pt_buf_str(&n->scratch), &id) == -1)
		n->d->section->fault = PT_SECTION_NO_MEMORY;
	return pt_strings_get(&n->rules, id);
}

static int
most_unnamed_first(const void *a, const void *b)
{
	const struct module *x = *(struct module *const *)a;
	const struct module *y = *(struct module *const *)b;

	if (x->unnamed != y->unnamed)
		return x->unnamed > y->unnamed ? -1 : 1;
	return PT_ORDER(x, y);
}

static void
describe(struct pt_buf *text, const struct module *m)
{
	const struct pt_binary *b = &m->binary;

	if (m->spec.kind == PT_MODULE_JIT)
		pt_buf_printf(text, "JIT code (no map %.200s", m->spec.path);
	else
		pt_buf_printf(text, "%.200s (%s%s",
		    *m->spec.path != '\0' ? m->spec.path : "the program",
		    *m->spec.build_id != '\0' ? "build id " : "no build id",
		    m->spec.build_id);
	if (b->names != NULL)
		pt_buf_printf(text, "; %.200s is stripped",
		    b->from_user ? b->names->path : "it");
	else if (b->rejected != NULL)
		pt_buf_printf(text, "; %.200s %s",
		    strcmp(b->rejected, m->spec.path) == 0 ? "the file there" :
							     b->rejected,
		    b->reason);
	pt_buf_char(text, ')');
}

/* Whether the text in `scratch` has not been in a warning of this run. */
static bool
is_news(struct pt_symbolizer *n)
{
	const uint32_t before = n->run->warned.count;
	uint32_t id;

	return pt_strings_add(&n->run->warned, pt_buf_str(&n->scratch), &id) ==
	    -1 ||
	    id > before;
}

static bool
newly_lacks_names(struct pt_symbolizer *n, const struct module *m)
{
	n->scratch.len = 0;
	describe(&n->scratch, m);
	return m->unnamed > 0 && is_news(n);
}

static bool
newly_lacks_lines(struct pt_symbolizer *n, const struct module *m)
{
	const struct pt_symbol_file *f = m->binary.names;
	const char *problem;

	if (f == NULL || !f->elf.has_dwarf || f->debug_info == NULL ||
	    (problem = pt_debug_info_problem(f->debug_info)) == NULL)
		return false;
	n->scratch.len = 0;
	pt_buf_printf(&n->scratch, "%.200s %s", f->path, problem);
	return is_news(n);
}

static void
warn_of_lines(struct pt_symbolizer *n)
{
	struct pt_buf first = {0};
	size_t count = 0;

	pthread_mutex_lock(&n->run->lock);
	for (size_t i = 0; i < n->count; i++)
		if (newly_lacks_lines(n, &n->modules[i]) && count++ == 0)
			pt_buf_add(&first, pt_buf_str(&n->scratch));
	pthread_mutex_unlock(&n->run->lock);
	if (count > 0)
		pt_decoder_warn(n->d,
		    "inlined calls or lines are missing for %zu module%s: the debug information of %s",
		    count, pt_plural(count), pt_buf_cstr(&first));
	pt_buf_free(&first);
}

static const char *
what_to_pass(const struct module *m)
{
	if (m->spec.kind == PT_MODULE_JIT)
		return "the map";
	if (m->spec.kind == PT_MODULE_FILE)
		return "the binary or its debug file";
	return "that kernel's vmlinux, or a copy of its /proc/kallsyms made by root";
}

void
pt_symbolizer_warn(struct pt_symbolizer *n)
{
	struct module **lacking = calloc(n->count + 1, sizeof(*lacking));
	struct pt_buf text = {0};
	size_t count = 0;

	if (lacking == NULL)
		return;
	pthread_mutex_lock(&n->run->lock);
	for (size_t i = 0; i < n->count; i++)
		if (newly_lacks_names(n, &n->modules[i]))
			lacking[count++] = &n->modules[i];
	pthread_mutex_unlock(&n->run->lock);
	qsort(lacking, count, sizeof(*lacking), most_unnamed_first);
	for (size_t i = 0; i < PT_MIN(count, MODULES_IN_WARNING); i++) {
		pt_buf_add(&text, i > 0 ? PT_STR(", ") : PT_STR(""));
		describe(&text, lacking[i]);
	}
	if (count > MODULES_IN_WARNING)
		pt_buf_printf(&text, " and %zu more module%s",
		    count - MODULES_IN_WARNING,
		    pt_plural(count - MODULES_IN_WARNING));
	if (count > 0)
		pt_decoder_warn(n->d,
		    "names are missing for %s; pass --symbols with a folder that holds %s",
		    pt_buf_cstr(&text), what_to_pass(lacking[0]));
	pt_buf_free(&text);
	free(lacking);
	warn_of_lines(n);
}
