#include "symbol/elf_symbols.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/bytes.h"
#include "base/limits.h"
#include "io/archive.h"
#include "symbol/go_symbols.h"

#define PLT_ENTRY 16

/* The instructions of an arm64 entry, with 0 for the address. */
#define ARM64_BTI_C 0xd503245f
#define ARM64_ADRP_X16 0x90000010
#define ARM64_LDR_X17 0xf9400211
#define ARM64_BR_X17 0xd61f0220
#define ARM64_ADRP_ADDRESS 0x60ffffe0U
#define ARM64_LDR_ADDRESS 0x003ffc00U

struct function {
	uint64_t address, size, section_end;
	struct pt_str name;
	uint32_t index;
	uint8_t binding;
	bool is_label; /* of assembly code, which need not give a type */
};

struct functions {
	struct function *at;
	size_t count, cap;
	size_t budget; /* bytes that tables and names may still take */
};

static bool
spend(size_t *budget, uint64_t bytes)
{
	const bool enough = bytes <= *budget;

	*budget -= enough ? bytes : *budget;
	return enough;
}

static struct pt_str
name_at(const struct pt_elf *f, size_t table, size_t offset)
{
	const char *name = elf_strptr(f->elf, table, offset);

	return name == NULL ? PT_STR("") :
			      pt_str(name, strnlen(name, PT_MAX_SYMBOL + 1));
}

static void
collect_table(const struct pt_elf *f, Elf_Scn *section, const GElf_Shdr *table,
    struct functions *list)
{
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Shdr home;
	GElf_Sym sym;

	for (int i = 0; i < INT32_MAX && gelf_getsym(data, i, &sym) != NULL;
	     i++) {
		const int type = GELF_ST_TYPE(sym.st_info);
		struct pt_str name;

		if ((type != STT_FUNC && type != STT_GNU_IFUNC &&
			type != STT_NOTYPE) ||
		    sym.st_shndx == SHN_UNDEF)
			continue;
		name = name_at(f, table->sh_link, sym.st_name);
		if (!spend(&list->budget, name.len) ||
		    PT_GROW(list->at, list->cap, list->count + 1) == -1)
			return;
		if (gelf_getshdr(elf_getscn(f->elf, sym.st_shndx), &home) ==
		    NULL)
			home = (GElf_Shdr){0};
		/* Arm's labels that start with $ only tell code from data. */
		if (type == STT_NOTYPE &&
		    (!(home.sh_flags & SHF_EXECINSTR) || name.len == 0 ||
			*name.p == '$' || *name.p == '.'))
			continue;
		/* On 32-bit Arm, the lowest bit marks Thumb code. */
		if (f->header.e_machine == EM_ARM)
			sym.st_value &= ~(uint64_t)1;
		list->at[list->count++] = (struct function){sym.st_value,
		    sym.st_size, home.sh_addr + home.sh_size, name, (uint32_t)i,
		    (uint8_t)GELF_ST_BIND(sym.st_info), type == STT_NOTYPE};
	}
}

/* Returns whether the file has a table of that type with functions in it. */
static bool
collect(const struct pt_elf *f, GElf_Word type, struct functions *list)
{
	const size_t before = list->count;
	const char *name;
	GElf_Shdr header;

	for (Elf_Scn *s = NULL;
	     (s = pt_elf_next_section(f, s, &header, &name)) != NULL;)
		if (header.sh_type == type && header.sh_size <= list->budget &&
		    spend(&list->budget, header.sh_size))
			collect_table(f, s, &header, list);
	return list->count > before;
}

/* Unpack .gnu_debugdata, an xz of an ELF file that has the other symbols. */
static bool
open_mini_debug_info(
    const struct pt_elf *f, size_t max_bytes, struct pt_elf *mini)
{
	const struct pt_str packed = pt_elf_section(f, ".gnu_debugdata");
	struct pt_archive *archive = NULL;
	struct pt_buf bytes = {0};
	struct pt_member member;
	struct pt_input *in;
	struct pt_error e;
	struct pt_str block;
	int status = -1;

	if (packed.len == 0 || packed.len > max_bytes)
		return false;
	in = pt_input_adopt(".gnu_debugdata", malloc(packed.len + PT_INPUT_PAD),
	    packed.len, &e);
	if (in != NULL) {
		memcpy(in->p, packed.p, packed.len);
		archive = pt_archive_open(in, &e);
	}
	if (archive != NULL && pt_archive_next(archive, &member, &e) == 1 &&
	    member.path == NULL)
		while (bytes.len <= max_bytes &&
		    (status = pt_input_block(member.in, &block, &e)) == 1)
			pt_buf_add(&bytes, block);
	pt_archive_close(archive);
	pt_input_close(in);
	if (status == 0 && !bytes.failed)
		return pt_elf_adopt(mini, bytes.p, bytes.len);
	pt_buf_free(&bytes);
	return false;
}

/* By address. Of several aliases, the one that perf would choose comes last. */
static int
by_address(const void *a, const void *b)
{
	const struct function *x = a, *y = b;
	int order = PT_ORDER(x->address, y->address);

	if (order == 0)
		order = PT_ORDER(!x->is_label, !y->is_label);
	if (order == 0)
		order = PT_ORDER(x->size > 0, y->size > 0);
	if (order == 0)
		order =
		    PT_ORDER(x->binding != STB_WEAK, y->binding != STB_WEAK);
	if (order == 0)
		order = PT_ORDER(
		    x->binding == STB_GLOBAL, y->binding == STB_GLOBAL);
	if (order == 0)
		order =
		    PT_ORDER(strspn(y->name.p, "_"), strspn(x->name.p, "_"));
	if (order == 0)
		order = PT_ORDER(x->name.len, y->name.len);
	return order != 0 ? order : PT_ORDER(y->index, x->index);
}

/* A symbol with no size runs to the next one, within its section. */
static void
add_functions(
    const struct functions *list, bool labels, struct pt_symbols *table)
{
	for (size_t i = 0; i < list->count; i++) {
		const struct function *fn = &list->at[i];
		const uint64_t next =
		    i + 1 < list->count ? fn[1].address : UINT64_MAX;
		const uint64_t end = PT_MIN(next, fn->section_end);

		if (fn->is_label != labels)
			continue;
		if (fn->size > 0)
			pt_symbols_add(table, fn->address, fn->size, fn->name);
		else if (end > fn->address)
			pt_symbols_add(
			    table, fn->address, end - fn->address, fn->name);
	}
}

bool
pt_elf_read_symbols(
    const struct pt_elf *f, size_t max_bytes, struct pt_symbols *table)
{
	struct functions list = {.budget = max_bytes};
	struct pt_elf mini = {0};
	bool complete = collect(f, SHT_SYMTAB, &list);

	if (!complete) {
		collect(f, SHT_DYNSYM, &list);
		complete = open_mini_debug_info(f, max_bytes, &mini) &&
		    collect(&mini, SHT_SYMTAB, &list);
	}
	if (list.count > 0)
		qsort(list.at, list.count, sizeof(*list.at), by_address);
	/* A label names only the code that is in no function. */
	add_functions(&list, true, table);
	add_functions(&list, false, table);
	if (!complete)
		pt_go_add_symbols(f, list.budget, table);
	pt_ranges_finish(&table->ranges);
	pt_elf_close(&mini);
	free(list.at);
	return complete && list.budget > 0;
}

uint64_t
pt_elf_symbol_address(const struct pt_elf *f, const char *wanted)
{
	const char *name;
	GElf_Shdr header;
	GElf_Sym sym;

	for (Elf_Scn *s = NULL;
	     (s = pt_elf_next_section(f, s, &header, &name)) != NULL;)
		for (int i = 0; header.sh_type == SHT_SYMTAB && i < INT32_MAX &&
		     gelf_getsym(elf_getdata(s, NULL), i, &sym) != NULL;
		     i++)
			if (pt_str_is(name_at(f, header.sh_link, sym.st_name),
				wanted))
				return sym.st_value;
	return 0;
}

struct plt_reader {
	const struct pt_elf *f;
	const struct pt_symbols *functions;
	struct pt_symbols *plt;
	struct pt_map entries; /* from a GOT slot to an index in `at`, from 1 */
	struct plt_entry {
		uint64_t address, size;
	} * at;
	size_t count, cap, budget;
	struct pt_buf name;
};

static void
add_entry(struct plt_reader *r, struct plt_entry entry, uint64_t slot)
{
	if (PT_GROW(r->at, r->cap, r->count + 1) == -1)
		return;
	r->at[r->count++] = entry;
	pt_map_put(&r->entries, slot, (uint32_t)r->count);
}

/*
 * An x86-64 entry jumps through its slot in the GOT, perhaps after endbr64 and
 * a bnd prefix. Unlike the order of entries, that holds for every linker.
 */
static void
find_x86_entries(struct plt_reader *r, Elf_Scn *section, const GElf_Shdr *h)
{
	const Elf_Data *data = elf_rawdata(section, NULL);
	const size_t size = h->sh_entsize == 8 ? 8 : PLT_ENTRY;

	if (data == NULL || data->d_buf == NULL)
		return;
	for (size_t at = 0; at + size <= data->d_size; at += size) {
		const uint8_t *code = (const uint8_t *)data->d_buf + at;
		size_t i = memcmp(code, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;

		i += code[i] == 0xf2;
		if (i + 6 <= size && code[i] == 0xff && code[i + 1] == 0x25)
			add_entry(r, (struct plt_entry){h->sh_addr + at, size},
			    h->sh_addr + at + i + 6 +
				(uint64_t)(int32_t)pt_load32(code + i + 2));
	}
}

/* What "adrp x16, page; ldr x17, [x16, offset]" at this address loads from. */
static uint64_t
arm64_slot(uint64_t address, uint32_t adrp, uint32_t ldr)
{
	const uint64_t sign = 1 << 20;
	const uint64_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);

	return (address & ~(uint64_t)0xfff) + (((pages ^ sign) - sign) << 12) +
	    (uint64_t)(ldr >> 10 & 0xfff) * 8;
}

/* Branch protection makes arm64's entries longer, so they are decoded too. */
static void
find_arm64_entries(struct plt_reader *r, Elf_Scn *section, const GElf_Shdr *h)
{
	const Elf_Data *data = elf_rawdata(section, NULL);
	uint64_t start = 0, slot = 0;

	for (size_t at = 0;
	     data != NULL && data->d_buf != NULL && at + 4 <= data->d_size;
	     at += 4) {
		const char *code = (const char *)data->d_buf + at;
		const uint64_t address = h->sh_addr + at;
		const uint32_t word = pt_load32(code);

		if ((word & ~ARM64_ADRP_ADDRESS) == ARM64_ADRP_X16 &&
		    at + 8 <= data->d_size &&
		    (pt_load32(code + 4) & ~ARM64_LDR_ADDRESS) ==
			ARM64_LDR_X17) {
			slot = arm64_slot(address, word, pt_load32(code + 4));
			start = at > 0 && pt_load32(code - 4) == ARM64_BTI_C ?
			    address - 4 :
			    address;
		} else if (word == ARM64_BR_X17 && slot != 0) {
			add_entry(r,
			    (struct plt_entry){start, address + 4 - start},
			    slot);
			slot = 0;
		}
	}
}

static void
name_entry(struct plt_reader *r, struct plt_entry entry, const GElf_Rela *rela,
    size_t symbols)
{
	Elf_Scn *table = elf_getscn(r->f->elf, symbols);
	const int index = (int)(GELF_R_SYM(rela->r_info) & INT32_MAX);
	struct pt_str name = PT_STR("");
	GElf_Shdr header;
	GElf_Sym sym;

	/* An indirect function's relocation has its resolver, but no symbol. */
	if (index == 0)
		name = pt_symbols_find(r->functions, (uint64_t)rela->r_addend);
	else if (gelf_getshdr(table, &header) != NULL &&
	    gelf_getsym(elf_getdata(table, NULL), index, &sym) != NULL)
		name = name_at(r->f, header.sh_link, sym.st_name);
	if (name.len == 0 || !spend(&r->budget, name.len))
		return;
	r->name.len = 0;
	pt_buf_add(&r->name, name);
	pt_buf_add(&r->name, PT_STR("@plt"));
	pt_symbols_add(r->plt, entry.address, entry.size, pt_buf_str(&r->name));
}

static void
name_entries(struct plt_reader *r, Elf_Scn *section, const GElf_Shdr *h)
{
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Rela rela;

	for (int i = 0; i < INT32_MAX && gelf_getrela(data, i, &rela) != NULL;
	     i++) {
		const uint32_t id = pt_map_get(&r->entries, rela.r_offset);

		if (id != 0)
			name_entry(r, r->at[id - 1], &rela, h->sh_link);
	}
}

static bool
is_plt(const char *section)
{
	return pt_str_starts(pt_cstr(section), ".plt") ||
	    strcmp(section, ".iplt") == 0;
}

void
pt_elf_read_plt(const struct pt_elf *f, size_t max_bytes,
    const struct pt_symbols *functions, struct pt_symbols *plt)
{
	struct plt_reader r = {
	    .f = f, .functions = functions, .plt = plt, .budget = max_bytes};
	const char *name;
	GElf_Shdr h;

	for (Elf_Scn *s = NULL;
	     (s = pt_elf_next_section(f, s, &h, &name)) != NULL;) {
		if (!is_plt(name) || !spend(&r.budget, h.sh_size))
			continue;
		if (f->header.e_machine == EM_X86_64)
			find_x86_entries(&r, s, &h);
		else if (f->header.e_machine == EM_AARCH64)
			find_arm64_entries(&r, s, &h);
	}
	for (Elf_Scn *s = NULL;
	     (s = pt_elf_next_section(f, s, &h, &name)) != NULL;)
		if (h.sh_type == SHT_RELA && (h.sh_flags & SHF_ALLOC) &&
		    spend(&r.budget, h.sh_size))
			name_entries(&r, s, &h);
	pt_ranges_finish(&plt->ranges);
	pt_map_free(&r.entries);
	pt_buf_free(&r.name);
	free(r.at);
}

bool
pt_elf_is_in_plt(const struct pt_elf *f, uint64_t address)
{
	const char *name;
	GElf_Shdr h;

	for (Elf_Scn *s = NULL;
	     (s = pt_elf_next_section(f, s, &h, &name)) != NULL;)
		if ((h.sh_flags & SHF_EXECINSTR) &&
		    address - h.sh_addr < h.sh_size)
			return is_plt(name);
	return false;
}
