// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "device.h"
#include "loop.h"
#include "message.h"

const char *engine_name(enum evsched_engine engine)
{
	return engine == EVSCHED_ENGINE_USER ? "user" : "kernel";
}

static int bad_name(const char *name)
{
	fail(STATUS_BAD_INPUT, "'%.64s' cannot be the name of a loop", name);
	hint("a name has up to %d letters, digits, '_', '-' and '.', and not only digits",
	     EVSCHED_LABEL_SIZE - 1);
	return STATUS_BAD_INPUT;
}

int loop_fail(const char *loop, int err)
{
	struct problem problem;

	if (device_problem(err, &problem)) {
		fail(STATUS_LACKING, "%s", problem.cause);
		hint("%s", problem.fix);
		return STATUS_LACKING;
	}
	if (!loop)
		return fail(STATUS_LACKING, "cannot open a loop: %s", strerror(-err));
	switch (-err) {
	case ESRCH:
		fail(STATUS_BAD_INPUT, "there is no loop '%.64s'", loop);
		hint("'evsched stat' lists the loops; another user's goes by its id, and needs root");
		if (*loop && !loop[strspn(loop, "0123456789")])
			hint("for a process, 'why', 'trace' and 'latency' take --pid %s", loop);
		return STATUS_BAD_INPUT;
	case EINVAL:
	case ENAMETOOLONG:
		return bad_name(loop);
	case ENOSPC:
		fail(STATUS_LACKING, "loop '%s' has no room for another reader or port", loop);
		hint("a loop takes %d readers and %d ports; the readers' buffers count toward " MODULE_SYSFS
		     "/parameters/user_reader_mb",
		     EVSCHED_READERS_MAX, EVSCHED_PORTS_MAX);
		return STATUS_LACKING;
	default:
		return fail(STATUS_LACKING, "cannot open loop '%s': %s", loop, strerror(-err));
	}
}

int loop_open(struct evsched_loop **loop, const struct evsched_config *config)
{
	int err;

	if (config->name && !config->name[0])
		return bad_name("");
	err = evsched_open(loop, config);
	switch (-err) {
	case 0:
		if (config->engine == EVSCHED_ENGINE_DEFAULT &&
		    evsched_loop_engine(*loop) == EVSCHED_ENGINE_USER)
			remark(EVSCHED_DEVICE " does not exist; using the in-process engine");
		return STATUS_OK;
	case EEXIST:
		fail(STATUS_BAD_INPUT, "you already have a loop named '%s'", config->name);
		hint("'evsched stat %s' shows its process", config->name);
		return STATUS_BAD_INPUT;
	case EOPNOTSUPP:
		return fail(STATUS_BAD_INPUT, "a named loop needs the kernel engine");
	case ENOSPC:
		fail(STATUS_LACKING,
		     "cannot open a loop: you are at your limit of loops or memory");
		hint("close a loop, or raise user_loops or user_memory_mb in " MODULE_SYSFS
		     "/parameters");
		return STATUS_LACKING;
	default:
		return loop_fail(config->name, err);
	}
}
