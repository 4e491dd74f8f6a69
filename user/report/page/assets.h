/* SPDX-License-Identifier: GPL-2.0 */
/* The page's style sheet and scripts, as strings. Only page.c may include this. */
#ifndef REPORT_PAGE_ASSETS_H
#define REPORT_PAGE_ASSETS_H

/* clang-format off */
__asm__(".pushsection .rodata\n"
	"page_css:\n"
	".incbin \"user/report/page/page.css\"\n"
	".byte 0\n"
	"page_script:\n"
	".incbin \"user/report/page/page.js\"\n"
	".incbin \"user/report/page/chart.js\"\n"
	".incbin \"user/report/page/bars.js\"\n"
	".incbin \"user/report/page/slices.js\"\n"
	".incbin \"user/report/page/timeline.js\"\n"
	".incbin \"user/report/page/search.js\"\n"
	".incbin \"user/report/page/details.js\"\n"
	".incbin \"user/report/page/explanation.js\"\n"
	".byte 0\n"
	".popsection\n");
/* clang-format on */

extern const char page_css[] __attribute__((visibility("hidden")));
extern const char page_script[] __attribute__((visibility("hidden")));

#endif
