/*
 * How the library reports trouble. A function that can fail returns -1 (or
 * NULL) and fills the caller's pt_error; anything less goes to a pt_diag.
 */
#ifndef PT_BASE_ERROR_H
#define PT_BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#define PT_PRINTF(format_at, args_at) \
	__attribute__((format(printf, format_at, args_at)))

struct pt_error {
	char text[2048]; /* raw bytes: escape them before showing them */
	bool fatal;      /* not one input's fault, so --keep-going stops too */
};

/* Where warnings and progress go. Either callback may run on any thread. */
struct pt_diag {
	void (*warn)(void *context, const char *text);
	/* total is 0 where the size of the input is unknown. */
	void (*progress)(
	    void *context, const char *name, uint64_t done, uint64_t total);
	void *context;
};

void pt_error_set(struct pt_error *, bool fatal, const char *format, ...)
    PT_PRINTF(3, 4);
void pt_error_prefix(struct pt_error *, const char *format, ...)
    PT_PRINTF(2, 3);

/*
 * Fill the error and evaluate to -1. These are macros so that the compiler
 * and the linter see the -1. pt_fail_in puts "PLACE: " before an error that
 * is already filled.
 */
#define pt_fail(e, ...) (pt_error_set(e, false, __VA_ARGS__), pt_failed())
#define pt_fatal(e, ...) (pt_error_set(e, true, __VA_ARGS__), pt_failed())
#define pt_fail_in(e, ...) (pt_error_prefix(e, __VA_ARGS__), pt_failed())
#define pt_nomem(e) pt_fatal(e, "out of memory")

static inline int
pt_failed(void)
{
	return -1;
}

/* A NULL pt_diag discards the warning. */
void pt_warn(const struct pt_diag *, const char *format, ...) PT_PRINTF(2, 3);

/* "s" unless n is 1. */
static inline const char *
pt_plural(uint64_t n)
{
	return n == 1 ? "" : "s";
}

#endif
