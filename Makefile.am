AM_CPPFLAGS = -D_GNU_SOURCE -DSYSCONFDIR='"$(sysconfdir)"' \
	-I$(srcdir)/lib -I$(srcdir)/daemon -I$(srcdir)/tests -Igenerated \
	$(LIBRARY_CFLAGS) $(DAEMON_CFLAGS) $(TESTS_CFLAGS)
# -Wno-psabi: vectors are passed only to inlined functions. -fno-math-errno lets sqrt vectorise.
# The program and the shared library are linked from the same objects.
STRICT_CFLAGS = -std=gnu11 -pthread -Wall -Wextra -Wshadow -Werror
AM_CFLAGS = $(STRICT_CFLAGS) -Wno-psabi -fno-math-errno -fPIC -fno-semantic-interposition \
	$(SANITIZER_FLAGS)
LDADD = libdaemon.a libmotiond.a $(DAEMON_LIBS) $(LIBRARY_LIBS) -lm

bin_PROGRAMS = motiond
motiond_SOURCES = daemon/main.c
noinst_LIBRARIES = libmotiond.a libdaemon.a

# Each part of the product lists its own sources, manual pages and embedded files.
include make/service.am
include make/arms.am
include make/fleets.am
include make/page.am
include make/install.am
include make/bench.am

nodist_libmotiond_a_SOURCES = generated/onnx.pb-c.c generated/onnx.pb-c.h

BUILT_SOURCES = generated/onnx.pb-c.c generated/page_files.inc $(embedded:%=generated/%.inc)
CLEANFILES = $(BUILT_SOURCES) generated/onnx.pb-c.h motiond.1 tests/api/journal.jsonl \
	tests/api/openapi.json

$(libmotiond_a_OBJECTS) $(libdaemon_a_OBJECTS): | $(BUILT_SOURCES)
generated/onnx.pb-c.h: generated/onnx.pb-c.c
generated/onnx.pb-c.c: $(ONNX_PROTO_DIR)/onnx.proto
	$(AM_V_GEN)$(MKDIR_P) generated && \
		$(PROTOC_C) -I$(ONNX_PROTO_DIR) --c_out=generated $(ONNX_PROTO_DIR)/onnx.proto

# An embedded file becomes the initialiser of an array of char, with no NUL at its end.
generated/%.inc: %
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -td1 $< | $(SED) 's/[0-9][0-9]*/&,/g' >$@

TEST_CPPFLAGS = -DMOTIOND='"$(abs_builddir)/motiond"' -DSOURCE_DIR='"$(abs_srcdir)"' \
	-DBUILD_DIR='"$(abs_builddir)"'
AM_CPPFLAGS += $(TEST_CPPFLAGS)
# Shows the log of a test program that fails.
export VERBOSE = yes

check_PROGRAMS = $(bench_programs)
if HAVE_TEST_LIBRARIES
check_LIBRARIES = tests/libsupport.a
check_PROGRAMS += tests/unit/run tests/api/run
check_PROGRAMS += tests/faults/shim.so
TESTS = tests/unit/run tests/api/run tests/api/openapi.py
# Written out, the name would take the place of automake's own rule.
$(addsuffix .log,tests/api/openapi.py): tests/api/run.log
else
check-local:
	@echo "The tests need cmocka and libcurl. Install them, and configure again." >&2; exit 1
endif

tests_unit_run_LDADD = tests/libsupport.a $(LDADD) $(TESTS_LIBS)
tests_api_run_LDADD = $(tests_unit_run_LDADD)
EXTRA_tests_api_run_DEPENDENCIES = motiond tests/faults/shim.so tests/library

# With no object file, which would lie among the examples, and be installed with them.
CLEANFILES += tests/library
tests/library: etc/examples/library.c libmotiond.so.0
	$(AM_V_CCLD)$(CC) -I$(srcdir)/lib/public $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^

# It is loaded before a sanitizer is ready, so it is built with none.
tests_faults_shim_so_SOURCES = tests/faults/shim.c
tests_faults_shim_so_CFLAGS = $(STRICT_CFLAGS) -fPIC
tests_faults_shim_so_LDFLAGS = -shared
tests_faults_shim_so_LDADD =

EXTRA_PROGRAMS = tests/fuzz/run
tests_fuzz_run_LDFLAGS = -fsanitize=fuzzer

tidied = $(filter %.c,$(motiond_SOURCES) $(libmotiond_a_SOURCES) $(libdaemon_a_SOURCES) \
	$(tests_libsupport_a_SOURCES) $(tests_unit_run_SOURCES) $(tests_api_run_SOURCES) \
	$(tests_fuzz_run_SOURCES) $(tests_faults_shim_so_SOURCES) $(tests_bench_robots_SOURCES) \
	$(tests_bench_library_SOURCES) etc/examples/library.c)
.PHONY: tidy
tidy: $(tidied:%=tidy/%)
# The analyser's budget for a function is that of its shallow mode, which takes a third of the time.
tidy/%: % $(BUILT_SOURCES)
	@report=$$(clang-tidy --quiet $< -- -std=gnu11 $(DEFS) $(AM_CPPFLAGS) \
		-I$(srcdir)/lib/public -Xclang -analyzer-config -Xclang max-nodes=75000 2>&1) || \
		{ echo "$$report"; exit 1; }

# A folder is named here only if nothing is built in it, since all that it holds is shipped.
EXTRA_DIST = .ci/run .clang-format .clang-tidy LICENSE bootstrap setup.cfg etc packaging sql \
	daemon/page/web daemon/page/.eslintrc.json daemon/page/tsconfig.json lib/public/motiond.map \
	tests/api/openapi.py $(wildcard $(srcdir)/tests/bench/*.py) tests/data tests/fuzz/run.sh \
	tests/fuzz/seeds tests/page tests/system
dist-hook:
	find "$(distdir)" -name __pycache__ -prune -exec rm -rf {} +
