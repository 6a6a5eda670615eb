/*
 * libdw unpacks every debug section when it opens a file, with no limit, and
 * before version 0.189 it drops those that zstd packed. So they are unpacked
 * here.
 */
#include "symbol/debug_sections.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <zstd.h>

#include "base/array.h"
#include "base/bytes.h"

/* ELFCOMPRESS_ZSTD, which an older <elf.h> lacks. */
#define PACKED_BY_ZSTD 2

#define TOO_LARGE "needs more than --max-memory"
#define DAMAGED "is damaged"

/* Whether it describes variables or macros, which a profile has no use for. */
static bool
is_unneeded(struct pt_str kind)
{
	return pt_str_starts(kind, "loc") || pt_str_starts(kind, "mac") ||
	    pt_str_starts(kind, "pub") || pt_str_is(kind, "aranges");
}

/* libdw unpacks the older .zdebug sections itself. */
static uint64_t
zdebug_size(Elf_Scn *section)
{
	const Elf_Data *data = elf_rawdata(section, NULL);

	if (data == NULL || data->d_buf == NULL || data->d_size < 12)
		return 0;
	return __builtin_bswap64(pt_load64((char *)data->d_buf + 4));
}

static bool
decompress(const GElf_Chdr *how, struct pt_str packed, void *to)
{
	struct libdeflate_decompressor *z;
	bool done;

	if (how->ch_type == PACKED_BY_ZSTD)
		return ZSTD_decompress(to, how->ch_size, packed.p,
			   packed.len) == how->ch_size;
	if (how->ch_type != ELFCOMPRESS_ZLIB ||
	    (z = libdeflate_alloc_decompressor()) == NULL)
		return false;
	done = libdeflate_zlib_decompress(z, packed.p, packed.len, to,
		   how->ch_size, NULL) == LIBDEFLATE_SUCCESS;
	libdeflate_free_decompressor(z);
	return done;
}

/* Make the section look as if it had never been packed. */
static const char *
unpack(struct pt_debug_sections *all, const struct pt_elf *f, Elf_Scn *section,
    size_t *budget)
{
	const size_t skip = gelf_fsize(f->elf, ELF_T_CHDR, 1, EV_CURRENT);
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Shdr header;
	GElf_Chdr how;
	void *bytes;

	if (data == NULL || data->d_buf == NULL || data->d_size < skip ||
	    gelf_getchdr(section, &how) == NULL ||
	    gelf_getshdr(section, &header) == NULL)
		return DAMAGED;
	if (how.ch_size > *budget ||
	    PT_GROW(all->unpacked, all->cap, all->count + 1) == -1 ||
	    (bytes = malloc(how.ch_size + 1)) == NULL)
		return TOO_LARGE;
	*budget -= how.ch_size;
	all->unpacked[all->count++] = bytes;
	header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
	header.sh_size = how.ch_size;
	if (!decompress(&how,
		pt_str_from(pt_str(data->d_buf, data->d_size), skip), bytes) ||
	    !gelf_update_shdr(section, &header))
		return DAMAGED;
	data->d_buf = bytes;
	data->d_size = how.ch_size;
	data->d_type = ELF_T_BYTE;
	return NULL;
}

const char *
pt_debug_sections_load(
    struct pt_debug_sections *all, struct pt_elf *f, size_t *budget)
{
	const char *name, *problem = NULL;
	GElf_Shdr header;

	for (Elf_Scn *s = NULL; problem == NULL &&
	     (s = pt_elf_next_section(f, s, &header, &name)) != NULL;) {
		const char *kind = strstr(name, "debug_");

		if (kind == NULL || header.sh_type == SHT_NOBITS)
			continue;
		if (is_unneeded(pt_cstr(kind + strlen("debug_")))) {
			header.sh_type = SHT_NOBITS;
			if (f->image == NULL && gelf_update_shdr(s, &header))
				continue;
		}
		if (header.sh_flags & SHF_COMPRESSED)
			problem = unpack(all, f, s, budget);
		else if (name[1] == 'z' && zdebug_size(s) > *budget)
			problem = TOO_LARGE;
		else if (name[1] == 'z')
			*budget -= zdebug_size(s);
	}
	return problem;
}

void
pt_debug_sections_free(struct pt_debug_sections *all)
{
	for (size_t i = 0; i < all->count; i++)
		free(all->unpacked[i]);
	free(all->unpacked);
	*all = (struct pt_debug_sections){0};
}
