# Built only by scripts/fuzz, with clang.
EXTRA_PROGRAMS = tests/fuzz/run
tests_fuzz_run_SOURCES = tests/fuzz/driver.c tests/fuzz/fuzz.h tests/fuzz/targets.c
tests_fuzz_run_LDADD = libprotocol.a $(ENGINE_LINK) -lstdc++
tests_fuzz_run_DEPENDENCIES = libprotocol.a libengine.a
tests_fuzz_run_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer -Wl,--wrap=__ubsan_handle_pointer_overflow

# Automake makes these by itself only for `all`.
built-sources: $(BUILT_SOURCES)
.PHONY: built-sources
