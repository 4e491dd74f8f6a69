// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "commands.h"
#include "probe/bpf.h"
#include "probe/netlink.h"
#include "probe/watch.h"
#include "util/device.h"
#include "util/file.h"
#include "util/json.h"

#define CHECK_VERSION 1

enum verdict {
	GOOD,
	NOTE, /* only some commands need it */
	LACKING
};

static struct {
	struct output out;
	struct json_object *list;
	bool lacking;
} checks;

static void PRINTF_LIKE(4, 5)
	say(const char *name, enum verdict verdict, const char *fix, const char *format, ...)
{
	static const char *const words[] = { "ok", "note", "lacking" };
	static const enum colour colours[] = { COLOUR_GREEN, COLOUR_YELLOW, COLOUR_RED };
	struct output *out = &checks.out;
	char finding[512];
	va_list args;

	va_start(args, format);
	vsnprintf(finding, sizeof(finding), format, args);
	va_end(args);
	checks.lacking |= verdict == LACKING;

	if (checks.list) {
		struct json_object *check = json_add_object(checks.list, NULL);

		json_add_text(check, "name", name);
		json_add_text(check, "verdict", words[verdict]);
		json_add_text(check, "finding", finding);
		if (fix)
			json_add_text(check, "fix", fix);
		return;
	}
	fprintf(out->file, "%s%-8s%s%-10s%s\n", colour(out, colours[verdict]), words[verdict],
		colour(out, COLOUR_OFF), name, finding);
	if (fix)
		fprintf(out->file, "%13sfix: %s\n", "", fix);
}

static void say_problem(const char *name, int err)
{
	struct problem problem;

	if (device_problem(err, &problem))
		say(name, LACKING, problem.fix, "%s", problem.cause);
	else
		say(name, LACKING, NULL, "cannot open a loop: %s", strerror(-err));
}

/* The kernel's log does not say which module it refused, and is often closed to users. */
static bool log_shows_refusal(void)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	bool refused = false;
	char record[8192];
	ssize_t size;

	if (fd < 0)
		return false;
	while ((size = read(fd, record, sizeof(record) - 1)) > 0 || (size < 0 && errno == EPIPE)) {
		record[size > 0 ? size : 0] = '\0';
		refused |= (strstr(record, "Loading of") && strstr(record, "is rejected")) ||
			   strstr(record, "unsigned module loading is restricted");
	}
	close(fd);
	return refused;
}

static void check_signature(void)
{
	const char *fix = "sign it with an enrolled key; for DKMS, "
			  "'sudo mokutil --import /var/lib/dkms/mok.pub' and reboot";
	const struct phrase enforce = read_fact("/sys/module/module/parameters/sig_enforce", "");
	const struct phrase lockdown = read_fact("/sys/kernel/security/lockdown", "");

	if (log_shows_refusal())
		say("signature", LACKING, fix, "the kernel has refused a module for its signature");
	else if (*enforce.text == 'Y' || (*lockdown.text && !strstr(lockdown.text, "[none]")))
		say("signature", NOTE, fix, "this kernel loads only signed modules (Secure Boot)");
}

static void on_probe(struct evsched_loop *loop __attribute__((unused)), void *ran)
{
	*(bool *)ran = true;
}

static void check_device(void)
{
	const struct evsched_config config = { .engine = EVSCHED_ENGINE_KERNEL };
	const struct evsched_item item = { .label = "check", .fn = on_probe };
	struct evsched_loop *loop;
	int err = evsched_open(&loop, &config);
	bool ran = false;

	if (err) {
		say_problem("device", err);
		return;
	}
	evsched_post(loop, &item, &ran);
	evsched_run(loop);
	evsched_close(loop);
	if (ran)
		say("device", GOOD, NULL, EVSCHED_DEVICE " opens, and a loop runs");
	else
		say("device", LACKING, "see 'sudo dmesg'",
		    "a loop opens, but does not run its task");
}

static void check_module(void)
{
	int abi = netlink_version();
	const struct phrase version = read_fact(MODULE_SYSFS "/version", "");

	if (access(MODULE_SYSFS, F_OK) && abi < 0) {
		say_problem("module", -ENOENT);
		check_signature();
		return;
	}
	if ((*version.text && strcmp(version.text, EVSCHED_VERSION) != 0) ||
	    (abi >= 0 && abi != EVSCHED_ABI_VERSION)) {
		say_problem("module", -EPROTO);
		return;
	}
	say("module", GOOD, NULL, "loaded, and of the same release as the tools (%s)",
	    EVSCHED_VERSION);
	check_device();
	if (abi < 0)
		say("netlink", LACKING, "allow generic netlink sockets in the container or service",
		    "the module cannot be reached: %s", strerror(-abi));
	else
		say("netlink", GOOD, NULL, "stat, set and cancel reach the module");
}

static void check_timers(void)
{
	struct timespec step;

	if (!clock_getres(CLOCK_MONOTONIC, &step) && step.tv_nsec > (long)EVSCHED_USEC)
		say("timers", NOTE, "use a kernel with CONFIG_HIGH_RES_TIMERS, without highres=off",
		    "timers and frames may be up to %s late", time_text(step.tv_nsec).text);
	else
		say("timers", GOOD, NULL, "high resolution");
}

static void say_usable(const char *name, bool has_problem, const struct problem *problem,
		       const char *feature)
{
	if (has_problem)
		say(name, NOTE, problem->fix[0] ? problem->fix : NULL, "%s cannot work: %s",
		    feature, problem->cause);
	else
		say(name, GOOD, NULL, "%s can work", feature);
}

static void check_bpf(void)
{
	struct problem problem;

	bpf_quiet();
	say_usable("bpf", bpf_problem(true, &problem), &problem, "latency and --policy");
	if (access("/sys/kernel/btf/vmlinux", F_OK))
		say("btf", NOTE, "use a kernel with CONFIG_DEBUG_INFO_BTF",
		    "the kernel does not describe its types, which causes and attaching need");
	else
		say("btf", GOOD, NULL, "the kernel describes its types");
	say_usable("causes", watch_problem(WATCH_MODULE_LOOP, &problem), &problem,
		   "the causes and stacks of why and trace --sched");
	say_usable("attach", watch_problem(WATCH_CGROUP, &problem), &problem, "--pid and --cgroup");
}

static void check_runner(void)
{
	char *runner = js_runner_path();

	if (!runner || access(runner, X_OK))
		say("js", NOTE,
		    "install it, or in the source tree run 'make demo', which builds it",
		    "the JavaScript runner, evsched-js, is not beside this program");
	else
		say("js", GOOD, NULL, "the JavaScript runner is installed");
	free(runner);
}

static int check(int argc __attribute__((unused)), char **argv __attribute__((unused)))
{
	struct json_object *document = NULL;
	int status = output_open(&checks.out, shared.output);

	if (status)
		return status;
	if (shared.format == FORMAT_JSON) {
		document = must(json_object_new_object());
		json_add_u64(document, "version", CHECK_VERSION);
		checks.list = json_add_array(document, "checks");
	}
	check_module();
	check_timers();
	check_bpf();
	check_runner();
	if (document)
		json_print(&checks.out, document, FORMAT_JSON);
	return output_close(&checks.out, checks.lacking ? STATUS_LACKING : STATUS_OK);
}

static const struct flag flags[] = { FLAG_FORMAT, FLAG_OUTPUT, {} };

const struct command cmd_check = {
	.name = "check",
	.summary = "say what this machine lacks, and how to fix it",
	.about = "Exits with 3 if loops cannot run in the kernel. A note is about something that\n"
		 "only some commands need. As root it can also read the kernel's log.\n",
	.examples = "evsched check\n"
		    "evsched check -f json | jq '.checks[] | select(.verdict != \"ok\")'\n",
	.flags = flags,
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON),
	.run = check,
};
