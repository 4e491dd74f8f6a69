// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "stat.h"
#include "trace/event.h"
#include "util/escape.h"
#include "util/json.h"
#include "util/stop.h"
#include "util/units.h"

#define LOOK_EVERY (250 * EVSCHED_MSEC)

struct follower {
	struct output *out;
	enum format format;
	struct loop_info *loop;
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
		       const struct timespec *raised)
{
	char clock[16];
	struct tm local;

	strftime(clock, sizeof(clock), "%T", localtime_r(&raised->tv_sec, &local));
	fprintf(out->file, "%s.%03ld ", clock, raised->tv_nsec / (long)EVSCHED_MSEC);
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
		       const struct timespec *raised)
{
	struct json_object *document = must(json_object_new_object());

	json_add_u64(document, "version", STAT_VERSION);
	json_add_u64(document, "unix_ms",
		     raised->tv_sec * 1000ULL + raised->tv_nsec / EVSCHED_MSEC);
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

/* A name stands for each loop that its user gives it, and a loop without one only for itself. */
static bool is_followed(const struct loop_info *wanted, const struct loop_info *loop)
{
	if (!wanted || !wanted->name[0])
		return !wanted || wanted->id == loop->id;
	return wanted->uid == loop->uid && !strcmp(wanted->name, loop->name);
}

static void on_alert(const struct loop_alert *alert, void *arg)
{
	const struct follower *follower = arg;
	const struct timespec raised = { (time_t)(alert->unix_ns / EVSCHED_SEC),
					 (long)(alert->unix_ns % EVSCHED_SEC) };

	if (!is_followed(follower->loop, &alert->loop))
		return;
	if (follower->format == FORMAT_TEXT)
		print_text(follower->out, alert, &raised);
	else
		print_json(follower->out, follower->format, alert, &raised);
}

/* Keeps the subscription alive, and stops once nothing that is followed can come back. */
static int keep_listening(struct loop_info *loop, int *fd)
{
	const bool changed = netlink_module_changed(), loaded = netlink_version() >= 0;
	int status = STATUS_OK;

	if (loop && !loop->name[0]) {
		status = changed ? STATUS_OK : netlink_refresh(loop, NULL);
		if (changed || !loop->id) {
			remark("the loop has ended");
			stop_request();
		}
	} else if (changed && loaded) {
		status = netlink_subscribe(fd);
		remark("the module has been loaded again");
	} else if (changed) {
		remark("the module has been unloaded; waiting for it");
	}
	return status;
}

int follow_alerts(struct output *out, enum format format, struct loop_info *loop)
{
	struct follower follower = { out, format, loop };
	int fd, status = netlink_subscribe(&fd);

	if (status)
		return status;
	remark("following alerts");
	while (!stop_requested() && (status == STATUS_OK || status == STATUS_LOST)) {
		stop_wait(fd, monotonic_now() + LOOK_EVERY);
		status = netlink_alerts(on_alert, &follower) ?: status;
		fflush(out->file);
		status = keep_listening(loop, &fd) ?: status;
	}
	return status;
}
