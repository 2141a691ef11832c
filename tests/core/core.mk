# The bench of the core alone, and the long differential run on it.

BENCH         := $(BUILD)/bench
BENCHED       := $(wildcard rtl/core/*.v) rtl/soc/osecpu_bus.v
BENCH_RTL     := $(wildcard rtl/portable/*.v) tests/core/bench.vlt tests/core/osecpu_bench.v
BENCH_HELPERS := $(filter-out %/long_run.c,$(wildcard tests/core/*.c))
BENCH_RUNTIME := $(filter $(MODELS)/verilated%,$(VERILATED))
HELPERS       += $(BENCH_HELPERS)

# Makes $@, the library of the bench around the core's sources $1, with Verilator's options $2 and
# the compiler's $3. Newer Verilators take two models in one file for a misuse of their precompiled
# headers, which we do not precompile.
define make_bench
@rm -rf $(@D)/models && mkdir -p $(@D)/models
@echo "  VERILATE $@"
@for model in tagged:1 untagged:0; do \
  $(VERILATOR) --cc -O3 --x-assign unique --x-initial unique $2 --prefix V$${model%:*} \
    -GTAGS=$${model#*:} --Mdir $(@D)/models --top-module osecpu_bench $(BENCH_RTL) $1 \
    >/dev/null || exit; \
done
@printf '#undef VL_PCH_INCLUDED\n#include "%s"\n' $(@D)/models/*.cpp tests/core/bench.cpp \
  >$(@D)/joined.cpp
@$(CXX) $(CXX_FLAGS) -I$(@D)/models -w $3 -c $(@D)/joined.cpp -o $@
endef

$(BENCH)/bench.o: $(wildcard rtl/core/*.vh tests/core/bench.*) $(BENCHED) $(BENCH_RTL)
	$(call make_bench,$(BENCHED),-DOSE_ASSERTIONS,-O2)

BENCH_TESTS := native interrupted gates sweep
$(BENCH_TESTS:%=$(BUILD)/unit/test_%): $(BENCH)/bench.o $(BENCH_RUNTIME)
$(BUILD)/unit/test_differential $(BUILD)/unit/test_interrupted: | $(SHIPPED)

$(BUILD)/lint/tests/core/bench.tidy: CXX_FLAGS += -isystem $(BENCH)/models
$(BUILD)/lint/tests/core/bench.tidy: $(BENCH)/bench.o

$(BENCH)/differential: $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/core/*.c tests/random/*.c)) \
                       $(BENCH)/bench.o $(BENCH_RUNTIME) $(BUILD)/libosecpu.a | $(SHIPPED)
	@$(CC) $(LDFLAGS) $^ $(LINK_FLAGS) $(SIM_FLAGS) -o $@

FIRST_SEED ?= 0
PERCENT    ?= 100
PARTS      ?= bytecode words wide loops fast untagged-bytecode untagged-words \
              interrupted-bytecode interrupted-words interrupted-wide native untagged-native

$(BENCH)/%.counts: $(BENCH)/differential always
	@echo "  COMPARE $*"
	@$< $* $(FIRST_SEED) $(PERCENT) >/dev/null 2>$@ || { cat $@; false; }

.PHONY: differential
differential: $(PARTS:%=$(BENCH)/%.counts) ## Compare the core with the vm, and with a model, at length
	@awk 'function row(cells) { printf "%-22s%10s%14s%10s%12s%8s%9s\n", cells[1], cells[2], cells[3], \
	    cells[4], cells[5], cells[6], cells[7] } \
	  BEGIN { split(",programs,instructions,traps,interrupts,sweeps,seconds", cells, ","); row(cells) } \
	  { split($$0, cells); row(cells) } \
	  !/native/ { for (i = 2; i <= 7; i++) sum[i] += $$i } \
	  END { sum[1] = "all against the vm"; row(sum); print "No difference." }' $^

# Every size differs, and so does the width of a generation. Only the tests' own build is made.
SECOND_GEOMETRY := CODE_BITS=13 DATA_BITS=15 DESCRIPTOR_BITS=9
GEOMETRY_TESTS  := native differential interrupted guarantees gates sweep

.PHONY: second-geometry
second-geometry: ## Run the differential and hostile tests on a smaller machine
	@$(MAKE) BUILD=$(BUILD)/small GEOMETRY='$(SECOND_GEOMETRY)' $(GEOMETRY_TESTS:%=$(BUILD)/small/unit/test_%.passed)

$(BUILD)/unit/%.passed: $(BUILD)/unit/% $(SHIPPED)
	@echo "  TEST    $<"
	@G_SLICE=always-malloc $< >$@ 2>&1 || { cat $@; false; }
