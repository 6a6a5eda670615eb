/*
 * Go programs are often linked with -s, but always keep .gopclntab. After its
 * header it has a list of functions: for each, 32 bits for its start in the
 * code and 32 for the place of its record, whose second word is that of its
 * name.
 */
#include "symbol/go_symbols.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/limits.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
#define ENTRY_BYTES 8

/* Offsets in the header. */
enum {
	POINTER_SIZE = 7,
	FUNCTION_COUNT = 8,
	CODE_START = 24,
	NAMES = 32,
	FUNCTIONS = 64,
	HEADER_BYTES = 72,
};

/* The rest of the bytes from that offset, or none. */
static struct pt_str
from(struct pt_str bytes, uint64_t offset)
{
	return pt_str_from(bytes, PT_MIN(offset, bytes.len));
}

static struct pt_str
find_table(const struct pt_elf *f)
{
	struct pt_str table = pt_elf_section(f, ".gopclntab");

	if (table.len == 0)
		table = pt_elf_section(f, ".data.rel.ro.gopclntab");
	if (table.len < HEADER_BYTES || table.p[POINTER_SIZE] != 8 ||
	    (pt_load32(table.p) != MAGIC_1_18 &&
		pt_load32(table.p) != MAGIC_1_20))
		return PT_STR("");
	return table;
}

/*
 * For a header that does not say where Go's code starts. A C linker may put
 * other code first, so take .text only if it is as long as Go's, but for
 * padding.
 */
static uint64_t
start_of_text(const struct pt_elf *f, uint64_t size)
{
	const char *name;
	GElf_Shdr h;

	for (Elf_Scn *s = NULL;
	     (s = pt_elf_next_section(f, s, &h, &name)) != NULL;)
		if (strcmp(name, ".text") == 0 && h.sh_size - size < 32)
			return h.sh_addr;
	return 0;
}

void
pt_go_add_symbols(
    const struct pt_elf *f, size_t max_bytes, struct pt_symbols *symbols)
{
	const struct pt_str table = find_table(f);
	struct pt_str names, list;
	uint64_t count, start;

	if (table.len == 0)
		return;
	names = from(table, pt_load64(table.p + NAMES));
	list = from(table, pt_load64(table.p + FUNCTIONS));
	/* One more entry marks the end of the code. */
	if ((count = pt_load64(table.p + FUNCTION_COUNT)) >=
	    list.len / ENTRY_BYTES)
		return;
	if ((start = pt_load64(table.p + CODE_START)) == 0)
		start =
		    start_of_text(f, pt_load32(list.p + count * ENTRY_BYTES));
	for (uint64_t i = 0; i < count && start != 0; i++) {
		const char *entry = list.p + i * ENTRY_BYTES;
		const uint32_t low = pt_load32(entry),
			       high = pt_load32(entry + ENTRY_BYTES);
		const struct pt_str record = from(list, pt_load32(entry + 4));
		struct pt_str name;

		if (record.len < 8 || high < low)
			return;
		name = from(names, pt_load32(record.p + 4));
		name.len = strnlen(name.p, PT_MIN(name.len, PT_MAX_SYMBOL + 1));
		if (name.len + sizeof(struct pt_range) > max_bytes)
			return;
		max_bytes -= name.len + sizeof(struct pt_range);
		pt_symbols_add(symbols, start + low, high - low, name);
	}
}
