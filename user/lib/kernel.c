// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The kernel engine: descriptors and ioctls. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine.h"

struct kernel {
	struct evl_engine engine;
	int reader;
};

/* A static program has no use for these, and must not be made to link them. */
#pragma weak dlopen
#pragma weak dlsym

/* The module's clock, without the C library's wrapper where the two take the same arguments. */
evl_gettime evl_kernel_clock(void)
{
	bool direct = sizeof(long) == 8 && dlopen && dlsym;
	void *vdso = direct ? dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD) : NULL;

	return (vdso ? (evl_gettime)dlsym(vdso, "__vdso_clock_gettime") : NULL) ?: clock_gettime;
}

static long checked(long result)
{
	return result < 0 ? -errno : result;
}

static int ask_device(unsigned long command, void *request)
{
	int device = open(EVSCHED_DEVICE, O_RDWR | O_CLOEXEC);
	int fd;

	/* A node that has outlived its module is no device either. */
	if (device < 0)
		return errno == ENODEV || errno == ENXIO ? -ENOENT : -errno;
	fd = (int)checked(ioctl(device, command, request));
	close(device);
	if (fd == -ENOTTY)
		return -EPROTO;
	return fd == -ENOENT ? -ESRCH : fd;
}

int evl_open_by_name(unsigned long command, const char *loop, uint32_t bytes, uint32_t flags)
{
	struct evsched_open request = { .flags = flags, .bytes = bytes };

	if (!*loop)
		return -EINVAL;
	if (evsched_label(request.name, loop))
		return -ENAMETOOLONG;
	if (!loop[strspn(loop, "0123456789")]) {
		request.id = strtoull(loop, NULL, 10);
		if (request.id)
			memset(request.name, 0, sizeof(request.name));
	}
	return ask_device(command, &request);
}

static long call_port(struct evsched_port *port, unsigned long command, void *arg)
{
	return checked(ioctl(port->fd, command, arg));
}

static void close_port(struct evsched_port *port)
{
	close(port->fd);
}

void evl_kernel_port(struct evsched_port *port, int fd)
{
	port->call = call_port;
	port->close = close_port;
	port->fd = fd;
}

static long call(struct evl_engine *engine, unsigned long command, unsigned long arg)
{
	return checked(ioctl(engine->fd, command, arg));
}

static int open_port(struct evl_engine *engine, struct evsched_port *port, uint32_t flags)
{
	struct evsched_open request = { .flags = flags };

	evl_kernel_port(port, (int)call(engine, EVSCHED_IOC_PORT, (uintptr_t)&request));
	return port->fd < 0 ? port->fd : 0;
}

/* The module notices by itself when it is polled. */
static void embed(struct evl_engine *engine)
{
	(void)engine;
}

static int observe(struct evl_engine *engine, size_t events)
{
	struct kernel *kernel = (struct kernel *)engine;
	struct evsched_open request = { .flags = EVSCHED_OPEN_NONBLOCK };
	size_t bytes = events * sizeof(struct evsched_event);

	if (kernel->reader >= 0)
		close(kernel->reader);
	kernel->reader = -1;
	if (!events)
		return 0;
	request.bytes = bytes < EVSCHED_READER_BYTES_MAX ? bytes : EVSCHED_READER_BYTES_MAX;
	kernel->reader = (int)call(engine, EVSCHED_IOC_READER, (uintptr_t)&request);
	return kernel->reader < 0 ? kernel->reader : 0;
}

static size_t read_events(struct evl_engine *engine, struct evsched_event *events, size_t most)
{
	ssize_t bytes = read(((struct kernel *)engine)->reader, events, most * sizeof(*events));

	return bytes < 0 ? 0 : bytes / sizeof(*events);
}

static void close_kernel(struct evl_engine *engine)
{
	observe(engine, 0);
	munmap(engine->shared, engine->bytes);
	close(engine->fd);
	free(engine);
}

int evl_open_kernel(struct evl_engine **engine, const struct evsched_create *config)
{
	static const struct evl_engine_ops ops = {
		.kind = EVSCHED_ENGINE_KERNEL,
		.call = call,
		.open_port = open_port,
		.embed = embed,
		.observe = observe,
		.read_events = read_events,
		.close = close_kernel,
	};
	struct evsched_create request = *config;
	int fd = ask_device(EVSCHED_IOC_CREATE, &request);
	struct evsched_shared *shared;
	struct kernel *kernel;

	if (fd < 0)
		return fd;
	kernel = malloc(sizeof(*kernel));
	shared = kernel ? mmap(NULL, request.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) :
			  MAP_FAILED;
	if (shared == MAP_FAILED) {
		int error = -errno;

		free(kernel);
		close(fd);
		return error;
	}
	*kernel = (struct kernel){ .engine = { &ops, shared, request.bytes, fd }, .reader = -1 };
	*engine = &kernel->engine;
	return 0;
}
