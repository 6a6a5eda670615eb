/* What the libFuzzer targets share. A fault is an abort. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "source/source.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *, size_t);

/* Low enough that the limit, and not the fuzzer's own, stops a large input. */
#define FUZZ_MAX_MEMORY ((size_t)64 << 20)

#endif
