# `make help` lists the goals.

VERSION := 0.1.0
BUILD   ?= build

MAKEFLAGS += --no-builtin-rules -j$(shell nproc)
.DELETE_ON_ERROR:
.SECONDARY:

.PHONY: all clean
all: tools ## Build the tools in build/bin

BOARD      ?= icebreaker
BOARD_FILE := fpga/$(BOARD)/board.mk
BOARDS     := $(patsubst fpga/%/board.mk,%,$(wildcard fpga/*/board.mk))
$(if $(filter $(BOARD),$(BOARDS)),,$(error there is no board '$(BOARD)'; the boards are: $(BOARDS)))

include $(BOARD_FILE)
include host/host.mk
include sim/sim.mk
include fpga/fpga.mk
include tests/tests.mk

clean: ## Remove everything that was built
	rm -rf $(BUILD)
