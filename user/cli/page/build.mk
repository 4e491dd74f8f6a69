# SPDX-License-Identifier: GPL-2.0
# The assembler includes these, which the compiler's list of dependencies does not show.
$(foreach variant,$(VARIANTS),$(call objects,user/cli/page/page.c,$(variant))): \
	$(wildcard user/cli/page/*.css user/cli/page/*.js)
