# Fuzzing, which needs clang: make fuzz [TARGETS='NAME...'] [SECONDS=300]

FUZZ_FORMATS = aotprofile chrome cpuprofile easyprof folded perf pprof ptrace \
	pts speedscope
FUZZERS := $(call programs,tests/fuzz,targets)
FUZZ_MAKE = $(MAKE) B=$(B)/fuzz CC=clang \
	CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' fuzzers

$(FUZZERS): $(B)/targets/%: $(B)/obj/tests/fuzz/%.o $(TEST_OBJECTS) $(B)/libpt.a
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer

fuzzers: $(FUZZERS)
	for f in $(FUZZ_FORMATS); do ln -f $(B)/targets/read $(B)/targets/read-$$f; done

fuzz: $(TOOLS)
	+$(FUZZ_MAKE)
	PT_BUILD=$(B) tests/fuzz/run $(or $(SECONDS),300) $(TARGETS)

test-fuzz: $(TOOLS)
	+$(FUZZ_MAKE)
	PT_BUILD=$(B) tests/fuzz/run 0

.PHONY: fuzz fuzzers test-fuzz
