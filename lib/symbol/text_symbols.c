#include "symbol/text_symbols.h"

#include <stdlib.h>

#include "codec/lines.h"

/* kallsyms has no sizes, and the next symbol may be in another module. */
#define KERNEL_FUNCTION_MAX ((uint64_t)1 << 20)

struct kernel_symbol {
	uint64_t address;
	uint32_t name; /* 0 for data, which only ends a function */
	uint32_t line;
};

/* A line takes several times its length in the tables. */
static bool
next_line(struct pt_input *in, size_t max_bytes, struct pt_str *line)
{
	struct pt_error ignored;

	if (pt_input_offset(in) > max_bytes / 8 ||
	    pt_input_line(in, line, &ignored) != 1)
		return false;
	*line = pt_trim_end(pt_drop_bom(*line));
	return true;
}

void
pt_read_jit_map(struct pt_input *in, size_t max_bytes, struct pt_symbols *table)
{
	uint64_t start, size;
	struct pt_str line;

	while (next_line(in, max_bytes, &line))
		if (pt_parse_hex(pt_take_first_word(&line), &start) &&
		    pt_parse_hex(pt_take_first_word(&line), &size))
			pt_symbols_add(table, start, size, pt_trim_start(line));
	pt_ranges_finish(&table->ranges);
}

/* Of several names for one address, perf takes the last. */
static int
by_address(const void *a, const void *b)
{
	const struct kernel_symbol *x = a, *y = b;

	if (x->address != y->address)
		return x->address < y->address ? -1 : 1;
	if ((x->name == 0) != (y->name == 0))
		return x->name == 0 ? -1 : 1;
	return PT_ORDER(x->line, y->line);
}

/* A user who may not see the kernel's addresses is given zeros. */
void
pt_read_kallsyms(struct pt_input *in, size_t max_bytes,
    struct pt_symbols *table, struct pt_kernel_start *start)
{
	struct kernel_symbol *list = NULL;
	size_t count = 0, cap = 0;
	struct pt_str line;

	while (next_line(in, max_bytes, &line)) {
		struct kernel_symbol s = {.line = (uint32_t)count};
		struct pt_str type, name;

		if (!pt_parse_hex(pt_take_first_word(&line), &s.address) ||
		    s.address == 0 ||
		    (type = pt_take_first_word(&line)).len != 1)
			continue;
		name = pt_take_first_word(&line);
		if (pt_str_is(name, "_text"))
			start->text = s.address;
		if (pt_str_is(name, "_stext"))
			start->stext = s.address;
		if (PT_GROW(list, cap, count + 1) == -1 ||
		    (strchr("tTwW", *type.p) != NULL &&
			pt_strings_add(&table->names, name, &s.name) == -1))
			break;
		list[count++] = s;
	}
	if (count > 0)
		qsort(list, count, sizeof(*list), by_address);
	for (size_t i = 0; i < count; i++) {
		const uint64_t room =
		    (i + 1 < count ? list[i + 1].address : UINT64_MAX) -
		    list[i].address;

		if (list[i].name != 0)
			pt_ranges_add(&table->ranges, list[i].address,
			    list[i].address + PT_MIN(room, KERNEL_FUNCTION_MAX),
			    list[i].name);
	}
	pt_ranges_finish(&table->ranges);
	free(list);
}
