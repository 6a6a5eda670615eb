#include "bundle/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"

struct waiter {
	const char *bundle;
	const struct pt_diag *diag;
	bool told;
};

/* 1 if it is held, 0 if the path names another file by now, or -1 and errno. */
static int
hold(int fd, const char *path, struct waiter *w)
{
	struct stat held, named;

	if (flock(fd, LOCK_EX | LOCK_NB) == -1) {
		if (errno != EWOULDBLOCK)
			return -1;
		if (!w->told)
			pt_warn(w->diag, "%s: waiting for another writer",
			    w->bundle);
		w->told = true;
		while (flock(fd, LOCK_EX) == -1)
			if (errno != EINTR)
				return -1;
	}
	if (fstat(fd, &held) == -1 || stat(path, &named) == -1)
		return errno == ENOENT ? 0 : -1;
	return held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

/* The same for the placeholder: 0 also if the bundle has been made by now. */
static int
hold_placeholder(struct pt_bundle_lock *lock, struct waiter *w)
{
	const char *slash = strrchr(w->bundle, '/');
	const char *base = slash != NULL ? slash + 1 : w->bundle;
	char *path;
	int status;

	/* A hash, because the bundle's name may be as long as a name can be. */
	if (asprintf(&path, "%.*s.pt-%016llx.lock", (int)(base - w->bundle),
		w->bundle,
		(unsigned long long)pt_hash(base, strlen(base))) == -1)
		return -1;
	lock->fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
	if ((status = lock->fd == -1 ? -1 : hold(lock->fd, path, w)) != 1) {
		free(path);
		return status;
	}
	lock->placeholder = path;
	return access(w->bundle, F_OK) == -1;
}

int
pt_bundle_lock(struct pt_bundle_lock *lock, const char *path,
    const struct pt_diag *diag, struct pt_error *e)
{
	struct waiter w = {.bundle = path, .diag = diag};
	int status;

	do {
		/* NFS locks only what is open for writing. */
		if ((lock->fd = open(path, O_RDWR | O_CLOEXEC)) != -1)
			status = hold(lock->fd, path, &w);
		else if (errno == ENOENT)
			status = hold_placeholder(lock, &w);
		else
			return pt_fatal(e, "%s: %s", path, strerror(errno));
		if (status == 1)
			return 0;
		if (status == -1)
			pt_fatal(
			    e, "%s: cannot lock it: %s", path, strerror(errno));
		pt_bundle_unlock(lock);
	} while (status == 0);
	return -1;
}

void
pt_bundle_unlock(struct pt_bundle_lock *lock)
{
	if (lock->placeholder != NULL)
		unlink(lock->placeholder);
	if (lock->fd != -1)
		close(lock->fd);
	free(lock->placeholder);
	*lock = (struct pt_bundle_lock){.fd = -1};
}
