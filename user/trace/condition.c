// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "condition.h"
#include "util/units.h"

static int parse_subject(struct condition *condition, char *subject, struct error *error)
{
	static const char *const names[MEASURES] = {
		[MEASURE_WAIT] = "wait",
		[MEASURE_RUN] = "run",
		[MEASURE_MISSED] = "missed",
		[MEASURE_FRAME] = "frame_time",
	};
	char *dot = strrchr(subject, '.');
	int measure = parse_choice(dot ? dot + 1 : subject, "measure", names, MEASURES, error);

	if (measure < 0)
		return measure;
	condition->measure = measure;
	if (!dot)
		return 0;
	*dot = '\0';
	while (isblank((unsigned char)*subject))
		subject++;
	if (!*subject || evsched_label(condition->label, subject))
		return error_set(error, "a label has 1 to %d bytes", EVSCHED_LABEL_SIZE - 1);
	return 0;
}

int parse_condition(const char *text, void *value, struct error *error)
{
	struct condition condition = { .text = text };
	struct conditions *conditions = value;
	const char *sign = strrchr(text, '>'), *limit;
	char *subject;
	int err;

	if (conditions->count == CONDITIONS_MAX)
		return error_set(error, "there may be at most %d conditions", CONDITIONS_MAX);
	if (!sign)
		return error_set(error, "'%.48s' is not like 'wait>8ms'; quote it from the shell",
				 text);
	limit = sign + 1 + (sign[1] == '=');
	subject = must(strndup(text, sign - text));
	err = parse_subject(&condition, subject, error);
	free(subject);
	if (!err && condition.measure == MEASURE_MISSED)
		err = parse_u64(limit, &condition.limit, error);
	else if (!err)
		err = parse_time(limit, &condition.limit, error);
	if (err)
		return err;
	if (sign[1] == '=' && !condition.limit--)
		return error_set(error, "'%.48s' always holds", text);
	queues_init(&condition.queues);
	conditions->list[conditions->count++] = condition;
	return 0;
}

static uint64_t measure_frame(const struct condition *condition, const struct frame *frame)
{
	if (!frame->opening.type || condition->measure < MEASURE_MISSED)
		return 0;
	return condition->measure == MEASURE_FRAME ? frame_time(frame) : frame->missed;
}

/* An attached loop's unit of running is the turn, unless a test is about one label's items. */
static uint64_t measure(const struct condition *condition, const struct evsched_event *event)
{
	const bool attached = event->flags & TRACE_F_ATTACHED;

	if (condition->measure == MEASURE_WAIT)
		return event->type == EVSCHED_EV_START ||
				       (event->type == EVSCHED_EV_WAITING && attached) ?
			       time_between(event->due, event->time) :
			       0;
	if (condition->measure == MEASURE_RUN)
		return event_times_turn(event) || (event->type == EVSCHED_EV_END &&
						   (!attached || condition->label[0])) ?
			       event->value :
			       0;
	if (condition->measure == MEASURE_MISSED && event->type == EVSCHED_EV_START &&
	    (event->flags & EVSCHED_F_INTERVAL))
		return event->missed;
	return 0;
}

static bool hold(struct conditions *conditions, const struct condition *condition, uint64_t id)
{
	conditions->held = condition;
	conditions->id = id;
	return true;
}

static void forget_past(struct conditions *conditions)
{
	conditions->busy_since = 0;
	for (size_t i = 0; i < conditions->count; i++)
		queues_clear(&conditions->list[i].queues);
}

/* Returns whether a condition holds. */
static bool step(struct conditions *conditions, const struct evsched_event *event)
{
	struct frame ended;

	if (event->type >= TRACE_EV_SCHED && !event_times_turn(event))
		return false;
	if (event_is_cut(event))
		forget_past(conditions);
	if (conditions->frame.opening.type || event->type == EVSCHED_EV_FRAME)
		frame_step(&conditions->frame, event, &ended);
	if (event->type == EVSCHED_EV_LOOP || event->type == EVSCHED_EV_FRAME)
		conditions->period = event->value;
	if (event->type == EVSCHED_EV_RUNNING)
		conditions->busy_since = event_start(event);
	else if (event_is_step(event))
		conditions->busy_since = event->type == EVSCHED_EV_SLEEP ? 0 : event->time;

	for (size_t i = 0; i < conditions->count; i++) {
		struct condition *condition = &conditions->list[i];

		if (condition->label[0] && strcmp(condition->label, event->label) != 0) {
			if (event->type == EVSCHED_EV_GAP)
				queues_clear(&condition->queues);
			else if (event_is_step(event))
				condition->queues.running = false;
			continue;
		}
		condition->matched |= event->type != EVSCHED_EV_LOOP;
		if (!(event->flags & TRACE_F_ATTACHED))
			queues_step(&condition->queues, event, 1);
		if (event_is_step(event) &&
		    measure_frame(condition, &conditions->frame) > condition->limit)
			conditions->subject = "a frame";
		else if (measure(condition, event) <= condition->limit)
			continue;
		else if (event_times_turn(event))
			conditions->subject = "a turn";
		return hold(conditions, condition, conditions->subject ? 0 : event->id);
	}
	return false;
}

size_t conditions_test(struct conditions *conditions, const struct evsched_event *events,
		       size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (step(conditions, &events[i]))
			return i + 1;
	return count;
}

struct evsched_thresholds conditions_thresholds(const struct conditions *conditions)
{
	struct evsched_thresholds most = { UINT64_MAX, UINT64_MAX, UINT32_MAX, 0 };

	for (size_t i = 0; i < conditions->count; i++) {
		const struct condition *condition = &conditions->list[i];

		if (condition->measure == MEASURE_WAIT)
			most.wait_ns = min_u64(most.wait_ns, condition->limit);
		else if (condition->measure == MEASURE_RUN)
			most.run_ns = min_u64(most.run_ns, condition->limit);
		else
			most.flags = EVSCHED_TRIP_FRAMES;
		if (condition->measure == MEASURE_MISSED)
			most.missed = (uint32_t)min_u64(most.missed, condition->limit);
	}
	return most;
}

static bool is_untested(const struct condition *condition)
{
	return condition->label[0] && !condition->matched;
}

bool conditions_seek_label(const struct conditions *conditions)
{
	for (size_t i = 0; i < conditions->count; i++)
		if (is_untested(&conditions->list[i]))
			return true;
	return false;
}

/* A loop that sleeps may hold frame and idle requests, but no task for a second: then it is stopped. */
static const struct pending *overdue_item(const struct condition *condition, bool asleep,
					  uint64_t now)
{
	const struct pending *item = NULL;

	while ((item = table_next(&condition->queues.items, item))) {
		const uint64_t wait = time_between(item->due, now);

		if (asleep &&
		    (wait < HUNG_AFTER || item->queue == QUEUE_FRAME || item->queue == QUEUE_IDLE))
			continue;
		if (condition->measure == MEASURE_WAIT && wait > condition->limit)
			return item;
		if (condition->measure == MEASURE_MISSED && item->period &&
		    wait / item->period > condition->limit)
			return item;
	}
	return NULL;
}

bool conditions_hang(struct conditions *conditions, uint64_t now)
{
	const bool asleep = !conditions->busy_since;

	/* A look at every pending item is too dear to repeat on each quiet read. */
	if (time_between(asleep ? conditions->looked : conditions->busy_since, now) < HUNG_AFTER)
		return false;
	conditions->looked = now;
	if (conditions->frame.opening.type && !asleep)
		frame_go_on(&conditions->frame, now);
	for (size_t i = 0; i < conditions->count; i++) {
		const struct condition *condition = &conditions->list[i];
		const struct queues *queues = &condition->queues;
		const struct pending *item = overdue_item(condition, asleep, now);
		struct frame frame;

		if (item)
			return hold(conditions, condition, item->key);
		if (asleep)
			continue;
		frame = queues->running && conditions->frame.opening.type ?
				conditions->frame :
				queues_overdue_frame(queues, &conditions->frame, conditions->period,
						     now);
		if (measure_frame(condition, &frame) > condition->limit) {
			conditions->subject = "a frame";
			return hold(conditions, condition, 0);
		}
		if (condition->measure == MEASURE_RUN && queues->running &&
		    now - conditions->busy_since > condition->limit)
			return hold(conditions, condition, queues->started.id);
	}
	return false;
}

int conditions_close(struct conditions *conditions, int status)
{
	if (conditions->held && conditions->id)
		remark("'%s' held for item %" PRIu64, conditions->held->text, conditions->id);
	else if (conditions->held)
		remark("'%s' held for %s", conditions->held->text, conditions->subject);
	else if (conditions->count)
		remark("no condition held");
	for (size_t i = 0; i < conditions->count; i++) {
		struct condition *condition = &conditions->list[i];

		if (!conditions->held && is_untested(condition) && !status)
			status = fail(STATUS_BAD_INPUT,
				      "'%s' was never tested: no item had the label '%s'",
				      condition->text, condition->label);
		queues_clear(&condition->queues);
	}
	return status;
}
