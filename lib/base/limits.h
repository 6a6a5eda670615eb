/* Every limit on input. pt(7) lists the same ones under LIMITS. */
#ifndef PT_BASE_LIMITS_H
#define PT_BASE_LIMITS_H

#include <stddef.h>

/* Bytes in one line of a text format. */
#define PT_MAX_LINE ((size_t)64 << 20)

/* Bytes in one name, path, label set or list of attrs. */
#define PT_MAX_NAME ((size_t)4 << 20)

/* Frames in one stack. */
#define PT_MAX_DEPTH 1000000

/* Metrics in one capture. */
#define PT_MAX_METRICS 1024

/* Attrs on one capture. */
#define PT_MAX_SECTION_ATTRS 4096

/* Arrays and objects inside one another in JSON. */
#define PT_MAX_JSON_DEPTH 100000

/* One string or number in JSON may take this fraction of --max-memory. */
#define PT_JSON_VALUE_SHARE 16

/* Compression and archives inside one another. */
#define PT_MAX_LAYERS 8

/* Bytes in a bundle's manifest, and in its sums. */
#define PT_MAX_MANIFEST ((size_t)64 << 20)

/* Bytes in the names of addresses that a bundle keeps. */
#define PT_MAX_KEPT_NAMES ((size_t)512 << 20)

/* Bytes of a plain tar that are kept in $TMPDIR for its hard links. */
#define PT_MAX_LINKED ((size_t)256 << 20)

/* A temporary copy of unpacked input may take this many bytes... */
#define PT_MAX_COPY ((size_t)256 << 20)
/* ...plus this many for each packed byte read. */
#define PT_MAX_COPY_RATIO 1000

/* Bytes for a regular expression's backtracking; PCRE2 would allow 20 GB. */
#define PT_MAX_BACKTRACK (256 << 20)

/*
 * Past these limits a name stays mangled. Back-references let a short name
 * expand to gigabytes, or keep the demangler busy for years.
 */
#define PT_MAX_MANGLED ((size_t)4 << 10)
#define PT_MAX_DEMANGLED ((size_t)64 << 10)
#define PT_MAX_DEMANGLE_MS 250

/* Bytes in a name or path from a symbol table. A longer one is left out. */
#define PT_MAX_SYMBOL ((size_t)64 << 10)

/* Bytes searched for a sign of the input's format. */
#define PT_MAX_SNIFF ((size_t)64 << 20)

/* Bytes held for one capture, unless --max-memory says otherwise. */
#define PT_DEFAULT_MAX_MEMORY ((size_t)2 << 30)

#endif
