# libosecpu.so, the simulator for other programs. Its number changes only if osecpu_sim.h breaks them.

SONAME    := libosecpu.so.0
EMBED_KIT := lib/$(SONAME) lib/libosecpu.so lib/pkgconfig/osecpu.pc include/osecpu_sim.h \
             share/osecpu/embed/example.c share/osecpu/embed/keypad.c
EMBEDDED  := $(patsubst %,$(BUILD)/obj/%.o,$(basename $(wildcard sim/embed/*.c sim/embed/*.cpp)))

tools: $(EMBED_KIT:%=$(BUILD)/%)

$(BUILD)/lib/$(SONAME): $(EMBEDDED) $(SIM_LIBRARY) $(BUILD)/libosecpu.a sim/embed/exports.map
	@mkdir -p $(@D)
	@echo "  LINK    $@"
	@$(CC) -shared $(LDFLAGS) -Wl,-soname,$(SONAME),--no-undefined,--version-script,$(lastword $^) \
	  $(filter %.o %.a,$^) $(LINK_FLAGS) $(SIM_FLAGS) -o $@

$(BUILD)/lib/libosecpu.so: | $(BUILD)/lib/$(SONAME)
	@ln -sf $(SONAME) $@

$(BUILD)/lib/pkgconfig/%.pc: sim/embed/%.pc Makefile
	@mkdir -p $(@D) && sed 's/VERSION/$(VERSION)/' $< >$@

$(BUILD)/include/%: sim/embed/%
	@install -D -m 644 $< $@

$(BUILD)/share/osecpu/embed/%: sim/embed/example/%
	@install -D -m 644 $< $@

$(BUILD)/obj/sim/embed/model.o: sim/embed/wiring.h

# These include the header as a user does.
$(foreach user,sim/embed/example tests/tooling/embed,$(BUILD)/obj/$(user)/%.o $(BUILD)/lint/$(user)/%.tidy): \
    private C_FLAGS += -Isim/embed
