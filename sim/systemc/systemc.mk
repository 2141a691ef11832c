# The SystemC module, and the osecpu-sim that runs on it. It is a program of its own, so that the
# other models start without loading SystemC, and it is built only where SystemC is installed.

ifneq ($(shell pkg-config --exists systemc 2>/dev/null && echo found),)
CXX_FLAGS += $(shell pkg-config --cflags systemc)

ifeq ($(SIM),systemc)
sim: $(BUILD)/bin/osecpu-sim-systemc
endif

$(BUILD)/obj/sim/systemc/main.o: $(BUILD)/obj/host/tools/osecpu-sim.o
	@mkdir -p $(@D)
	@objcopy --redefine-sym main=simulator_main $< $@

$(BUILD)/bin/osecpu-sim-systemc: $(patsubst %,$(BUILD)/obj/sim/systemc/%.o,main model core) \
                                 $(SIM_LIBRARY) $(BUILD)/libosecpu.a
	@mkdir -p $(@D)
	@echo "  LINK    $@"
	@$(CC) $(LDFLAGS) $^ $(LINK_FLAGS) $(SIM_FLAGS) $(shell pkg-config --libs systemc) -o $@

# These are laid out in $(BUILD) as they are when installed.
SYSTEMC_KIT := bin/osecpu-sim-systemc lib/libosecpu-systemc.a lib/pkgconfig/osecpu-systemc.pc \
               include/osecpu_systemc.h \
               $(addprefix share/osecpu/systemc/,Makefile platform.cpp crc32.h checksum.oas)
tools: $(SYSTEMC_KIT:%=$(BUILD)/%)

$(BUILD)/lib/libosecpu-systemc.a: $(BUILD)/obj/sim/systemc/core.o $(VERILATED) \
                                    $(patsubst %,$(BUILD)/obj/host/machines/bench/%.o,flash flash_timing)
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/lib/pkgconfig/%.pc: sim/systemc/%.pc Makefile
	@mkdir -p $(@D) && sed 's/VERSION/$(VERSION)/' $< >$@

$(BUILD)/include/%: sim/systemc/%
	@install -D -m 644 $< $@

$(BUILD)/share/osecpu/systemc/%.oas: docs/examples/%.oas
	@install -D -m 644 $< $@

$(BUILD)/share/osecpu/systemc/%: sim/systemc/example/%
	@install -D -m 644 $< $@
endif
