# The firmware of tests/unit/test_siege.c. A limit on the stack or the cycles of a call keeps it off
# the kernel's quick path, so there is an image with those and one without.

SIEGE        := tests/firmware/siege
SIEGE_IMAGES := $(BUILD)/unit/siege_limited.bin $(BUILD)/unit/siege_unlimited.bin
SIEGE_limited := --quota rogue:stack=700,cycles=4000

$(BUILD)/unit/test_siege: | $(SIEGE_IMAGES)

$(BUILD)/unit/siege_%.bin: $(wildcard $(SIEGE)/*) $(BUILD)/bin/osecpu-cc $(SHIPPED) $(CC_KIT:%=$(BUILD)/%)
	@mkdir -p $(@D)
	@echo "  OSECC   $@"
	@$(BUILD)/bin/osecpu-cc -O2 -Wall -Wextra -Werror $(SIEGE)/main.c \
	  $(foreach name,rogue vault driver,-fcompartment=$(name) $(SIEGE)/$(name).c) \
	  --grant rogue:threads,random --grant vault:exit --grant driver:handlers,timer0,interrupts \
	  --quota rogue:heap=6K,objects=40 $(SIEGE_$*) -o $@
