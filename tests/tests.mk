# pytest runs everything, including the cmocka programs, which are built with sanitizers.

PYTEST     ?= pytest-3
SANITIZE   := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))
HELPERS    := $(wildcard tests/random/*.c tests/hostile/*.c tests/encode/*.c)
TARGET_C   := $(shell find host/target/libc host/target/project docs/examples tests/firmware tests/bench/firmware tests/bench/beyond \
                $(addprefix tests/compiler/,maths devices compartments) -name '*.[ch]')
C_FILES    := $(filter-out $(TARGET_C) host/target/%,$(shell find host sim fpga tests -name '*.[ch]'))
CXX_FILES  := $(shell find sim tests -name '*.[ch]pp')

include tests/core/core.mk
include tests/coverage/coverage.mk
include tests/mutation/mutation.mk

# clang-tidy would need a bitstream to read the bitstream's model.
TIDIED := $(filter %.c %.cpp,$(C_FILES) $(TARGET_C) $(filter-out sim/bitstream/%,$(CXX_FILES)))

$(BUILD)/sanitized/obj/%.o: %.c | $(GENERATED)/encoding.h
	@mkdir -p $(@D)
	@echo "  CC      $< (sanitized)"
	@$(CC) $(C_FLAGS) $(SANITIZE) -MMD -MP -c $< -o $@

$(BUILD)/sanitized/libosecpu.a: $(HOST_SOURCES:%.c=$(BUILD)/sanitized/obj/%.o)
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/sanitized/libhelpers.a: $(HELPERS:%.c=$(BUILD)/sanitized/obj/%.o)
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/unit/%: $(BUILD)/sanitized/obj/tests/unit/%.o $(BUILD)/sanitized/libhelpers.a \
                 $(SIM_LIBRARY) $(BUILD)/sanitized/libosecpu.a
	@mkdir -p $(@D)
	@$(CC) $(SANITIZE) $(filter %.o,$^) $(filter %.a,$^) $(LINK_FLAGS) $(SIM_FLAGS) -lcmocka -o $@

$(BUILD)/lint/%.tidy: %.c $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@echo "  TIDY    $<"
	@clang-tidy-19 --quiet $< -- $(C_FLAGS) -include tests/plain_glib.h >$@ 2>&1 || { cat $@; false; }

$(patsubst %.c,$(BUILD)/lint/%.tidy,$(filter %.c,$(TARGET_C))): $(BUILD)/lint/%.tidy: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo "  TIDY    $<"
	@clang-tidy-19 --quiet $< -- --target=i386-none-elf -mlong-double-64 -nostdlibinc -fno-builtin \
	  -D__OSECPU__ $(if $(findstring /maths/,$<),-DWIDTH=64) -I$(BUILD)/generated \
	  -isystem host/target/libc/include >$@ 2>&1 || { cat $@; false; }

$(BUILD)/lint/%.tidy: %.cpp $(SIM_HEADERS) .clang-tidy | $(BUILD)/obj/sim/harness/verilated.o
	@mkdir -p $(@D)
	@echo "  TIDY    $<"
	@clang-tidy-19 --quiet $< -- $(CXX_FLAGS) -Isim/systemc >$@ 2>&1 || { cat $@; false; }

LINT_RTL = @echo "  LINT    $1"; $(VERILATOR) --lint-only $(filter rtl/%,$(RTL)) \
           fpga/osecpu_socket.v $2 >/dev/null

.PHONY: lint-rtl
lint-rtl: $(RTL_FILES) $(BOARDS:%=lint-board-%)
	$(call LINT_RTL,the harness,$(SIMULATED) fpga/osecpu_peripherals.v --top-module osecpu_harness)
	$(call LINT_RTL,the example,$(SIMULATED) docs/examples/crc32.v --top-module osecpu_harness)
	$(call LINT_RTL,the bench,$(BENCH_RTL) --top-module osecpu_bench)
	$(call LINT_RTL,the testbench,--timing $(SIMULATED) fpga/osecpu_peripherals.v $(TESTBENCH) \
	  --timescale 1ns/1ps --top-module osecpu_testbench)

lint-board-%: $(RTL_FILES)
	$(call LINT_RTL,$*,$(ON_CELLS) $(wildcard rtl/ice40/*.v) fpga/osecpu_peripherals.v \
	  $(BOARD_COMMON) fpga/$*/osecpu_board.v --top-module osecpu_board)

.PHONY: lint format test regress bench pointers
lint: lint-rtl $(patsubst %,$(BUILD)/lint/%.tidy,$(basename $(TIDIED))) ## Check format and style
	clang-format-19 --dry-run -Werror $(C_FILES) $(TARGET_C) $(CXX_FILES)
	shellcheck .ci/run host/prerequisites.sh host/front/cc/*.sh host/front/cc/*/*.sh \
	  host/package/*.sh fpga/*.sh host/package/*.bash
	mypy --strict --cache-dir $(BUILD)/mypy tests/bench tests/coverage tests/fuzz tests/mutation \
	  tests/compiler/pointers tests/helpers/pins.py fpga/*.py
	flake8 --max-line-length 100 tests fpga

format: ## Reformat the C sources
	clang-format-19 -i $(C_FILES) $(TARGET_C) $(CXX_FILES)

test: tools $(UNIT_TESTS) ## Run the tests; K=word chooses some
	BUILD=$(BUILD) $(PYTEST) -q -p no:cacheprovider -n auto $(if $(K),-k '$(K)') tests

regress: lint ## Lint, then run all tests
	@$(MAKE) --no-print-directory test

pointers: tools ## Compare 100,000 random C functions with the host's; SEEDS=n for 40 times n
	@BUILD=$(BUILD) python3 -B tests/compiler/pointers/compare.py $(FIRST_SEED) $(or $(SEEDS),2500)

$(BUILD)/bench/packed: $(patsubst %.c,$(BUILD)/obj/%.o,tests/bench/packed.c $(wildcard tests/encode/*.c)) \
                       $(BUILD)/libosecpu.a
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ $(LINK_FLAGS) -o $@

bench: tools $(BUILD)/bench/packed ## Measure speeds; K=part chooses one
	@BUILD=$(BUILD) PYTHONPATH=tests/helpers python3 -B tests/bench/bench.py $(K)

include tests/hardware/other_tools.mk

include tests/firmware/siege/siege.mk
