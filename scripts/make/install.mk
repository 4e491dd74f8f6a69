# SPDX-License-Identifier: GPL-2.0
# Man pages, "make install" and the Debian packages.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

MAN_PAGES := build/man/evsched.1 build/man/libevsched.3 build/man/evsched-workload.5

build/man/evsched.1: SUMMARY := submit work to kernel event loops, trace it and measure it
build/man/evsched.1: docs/cli.md
build/man/evsched-workload.5: SUMMARY := the workload files of evsched run
build/man/evsched-workload.5: docs/workloads.md
build/man/libevsched.3: SUMMARY := an event loop with task, job and frame queues in the kernel
build/man/libevsched.3: build/gen/libevsched.md

$(MAN_PAGES): scripts/dist/man-page
	$(call step,MAN)
	$(Q)scripts/dist/man-page $(@F) $(VERSION) "$(SUMMARY)" <$(filter %.md,$^) >$@

build/gen/libevsched.md: scripts/dist/kernel-doc.awk user/lib/include/evsched.h \
		$(wildcard kmod/uapi/linux/*.h)
	$(call step,GEN)
	$(Q)awk -f $^ >$@

.PHONY: man install install-files install-module uninstall deb

man: $(MAN_PAGES)
	@:

install:
	$(Q)scripts/need build man
	$(Q)$(MAKE) $(PARALLEL) install-files

# Installing is one list, from which "uninstall" follows.
installer = VERSION=$(VERSION) DESTDIR="$(DESTDIR)" PREFIX="$(PREFIX)" BINDIR="$(BINDIR)" \
	LIBDIR="$(LIBDIR)" INCLUDEDIR="$(INCLUDEDIR)" DATADIR="$(DATADIR)" \
	scripts/dist/install $1 $(filter build/bin/%,$(TOOLS))

install-files: tools man
	$(Q)$(call installer,install)

uninstall:
	$(Q)$(call installer,uninstall)

# Stripping would drop a signature. Kbuild skips depmod with Debian's headers, which lack System.map.
install-module: module
	$(Q)$(MAKE) -C $(KDIR) M=$(abspath $(dir $(MODULE))) INSTALL_MOD_PATH="$(DESTDIR)" \
		INSTALL_MOD_DIR=updates modules_install
	$(Q)$(if $(DESTDIR),:,depmod $$(modinfo -F vermagic $(MODULE) | cut -d ' ' -f 1))

# dpkg-buildpackage writes into its source tree and beside it, so it gets a copy.
deb:
	$(Q)scripts/need build man deb
	$(Q)rm -rf build/deb && mkdir -p build/deb/evsched-$(VERSION)
	$(Q)tar -c --exclude=./build --exclude=./.git . | tar -x -C build/deb/evsched-$(VERSION)
	$(Q)cd build/deb/evsched-$(VERSION) && MAKEFLAGS= dpkg-buildpackage -b -uc
	$(Q)lintian --fail-on error,warning build/deb/*.changes
	@ls build/deb/*.deb
