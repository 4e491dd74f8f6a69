# SPDX-License-Identifier: GPL-2.0

$(call program,build/tests/util/common,tests/util/common.c $(call layers,util trace experiment,san),san)
$(call host-suite,cli-common,build/tests/util/common,build/tests/util/common)
