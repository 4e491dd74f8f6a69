# SPDX-License-Identifier: GPL-2.0
# Each directory describes itself in a build.mk; scripts/make/ has the rules that those use.
# Everything is built under build/. "make help" lists the targets.

VERSION := 0.1.0

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDEXPANSION:

include scripts/make/compile.mk
include scripts/make/layers.mk
include scripts/make/module.mk
include scripts/make/test.mk
include $(wildcard user/lib/build.mk bpf/build.mk)
include $(filter-out user/lib/%,$(sort $(wildcard user/*/build.mk tests/*/build.mk)))
include scripts/make/cli-test.mk scripts/make/lint.mk scripts/make/install.mk

.PHONY: all tools deps demo check test test-all bench conformance clean help

# With the man pages made here, "sudo make install" leaves no files of root's in build/.
all: tools $(if $(shell command -v lowdown),man) $(if $(wildcard $(KDIR)/Makefile),module)
ifeq ($(wildcard $(KDIR)/Makefile),)
	@echo "The tools are in build/bin. The module was not built: $(KDIR) has no kernel headers."
endif

tools: $(TOOLS)
	@:

deps:
	$(Q)scripts/need build man

# These install their packages first, then start a new make, which sees what was installed.
demo:
	$(Q)scripts/need build demo
	$(Q)$(MAKE) $(PARALLEL) tools module-6.12 build/tests/probe/client build/srv/redis
	$(Q)tests/vm/run --no-build --copy tests/vm/demo --copy user/examples \
		--copy build/tests/probe/client --srv build/srv/redis -- ./demo

check:
	$(Q)scripts/need build test
	$(Q)$(MAKE) run-suites TIERS=check

test:
	$(Q)scripts/need build demo test man
	$(Q)$(MAKE) run-suites

test-all:
	$(Q)scripts/need build demo test man test-all cross browser
	$(Q)$(MAKE) $(PARALLEL) module-arm64
	$(Q)$(MAKE) run-suites TIERS="test ci slow" KERNELS="6.12 $(OLD_KERNEL) rt latest debug"

bench conformance:
	$(Q)scripts/need build demo $@
	$(Q)$(MAKE) $(PARALLEL) run-$@

clean:
	rm -rf build

define HELP
make              the tools, and the module if the running kernel's headers (or KDIR) are there
make module       only the module; "make install-module" installs it without DKMS
make examples     the programs of user/examples, in build/examples
make deps         install the packages that "make" and "make install" need
make demo         show evsched at work in a throwaway guest
make check        run the tests that need no guest
make test         also test every feature in a guest; SUITES, TIERS and KERNELS choose others
make test-all     every suite on every kernel, and an arm64 build
make test-install as root: the README and both installations in fresh Debian systems
make test-page    test the HTML reports in Chromium
make suites       list the suites
make bench        compare with other event loops
make conformance  compare the JavaScript runner with Node and Chromium
make lint         run the linters; FILES="PATH..." chooses files or directories
make format       reformat the C sources; takes FILES too
make load         load the module into the running kernel; "make unload" removes it
make install      install under PREFIX (/usr/local) in DESTDIR; "make uninstall" undoes it
make deb          build Debian packages in build/deb
make clean        remove build/
V=1 shows each command.
endef

help:
	@: $(info $(HELP))
