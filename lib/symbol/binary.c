#include "symbol/binary.h"

#include "symbol/elf_symbols.h"
#include "symbol/unwind.h"

static bool
is_linked_at(const struct pt_elf *f, uint64_t address)
{
	for (size_t i = 0; f->header.e_type == ET_EXEC && i < f->nsegments; i++)
		if (address - f->segments[i].p_vaddr < f->segments[i].p_memsz)
			return true;
	return false;
}

/* From an address in the capture to the one that the tables are sorted by. */
static bool
translate(const struct pt_binary *b, const struct pt_module_spec *m,
    uint64_t *address)
{
	const struct pt_elf *f =
	    b->code != NULL ? &b->code->elf : &b->names->elf;

	/* Loadable modules do not move with the kernel, but at each boot. */
	if (m->kind == PT_MODULE_KERNEL_EXTENSION)
		return b->kernel_shift == 0;
	if (m->kind == PT_MODULE_KERNEL || m->kind == PT_MODULE_JIT) {
		*address += b->kernel_shift;
		return true;
	}
	if (m->base == PT_ELF_ADDRESS ||
	    (m->base == PT_ADDRESS_OR_OFFSET && is_linked_at(f, *address)))
		return true;
	if (m->base == PT_IMAGE_OFFSET) {
		*address += f->segments[0].p_vaddr - f->segments[0].p_offset;
		return true;
	}
	if (b->code != NULL)
		return pt_elf_address(f, *address, address);
	return pt_elf_address_by_mapping(
	    f, m->mapping_offset, m->mapping_size, *address, address);
}

static struct pt_str
find_symbol(const struct pt_binary *b, uint64_t address)
{
	const struct pt_symbols *functions = pt_symbol_file_functions(b->names);
	struct pt_str name = pt_symbols_find(functions, address);

	if (name.len == 0 && b->code != NULL)
		name = pt_symbols_find(
		    pt_symbol_file_plt(b->code, functions), address);
	if (name.len == 0 && b->code != NULL)
		name =
		    pt_symbols_find(pt_symbol_file_functions(b->code), address);
	return name;
}

/* The outermost frame has the symbol's name, as it would without DWARF. */
void
pt_binary_find(const struct pt_binary *b, const struct pt_module_spec *m,
    uint64_t address, bool with_lines, struct pt_place *place)
{
	struct pt_debug_info *info;
	struct pt_str symbol;

	place->count = 0;
	if (b->names == NULL || !translate(b, m, &address))
		return;
	symbol = find_symbol(b, address);
	if (b->names->elf.has_dwarf &&
	    (info = pt_symbol_file_debug_info(b->names)) != NULL)
		pt_debug_info_find(info, address, with_lines, place);
	if (place->count == 0)
		place->calls[place->count++] =
		    (struct pt_call){PT_STR(""), PT_STR(""), 0};
	if (symbol.len > 0)
		place->calls[0].symbol = symbol;
	if (place->calls[0].symbol.len == 0)
		place->count = 0;
}

static bool
rule_from_debug_frame(
    struct pt_symbol_file *f, uint64_t address, struct pt_buf *rule)
{
	struct pt_debug_info *info = pt_symbol_file_debug_info(f);

	return info != NULL &&
	    pt_unwind_compile(pt_debug_info_cfi(info), f->elf.header.e_machine,
		address, rule);
}

void
pt_binary_rule(const struct pt_binary *b, const struct pt_module_spec *m,
    uint64_t address, struct pt_buf *rule)
{
	if (b->names == NULL || !translate(b, m, &address))
		return;
	if (b->code != NULL &&
	    pt_unwind_compile(pt_symbol_file_eh_frame(b->code),
		b->code->elf.header.e_machine, address, rule))
		return;
	if (rule_from_debug_frame(b->names, address, rule) || b->code == NULL ||
	    rule_from_debug_frame(b->code, address, rule))
		return;
	/* Only GNU's linkers describe the PLT, and only on x86-64. */
	if (pt_elf_is_in_plt(&b->code->elf, address))
		pt_buf_add(
		    rule, pt_unwind_entry_rule(b->code->elf.header.e_machine));
}
