# make sim SIM=icarus. The program stands alone, since the testbench is no host.

TESTBENCH := sim/icarus/osecpu_testbench.v

$(BUILD)/icarus/osecpu.vvp: $(RTL_FILES) $(SIMULATED) $(TESTBENCH) $(GENERATED)/clock
	@mkdir -p $(@D)
	@echo "  ICARUS  $@"
	@$(REFUSE_MARKED)
	@iverilog $(if $(filter %.sv,$(PERIPHERALS)),-g2012,-g2005) -Wall -Wno-timescale \
	  -Irtl/core -Irtl/soc -I$(GENERATED) $(PERIPHERAL_PATHS) -s osecpu_testbench \
	  -Posecpu_testbench.TAGS=$(TAGS) -Posecpu_testbench.CLOCK_KHZ=$(CLOCK_KHZ) \
	  -Posecpu_testbench.WITHOUT=$(WITHOUT_BITS) -o $@ $(RTL) $(SIMULATED) $(TESTBENCH)

test: $(BUILD)/icarus/osecpu.vvp

ifeq ($(SIM),icarus)
sim: $(BUILD)/icarus/osecpu.vvp
RUN_APP = $(BUILD)/bin/osecpu-as $(FAST_MODE) -o $(BUILD)/icarus/app.hex -- "$$OSECPU_APP" && \
          vvp -N $(BUILD)/icarus/osecpu.vvp +program=$(BUILD)/icarus/app.hex \
          $(addprefix +waves=,$(WAVES_FILE)) $(if $(filter fst,$(WAVES)),-fst)
endif

.PHONY: icarus-test
icarus-test: tools $(BUILD)/icarus/osecpu.vvp ## Run more programs under Icarus Verilog than `make test` does
	BUILD=$(BUILD) $(PYTEST) -q -p no:cacheprovider -n auto tests/hardware/icarus.py
