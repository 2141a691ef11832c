# Copy this folder anywhere and run `make run`. If OSECPU is not installed in a standard place, put
# PREFIX/bin on PATH and PREFIX/lib/pkgconfig on PKG_CONFIG_PATH.

CXXFLAGS ?= -O2 -Wall -Wextra

.PHONY: run
run: platform checksum.flash
	./platform checksum.flash

platform: platform.cpp crc32.h
	$(CXX) $(CXXFLAGS) $< $$(pkg-config --cflags --libs osecpu-systemc) -o $@

%.flash: %.oas
	osecpu-as $< -o $@
