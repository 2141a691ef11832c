# What is installed, and the Debian package. docs/guide/install.md describes both.

# The RTL as a library of its own, with the loader that the build assembles.
RTL_SOURCES := $(wildcard rtl/*/*.v rtl/*/*.vh)
RTL_KIT     := $(addprefix share/osecpu/,$(RTL_SOURCES) rtl/soc/osecpu_loader.vh rtl/osecpu.core \
                 rtl/sim/osecpu_harness.v rtl/sim/osecpu_testbench.v rtl/sim/osecpu_peripherals.v \
                 rtl/sim/osecpu_socket.v)
RTL_FOLDER  := $(BUILD)/share/osecpu/rtl
COPY         = @install -D -m 644 $< $@

tools: $(RTL_KIT:%=$(BUILD)/%)

$(RTL_FOLDER)/%: rtl/% ; $(COPY)
$(RTL_FOLDER)/soc/%: $(GENERATED)/% ; $(COPY)
$(RTL_FOLDER)/sim/%: sim/harness/% ; $(COPY)
$(RTL_FOLDER)/sim/%: sim/icarus/% ; $(COPY)
$(RTL_FOLDER)/sim/%: fpga/% ; $(COPY)

core_files = $(foreach file,$(filter $1,$(RTL_SOURCES:rtl/%=%)),\n      - $(file)$2)

# A module that was renamed would stay behind under its old name.
$(RTL_FOLDER)/osecpu.core: host/package/osecpu.core.in $(RTL_SOURCES) Makefile
	@mkdir -p $(@D)
	@$(RM) $(filter-out $(RTL_KIT:%=$(BUILD)/%),$(wildcard $(RTL_FOLDER)/*/*))
	@sed -e 's/VERSION/$(VERSION)/' -e 's| HEADERS|$(call core_files,%.vh,: {is_include_file: true})|' \
	  -e 's| SYSTEM|$(call core_files,core/%.v soc/%.v)|' -e 's| ICE40|$(call core_files,ice40/%.v)|' \
	  -e 's| PORTABLE|$(call core_files,portable/%.v)|' $< | sed 's/ *$$//' >$@

VSCODE_KIT  := share/osecpu/osecpu.vsix
PROJECT_KIT := $(patsubst host/target/%,share/osecpu/%,$(shell find host/target/project -type f))
tools: $(addprefix $(BUILD)/,$(VSCODE_KIT) $(PROJECT_KIT))

$(BUILD)/$(VSCODE_KIT): host/package/vscode/package.json Makefile
	@mkdir -p $(@D) $(GENERATED)/extension
	@sed 's/VERSION/$(VERSION)/' $< >$(GENERATED)/extension/package.json
	@(cd $(GENERATED) && zip -qX - extension/package.json) >$@

# These lie in $(BUILD) as they do when installed, so the tools find their files in both places.
INSTALLED := $(patsubst $(BUILD)/%,%,$(TOOLS) $(SHIPPED)) $(CC_KIT) $(SYSTEMC_KIT) $(EMBED_KIT) \
             $(RTL_KIT) $(VSCODE_KIT) $(PROJECT_KIT) $(UDEV_RULE)
STAGE      = host/package/stage.sh "$$stage$1" $(BUILD) $(INSTALLED)
IN_SCRATCH = stage=$$(mktemp -d) && trap 'rm -rf "$$stage"' EXIT &&

.PHONY: install uninstall deb deb-test

# Not every shell expands the ~ of PREFIX=~/.local.
install uninstall: export INSTALL_TO = \
  $(DESTDIR)$(subst =~/,$(HOME)/,$(if $(filter ~/%,$(firstword $(PREFIX))),=)$(PREFIX))

install: tools ## Install everything under PREFIX, which is /usr/local unless given
	@$(IN_SCRATCH) $(STAGE) && host/package/install.sh "$$INSTALL_TO" "$$stage"

uninstall: ## Remove what `make install` put under PREFIX
	@host/package/install.sh "$$INSTALL_TO"

DEB = $(BUILD)/osecpu_$(VERSION)-1_$(shell dpkg --print-architecture).deb

deb: tools ## Make a Debian package in build/
	@$(IN_SCRATCH) $(call STAGE,/usr) && \
	  host/package/deb.sh "$$stage" $(VERSION)-1 $(LLVM)/bin/clang $(DEB)

# The package is made for whoever builds it, so it closes no bug of Debian's and has their address.
deb-test: deb ## Check that package with lintian, and run the tools that it holds
	lintian --fail-on error,warning --suppress-tags initial-upload-closes-no-bugs,bogus-mail-host \
	  --suppress-tags bogus-mail-host-in-debian-changelog,root-in-contact $(DEB)
	BUILD=$(BUILD) DEB=$(DEB) $(PYTEST) -q -p no:cacheprovider tests/project/test_install.py tests/project/deb.py
