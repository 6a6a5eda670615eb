#include "check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_REPORTS 10

static unsigned failures;
static uint64_t seed, state;

bool
check(bool held, const char *claim, const char *file, int line)
{
	if (!held && failures++ < MOST_REPORTS)
		printf(
		    "# %s:%d: seed %" PRIu64 ": %s\n", file, line, seed, claim);
	return held;
}

bool
check_text(struct pt_str got, const char *want, const char *file, int line)
{
	char claim[512];

	snprintf(claim, sizeof(claim), "got '%.*s', want '%.200s'",
	    PT_STR_ARG(got), want);
	return check(pt_str_is(got, want), claim, file, line);
}

void
run_test(void (*test)(void), const char *name, const char *file)
{
	failures = 0;
	random_seed(1);
	test();
	printf("%s %s: %s\n", failures == 0 ? "ok" : "not ok", file, name);
	fflush(stdout);
}

uint64_t
rounds(uint64_t count)
{
	return getenv("PT_SANITIZED") != NULL ? count / 5 : count;
}

void
random_seed(uint64_t value)
{
	seed = state = value;
}

/* SplitMix64. */
uint64_t
random_bits(void)
{
	uint64_t z = state += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return z ^ z >> 31;
}

uint32_t
random_below(uint32_t limit)
{
	return (uint32_t)((random_bits() >> 32) * limit >> 32);
}

char
random_byte(const char *likely)
{
	if (random_below(2) == 0)
		return likely[random_below((uint32_t)strlen(likely))];
	return (char)random_bits();
}
