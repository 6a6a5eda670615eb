/* Finding a module's binary and debug file on this machine. pt(7) says where.
 */
#ifndef PT_SYMBOL_SEARCH_H
#define PT_SYMBOL_SEARCH_H

#include "symbol/binary.h"

/* The paths are the user's --symbols. What is not found is left NULL. */
struct pt_binary pt_search_binary(struct pt_file_cache *,
    const struct pt_module_spec *, const char *const *paths, size_t npaths);

#endif
