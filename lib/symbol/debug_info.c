/*
 * libdw's own lookups need .debug_aranges, which clang and Go leave out, and
 * walk a whole unit for each address. So the units are indexed here, and so are
 * the functions and inlined calls of a unit when an address first falls in it.
 */
#include "symbol/debug_info.h"

#include <dwarf.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/limits.h"
#include "symbol/debug_sections.h"
#include "symbol/ranges.h"

/* How deep the tree of a unit is followed. */
#define NESTING_MAX 1024

/* The bytes that a range takes while an index is built. */
#define RANGE_COST (3 * sizeof(struct pt_range))

/* A function, or an inlined call of one. */
struct scope {
	void *die;          /* for dwarf_die_addr_die */
	uint32_t caller;    /* the scope that it is inlined into, or 0 */
	uint32_t depth;     /* 0 for a function */
	struct pt_str name; /* p is NULL until it is needed */
};

struct unit {
	Dwarf_Die die;
	Dwarf *owner; /* of its scopes: with split DWARF, the .dwo file */
	bool indexed;
	struct pt_ranges ranges; /* to scopes, from 1 */
	struct scope *scopes;
	size_t nscopes, scopes_cap;
};

struct pt_debug_info {
	struct pt_debug_sections sections;
	Dwarf *dwarf; /* NULL if it cannot be read */
	struct pt_buf problem;
	struct pt_ranges ranges; /* to units, from 1 */
	struct unit *units;
	size_t nunits, units_cap;
	size_t budget; /* bytes that the indexes may still take */
	struct pt_strings paths;
	struct pt_buf scratch;
};

/*
 * Returns whether the DIE has any code. Linkers move the code that they discard
 * to address 0 or 1, where it may overlap real code.
 */
static bool
add_ranges(struct pt_debug_info *info, struct pt_ranges *ranges, Dwarf_Die *die,
    size_t id)
{
	const size_t before = ranges->nadded;
	Dwarf_Addr base, low, high;

	for (ptrdiff_t at = 0; info->budget >= RANGE_COST &&
	     (at = dwarf_ranges(die, at, &base, &low, &high)) > 0;) {
		info->budget -= RANGE_COST;
		if (low > 1)
			pt_ranges_add(ranges, low, high, (uint32_t)id);
	}
	return ranges->nadded > before;
}

static void
index_units(struct pt_debug_info *info)
{
	Dwarf_CU *cu = NULL;
	Dwarf_Die die;
	uint8_t type;

	while (dwarf_get_units(info->dwarf, cu, &cu, NULL, &type, &die, NULL) ==
		0 &&
	    PT_GROW(info->units, info->units_cap, info->nunits + 1) == 0)
		if ((type == DW_UT_compile || type == DW_UT_skeleton) &&
		    add_ranges(info, &info->ranges, &die, info->nunits + 1))
			info->units[info->nunits++] = (struct unit){.die = die};
	pt_ranges_finish(&info->ranges);
}

/* Only the first is kept. It completes "its debug information ...". */
static void
note_problem(struct pt_debug_info *info, const char *what, struct pt_str file)
{
	if (info->problem.len == 0)
		pt_buf_printf(&info->problem, "%s%.*s", what,
		    (int)PT_MIN(file.len, 200), file.p);
}

/*
 * Without the shared part, functions have no names. libdw would also look for
 * it by path, and take any build.
 */
static bool
attach_shared(struct pt_debug_info *info, const struct pt_elf *f,
    const struct pt_debug_info *shared)
{
	struct pt_shared_link link;

	if (!pt_elf_shared_link(f, &link))
		return true;
	if (shared == NULL || shared->dwarf == NULL) {
		note_problem(info, "needs ", pt_cstr(link.path));
		return false;
	}
	dwarf_setalt(info->dwarf, shared->dwarf);
	return true;
}

struct pt_debug_info *
pt_debug_info_open(
    struct pt_elf *f, const struct pt_debug_info *shared, size_t max_bytes)
{
	struct pt_debug_info *info = calloc(1, sizeof(*info));
	const char *problem;

	if (info == NULL)
		return NULL;
	info->budget = max_bytes;
	problem = pt_debug_sections_load(&info->sections, f, &info->budget);
	if (problem != NULL)
		note_problem(info, problem, PT_STR(""));
	else if ((info->dwarf = dwarf_begin_elf(f->elf, DWARF_C_READ, NULL)) ==
	    NULL)
		note_problem(info, "is damaged", PT_STR(""));
	else if (attach_shared(info, f, shared))
		index_units(info);
	pt_elf_close_descriptor(f);
	return info;
}

const char *
pt_debug_info_problem(struct pt_debug_info *info)
{
	if (info->budget < RANGE_COST)
		note_problem(info, "needs more than --max-memory", PT_STR(""));
	return info->problem.len > 0 ? pt_buf_cstr(&info->problem) : NULL;
}

void
pt_debug_info_close(struct pt_debug_info *info)
{
	if (info == NULL)
		return;
	for (size_t i = 0; i < info->nunits; i++) {
		pt_ranges_free(&info->units[i].ranges);
		free(info->units[i].scopes);
	}
	free(info->units);
	pt_ranges_free(&info->ranges);
	pt_strings_free(&info->paths);
	pt_buf_free(&info->scratch);
	pt_buf_free(&info->problem);
	dwarf_end(info->dwarf);
	pt_debug_sections_free(&info->sections);
	free(info);
}

Dwarf_CFI *
pt_debug_info_cfi(struct pt_debug_info *info)
{
	return dwarf_getcfi(info->dwarf);
}

/* The new scope, or 0 if the DIE has no code. */
static uint32_t
add_scope(
    struct pt_debug_info *info, struct unit *u, Dwarf_Die *die, uint32_t caller)
{
	const uint32_t depth =
	    caller == 0 ? 0 : u->scopes[caller - 1].depth + 1;

	if (depth == PT_MAX_INLINED ||
	    PT_GROW(u->scopes, u->scopes_cap, u->nscopes + 1) == -1 ||
	    !add_ranges(info, &u->ranges, die, u->nscopes + 1))
		return 0;
	u->scopes[u->nscopes++] =
	    (struct scope){.die = die->addr, .caller = caller, .depth = depth};
	return (uint32_t)u->nscopes;
}

/* Callers are added before their callees, so the innermost scope wins. */
static void
index_children(struct pt_debug_info *info, struct unit *u, Dwarf_Die *parent,
    uint32_t scope, unsigned nesting)
{
	Dwarf_Die die;

	if (nesting == NESTING_MAX || dwarf_child(parent, &die) != 0)
		return;
	do {
		uint32_t inner = scope;

		/* A damaged tree could lead to the same DIE again and again. */
		if (info->budget == 0)
			return;
		info->budget--;
		switch (dwarf_tag(&die)) {
		case DW_TAG_subprogram:
			if (dwarf_hasattr(&die, DW_AT_declaration))
				continue;
			inner = add_scope(info, u, &die, 0);
			break;
		case DW_TAG_inlined_subroutine:
			if (scope == 0 ||
			    (inner = add_scope(info, u, &die, scope)) == 0)
				inner = scope;
			break;
		case DW_TAG_lexical_block:
		case DW_TAG_try_block:
		case DW_TAG_catch_block:
		case DW_TAG_namespace:
		case DW_TAG_module:
		case DW_TAG_class_type:
		case DW_TAG_structure_type:
		case DW_TAG_union_type:
			break;
		default:
			continue;
		}
		index_children(info, u, &die, inner, nesting + 1);
	} while (dwarf_siblingof(&die, &die) == 0);
}

static struct pt_str
text_of(const char *text)
{
	const size_t len = text == NULL ? 0 : strnlen(text, PT_MAX_SYMBOL + 1);

	return len == 0 || len > PT_MAX_SYMBOL ? PT_STR("") : pt_str(text, len);
}

static struct pt_str
string_attr(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attr;

	return text_of(
	    dwarf_formstring(dwarf_attr_integrate(die, name, &attr)));
}

static void
index_scopes(struct pt_debug_info *info, struct unit *u)
{
	Dwarf_Die root = u->die, split;
	uint8_t type;

	u->indexed = true;
	if (dwarf_cu_info(
		u->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
	    type == DW_UT_skeleton) {
		if (split.addr != NULL)
			root = split;
		else
			note_problem(info, "needs ",
			    string_attr(&root,
				dwarf_hasattr(&root, DW_AT_dwo_name) ?
				    DW_AT_dwo_name :
				    DW_AT_GNU_dwo_name));
	}
	u->owner = dwarf_cu_getdwarf(root.cu);
	index_children(info, u, &root, 0, 0);
	pt_ranges_finish(&u->ranges);
}

static bool
number_attr(Dwarf_Die *die, unsigned name, Dwarf_Word *value)
{
	Dwarf_Attribute attr;

	return dwarf_formudata(dwarf_attr(die, name, &attr), value) == 0;
}

static struct pt_str
function_name(Dwarf_Die *die)
{
	struct pt_str name = string_attr(die, DW_AT_linkage_name);

	if (name.len == 0)
		name = string_attr(die, DW_AT_MIPS_linkage_name);
	return name.len > 0 ? name : string_attr(die, DW_AT_name);
}

/* A relative path starts from where the unit was compiled. */
static struct pt_str
full_path(struct pt_debug_info *info, struct unit *u, const char *file)
{
	struct pt_str path = text_of(file), folder;
	uint32_t id;

	if (path.len == 0 || *file == '/')
		return path;
	folder = string_attr(&u->die, DW_AT_comp_dir);
	if (folder.len == 0 || pt_str_is(folder, ".") ||
	    (pt_str_starts(path, folder.p) && file[folder.len] == '/'))
		return path;
	if (pt_str_starts(path, "./"))
		path = pt_str_from(path, 2);
	info->scratch.len = 0;
	pt_buf_add(&info->scratch, folder);
	pt_buf_repeat(&info->scratch, '/', !pt_str_ends(folder, "/"));
	pt_buf_add(&info->scratch, path);
	if (info->scratch.failed ||
	    pt_strings_add(&info->paths, pt_buf_str(&info->scratch), &id) == -1)
		return path;
	return pt_strings_get(&info->paths, id);
}

static void
find_line(struct pt_debug_info *info, struct unit *u, uint64_t address,
    struct pt_call *call)
{
	Dwarf_Line *row = dwarf_getsrc_die(&u->die, address);
	int line;

	if (row == NULL || dwarf_lineno(row, &line) != 0)
		return;
	call->file = full_path(info, u, dwarf_linesrc(row, NULL, NULL));
	call->line = (uint32_t)PT_MAX(line, 0);
}

/* Where the caller of this inlined call is. */
static void
find_call_site(struct pt_debug_info *info, struct unit *u, Dwarf_Die *inlined,
    struct pt_call *caller)
{
	Dwarf_Files *files;
	Dwarf_Word n;

	if (number_attr(inlined, DW_AT_call_file, &n) &&
	    dwarf_getsrcfiles(&u->die, &files, NULL) == 0)
		caller->file =
		    full_path(info, u, dwarf_filesrc(files, n, NULL, NULL));
	if (number_attr(inlined, DW_AT_call_line, &n) && n <= INT32_MAX)
		caller->line = (uint32_t)n;
}

void
pt_debug_info_find(struct pt_debug_info *info, uint64_t address,
    bool with_lines, struct pt_place *place)
{
	const uint32_t unit = pt_ranges_find(&info->ranges, address);
	struct unit *u;
	uint32_t id;

	place->count = 0;
	if (unit == 0)
		return;
	if (!(u = &info->units[unit - 1])->indexed)
		index_scopes(info, u);
	id = pt_ranges_find(&u->ranges, address);
	place->count = id == 0 ? 1 : u->scopes[id - 1].depth + 1;
	for (size_t i = 0; i < place->count; i++)
		place->calls[i] = (struct pt_call){PT_STR(""), PT_STR(""), 0};
	if (with_lines)
		find_line(info, u, address, &place->calls[place->count - 1]);
	for (; id != 0; id = u->scopes[id - 1].caller) {
		struct scope *scope = &u->scopes[id - 1];
		struct pt_call *call = &place->calls[scope->depth];
		const bool needs_site = with_lines && scope->depth > 0;
		Dwarf_Die die;

		if ((scope->name.p == NULL || needs_site) &&
		    dwarf_die_addr_die(u->owner, scope->die, &die) == NULL) {
			place->count = 0;
			return;
		}
		if (scope->name.p == NULL)
			scope->name = function_name(&die);
		call->symbol = scope->name;
		if (needs_site)
			find_call_site(info, u, &die, call - 1);
	}
}
