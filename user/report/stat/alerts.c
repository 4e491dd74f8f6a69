// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <time.h>

#include "stat.h"
#include "trace/event.h"
#include "util/escape.h"
#include "util/json.h"
#include "util/stop.h"
#include "util/units.h"

struct follower {
	struct output *out;
	enum format format;
	uint64_t id;
};

static const char *alert_name(uint32_t type)
{
	static const char *const names[EVSCHED_ALERTS] = {
		[EVSCHED_ALERT_LONG_TASK] = "long-task",
		[EVSCHED_ALERT_JOB_STORM] = "job-storm",
		[EVSCHED_ALERT_STARVED] = "starved",
		[EVSCHED_ALERT_MISSED_FRAMES] = "missed-frames",
	};

	return type < EVSCHED_ALERTS ? names[type] : "?";
}

static void print_cause(FILE *file, const struct loop_alert *alert)
{
	const struct evsched_event *culprit = &alert->loop.running;
	struct short_text duration = time_text(alert->ns);

	switch (alert->type) {
	case EVSCHED_ALERT_JOB_STORM:
		fprintf(file, "%" PRIu64 " jobs in one checkpoint of %s", alert->count,
			duration.text);
		break;
	case EVSCHED_ALERT_STARVED:
		fprintf(file, "no %s task has run for %s", prio_name(alert->prio), duration.text);
		break;
	case EVSCHED_ALERT_MISSED_FRAMES:
		fprintf(file, "%" PRIu64 " missed, %s late", alert->count, duration.text);
		break;
	default:
		fprintf(file, "%s so far", duration.text);
	}
	if (culprit->type)
		fprintf(file, ", in %s '%s' (id %llu)", kind_name(culprit->kind),
			escape_label(culprit->label, ESCAPE_TERMINAL).text, culprit->id);
}

static void print_text(struct output *out, const struct loop_alert *alert,
		       const struct timespec *now)
{
	char clock[16];
	struct tm local;

	strftime(clock, sizeof(clock), "%T", localtime_r(&now->tv_sec, &local));
	fprintf(out->file, "%s.%03ld ", clock, now->tv_nsec / (long)EVSCHED_MSEC);
	if (alert->loop.name[0])
		print_label(out->file, alert->loop.name, 0);
	else
		fprintf(out->file, "%" PRIu64, alert->loop.id);
	fprintf(out->file, " %s%s%s: ", colour(out, COLOUR_RED), alert_name(alert->type),
		colour(out, COLOUR_OFF));
	print_cause(out->file, alert);
	fputc('\n', out->file);
}

static void print_json(struct output *out, enum format format, const struct loop_alert *alert,
		       const struct timespec *now)
{
	struct json_object *document = must(json_object_new_object());

	json_add_u64(document, "version", STAT_VERSION);
	json_add_u64(document, "unix_ms", now->tv_sec * 1000ULL + now->tv_nsec / EVSCHED_MSEC);
	json_add_text(document, "type", alert_name(alert->type));
	json_add_identity(json_add_object(document, "loop"), &alert->loop);
	json_add_u64(document, "duration_ns", alert->ns);
	if (alert->type == EVSCHED_ALERT_STARVED)
		json_add_text(document, "prio", prio_name(alert->prio));
	else if (alert->type != EVSCHED_ALERT_LONG_TASK)
		json_add_u64(document, "count", alert->count);
	json_add_item(document, "culprit", &alert->loop.running);
	json_print(out, document, format);
}

static void on_alert(const struct loop_alert *alert, void *arg)
{
	const struct follower *follower = arg;
	struct timespec now;

	if (follower->id && alert->loop.id != follower->id)
		return;
	clock_gettime(CLOCK_REALTIME, &now);
	if (follower->format == FORMAT_TEXT)
		print_text(follower->out, alert, &now);
	else
		print_json(follower->out, follower->format, alert, &now);
}

int follow_alerts(struct output *out, enum format format, uint64_t id)
{
	struct follower follower = { out, format, id };
	int fd, status = netlink_subscribe(&fd);

	if (status)
		return status;
	remark("following alerts");
	while (!stop_requested() && (status == STATUS_OK || status == STATUS_LOST)) {
		int result;

		stop_wait(fd, STOP_NEVER);
		result = netlink_alerts(on_alert, &follower);
		fflush(out->file);
		if (result)
			status = result;
	}
	return status;
}
