# osecpu-cc and its library are built only if there is an LLVM. `make LLVM_CONFIG=` leaves them out.

LLVM        := $(if $(LLVM_CONFIG),$(shell $(LLVM_CONFIG) --prefix))
CC_OBJECTS  := $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(shell find host/front/cc -name '*.c')))
LIBC_FOLDERS := host/target/libc $(addprefix host/target/libc/,stdio drivers helpers threads)
LIBC        := $(wildcard $(LIBC_FOLDERS:=/*.c))

ifneq ($(LLVM_CONFIG),)
$(if $(and $(LLVM),$(wildcard $(LLVM)/include/llvm-c/Core.h),$(wildcard $(LLVM)/bin/clang)),,\
  $(error LLVM_CONFIG=$(LLVM_CONFIG) leads to no LLVM with its clang and its headers))
LLVM_VERSION := $(shell $(LLVM_CONFIG) --version)
$(if $(shell host/front/cc/llvm.sh tested $(firstword $(subst ., ,$(LLVM_VERSION))) || echo no),\
  $(warning LLVM $(LLVM_VERSION) has not been tested with osecpu-cc; 16 to 19 have))

C_FLAGS += -isystem $(LLVM)/include -DLLVM_TOOLS='"$(LLVM)/bin/"' -DCLANG='LLVM_TOOLS "clang"'

# Bitcode and the C API's enumerations change with the version.
$(BUILD)/generated/llvm: always ; $(call remember,$(LLVM) $(LLVM_VERSION))
$(CC_OBJECTS) $(BUILD)/obj/host/tools/osecpu-cc.o: $(BUILD)/generated/llvm

BINUTILS    := $(patsubst %,bin/osecpu-%,ar nm ranlib)
BUILD_FILES := $(patsubst host/front/cc/build_systems/%,share/osecpu/%,$(wildcard host/front/cc/build_systems/*))
CC_KIT      := bin/osecpu-cc share/osecpu/libc.bc $(BINUTILS) $(BUILD_FILES)
tools: $(CC_KIT:%=$(BUILD)/%)
ifneq ($(filter %.c,$(value APP)),)
sim flash: $(CC_KIT:%=$(BUILD)/%)
endif

$(BUILD)/bin/osecpu-cc: $(BUILD)/obj/host/tools/osecpu-cc.o $(CC_OBJECTS) $(BUILD)/libosecpu.a
	@mkdir -p $(@D)
	@echo "  LINK    $@"
	@$(CC) $(LDFLAGS) $^ $(LINK_FLAGS) $(shell $(LLVM_CONFIG) --ldflags --libs) -o $@

$(BINUTILS:%=$(BUILD)/%): $(BUILD)/bin/%: $(BUILD)/obj/host/tools/%.o \
                          $(BUILD)/obj/host/front/cc/driver/binutil.o $(BUILD)/libosecpu.a
	@mkdir -p $(@D)
	@echo "  LINK    $@"
	@$(CC) $(LDFLAGS) $^ $(LINK_FLAGS) -o $@

$(BUILD_FILES:%=$(BUILD)/%): $(BUILD)/share/osecpu/%: host/front/cc/build_systems/%
	@install -D -m 644 $< $@

# Without lines, a trap in the library is blamed on its caller.
$(BUILD)/libc/%.o: host/target/libc/%.c $(SHIPPED) $(wildcard $(LIBC_FOLDERS:=/*.h)) \
                   host/program/calls.h $(BUILD)/generated/llvm host/front/cc/clang.c \
                   | $(BUILD)/bin/osecpu-cc
	@mkdir -p $(@D)
	@$(BUILD)/bin/osecpu-cc -c -g0 -Wall -Wextra -Werror -I$(BUILD)/generated \
	    $(if $(filter helpers/% string heap ctype stdlib read% stdio/format% stdio/scanf,$*),-O2,-Os) $< -o $@

include host/target/libc/maths/maths.mk

$(BUILD)/libc/traps.o: $(BUILD)/generated/encoding.h

$(BUILD)/share/osecpu/libc.bc: $(LIBC:host/target/%.c=$(BUILD)/%.o) $(MATHS_OBJECTS)
	@echo "  LINK    $@"
	@$(BUILD)/bin/osecpu-cc -r $^ -o $@
endif
