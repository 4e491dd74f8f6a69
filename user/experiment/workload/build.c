// SPDX-License-Identifier: GPL-2.0
/* Turns the text of a workload into its sections, loops, senders and hogs. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "keys.h"
#include "util/escape.h"
#include "util/words.h"

#define DEFAULT_LOOP	"main"
#define DEFAULT_BURST	10
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

struct builder {
	struct workload *workload;
	const struct workload_text *text;
	struct workload_error *error;
	/* For each section of the text, its index among those of its type. */
	unsigned int index[WORKLOAD_SECTIONS_MAX + 1];
};

/* An override with an empty value stands for no entry, but its key must still exist. */
static bool is_removed(const struct text_entry *entry, const struct key *keys,
		       const struct key *more)
{
	return entry->place.flag && !*entry->value && key_bit(keys, more, entry->key);
}

static int set_keys(const struct text_section *text, const struct key *keys, const struct key *more,
		    void *object, uint64_t *given, struct workload_error *error)
{
	for (const struct text_entry *entry = text->entries; entry; entry = entry->next) {
		error->place = entry->place;
		if (!is_removed(entry, keys, more) &&
		    key_set(keys, more, object, given, entry->key, entry->value, &error->cause))
			return -EINVAL;
	}
	error->place = text->place;
	return 0;
}

static int check_name(const struct text_section *text, struct workload_error *error)
{
	size_t length = strlen(text->name);

	if (length >= EVSCHED_LABEL_SIZE || strspn(text->name, NAME_CHARACTERS) != length)
		return error_at(error, text->place,
				"the name '%s' must be at most %d letters, digits, '_', '-' or '.'",
				text->name, EVSCHED_LABEL_SIZE - 1);
	return 0;
}

static int read_global(struct workload *workload, const struct text_section *text,
		       struct workload_error *error)
{
	uint64_t given = 0;

	if (set_keys(text, global_keys, loop_keys, workload, &given, error))
		return -EINVAL;
	workload->defaults.paints = given & key_bit(global_keys, loop_keys, "paint");
	return 0;
}

static int read_loop(struct workload *workload, const struct text_section *text,
		     struct workload_error *error)
{
	struct loop_spec *loop = &workload->loops[workload->nr_loops++];
	uint64_t given = 0;

	if (workload->nr_loops > WORKLOAD_LOOPS_MAX)
		return error_at(error, text->place, "a workload has at most %d loops",
				WORKLOAD_LOOPS_MAX);
	*loop = workload->defaults;
	loop->name = text->name;
	if (check_name(text, error) || set_keys(text, loop_keys, NULL, loop, &given, error))
		return -EINVAL;
	if (given & key_bit(loop_keys, NULL, "paint"))
		loop->paints = true;
	return 0;
}

static int read_sender(struct workload *workload, const struct text_section *text,
		       struct workload_error *error)
{
	struct sender_spec *sender = &workload->senders[workload->nr_senders++];
	uint64_t given = 0;

	sender->name = text->name;
	return check_name(text, error) ?: set_keys(text, sender_keys, NULL, sender, &given, error);
}

static int read_hog(struct workload *workload, const struct text_section *text,
		    struct workload_error *error)
{
	struct hog_spec *hog = &workload->hogs[workload->nr_hogs++];
	uint64_t given = 0, total = 0;

	hog->name = text->name;
	hog->count = 1;
	if (check_name(text, error) || set_keys(text, hog_keys, NULL, hog, &given, error))
		return -EINVAL;
	if (!hog->work.max != !hog->sleep.max)
		return error_at(
			error, text_place(text, hog->work.max ? "work" : "sleep"),
			"a hog takes both work and sleep, or neither to spin without a pause");
	for (unsigned int i = 0; i < workload->nr_hogs; i++)
		total += workload->hogs[i].count;
	if (total > WORKLOAD_HOGS_MAX)
		return error_at(error, text_place(text, "count"), "a workload has at most %d hogs",
				WORKLOAD_HOGS_MAX);
	return 0;
}

static int check_arrivals(struct section *section, struct workload_error *error)
{
	static const char *const need_rate[] = { "arrival", "burst", "sender" };
	const struct text_section *text = section->text;

	for (size_t i = 0; i < ARRAY_SIZE(need_rate) && !section->rate; i++)
		if (section->spec.given & key_bit(item_keys, section_keys, need_rate[i]))
			return error_at(error, text_place(text, need_rate[i]),
					"'%s' needs a rate, as in rate = 100/s", need_rate[i]);
	if (section->rate && section->spec.every)
		return error_at(
			error, text_place(text, "every"),
			"give either 'rate', for arrivals from outside, or 'every', for the loop's own timer");
	if (!section->rate && !section->spec.every && section->count > EVSCHED_ITEMS_MAX)
		return error_at(
			error, text_place(text, "count"),
			"count is out of range: a loop holds at most %d items at once; 'chain' runs them one after another",
			EVSCHED_ITEMS_MAX);

	if (!section->burst)
		section->burst = section->arrival == ARRIVAL_BURST ? DEFAULT_BURST : 1;
	if (!section->count && !section->rate && !section->spec.every)
		section->count = 1;
	return 0;
}

static int read_section(struct workload *workload, const struct text_section *text,
			struct workload_error *error)
{
	struct section *section = &workload->sections[workload->nr_sections++];
	struct item_spec *spec = &section->spec;

	section->text = text;
	section->chain = 1;
	error->place = text->place;
	/* It could not be told from other labels in a result. */
	if (!is_utf8(text->name))
		return error_set(&error->cause, "the label is not UTF-8; save the file as UTF-8");
	if (item_set_label(spec, text->name, &error->cause) ||
	    set_keys(text, item_keys, section_keys, spec, &spec->given, error))
		return -EINVAL;
	if (item_has(spec, ITEM_PAYLOAD))
		return error_at(
			error, text_place(text, "payload"),
			"'payload' is for another program's loop, and has no use in a workload");
	/* With a rate, "after" delays the arrivals, of whatever kind, and makes no timer. */
	if (section->rate) {
		section->offset = spec->after;
		spec->given &= ~(1ULL << ITEM_AFTER);
	}
	if (item_misfit(spec))
		error->place = text_place(text, item_misfit(spec)->name);
	return item_finish(spec, &error->cause) ?: check_arrivals(section, error);
}

static int read_all(struct builder *builder)
{
	const struct workload_text *text = builder->text;
	struct workload *workload = builder->workload;
	struct workload_error *error = builder->error;
	unsigned int seen[SECTION_HOG + 1] = { 0 };
	int err = 0;

	/* Loops start from [global], wherever in the file it stands. */
	for (size_t i = 0; i < text->count && !err; i++)
		if (text->sections[i].type == SECTION_GLOBAL)
			err = read_global(workload, &text->sections[i], error);

	for (size_t i = 0; i < text->count && !err; i++) {
		const struct text_section *section = &text->sections[i];

		builder->index[i] = seen[section->type]++;
		if (section->type == SECTION_ITEM)
			err = read_section(workload, section, error);
		else if (section->type == SECTION_LOOP)
			err = read_loop(workload, section, error);
		else if (section->type == SECTION_SENDER)
			err = read_sender(workload, section, error);
		else if (section->type == SECTION_HOG)
			err = read_hog(workload, section, error);
	}
	return err;
}

/* Finds the section that @key of @from names, and gives its index among those of its type. */
static int resolve(struct builder *builder, const struct section *from, const char *key,
		   enum section_type type, const char *name, unsigned int *index)
{
	struct workload_error *error = builder->error;
	const struct text_section *found = text_find(builder->text, type, name, &error->cause);

	if (!found) {
		error->place = text_place(from->text, key);
		return error_prefix(&error->cause, "%s", key);
	}
	*index = builder->index[found - builder->text->sections];
	return 0;
}

static int resolve_list(struct builder *builder, const struct section *from, const char *key,
			struct section_list *list)
{
	char *copy, *rest, *name;
	int err = 0;

	if (!list->text)
		return 0;
	list->at = must(calloc(strlen(list->text) + 1, sizeof(*list->at)));
	copy = must(strdup(list->text));
	rest = copy;
	while (!err && (name = strsep(&rest, ","))) {
		name = trim_blanks(name);
		if (*name)
			err = resolve(builder, from, key, SECTION_ITEM, name,
				      &list->at[list->count++]);
	}
	free(copy);
	if (!err && !list->count)
		return error_at(builder->error, text_place(from->text, key),
				"%s: expected the names of sections", key);
	return err;
}

static int resolve_loop(struct builder *builder, struct section *section)
{
	struct workload *workload = builder->workload;

	if (!section->loop_name && workload->nr_loops > 1)
		return error_at(builder->error, section->text->place,
				"there are several loops, so [%s] needs a key such as loop = %s",
				section_label(section), workload->loops[0].name);
	if (!section->loop_name ||
	    (workload->nr_loops == 1 && !strcasecmp(section->loop_name, workload->loops[0].name)))
		return 0;
	return resolve(builder, section, "loop", SECTION_LOOP, section->loop_name, &section->loop);
}

static int resolve_sender(struct builder *builder, struct section *section)
{
	struct workload *workload = builder->workload;
	enum sender_type type = SENDER_DEFAULT;

	if (!section->rate)
		return 0;
	if (section->sender_name) {
		if (!resolve(builder, section, "sender", SECTION_SENDER, section->sender_name,
			     &section->sender))
			return 0;
		if (!strcasecmp(section->sender_name, sender_type_names[SENDER_THREAD]))
			type = SENDER_THREAD;
		else if (!strcasecmp(section->sender_name, sender_type_names[SENDER_PROCESS]))
			type = SENDER_PROCESS;
		else
			return -EINVAL;
	}
	section->sender = workload->nr_senders++;
	workload->senders[section->sender] = (struct sender_spec){
		.name = section_label(section),
		.type = type,
		.implicit = true,
	};
	return 0;
}

int workload_build(struct workload *workload, const struct workload_text *text,
		   struct workload_error *error)
{
	struct builder builder = { .workload = workload, .text = text, .error = error };

	*workload = (struct workload){
		.defaults.frame_period = EVSCHED_FRAME_PERIOD_DEFAULT,
		.seed = 1,
		.repeat = 1,
		.sections = must(calloc(text->count + 1, sizeof(*workload->sections))),
		.loops = must(calloc(text->count + 1, sizeof(*workload->loops))),
		.senders = must(calloc(text->count + 1, sizeof(*workload->senders))),
		.hogs = must(calloc(text->count + 1, sizeof(*workload->hogs))),
	};
	if (read_all(&builder))
		return -EINVAL;
	if (!workload->nr_sections)
		return error_at(error, (struct place){ 0 },
				"there is nothing to run; add a section such as [hello]");
	if (!workload->nr_loops) {
		workload->loops[0] = workload->defaults;
		workload->loops[workload->nr_loops++].name = DEFAULT_LOOP;
	}

	for (unsigned int i = 0; i < workload->nr_sections; i++) {
		struct section *section = &workload->sections[i];

		if (resolve_list(&builder, section, "then", &section->then) ||
		    resolve_list(&builder, section, "cancel", &section->cancel) ||
		    resolve_loop(&builder, section) || resolve_sender(&builder, section))
			return -EINVAL;
	}
	return workload_plan(workload, error);
}

void workload_free(struct workload *workload)
{
	for (unsigned int i = 0; i < workload->nr_sections; i++) {
		free(workload->sections[i].then.at);
		free(workload->sections[i].cancel.at);
	}
	free(workload->sections);
	free(workload->loops);
	free(workload->senders);
	free(workload->hogs);
	*workload = (struct workload){ 0 };
}
