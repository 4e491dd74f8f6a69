# SPDX-License-Identifier: GPL-2.0
# The assembler includes these, which the compiler's list of dependencies does not show.
$(foreach variant,$(VARIANTS),$(call objects,user/report/page/page.c,$(variant))): \
	$(wildcard user/report/page/*.css user/report/page/*.js)
