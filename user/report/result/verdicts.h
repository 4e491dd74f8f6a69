/* SPDX-License-Identifier: GPL-2.0 */
/* The head of a comparison's page: its verdicts, and what each means. */
#ifndef REPORT_RESULT_VERDICTS_H
#define REPORT_RESULT_VERDICTS_H

#include "view.h"

void add_verdicts(struct json_object *page, const struct view *view);

#endif
