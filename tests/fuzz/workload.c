// SPDX-License-Identifier: GPL-2.0
/*
 * Any file is either refused with a reason and a line that exists, or a workload whose indices are
 * in range. A NUL ends the file; what follows is an assignment, as from the command line.
 */
#include <json-c/json.h>

#include "experiment/workload/workload.h"
#include "fuzz.h"

static void check_list(const struct workload *workload, const struct section_list *list)
{
	for (unsigned int i = 0; i < list->count; i++)
		assert(list->at[i] < workload->nr_sections);
}

static void check_accepted(const struct workload *workload)
{
	struct json_object *expanded = workload_expand(workload);
	char *printed;
	size_t size;
	FILE *file = open_memstream(&printed, &size);

	for (unsigned int i = 0; i < workload->nr_sections; i++) {
		const struct section *section = &workload->sections[i];

		assert(section->loop < workload->nr_loops);
		assert(!section->rate || section->sender < workload->nr_senders);
		assert(section->rate >= 0 && section->rate <= WORKLOAD_RATE_MAX);
		check_list(workload, &section->then);
		check_list(workload, &section->cancel);
	}
	workload_print(file, expanded);
	fclose(file);
	free(printed);
	json_object_put(expanded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const uint8_t *end = size ? memchr(data, 0, size) : NULL;
	char *assignment = end ? strndup((const char *)end + 1, data + size - end - 1) : NULL;
	struct workload_error error = {};
	struct workload_text text = {};
	struct workload workload = {};

	if (workload_text_parse(&text, data, end ? (size_t)(end - data) : size, &error) ||
	    (assignment && workload_text_set(&text, assignment, "--set", &error)) ||
	    workload_build(&workload, &text, &error))
		assert(error.cause.text[0] && error.place.line <= size + 1);
	else
		check_accepted(&workload);
	workload_free(&workload);
	workload_text_free(&text);
	free(assignment);
	return 0;
}
