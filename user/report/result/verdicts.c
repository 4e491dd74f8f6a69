// SPDX-License-Identifier: GPL-2.0
#include "verdicts.h"

#include "report/page/page.h"
#include "util/json.h"

/* Past this, the table of all figures has the rest. */
#define LISTED_MAX 40

/* What differs comes first. */
static const struct meaning {
	enum verdict verdict;
	const char *text;
} meanings[] = {
	{ VERDICT_HIGHER, "Every run of the second result lies above every run of the first." },
	{ VERDICT_LOWER, "Every run of the second result lies below every run of the first." },
	{ VERDICT_ONLY_FIRST, "The second result does not have the figure." },
	{ VERDICT_ONLY_SECOND, "The first result does not have the figure." },
	{ VERDICT_UNREPEATED,
	  "They differ, but a single run has no spread. To tell a difference from chance, run both with --repeat 5." },
	{ VERDICT_WITHIN,
	  "The ranges of the two results' runs overlap, so the difference may be chance." },
	{ VERDICT_SAME, "The figure and its spread are equal." },
};

_Static_assert(ARRAY_SIZE(meanings) == VERDICTS, "each verdict needs its meaning");

struct listing {
	struct json_object *figures[VERDICTS];
	size_t counts[VERDICTS];
};

static struct short_text reading_text(const struct line *line, int side)
{
	return line->readings[side].runs ? metric_text(line->metric, line->readings[side].value) :
					   (struct short_text){ "none" };
}

static void list_line(const struct line *line, void *arg)
{
	struct listing *listing = arg;
	struct json_object *figure;

	if (listing->counts[line->verdict]++ >= LISTED_MAX)
		return;
	figure = json_add_object(listing->figures[line->verdict], NULL);
	page_add_text(figure, "name",
		      phrase("%s.%s%s%s", line->row->name, line->metric->name,
			     line->value ? " at " : "", line->value ?: "")
			      .text);
	page_add_text(figure, "first", reading_text(line, 0).text);
	page_add_text(figure, "second", reading_text(line, 1).text);
	page_add_text(figure, "change", change_text(line).text);
}

void add_verdicts(struct json_object *page, const struct view *view)
{
	struct json_object *sections[VERDICTS];
	struct listing listing = {};

	page_heading(page, "Verdicts");
	for (const struct meaning *meaning = meanings; meaning < meanings + VERDICTS; meaning++) {
		struct json_object *section = page_section(page, "verdict");

		page_add_text(section, "name", verdict_names[meaning->verdict]);
		page_add_text(section, "meaning", meaning->text);
		json_add_bool(section, "differs",
			      meaning->verdict != VERDICT_SAME &&
				      meaning->verdict != VERDICT_WITHIN);
		listing.figures[meaning->verdict] = json_add_array(section, "figures");
		sections[meaning->verdict] = section;
	}
	view_each_line(view, list_line, &listing);
	for (const struct meaning *meaning = meanings; meaning < meanings + VERDICTS; meaning++)
		json_add_u64(sections[meaning->verdict], "count", listing.counts[meaning->verdict]);
}
