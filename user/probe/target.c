// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <mntent.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "target.h"
#include "util/file.h"

/* The id of a thread stands for its process. */
static int open_process(struct target *target)
{
	const struct phrase status = phrase("/proc/%" PRIu64 "/status", shared.pid);

	target->scope = WATCH_PID;
	target->pid = strtoul(read_fact(status.text, "Tgid").text, NULL, 10) ?: shared.pid;
	target->fd = (int)syscall(SYS_pidfd_open, target->pid, 0);
	if (target->fd < 0 && errno != ESRCH && errno != ENOENT && errno != EINVAL)
		return fail(STATUS_LACKING, "cannot open pid %u: %s", target->pid, strerror(errno));
	if (target->fd < 0 || target_is_gone(target)) {
		target_close(target);
		fail(STATUS_BAD_INPUT, "there is no process with pid %" PRIu64, shared.pid);
		hint("for a process in a container, give the pid that 'ps' shows here");
		return STATUS_BAD_INPUT;
	}
	target->words = phrase("%s (pid %u)",
			       read_fact(phrase("/proc/%u/comm", target->pid).text, "").text,
			       target->pid);
	return STATUS_OK;
}

static int open_directory(const char *mount, const char *path)
{
	char *whole = formatted("%s%s", mount, path);
	int fd = open(whole, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct statfs system;

	free(whole);
	if (fd >= 0 && (fstatfs(fd, &system) || system.f_type != CGROUP2_SUPER_MAGIC)) {
		close(fd);
		fd = -1;
	}
	return fd;
}

/* The path is a directory, or else is spelt as /proc/PID/cgroup and systemd spell it. */
static int open_cgroup(struct target *target)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	const struct mntent *mount;
	struct stat status;

	target->scope = WATCH_CGROUP;
	target->fd = open_directory("", shared.cgroup);
	while (target->fd < 0 && *shared.cgroup && mounts && (mount = getmntent(mounts)))
		if (!strcmp(mount->mnt_type, "cgroup2"))
			target->fd = open_directory(phrase("%s/", mount->mnt_dir).text,
						    shared.cgroup);
	if (mounts)
		endmntent(mounts);
	if (target->fd < 0 || fstat(target->fd, &status)) {
		fail(STATUS_BAD_INPUT, "there is no cgroup '%s' in the cgroup2 file system",
		     shared.cgroup);
		hint("'systemctl show -P ControlGroup UNIT' and /proc/PID/cgroup give such paths");
		return STATUS_BAD_INPUT;
	}
	target->cgroup = status.st_ino;
	target->words = phrase("cgroup %s", shared.cgroup);
	return STATUS_OK;
}

int target_open(struct target *target)
{
	*target = (struct target){ .fd = -1 };
	return shared.cgroup ? open_cgroup(target) : open_process(target);
}

void target_close(struct target *target)
{
	if (target->fd >= 0)
		close(target->fd);
	target->fd = -1;
}

bool target_is_gone(const struct target *target)
{
	if (target->scope == WATCH_CGROUP)
		return faccessat(target->fd, "cgroup.procs", F_OK, 0);
	return poll(&(struct pollfd){ .fd = target->fd, .events = POLLIN }, 1, 0) > 0;
}
