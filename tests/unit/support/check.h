/* The little that unit tests need. Each program prints "ok" or "not ok" lines.
 */
#ifndef TESTS_UNIT_SUPPORT_CHECK_H
#define TESTS_UNIT_SUPPORT_CHECK_H

#include <stdint.h>

#include "base/error.h"
#include "base/str.h"

/* Each evaluates to whether it held, and the test goes on either way. */
#define CHECK(claim) check(claim, #claim, __FILE__, __LINE__)
#define CHECK_TEXT(got, want) check_text(got, want, __FILE__, __LINE__)

/* Run a function of no arguments, which is named for what it claims. */
#define RUN(test) run_test(test, #test, __FILE__)

bool check(bool held, const char *claim, const char *file, int line);
bool check_text(
    struct pt_str got, const char *want, const char *file, int line);
void run_test(void (*)(void), const char *name, const char *file);

/* So many, or a fifth under the sanitizers, where a slow model is slower. */
uint64_t rounds(uint64_t);

/* The same numbers for the same seed, everywhere. A failure shows the seed. */
void random_seed(uint64_t);
uint64_t random_bits(void);
uint32_t random_below(uint32_t);
/* Half the time one of the likely bytes, else any. */
char random_byte(const char *likely);

#endif
