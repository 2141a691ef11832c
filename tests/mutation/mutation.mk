# test_native, linked with a bench that holds every mutant of the core behind a selector.

MUTANTS := $(BUILD)/mutants

$(MUTANTS)/rtl/osecpu_core.v: tests/mutation/mutants.py $(wildcard rtl/core/*.vh) $(BENCHED)
	@rm -rf $(@D) && mkdir -p $(@D)
	@python3 -B $< $(@D)

$(MUTANTS)/bench.o: $(MUTANTS)/rtl/osecpu_core.v $(wildcard tests/core/bench.*) $(BENCH_RTL)
	$(call make_bench,$(@D)/rtl/*.v,-Wno-lint -Wno-style -Wno-SELRANGE,-O1)

$(MUTANTS)/test_native: $(BUILD)/obj/tests/unit/test_native.o $(BENCH_HELPERS:%.c=$(BUILD)/obj/%.o) \
                        $(MUTANTS)/bench.o $(BENCH_RUNTIME) $(BUILD)/libosecpu.a
	@$(CC) $(LDFLAGS) $^ $(LINK_FLAGS) $(SIM_FLAGS) -lcmocka -o $@

.PHONY: mutation
mutation: export MUTATED = $(value K)
mutation: $(MUTANTS)/test_native ## See that the tests catch every mutation of the core's checks; K=text chooses some
	@python3 -B tests/mutation/judge.py $(MUTANTS) "$$MUTATED"
