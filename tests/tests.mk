# pytest runs everything, including the cmocka programs, which are built with sanitizers.

PYTEST     ?= pytest-3
SANITIZE   := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))
HELPERS    := $(wildcard tests/random/*.c tests/encode/*.c)
C_FILES    := $(shell find host sim fpga tests -name '*.[ch]' -not -path 'host/target/*')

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
	@$(CC) $(SANITIZE) $^ $(LINK_FLAGS) $(SIM_FLAGS) -lcmocka -o $@

$(BUILD)/lint/%.tidy: %.c $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@echo "  TIDY    $<"
	@clang-tidy --quiet $< -- $(C_FLAGS) >$@ 2>&1 || { cat $@; false; }

.PHONY: lint format test regress bench
lint: $(patsubst %.c,$(BUILD)/lint/%.tidy,$(filter %.c,$(C_FILES))) ## Check format and style
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck .ci/run host/prerequisites.sh
	mypy --strict --cache-dir $(BUILD)/mypy tests/bench fpga/*.py
	flake8 --max-line-length 100 tests fpga

format: ## Reformat the C sources
	clang-format -i $(C_FILES)

test: tools $(UNIT_TESTS) ## Run the tests; K=word chooses some
	BUILD=$(BUILD) $(PYTEST) -q -p no:cacheprovider -n auto $(if $(K),-k '$(K)') tests

regress: lint ## Lint, then run all tests
	@$(MAKE) --no-print-directory test

bench: tools ## Measure speeds; K=part chooses one
	@BUILD=$(BUILD) python3 -B tests/bench/bench.py $(K)
