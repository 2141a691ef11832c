# Synthesis, placement and routing. A board is a folder with board.mk, pins.pcf and a top module.

BITS  := $(BUILD)/$(BOARD)
SEEDS ?= 1 2 3 4 5

# A board whose oscillator runs at the clock's rate needs no PLL.
PLL = $(shell [ $(OSCILLATOR_MHZ)000 = $(CLOCK_KHZ) ] || \
              icepll -i $(OSCILLATOR_MHZ) -o $$(($(CLOCK_KHZ) / 1000)) | \
              sed -nE 's/^(DIV.|FILTER_RANGE): +([0-9]+).*/-set \1 \2/p')

BOARD_COMMON := fpga/osecpu_pll.v fpga/osecpu_chip.v
SYNTHESISED  := $(filter-out $(PERIPHERAL_FILES),$(RTL)) $(wildcard rtl/ice40/*.v) $(BOARD_COMMON) \
                fpga/$(BOARD)/osecpu_board.v
READ_THEIRS  := $(foreach file,$(PERIPHERAL_FILES),\
                  read_verilog -defer $(if $(filter %.sv,$(file)),-sv) $(PERIPHERAL_PATHS) $(file);)

.PHONY: bitstream
bitstream: $(BITS)/osecpu.bin ## Make build/BOARD/osecpu.bin and report.json; fails if timing does
	@cat $(BITS)/report.json

$(BITS)/settings: always ; $(call remember,$(OSCILLATOR_MHZ) $(CLOCK_FLAGS))
$(BITS)/seeds: always ; $(call remember,$(SEEDS))

# A latch is shown, since nextpnr refuses its loop without naming it.
# Each osecpu_cut stays a module until the LUTs are mapped. We take synth_ice40's step map_luts
# ourselves, since newer releases would use ABC9, which misses the clock and fails on some designs.
$(BITS)/netlist.json: $(RTL_FILES) $(SYNTHESISED) $(BOARD_FILE) $(BITS)/settings fpga/map.abc \
                      fpga/pack.py
	@mkdir -p $(@D)
	@echo "  YOSYS   $@"
	@$(REFUSE_MARKED)
	@yosys -q -w "support for tri-state" -W "^Latch inferred" -l $(@D)/yosys.log -p "$(READ_THEIRS) \
	  read_verilog -Irtl/core -I$(GENERATED) $(SYNTHESISED); \
	  chparam -set TAGS $(TAGS) -set CLOCK_KHZ $(CLOCK_KHZ) -set BAUD $(BAUD) $(PLL) osecpu_board; \
	  chparam -set WITHOUT $(WITHOUT_BITS) osecpu_chip; \
	  synth_ice40 -top osecpu_board -dffe_min_ce_use 2 -run :map_luts; \
	  techmap -map +/ice40/latches_map.v; abc -dress -lut 4 -script fpga/map.abc; \
	  ice40_wrapcarry -unwrap; techmap -map +/ice40/ff_map.v; clean; \
	  synth_ice40 -run map_cells:; setattr -mod -unset keep_hierarchy; flatten; \
	  opt_clean -purge; stat; write_json $@"
	@python3 -B fpga/pack.py $@

test: $(BUILD)/anneal
$(BUILD)/anneal: $(BUILD)/obj/fpga/anneal.o
	@$(CC) $(LDFLAGS) $< -lm -o $@

$(BITS)/osecpu.bin: $(BITS)/netlist.json fpga/$(BOARD)/pins.pcf $(wildcard fpga/*.py) $(BUILD)/anneal \
                    $(BITS)/seeds
	@rm -f $@ $(@D)/report.json
	@python3 -B fpga/route.py --package $(PACKAGE) --pins fpga/$(BOARD)/pins.pcf \
	  --oscillator $(OSCILLATOR_MHZ) --clock $(CLOCK_KHZ) --baud $(BAUD) --anneal $(BUILD)/anneal \
	  $< --seeds $(SEEDS)
	@icepack $(@D)/osecpu.asc $@

include fpga/flash.mk
include fpga/usb.mk
include sim/bitstream/bitstream.mk
