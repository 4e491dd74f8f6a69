// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/openat2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "process.h"
#include "probe/thread.h"
#include "util/file.h"
#include "util/stop.h"

#define MAPPINGS_MAX 65536

static struct process *processes;

/* Opening a device or a pipe could block or act, so this looks first. It takes @path_fd. */
static int open_regular(int path_fd, struct stat *status)
{
	int fd = -1;

	if (path_fd < 0)
		return -1;
	if (!fstat(path_fd, status) && S_ISREG(status->st_mode))
		fd = open(phrase("/proc/self/fd/%d", path_fd).text,
			  O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	close(path_fd);
	return fd;
}

static int open_in_root(const struct process *process, const char *path)
{
	const struct open_how how = {
		.flags = O_PATH | O_CLOEXEC | O_NOFOLLOW,
		.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS,
	};
	const int root = openat(process->directory, "root", O_PATH | O_CLOEXEC);
	const int fd = root < 0 ? -1 : (int)syscall(SYS_openat2, root, path, &how, sizeof(how));

	if (root >= 0)
		close(root);
	return fd;
}

/* map_files leads to the very file that is mapped, even if it has been replaced since. */
static struct object *open_mapped(const struct process *process, const struct mapping *mapping,
				  char *path)
{
	const struct phrase link = phrase("map_files/%" PRIx64 "-%" PRIx64, mapping->start,
					  mapping->end);
	char *deleted = strstr(path, " (deleted)");
	struct stat status;
	int fd;

	if (!strcmp(path, "[vdso]"))
		return object_vdso(mapping->end - mapping->start);
	if (!mapping->inode)
		return NULL;
	fd = open_regular(openat(process->directory, link.text, O_PATH | O_CLOEXEC), &status);
	if (deleted)
		*deleted = '\0';
	return fd < 0 ? NULL : object_open(fd, basename(path));
}

static bool read_mapping(const struct process *process, char *line, struct mapping *mapping)
{
	const struct mapping *old;
	uint64_t offset, address;
	int path = 0;

	*mapping = (struct mapping){};
	if (!memmem(line, strnlen(line, sizeof("0123456789abcdef-0123456789abcdef r-x")), "x", 1) ||
	    sscanf(line, "%" SCNx64 "-%" SCNx64 " %*s %" SCNx64 " %*s %" SCNu64 " %n",
		   &mapping->start, &mapping->end, &offset, &mapping->inode, &path) != 4)
		return false;
	old = process_mapping(process, mapping->start);
	if (old && old->start == mapping->start && old->inode == mapping->inode) {
		mapping->object = object_hold(old->object);
		mapping->bias = old->bias;
		return true;
	}
	mapping->object = open_mapped(process, mapping, trim_blanks(line + path));
	if (mapping->object && object_address(mapping->object, offset, &address)) {
		mapping->bias = mapping->start - address;
	} else {
		object_put(mapping->object);
		mapping->object = NULL;
	}
	return true;
}

static void free_mappings(struct process *process)
{
	for (size_t i = 0; i < process->count; i++)
		object_put(process->mappings[i].object);
	free(process->mappings);
}

/* A process that has gone, or runs another program, lists none. Then the old ones stay. */
static void read_mappings(struct process *process)
{
	struct mapping *mappings = NULL, mapping;
	size_t count = 0, size = 0;
	char *line = NULL;

	rewind(process->maps);
	while (count < MAPPINGS_MAX && getline(&line, &size, process->maps) > 0) {
		if (!read_mapping(process, line, &mapping))
			continue;
		mappings = must_grow(mappings, count, sizeof(mapping));
		mappings[count++] = mapping;
	}
	free(line);
	if (!count)
		return;
	free_mappings(process);
	process->mappings = mappings;
	process->count = count;
}

/* The last of a process's ids is the one in its own namespace. */
static unsigned long own_pid(const struct process *process)
{
	const struct phrase ids = read_fact(phrase("/proc/%u/status", process->pid).text, "NSpid");

	return strtoul(strrchr(ids.text, '\t') ?: ids.text, NULL, 10);
}

/* Anybody can write to /tmp, and an earlier process may have had this id. */
static void open_perf_map(struct process *process)
{
	const struct phrase path = phrase("/tmp/perf-%lu.map", own_pid(process));
	struct stat map, owner;
	struct thread thread;
	const int fd = open_regular(open_in_root(process, path.text), &map);

	if (fd < 0)
		return;
	if (!fstat(process->directory, &owner) && map.st_uid == owner.st_uid && map.st_nlink == 1 &&
	    thread_read(&thread, process->pid) && map.st_mtime >= thread.began - 1)
		process->perf_map = perf_map_new(fd);
	else
		close(fd);
}

void process_refresh(struct process *process, uint64_t age)
{
	const uint64_t now = monotonic_now();

	if (!process->maps || now - process->read_at < age)
		return;
	process->read_at = now;
	read_mappings(process);
	if (!process->perf_map)
		open_perf_map(process);
	if (process->perf_map)
		perf_map_update(process->perf_map);
}

const struct mapping *process_mapping(const struct process *process, uint64_t address)
{
	size_t low = 0, high = process->count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (address < process->mappings[middle].start)
			high = middle;
		else if (address >= process->mappings[middle].end)
			low = middle + 1;
		else
			return &process->mappings[middle];
	}
	return NULL;
}

/* The first object to have a runtime's variable is the interpreter, and is asked for the others. */
static uint64_t find_symbol(void *arg, const char *name)
{
	struct process *process = arg;

	for (size_t i = 0; i < process->count; i++) {
		const struct mapping *mapping = &process->mappings[i];
		uint64_t address;

		if (!mapping->object ||
		    (process->interpreter && mapping->object != process->interpreter))
			continue;
		address = object_symbol(mapping->object, name);
		if (address) {
			process->interpreter = mapping->object;
			return address + mapping->bias;
		}
	}
	return 0;
}

static void detect_runtime(struct process *process)
{
	static struct phrase said;
	struct runtime *runtime = &process->runtime;

	if (!python_detect(runtime, find_symbol, process))
		v8_detect(runtime, find_symbol, process);
	if (runtime->unknown.text[0] && strcmp(said.text, runtime->unknown.text) != 0) {
		said = runtime->unknown;
		remark("pid %u runs %s, whose functions this evsched cannot name; its stacks have "
		       "native frames only",
		       process->pid, said.text);
	}
}

/* Both files stay bound to the program that the process runs now. */
static void open_process(struct process *process)
{
	static uint64_t last_id;
	static bool said;
	int maps;

	process->directory = open(phrase("/proc/%u", process->pid).text, O_PATH | O_CLOEXEC);
	process->runtime.memory.id = ++last_id;
	process->runtime.memory.fd = openat(process->directory, "mem", O_RDONLY | O_CLOEXEC);
	if (process->runtime.memory.fd < 0 && (errno == EACCES || errno == EPERM) && !said) {
		said = true;
		remark("cannot read the memory of pid %u, so its functions have no names: that takes "
		       "root, or CAP_SYS_PTRACE and CAP_CHECKPOINT_RESTORE",
		       process->pid);
	}
	maps = openat(process->directory, "maps", O_RDONLY | O_CLOEXEC);
	if (maps >= 0)
		process->maps = must(fdopen(maps, "r"));
	process_refresh(process, 0);
	detect_runtime(process);
}

static bool still_runs_its_program(const struct process *process)
{
	char byte;

	return process->count &&
	       pread(process->runtime.memory.fd, &byte, 1, (off_t)process->mappings[0].start) != 0;
}

struct process *process_get(uint32_t pid)
{
	struct process *process = processes;

	while (process && process->pid != pid)
		process = process->next;
	if (!process || !still_runs_its_program(process)) {
		process = must(calloc(1, sizeof(*process)));
		process->pid = pid;
		process->next = processes;
		processes = process;
		open_process(process);
	}
	process->users++;
	return process;
}

void process_put(struct process *process)
{
	struct process **link = &processes;

	if (!process || --process->users)
		return;
	while (*link != process)
		link = &(*link)->next;
	*link = process->next;
	free_mappings(process);
	perf_map_free(process->perf_map);
	if (process->maps)
		fclose(process->maps);
	close(process->runtime.memory.fd);
	close(process->directory);
	free(process);
}
