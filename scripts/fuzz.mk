# Fuzzing, which needs clang: make fuzz [TARGETS='NAME...'] [SECONDS=300]

FUZZERS := $(call programs,tests/fuzz,targets)

# libFuzzer wants coverage of something, even only to replay.
$(B)/obj/tests/fuzz/%.o: PT_FLAGS += -fsanitize=fuzzer-no-link

$(FUZZERS): $(B)/targets/%: $(B)/obj/tests/fuzz/%.o $(TEST_OBJECTS) $(B)/libpt.a
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer

# One target for each format that is read. The caller passes FORMATS.
fuzzers: $(FUZZERS)
	for f in $(FORMATS); do ln -f $(B)/targets/read $(B)/targets/read-$$f; done

fuzz: $(TOOLS)
	$(MAKE) B=$(B)/fuzz CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		FORMATS='$(READ_FORMATS)' fuzzers
	PT_BUILD=$(B) tests/fuzz/run $(B)/fuzz $(or $(SECONDS),300) $(TARGETS)

test-fuzz: $(TOOLS)
	$(MAKE) $(SANITIZED) FORMATS='$(READ_FORMATS)' fuzzers
	PT_BUILD=$(B) tests/fuzz/run $(B)/sanitize 0

.PHONY: fuzz fuzzers test-fuzz
