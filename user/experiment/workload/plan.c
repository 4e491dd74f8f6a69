// SPDX-License-Identifier: GPL-2.0
/* Follows a workload's "then" keys: what starts the run, and whether it can end. */
#include <errno.h>
#include <stdlib.h>

#include "workload.h"

#define NEEDS_DURATION "needs a duration: set one in [global], or pass -d"

/* leads[a * count + b] says that section a leads to b, in one step or more. */
struct graph {
	unsigned int count;
	bool *leads;
};

static bool leads_to(const struct graph *graph, unsigned int from, unsigned int to)
{
	return graph->leads[from * graph->count + to];
}

static void follow(const struct workload *workload, unsigned int from, bool *reached)
{
	unsigned int stack[WORKLOAD_SECTIONS_MAX + 1], depth = 0;

	stack[depth++] = from;
	while (depth) {
		const struct section_list *then = &workload->sections[stack[--depth]].then;

		for (unsigned int i = 0; i < then->count; i++) {
			if (!reached[then->at[i]])
				stack[depth++] = then->at[i];
			reached[then->at[i]] = true;
		}
	}
}

/*
 * A section is posted at the start unless something else sets it going. Of a cycle that nothing
 * leads into, that is the first section.
 */
static bool starts_the_run(const struct workload *workload, const struct graph *graph,
			   unsigned int index)
{
	const struct section *section = &workload->sections[index];

	if (section->rate || section->spec.every)
		return !section->rate;
	for (unsigned int i = 0; i < graph->count; i++) {
		const struct section *other = &workload->sections[i];

		if (leads_to(graph, i, index) &&
		    (i < index || other->rate || other->spec.every || !leads_to(graph, index, i)))
			return false;
	}
	return true;
}

/* Returns a section of @list that runs on another loop than @from, or NULL. */
static const struct section *abroad(const struct workload *workload, const struct section *from,
				    const struct section_list *list)
{
	for (unsigned int i = 0; i < list->count; i++)
		if (workload->sections[list->at[i]].loop != from->loop)
			return &workload->sections[list->at[i]];
	return NULL;
}

static int check_loops(const struct workload *workload, const struct section *section,
		       struct workload_error *error)
{
	const struct section *other = abroad(workload, section, &section->cancel);
	struct place then = text_place(section->text, "then");

	if (other)
		return error_at(error, text_place(section->text, "cancel"),
				"cancel: [%s] runs on another loop", section_label(other));
	other = abroad(workload, section, &section->then);
	if (other && workload->virtual_clock)
		return error_at(
			error, then,
			"then: [%s] runs on another loop, and loops share only the real clock",
			section_label(other));
	if (other && !workload->duration)
		return error_at(error, then, "then: [%s] runs on another loop, which %s",
				section_label(other), NEEDS_DURATION);
	return 0;
}

static int check_end(struct workload *workload, const struct section *section, bool in_cycle,
		     struct workload_error *error)
{
	const char *label = section_label(section);

	if (workload->duration)
		return 0;
	if (in_cycle)
		return error_at(error, text_place(section->text, "then"),
				"then: [%s] leads back to itself, and a cycle %s", label,
				NEEDS_DURATION);
	if (section->spec.item.kind == EVSCHED_FRAME && workload->loops[section->loop].hidden)
		return error_at(error, text_place(section->text, "kind"),
				"[%s] waits for a frame of a hidden loop, which %s", label,
				NEEDS_DURATION);
	if (section->count)
		return 0;
	/* On the real clock one can watch, and press Ctrl-C. */
	if (workload->virtual_clock || workload->repeat > 1)
		return error_at(error, text_place(section->text, section->rate ? "rate" : "every"),
				"[%s] never ends, so it %s", label, NEEDS_DURATION);
	workload->endless = workload->endless ?: section;
	return 0;
}

int workload_plan(struct workload *workload, struct workload_error *error)
{
	unsigned int count = workload->nr_sections;
	struct graph graph = { count, must(calloc(count, count * sizeof(bool))) };
	int err = 0;

	for (unsigned int i = 0; i < count; i++)
		follow(workload, i, &graph.leads[i * count]);
	for (unsigned int i = 0; i < count && !err; i++) {
		struct section *section = &workload->sections[i];

		section->at_start = starts_the_run(workload, &graph, i);
		if (check_end(workload, section, leads_to(&graph, i, i), error) ||
		    check_loops(workload, section, error))
			err = -EINVAL;
	}
	free(graph.leads);
	return err;
}
