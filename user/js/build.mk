# SPDX-License-Identifier: GPL-2.0
# The JavaScript runner. JS=0 leaves it out, and so does a plain "make" that cannot get QuickJS.

QUICKJS := build/quickjs
JS_SOURCES := $(wildcard user/js/*.c)
JS_LIBRARY := $(wildcard user/js/lib/*.js)

ifeq ($(JS)$(wildcard $(QUICKJS)/quickjs.h)$(filter-out all install install-files,$(MAKECMDGOALS)),)
JS := $(shell user/js/quickjs/build source >/dev/null && echo 1 || echo 0)
$(if $(filter 0,$(JS)),$(info QuickJS is not available, so "evsched js" is left out.))
endif

CFLAGS_user/js := -isystem $(QUICKJS)
GENERATED_user/js := $(QUICKJS)/quickjs.h
GENERATED_user/js/engine.c := build/gen/js-library.h

$(QUICKJS)/quickjs.h: $(wildcard user/js/quickjs/*) | build/.packages
	$(call step,QUICKJS)
	$(Q)dir=$$(CC="$(CC)" user/js/quickjs/build hooked) && \
		cp "$$dir"/libquickjs.a "$$dir"/qjsc "$$dir"/LICENSE "$$dir"/quickjs.h $(@D)

$(QUICKJS)/libquickjs.a: $(QUICKJS)/quickjs.h ;

$(QUICKJS)/qjs: user/js/quickjs/build | build/.packages
	$(call step,QUICKJS)
	$(Q)dir=$$(CC="$(CC)" user/js/quickjs/build stock) && cp "$$dir"/qjs $@

# Bytecode without debug information, which is how labels and stacks tell it from the script.
build/gen/js-library.h: $(JS_LIBRARY) $(QUICKJS)/quickjs.h
	$(call step,QJSC)
	$(Q)cd user/js/lib && $(CURDIR)/$(QUICKJS)/qjsc -c -s -m -o $(CURDIR)/$@ html.js node.js
	$(Q){ echo 'static const struct { const char *name; const uint8_t *code; size_t size; }'; \
		echo 'js_library[] = {'; \
		for m in $(basename $(notdir $(JS_LIBRARY))); do \
			echo "{ \"$$m.js\", qjsc_$$m, sizeof(qjsc_$$m) },"; \
		done; echo '};'; } >>$@

$(call program,build/bin/evsched-js,$(JS_SOURCES) $(call layers,util trace) $(QUICKJS)/libquickjs.a)
$(call program,build/tests/cli/san/evsched-js,\
	$(JS_SOURCES) $(call layers,util trace,san) $(QUICKJS)/libquickjs.a,san)
TOOLS += $(if $(filter 0,$(JS)),,build/bin/evsched-js)
BENCH_NATIVE += tools $(QUICKJS)/qjs $(if $(filter 1,$(HOST)),,module-6.12)
