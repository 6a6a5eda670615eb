# Fuzzing, which needs clang: make fuzz [TARGETS='NAME...'] [SECONDS=300]

FUZZ_FORMATS = aotprofile chrome cpuprofile easyprof folded perf pprof ptrace \
	pts speedscope
FUZZERS := $(call programs,tests/fuzz,targets)

# libFuzzer wants coverage of something, even only to replay.
$(B)/obj/tests/fuzz/%.o: PT_FLAGS += -fsanitize=fuzzer-no-link

$(FUZZERS): $(B)/targets/%: $(B)/obj/tests/fuzz/%.o $(TEST_OBJECTS) $(B)/libpt.a
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer

fuzzers: $(FUZZERS)
	for f in $(FUZZ_FORMATS); do ln -f $(B)/targets/read $(B)/targets/read-$$f; done

fuzz: $(TOOLS)
	$(MAKE) B=$(B)/fuzz CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' fuzzers
	PT_BUILD=$(B) tests/fuzz/run $(B)/fuzz $(or $(SECONDS),300) $(TARGETS)

test-fuzz: $(TOOLS)
	$(MAKE) $(SANITIZED) fuzzers
	PT_BUILD=$(B) tests/fuzz/run $(B)/sanitize 0

.PHONY: fuzz fuzzers test-fuzz
