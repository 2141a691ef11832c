# `make help` lists the goals.

VERSION := 0.2.0
BUILD   ?= build
BOARD   ?= icebreaker
PREFIX  ?= /usr/local
APP     ?= docs/examples/hello.oas

# make would expand a $(...) in the file's name, to export it: from 4.4 on, to each $(shell) too.
unexport APP

MAKEFLAGS += --no-builtin-rules --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))
.DELETE_ON_ERROR:
.SECONDARY:

ifeq ($(origin LLVM_CONFIG),undefined)
LLVM_CONFIG := $(shell host/front/cc/llvm.sh installed)
endif
PREREQUISITES := LLVM_CONFIG='$(LLVM_CONFIG)' host/prerequisites.sh

GOALS := $(filter-out setup,$(MAKECMDGOALS))
NEEDS := $(GOALS) $(if $(filter %.c,$(value APP)),c) $(filter systemc icarus,$(SIM))

# Only a user's own program goes to the compiler's cache, which is in their home.
ifeq ($(filter sim flash,$(MAKECMDGOALS)),)
export OSECPU_CACHE := off
endif

.PHONY: all setup help clean
ifeq ($(filter setup,$(MAKECMDGOALS)),setup)

# The other goals go to a new make, which sees what was installed.
setup: ## Install the Debian packages that the goals named with it need; alone, all of them
	@$(PREREQUISITES) install $(NEEDS)
	@$(if $(GOALS),$(MAKE) $(GOALS))

.PHONY: $(GOALS)
$(GOALS): setup
	@:

else

MISSING := $(shell $(PREREQUISITES) check $(or $(GOALS),all) $(NEEDS))
$(if $(MISSING),$(error some tools are missing. Run `make setup $(or $(GOALS),all)`, or: $(MISSING)))

BOARD_FILE := fpga/$(BOARD)/board.mk
BOARDS     := $(patsubst fpga/%/board.mk,%,$(wildcard fpga/*/board.mk))
$(if $(filter $(BOARD),$(BOARDS)),,$(error there is no board '$(BOARD)'; the boards are: $(BOARDS)))

all: tools ## Build the tools in build/bin

include $(BOARD_FILE)
include host/host.mk
include sim/sim.mk
include fpga/fpga.mk
include host/package/package.mk
include tests/tests.mk
include tests/fuzz/fuzz.mk
include tests/formal/formal.mk

help: ## List the goals
	@sed -nE 's/^([a-z-]+):.* ## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | sort | expand -t 16

clean: ## Remove everything that was built
	rm -rf $(BUILD)

endif
