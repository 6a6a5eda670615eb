#include "symbol/host.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "io/os.h"

bool
pt_host_has_build_id(const char *recorded)
{
	const int fd = open("/sys/kernel/notes", O_RDONLY | O_CLOEXEC);
	struct pt_buf id = {0};
	char notes[4096];
	ssize_t len;
	bool same;

	if (fd == -1)
		return false;
	if ((len = pt_os_read_at(fd, notes, sizeof(notes), 0)) > 0)
		pt_add_hex_bytes(
		    &id, pt_build_id_of_notes(pt_str(notes, (size_t)len)));
	same = pt_build_id_matches(recorded, pt_buf_cstr(&id));
	pt_buf_free(&id);
	close(fd);
	return same;
}

bool
pt_host_has_release(const char *release)
{
	struct utsname host;

	return uname(&host) == 0 && strcmp(host.release, release) == 0;
}

/* The request is declared with a long, but file systems store an int. */
uint32_t
pt_host_inode_generation(int fd)
{
	uint32_t answer[2] = {0};

	return ioctl(fd, FS_IOC_GETVERSION, answer) == 0 ? answer[0] : 0;
}

/* The vDSO is a whole ELF file, which ends with its section headers. */
bool
pt_host_open_vdso(struct pt_elf *f)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr): that is how it is given
	const Elf64_Ehdr *header = (void *)getauxval(AT_SYSINFO_EHDR);
	size_t size;
	char *copy;

	if (header == NULL)
		return false;
	size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
	if (size == 0 || (copy = malloc(size)) == NULL)
		return false;
	return pt_elf_adopt(f, memcpy(copy, header, size), size);
}
