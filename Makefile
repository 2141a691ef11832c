# `make help` lists the goals.

VERSION := 0.1.0
BUILD   ?= build

MAKEFLAGS += --no-builtin-rules -j$(shell nproc)
.DELETE_ON_ERROR:
.SECONDARY:

.PHONY: all clean
all: tools ## Build the tools in build/bin

include host/host.mk
include tests/tests.mk

clean: ## Remove everything that was built
	rm -rf $(BUILD)
