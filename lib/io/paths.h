/* The files that a command line names, with its folders opened. */
#ifndef PT_IO_PATHS_H
#define PT_IO_PATHS_H

#include "base/arena.h"
#include "base/error.h"
#include "io/manifest.h"

/* {0} is empty. */
struct pt_paths {
	struct pt_path {
		const char *name;
		/* The folder that was named, if the file was found in one. */
		const char *folder;
		const char *fault; /* of a folder, or of a manifest in one */
		/* The rest is for a bundle that was unpacked there. */
		const struct pt_entry *entry; /* if the file is listed */
		bool stray; /* it is among the captures, and not listed */
	} * at;
	size_t count, cap;
	struct pt_unpacked *bundles;
	struct pt_arena arena;
};

/*
 * Add a path, or all regular files under a folder in bytewise order. Inside a
 * folder, names that start with a dot are left out, and a symbolic link is
 * followed unless what it leads to is there already. An unpacked bundle gives
 * the captures that its manifest lists, there or not.
 */
int pt_paths_add(struct pt_paths *, const char *path, struct pt_error *);

/* The same for each line of a file but blank ones; "-" is standard input. */
int pt_paths_add_from(struct pt_paths *, const char *list, struct pt_error *);

/* A file's base name; in a folder, its path from the folder's base name on. */
const char *pt_path_own_name(const struct pt_path *);

void pt_paths_free(struct pt_paths *);

#endif
