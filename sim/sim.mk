# The Verilated models and the simulator around them, in libosecpu-sim.a.

TAGS ?= 1

# WITHOUT='uart pwm' leaves parts out; the Verilog takes a bit for each.
OPTIONAL := $(shell sed -nE 's/^.define OSE_PART_(\w+) +([0-9]+)/\L\1=\2/p' rtl/soc/osecpu_devices.vh)
bit_of    = $(or $(patsubst $1=%,%,$(filter $1=%,$(OPTIONAL))),$(error WITHOUT: '$1' is not one of \
              $(foreach part,$(OPTIONAL),$(firstword $(subst =, ,$(part))))))
bits_of   = $(shell echo $$((0 $(foreach name,$1,| 1 << $(call bit_of,$(name))))))
WITHOUT_BITS := $(call bits_of,$(WITHOUT))

include fpga/peripherals.mk

# The user's files come first, since ours set `default_nettype none.
RTL       := $(PERIPHERAL_FILES) fpga/osecpu_socket.v $(wildcard rtl/core/*.v rtl/soc/*.v)
RTL_FILES := $(RTL) $(wildcard rtl/*/*.vh) $(GENERATED)/osecpu_loader.vh $(GENERATED)/options
SIMULATED := $(wildcard rtl/portable/*.v) sim/harness/osecpu_harness.v
VERILATOR := verilator $(GEOMETRY:%=-DOSE_%) -Wall --default-language 1364-2005 -Irtl/core -Irtl/soc -I$(GENERATED)

# Our own Verilog is held to every warning. A user's has had its warnings, in peripherals.mk.
MODEL_STYLE := $(if $(filter file,$(origin PERIPHERALS)),--timescale-override 1ps/1ps,\
                 $(ANY_STYLE) -Wno-lint -Wno-style)

VERILATOR_ROOT_DIR := $(shell verilator --getenv VERILATOR_ROOT 2>/dev/null)
CLOCK_FLAGS        := -DCLOCK_KHZ=$(CLOCK_KHZ) -DBAUD=$(BAUD)
MODELS             := $(BUILD)/models
CXXFLAGS           ?= -O2
CXX_FLAGS           = -std=c++17 -Wall -Wextra -Werror $(PIC) $(CLOCK_FLAGS) -I. -Ihost -I$(GENERATED) \
                      $(addprefix -isystem ,$(MODELS) $(VERILATOR_ROOT_DIR)/include \
                                            $(VERILATOR_ROOT_DIR)/include/vltstd)
C_FLAGS            += $(CLOCK_FLAGS)

# These files change when a variable of the command line does, so that what used it is made again.
remember = @mkdir -p $(@D); echo '$1' | cmp -s - $@ || echo '$1' >$@
.PHONY: always
$(GENERATED)/options: always ; $(call remember,$(PERIPHERALS) TAGS=$(TAGS) WITHOUT=$(WITHOUT_BITS))
$(GENERATED)/verilator: always ; $(call remember,$(VERILATOR_ROOT_DIR))
$(GENERATED)/clock: always ; $(call remember,$(CLOCK_FLAGS))

# The bare model is for programs that name none of these, and so can tell no difference; see
# needs_optional_devices().
MODEL_fast := -GWITHOUT=$(WITHOUT_BITS)
MODEL_bare := -GWITHOUT=$(call bits_of,$(WITHOUT) edges timer0 timer1 watchdog uart spi pwm) -GHAS_UART=0
MODEL_vcd  := $(MODEL_fast) --trace
MODEL_fst  := $(MODEL_fast) --trace-fst

# Each model's files are joined into one, which lets the compiler inline across them.
$(MODELS)/V%.joined.cpp: $(RTL_FILES) $(SIMULATED) $(GENERATED)/clock $(GENERATED)/verilator
	@mkdir -p $(@D) && rm -f $(@D)/V$*[._]*
	@echo "  VERILATE $*"
	@$(VERILATOR) --cc -O3 --x-assign unique --x-initial unique $(MODEL_STYLE) \
	  $(MODEL_$*) --prefix V$* --Mdir $(@D) --top-module osecpu_harness \
	  $(CLOCK_FLAGS:-D%=-G%) -GTAGS=$(TAGS) $(RTL) $(SIMULATED) >/dev/null
	@cd $(@D) && printf '#include "%s"\n' V$*.cpp V$*_*.cpp >$(@F)

# Verilator's own code is not held to our warnings. Only the models without waves are worth
# optimising. clang makes them an eighth faster than GCC does, and vectors make them slower.
OPTIMISED   := $(MODELS)/Vfast.o $(MODELS)/Vbare.o
MODEL_SPEED := -O1
$(OPTIMISED): private CXX := $(or $(wildcard $(LLVM)/bin/clang++),$(CXX))
$(OPTIMISED): private MODEL_SPEED := $(CXXFLAGS:-O2=-O3) -fno-tree-vectorize -fno-tree-slp-vectorize
$(MODELS)/V%.o: $(MODELS)/V%.joined.cpp $(GENERATED)/compiler
	@echo "  CXX     $<"
	@$(CXX) $(CXX_FLAGS) -w $(MODEL_SPEED) -c $< -o $@

$(MODELS)/verilated%o: $(VERILATOR_ROOT_DIR)/include/verilated%cpp $(GENERATED)/compiler \
                       $(GENERATED)/verilator
	@mkdir -p $(@D)
	@echo "  CXX     $(<F)"
	@$(CXX) $(CXX_FLAGS) -w -O1 -c $< -o $@

SIM_HEADERS := $(wildcard sim/*.h sim/harness/*.hpp sim/systemc/*.h sim/systemc/example/*.h) \
               host/machines/outcome/retirement.h $(addprefix host/machines/bench/,cycles.h flash.h panel.h part.h) \
               $(addprefix host/target/runtime/,flash.h protocol.h) $(GENERATED)/encoding.h

$(BUILD)/obj/%.o: %.cpp $(SIM_HEADERS) $(GENERATED)/clock $(GENERATED)/compiler
	@mkdir -p $(@D)
	@echo "  CXX     $<"
	@$(CXX) $(CXX_FLAGS) $(CXXFLAGS) -c $< -o $@

$(BUILD)/obj/sim/harness/verilated.o: $(patsubst %,$(MODELS)/V%.joined.cpp,fast bare vcd fst)

SIM_LIBRARY := $(BUILD)/libosecpu-sim.a
SIM_FLAGS   := -lstdc++ -lz -pthread
VERILATED   := $(patsubst %,$(MODELS)/%.o,verilated verilated_threads verilated_vcd_c verilated_fst_c \
                 Vfast Vbare Vvcd Vfst) \
               $(BUILD)/obj/sim/harness/verilated.o

# A program that is linked with another model first leaves this library's model.o out.
$(SIM_LIBRARY): $(VERILATED) \
                $(patsubst %,$(BUILD)/obj/%.o,$(basename $(wildcard sim/*.c sim/harness/*.cpp)))
	@rm -f $@ && $(AR) qcs $@ $^

CLOCKED := $(wildcard sim/*.c) $(filter host/machines/bench/% host/machines/vm/devices%,$(HOST_SOURCES))
$(CLOCKED:%.c=$(BUILD)/obj/%.o): $(GENERATED)/clock

$(BUILD)/bin/osecpu-sim $(BUILD)/bin/osecpu-dap: $(BUILD)/bin/%: $(BUILD)/obj/host/tools/%.o \
    $(SIM_LIBRARY) $(BUILD)/libosecpu.a
	@mkdir -p $(@D)
	@echo "  LINK    $@"
	@$(CC) $(LDFLAGS) $^ $(LINK_FLAGS) $(SIM_FLAGS) -o $@

SIM ?= rtl

FAST_MODE := $(if $(filter 0,$(TAGS)),--mode fast)
WAVES_FILE := $(if $(filter-out 0,$(WAVES)),$(BUILD)/waves.$(if $(filter fst,$(WAVES)),fst,vcd))
RUN_APP    = $(BUILD)/bin/osecpu-sim --model $(SIM) --stats $(FAST_MODE) \
             $(addprefix --waves ,$(WAVES_FILE)) $(addprefix --input ,$(INPUTS)) \
             $(addprefix --part ,$(ATTACH)) "$$OSECPU_APP"

.PHONY: sim
sim: export OSECPU_APP = $(if $(filter -%,$(firstword $(value APP))),./)$(value APP)
sim: $(TOOLS) $(SHIPPED) ## Run APP=file on SIM=rtl, vm, systemc or icarus; WAVES=1 or fst records it
	@$(RUN_APP)

include sim/systemc/systemc.mk
include sim/embed/embed.mk
include sim/icarus/icarus.mk
