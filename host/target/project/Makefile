# make         builds the program, and a second copy for the debugger
# make sim     runs it on the simulated core; MODEL=vm is the faster interpreter
# make test    runs each file of tests/ there, with all sources but main.c
# make debug   starts the debugger's prompt there
# make load    runs it on a board; PORT=/dev/ttyUSB1 names the port

CC      := osecpu-cc
CFLAGS  := -Wall -Wextra -g
MODEL   := rtl
PORT    :=

SOURCES := $(wildcard *.c)
INPUTS  := $(SOURCES) $(wildcard *.h) Makefile
TESTS   := $(patsubst %.c,build/%.bin,$(wildcard tests/*.c))

.PHONY: all sim test debug load clean
all: build/app.bin build/debug.bin .clangd

build/app.bin: $(INPUTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -O2 $(SOURCES) -o $@

build/debug.bin: $(INPUTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -O0 $(SOURCES) -o $@

build/tests/%.bin: tests/%.c $(INPUTS) $(wildcard tests/*.h)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -O2 $< $(filter-out main.c,$(SOURCES)) -o $@

# Tells clangd, in the editor, of the core's types and headers.
.clangd:
	$(CC) --clangd >$@

sim: build/app.bin
	osecpu-sim --model $(MODEL) $<

test: $(TESTS)
	@for test in $^; do \
	  osecpu-sim --model $(MODEL) --headless --restarts 0 $$test && echo "passed: $$test" || exit; \
	done

debug: build/debug.bin
	osecpu-sim --model $(MODEL) --debug $<

load: build/app.bin
	osecpu-load $< $(PORT)

clean:
	rm -rf build .clangd

.DELETE_ON_ERROR:
