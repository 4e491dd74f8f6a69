// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <linux/userfaultfd.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "system.h"

static int *current_stage;

void fail_at(const char *file, int line, const char *what)
{
	fprintf(stderr, "# %s:%d: failed: %s (errno: %m)\n", file, line, what);
	abort();
}

/* SplitMix64: any seed is as good as any other. */
uint64_t random_bits(uint64_t *state)
{
	uint64_t bits = *state += 0x9e3779b97f4a7c15;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

uint32_t random_below(uint64_t *state, uint32_t bound)
{
	return random_bits(state) % bound;
}

void *shared_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	must(memory != MAP_FAILED);
	return memory;
}

static int *stage_word(void)
{
	if (!current_stage)
		current_stage = shared_memory(sizeof(*current_stage));
	return current_stage;
}

void reach(int stage)
{
	__atomic_store_n(stage_word(), stage, __ATOMIC_RELEASE);
}

bool reached(int stage)
{
	return __atomic_load_n(stage_word(), __ATOMIC_ACQUIRE) >= stage;
}

void await(int stage)
{
	must(eventually(reached(stage)));
}

pid_t spawn(void)
{
	pid_t pid;

	stage_word();
	fflush(NULL);
	pid = fork();
	must(pid >= 0);
	if (!pid)
		prctl(PR_SET_PDEATHSIG, SIGKILL);
	return pid;
}

void kill_and_join(pid_t pid)
{
	must(!kill(pid, SIGKILL));
	must(join(pid) == 128 + SIGKILL);
}

void stop_process(pid_t pid)
{
	int status;

	must(!kill(pid, SIGSTOP));
	must(waitpid(pid, &status, WUNTRACED) == pid && WIFSTOPPED(status));
}

void become(uid_t uid)
{
	struct stat device;

	must(!stat(EVSCHED_DEVICE, &device));
	must(!setgroups(uid != OUTSIDER, &device.st_gid));
	must(!setresgid(uid, uid, uid) && !setresuid(uid, uid, uid));
	/* A change of user resets both. */
	prctl(PR_SET_DUMPABLE, 1);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
}

int write_file(const char *path, const char *format, ...)
{
	const int fd = open(path, O_WRONLY);
	va_list args;
	int result;

	must(fd >= 0);
	va_start(args, format);
	result = sys(vdprintf(fd, format, args));
	va_end(args);
	close(fd);
	return result < 0 ? result : 0;
}

const char *read_text(const char *key, const char *path_format, ...)
{
	static __thread char line[256];
	char path[PATH_MAX];
	const char *value;
	va_list args;
	FILE *file;

	va_start(args, path_format);
	vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);
	file = fopen(path, "r");
	if (!file)
		fail_at(path, 0, "open");
	do {
		if (!fgets(line, sizeof(line), file))
			fail_at(path, 0, key);
	} while (strncmp(line, key, strlen(key)) != 0);
	fclose(file);
	line[strcspn(line, "\n")] = 0;
	value = line + strlen(key);
	return value + strspn(value, " \t");
}

void cgroup_enter(const char *cgroup, pid_t pid)
{
	char path[PATH_MAX];

	must(!write_file(CGROUP("cgroup.subtree_control"), "+memory"));
	must(!mkdir(cgroup, 0755) || errno == EEXIST);
	snprintf(path, sizeof(path), "%s/cgroup.procs", cgroup);
	must(!write_file(path, "%d", pid));
}

static int pass_fd(int socket, int fd)
{
	union {
		char space[CMSG_SPACE(sizeof(int))];
		struct cmsghdr header;
	} control = { .header = { .cmsg_len = CMSG_LEN(sizeof(int)),
				  .cmsg_level = SOL_SOCKET,
				  .cmsg_type = SCM_RIGHTS } };
	char byte = 0;
	struct msghdr message = {
		.msg_iov = &(struct iovec){ &byte, 1 },
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};

	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	must((fd < 0 ? recvmsg(socket, &message, 0) : sendmsg(socket, &message, 0)) == 1);
	memcpy(&fd, CMSG_DATA(&control.header), sizeof(fd));
	return fd;
}

void send_fd(int socket, int fd)
{
	must(fd >= 0);
	pass_fd(socket, fd);
}

int receive_fd(int socket)
{
	return pass_fd(socket, -1);
}

int slow_page(void **page)
{
	const int fd = syscall(SYS_userfaultfd, O_CLOEXEC | O_NONBLOCK);
	struct uffdio_register area = { .range.len = getpagesize(),
					.mode = UFFDIO_REGISTER_MODE_MISSING };

	*page = mmap(NULL, area.range.len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		     0);
	must(fd >= 0 && *page != MAP_FAILED);
	area.range.start = (uintptr_t)*page;
	must(!ioctl(fd, UFFDIO_API, &(struct uffdio_api){ .api = UFFD_API }));
	must(!ioctl(fd, UFFDIO_REGISTER, &area));
	return fd;
}
