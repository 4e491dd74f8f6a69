// SPDX-License-Identifier: GPL-2.0
#include "report.h"

#include <stdlib.h>
#include <string.h>

#include "util/file.h"
#include "util/options.h"
#include "view.h"

#define FILE_MIB_MAX 256

bool result_sniff(const void *head, size_t size)
{
	const char *at = head, *end = at + size;

	/* Blanks, the bytes of byte-order marks, and the zeros of UTF-16. */
	while (at < end && strchr(" \t\r\n\xef\xbb\xbf\xff\xfe", *at))
		at++;
	return at < end && *at == '{';
}

static int load(struct result *result, const char *path)
{
	struct error error;
	size_t size;
	char *text;
	int status = read_text_file(path, "a result", FILE_MIB_MAX, &text, &size);

	if (status)
		return status;
	if (result_parse(result, text, size, &error))
		status = fail(STATUS_BAD_INPUT, "%s: %s", path, error.text);
	free(text);
	return status;
}

static int check_comparable(const struct view *view)
{
	const char *first = view->results[0]->sweep, *second = view->results[1]->sweep;

	if (!strcasecmp(first ?: "", second ?: ""))
		return STATUS_OK;
	return fail(STATUS_BAD_INPUT, "cannot compare: '%s' sweeps %s, and '%s' sweeps %s",
		    view->names[0], first ?: "nothing", view->names[1], second ?: "nothing");
}

static int show(const struct view *view)
{
	const struct result *last = view->results[view->count - 1];
	const struct result *baseline = view->count > 1 ? view->results[0] : NULL;
	struct output out;
	int status = baseline ? check_comparable(view) : STATUS_OK;

	if (!status)
		status = gates_check(&last->points[0].total, baseline);
	if (!status)
		status = output_open(&out, shared.output);
	if (status)
		return status;
	view_print(view, &out, shared.format);
	return output_close(&out, STATUS_OK) ?: gates_judge(last, baseline);
}

int result_report(char *const *paths, int count)
{
	struct result results[VIEW_MAX] = { 0 };
	struct view view = { .count = count };
	int status = STATUS_OK;

	if (!(VIEW_FORMATS & FORMAT_BIT(shared.format)))
		return fail(STATUS_BAD_INPUT, "results can be shown as text, json, csv or html");
	for (int i = 0; i < count && !status; i++) {
		status = load(&results[i], paths[i]);
		view.results[i] = &results[i];
		view.names[i] = paths[i];
	}
	if (!status)
		status = show(&view);
	for (int i = 0; i < count; i++)
		result_free(&results[i]);
	return status;
}
