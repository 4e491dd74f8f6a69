// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <evsched.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "device.h"
#include "file.h"

#define DEVICE_GROUP "evsched"

static void describe(struct problem *problem, const char *cause, const char *fix)
{
	problem_set(problem, fix, "%s", cause);
}

static void absent(struct problem *problem)
{
	if (access(MODULE_SYSFS, F_OK))
		describe(problem, "the evsched module is not loaded",
			 "load it with 'sudo modprobe evsched', or 'make load' in its source tree");
	else
		describe(problem, "the evsched module is loaded, but " EVSCHED_DEVICE " is missing",
			 "in a container, pass the device in; else reload the module");
}

static bool is_listed(const struct group *group, const char *user)
{
	for (char *const *member = group->gr_mem; *member; member++)
		if (!strcmp(*member, user))
			return true;
	return false;
}

static void denied(struct problem *problem)
{
	const struct group *group = getgrnam(DEVICE_GROUP);
	const struct passwd *user = getpwuid(geteuid());
	struct stat st;

	if (!group || stat(EVSCHED_DEVICE, &st) || st.st_gid != group->gr_gid ||
	    (st.st_mode & 0060) != 0060) {
		describe(problem,
			 "no permission to open " EVSCHED_DEVICE
			 ": it is not open to the group evsched",
			 "as root: groupadd -fr evsched; chgrp evsched " EVSCHED_DEVICE
			 "; chmod 660 " EVSCHED_DEVICE);
	} else if (getegid() == group->gr_gid || group_member(group->gr_gid)) {
		describe(
			problem,
			"no permission to open " EVSCHED_DEVICE
			", although you are in the group evsched",
			"allow the device in the container, the service's DeviceAllow= or the security policy");
	} else if (user && is_listed(group, user->pw_name)) {
		describe(problem,
			 "no permission to open " EVSCHED_DEVICE
			 ": this login began before you joined the group evsched",
			 "log in again, or run 'newgrp evsched'");
	} else {
		describe(problem,
			 "no permission to open " EVSCHED_DEVICE
			 ": you are not in the group evsched",
			 "");
		snprintf(problem->fix, sizeof(problem->fix),
			 "join it with 'sudo usermod -aG evsched %s', then log in again",
			 user ? user->pw_name : "USER");
	}
}

static void mismatched(struct problem *problem)
{
	const struct phrase version = read_fact(MODULE_SYSFS "/version", "");

	describe(
		problem, "",
		"install the same release of both, then 'sudo rmmod evsched && sudo modprobe evsched'");
	snprintf(problem->cause, sizeof(problem->cause),
		 "the loaded module (%.32s) does not match these tools (%s, ABI %d)",
		 *version.text ? version.text : "no version", EVSCHED_VERSION, EVSCHED_ABI_VERSION);
}

bool device_problem(int err, struct problem *problem)
{
	switch (-err) {
	case ENOENT:
	case ENODEV:
	case ENXIO:
		absent(problem);
		return true;
	case EACCES:
	case EPERM:
		denied(problem);
		return true;
	case EPROTO:
	case ENOTTY:
		mismatched(problem);
		return true;
	default:
		return false;
	}
}
