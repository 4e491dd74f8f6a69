// SPDX-License-Identifier: GPL-2.0
/* What a figure depends on besides the workload: the engine, the kernel and the machine. */
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include "experiment.h"
#include "util/file.h"
#include "util/json.h"
#include "util/loop.h"

/* A dynamic kernel's present model is in debugfs, which only root can read. */
static struct phrase preemption(const char *version)
{
	struct phrase models = read_fact("/sys/kernel/debug/sched/preempt", ""), fact;
	const char *current = strchr(models.text, '(');

	if (strstr(version, "PREEMPT_RT"))
		return (struct phrase){ "rt" };
	if (current && sscanf(current, "(%31[^)]", fact.text) == 1)
		return fact;
	if (strstr(version, "PREEMPT_DYNAMIC"))
		return (struct phrase){ "dynamic" };
	if (strstr(version, "PREEMPT"))
		return (struct phrase){ "full" };
	return (struct phrase){ "none or voluntary" };
}

/* The signature of the hypervisor, such as "KVMKVMKVM"; empty on bare metal. */
static struct phrase hypervisor(void)
{
	struct phrase fact = { "" };

#if defined(__x86_64__) || defined(__i386__)
	unsigned int leaf, words[3];

	__cpuid(1, leaf, words[0], words[1], words[2]);
	if (words[1] >> 31) {
		__cpuid(0x40000000, leaf, words[0], words[1], words[2]);
		memcpy(fact.text, words, sizeof(words));
	}
#else
	/* An ARM CPU that QEMU makes up has no implementer. */
	if (!strcmp(read_fact("/proc/cpuinfo", "CPU implementer").text, "0x00"))
		fact = (struct phrase){ "TCG" };
#endif
	return fact;
}

static void add_if_known(struct json_object *json, const char *key, struct phrase fact)
{
	if (*fact.text)
		json_add_text(json, key, fact.text);
}

struct json_object *experiment_environment(const struct experiment *experiment)
{
	struct json_object *json = must(json_object_new_object());
	struct phrase clocksource =
		read_fact("/sys/devices/system/clocksource/clocksource0/current_clocksource", "");
	struct utsname system;

	uname(&system);
	json_add_text(json, "evsched", EVSCHED_VERSION);
	json_add_text(json, "engine", engine_name(experiment->engine));
	json_add_text(json, "clock", experiment->workload->virtual_clock ? "virtual" : "real");
	json_add_text(json, "kernel", system.release);
	json_add_text(json, "preemption", preemption(system.version).text);
	json_add_text(json, "clocksource", *clocksource.text ? clocksource.text : "unknown");
	json_add_bool(json, "emulated", !strncmp(hypervisor().text, "TCG", 3));
	add_if_known(json, "hypervisor", hypervisor());
	json_add_text(json, "machine", system.machine);
	json_add_u64(json, "cpus", sysconf(_SC_NPROCESSORS_ONLN));
	add_if_known(json, "cpu_model", read_fact("/proc/cpuinfo", "model name"));
	add_if_known(json, "governor",
		     read_fact("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", ""));
	add_if_known(json, "sched_ext", read_fact("/sys/kernel/sched_ext/root/ops", ""));
	json_add_bool(json, "realtime_senders", experiment->realtime_senders);
	return json;
}
