#include "symbol/elf_file.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"

/* perf keeps 20 bytes of a build id. */
#define PERF_ID_DIGITS 40

/* More than any linker makes; libelf allocates memory for each. */
#define SEGMENTS_MAX 4096

void
pt_add_hex_bytes(struct pt_buf *b, struct pt_str bytes)
{
	for (size_t i = 0; i < bytes.len; i++) {
		pt_buf_char(b, "0123456789abcdef"[(uint8_t)bytes.p[i] >> 4]);
		pt_buf_char(b, "0123456789abcdef"[bytes.p[i] & 15]);
	}
}

struct pt_str
pt_build_id_of_notes(struct pt_str notes)
{
	Elf64_Nhdr note;

	while (notes.len >= sizeof(note)) {
		size_t name, body;

		memcpy(&note, notes.p, sizeof(note));
		notes = pt_str_from(notes, sizeof(note));
		name = ((size_t)note.n_namesz + 3) / 4 * 4;
		body = ((size_t)note.n_descsz + 3) / 4 * 4;
		if (name + body > notes.len)
			break;
		if (note.n_type == NT_GNU_BUILD_ID &&
		    pt_str_equal(pt_str(notes.p, name), PT_STR("GNU\0")))
			return pt_str(notes.p + name, note.n_descsz);
		notes = pt_str_from(notes, name + body);
	}
	return PT_STR("");
}

bool
pt_build_id_matches(const char *recorded, const char *actual)
{
	const size_t want = strlen(recorded), have = strlen(actual);

	if (have == 0 || strncmp(recorded, actual, PT_MIN(want, have)) != 0)
		return false;
	if (want >= have)
		return strspn(recorded + have, "0") == want - have;
	return want == PERF_ID_DIGITS ||
	    strspn(actual + want, "0") == have - want;
}

Elf_Scn *
pt_elf_next_section(const struct pt_elf *f, Elf_Scn *section, GElf_Shdr *header,
    const char **name)
{
	size_t names;

	if (elf_getshdrstrndx(f->elf, &names) != 0 ||
	    (section = elf_nextscn(f->elf, section)) == NULL ||
	    gelf_getshdr(section, header) == NULL)
		return NULL;
	if ((*name = elf_strptr(f->elf, names, header->sh_name)) == NULL)
		*name = "";
	return section;
}

struct pt_str
pt_elf_section(const struct pt_elf *f, const char *wanted)
{
	const Elf_Data *data;
	const char *name;
	GElf_Shdr header;

	for (Elf_Scn *s = NULL;
	     (s = pt_elf_next_section(f, s, &header, &name)) != NULL;)
		if (strcmp(name, wanted) == 0 &&
		    (data = elf_rawdata(s, NULL)) != NULL &&
		    data->d_buf != NULL)
			return pt_str(data->d_buf, data->d_size);
	return PT_STR("");
}

/* The room is all zeros, and stays so if the id is too long. */
static void
spell_build_id(char *room, struct pt_str bytes)
{
	struct pt_buf text = {0};

	if (bytes.len > PT_BUILD_ID_MAX / 2)
		return;
	pt_add_hex_bytes(&text, bytes);
	memcpy(room, pt_buf_str(&text).p, text.len);
	pt_buf_free(&text);
}

static void
read_build_id(struct pt_elf *f)
{
	const void *bytes;
	const ssize_t len = dwelf_elf_gnu_build_id(f->elf, &bytes);

	if (len > 0)
		spell_build_id(f->build_id, pt_str(bytes, (size_t)len));
}

bool
pt_elf_shared_link(const struct pt_elf *f, struct pt_shared_link *link)
{
	const struct pt_str bytes = pt_elf_section(f, ".gnu_debugaltlink");
	const size_t len = strnlen(bytes.p, bytes.len);

	if (len == bytes.len)
		return false;
	*link = (struct pt_shared_link){.path = bytes.p};
	spell_build_id(link->build_id, pt_str_from(bytes, len + 1));
	return true;
}

static bool
read_segments(struct pt_elf *f)
{
	size_t count;

	if (elf_getphdrnum(f->elf, &count) != 0 || count == 0 ||
	    count > SEGMENTS_MAX ||
	    (f->segments = calloc(count, sizeof(*f->segments))) == NULL)
		return false;
	for (int i = 0; i < (int)count; i++) {
		GElf_Phdr *segment = &f->segments[f->nsegments];

		if (gelf_getphdr(f->elf, i, segment) == NULL)
			return false;
		f->nsegments += segment->p_type == PT_LOAD;
	}
	return f->nsegments > 0;
}

static void
survey_sections(struct pt_elf *f)
{
	const char *name;
	GElf_Shdr header;

	f->has_code = true;
	for (Elf_Scn *s = NULL;
	     (s = pt_elf_next_section(f, s, &header, &name)) != NULL;) {
		if (header.sh_type == SHT_NOBITS)
			f->has_code &= strcmp(name, ".text") != 0;
		else if (header.sh_type == SHT_SYMTAB)
			f->has_symtab = true;
		else if (strcmp(name, ".debug_info") == 0 ||
		    strcmp(name, ".zdebug_info") == 0)
			f->has_dwarf = true;
	}
}

static bool
read_headers(struct pt_elf *f)
{
	if (f->elf != NULL && gelf_getehdr(f->elf, &f->header) != NULL) {
		read_build_id(f);
		survey_sections(f);
		if (read_segments(f) ||
		    (f->header.e_phnum == 0 && f->has_dwarf))
			return true;
	}
	pt_elf_close(f);
	return false;
}

/* The mapping is private, so that section headers can be changed in memory. */
bool
pt_elf_open(struct pt_elf *f, int fd)
{
	elf_version(EV_CURRENT);
	*f =
	    (struct pt_elf){.elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL),
		.has_descriptor = true,
		.fd = fd};
	if (!read_headers(f))
		return false;
	if (!f->has_dwarf)
		pt_elf_close_descriptor(f);
	return true;
}

void
pt_elf_close_descriptor(struct pt_elf *f)
{
	if (!f->has_descriptor)
		return;
	elf_cntl(f->elf, ELF_C_FDDONE);
	close(f->fd);
	f->has_descriptor = false;
}

bool
pt_elf_adopt(struct pt_elf *f, char *image, size_t size)
{
	elf_version(EV_CURRENT);
	*f = (struct pt_elf){.elf = elf_memory(image, size), .image = image};
	return read_headers(f);
}

void
pt_elf_close(struct pt_elf *f)
{
	pt_elf_close_descriptor(f);
	elf_end(f->elf);
	free(f->image);
	free(f->segments);
	*f = (struct pt_elf){0};
}

bool
pt_elf_address(const struct pt_elf *f, uint64_t offset, uint64_t *address)
{
	for (const GElf_Phdr *s = f->segments; s < f->segments + f->nsegments;
	     s++)
		if (offset - s->p_offset < s->p_filesz) {
			*address = offset - s->p_offset + s->p_vaddr;
			return true;
		}
	return false;
}

bool
pt_elf_address_by_mapping(const struct pt_elf *f, uint64_t mapping_offset,
    uint64_t mapping_size, uint64_t offset, uint64_t *address)
{
	for (const GElf_Phdr *s = f->segments; s < f->segments + f->nsegments;
	     s++) {
		if (!(s->p_flags & PF_X))
			continue;
		for (uint64_t page = 4 << 10; page <= 64 << 10; page *= 4) {
			const uint64_t start = s->p_vaddr & -page;
			const uint64_t end =
			    (s->p_vaddr + s->p_memsz + page - 1) & -page;

			if (end - start == mapping_size) {
				*address = offset - mapping_offset + start;
				return true;
			}
		}
	}
	return false;
}
