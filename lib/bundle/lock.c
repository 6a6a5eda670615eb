#include "bundle/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* 1 if it is held, 0 if the path names another file by now, or -1 and errno. */
static int
hold(int fd, const char *path, const struct pt_diag *diag, bool *told)
{
	struct stat held, named;

	if (flock(fd, LOCK_EX | LOCK_NB) == -1) {
		if (errno != EWOULDBLOCK)
			return -1;
		if (!*told)
			pt_warn(diag, "%s: waiting for another writer", path);
		*told = true;
		while (flock(fd, LOCK_EX) == -1)
			if (errno != EINTR)
				return -1;
	}
	if (fstat(fd, &held) == -1 || stat(path, &named) == -1)
		return -1;
	return held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

int
pt_bundle_lock(const char *path, const struct pt_diag *diag, struct pt_error *e)
{
	bool told = false;
	int fd, status;

	do {
		/* NFS locks only what is open for writing. */
		if ((fd = open(path, O_RDWR | O_CLOEXEC)) == -1)
			return pt_fatal(e, "%s: %s", path, strerror(errno));
		if ((status = hold(fd, path, diag, &told)) == 1)
			return fd;
		if (status == -1)
			pt_fatal(
			    e, "%s: cannot lock it: %s", path, strerror(errno));
		close(fd);
	} while (status == 0);
	return -1;
}
