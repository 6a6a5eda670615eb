VERSION := $(shell sed -n 's/.*PT_VERSION "\(.*\)"/\1/p' cmd/common/version.h)

PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
# Where everything built goes. Other flags get a folder of their own in it.
B ?= build

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wmissing-prototypes -Wvla
PT_FLAGS = -std=c11 -D_GNU_SOURCE -Ilib -pthread $(WARNINGS)
PT_LIBS = -Wl,--as-needed -larchive -ldeflate -ldw -lelf -liberty -llz4 \
	-lpcre2-8 -lxxhash -lyajl -lz -lzstd -lm -pthread
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(PT_LIBS) $(LDLIBS)

objects = $(patsubst %.c,$(B)/obj/%.o,$(sort $(wildcard $(1))))
programs = $(patsubst $(1)/%.c,$(B)/$(2)/%,$(sort $(wildcard $(1)/*.c)))

LIB_OBJECTS := $(call objects,lib/*/*.c lib/*/*/*.c)
CLI_OBJECTS := $(call objects,cmd/common/*.c)
TEST_OBJECTS := $(call objects,tests/unit/support/*.c)
TOOLS := $(call programs,cmd,bin)
UNITS := $(call programs,tests/unit,unit)
GENERATORS := $(call programs,scripts/bench,bench)

all: $(TOOLS)

$(B)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(PT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(B)/libpt.a: $(LIB_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(TOOLS): $(B)/bin/%: $(B)/obj/cmd/%.o $(CLI_OBJECTS) $(B)/libpt.a
	@mkdir -p $(@D)
	$(LINK)

# Only the viewer needs a terminal library.
$(B)/bin/pt-view: private PT_LIBS += -lncursesw -ltinfo

$(UNITS): $(B)/unit/%: $(B)/obj/tests/unit/%.o $(TEST_OBJECTS) $(B)/libpt.a
	@mkdir -p $(@D)
	$(LINK)

$(GENERATORS): $(B)/bench/%: $(B)/obj/scripts/bench/%.o $(B)/libpt.a
	@mkdir -p $(@D)
	$(LINK)

generators: $(GENERATORS)

programs: $(TOOLS) $(UNITS) $(GENERATORS)

test: programs
	PT_BUILD=$(B) tests/run $(UNITS) tests/*.bats

test-interop: programs
	PT_BUILD=$(B) tests/run tests/interop/*.bats

# Under the sanitizers: the units, and the tests of the readers and the filters.
# A format's tests are the .bats files whose names start with its name.
SANITIZE = -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZED = B=$(B)/sanitize CC=clang CFLAGS='$(SANITIZE)'
READ_FORMATS = $(shell $(B)/bin/pt-decode --list-formats | awk '$$2 == "read" { print $$1 }')
test-sanitize:
	$(MAKE) $(SANITIZED) programs
	PT_SANITIZED=1 $(MAKE) $(SANITIZED) test-readers

test-readers: programs
	PT_BUILD=$(B) tests/run $(UNITS) \
		$(sort $(wildcard $(READ_FORMATS:%=tests/%*.bats) tests/stream.bats tests/filter*.bats))

test-threads:
	$(MAKE) B=$(B)/threads CC=clang CFLAGS='-O1 -g1 -fsanitize=thread' \
		all generators
	PT_SANITIZED=1 PT_BUILD=$(B)/threads tests/run tests/threads*.bats

test-stubs: programs
	PT_BUILD=$(B) tests/stubs tests/*.bats

bench: $(TOOLS) $(GENERATORS)
	PT_BUILD=$(B) scripts/bench/run $(WORKLOADS)

lint: $(LIB_OBJECTS)
	PT_BUILD=$(B) PT_FLAGS='$(PT_FLAGS)' scripts/lint $(FILES)

include $(wildcard scripts/*.mk)

clean:
	rm -rf $(B)

-include $(shell find $(B)/obj -name '*.d' 2>/dev/null)

.PHONY: all bench clean generators lint programs test test-interop \
	test-readers test-sanitize test-stubs test-threads
.DELETE_ON_ERROR:
