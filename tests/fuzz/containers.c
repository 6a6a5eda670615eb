/* Read the input through its compression, archives and bundles. */
#include <stdlib.h>

#include "../unit/support/pipe.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct pt_sink_ops nothing = {.begin = 0};
	const char *globs[] = {"a*"};
	struct pt_run_state state = PT_RUN_STATE_EMPTY;
	const struct pt_source_opts opts = {.decode = {.run_state = &state,
						.max_memory = FUZZ_MAX_MEMORY,
						.keep_going = size % 2 == 0},
	    .members = globs,
	    .nmembers = size % 5 == 0};
	struct pt_input *in = input_of(pt_str(data, size));
	struct pt_source_count count = {0};
	struct pt_sink sink = {.ops = &nothing};
	struct pt_error e = {0};

	if (pt_source_read_input(&opts, in, &sink, &count, &e) == -1 &&
	    e.text[0] == '\0')
		abort();
	pt_input_close(in);
	pt_run_state_free(&state);
	return 0;
}
