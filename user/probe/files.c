// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "files.h"
#include "util/put.h"

#define AUTOBIND_LENGTH 5
#define SERVICES	64

static const char *const syscalls[] = {
#include "syscalls.h"
};

/* The calls that can sleep and whose first argument is a descriptor. The probe has resolved poll's. */
static const char with_file[] =
	" read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 recvfrom recvmsg"
	" recvmmsg sendto sendmsg sendmmsg accept accept4 connect poll ppoll fsync fdatasync flock"
	" fcntl ioctl sendfile splice getdents64 ftruncate fallocate sync_file_range fstat ";

struct phrase path_words(const struct watch_path *path)
{
	char text[sizeof(path->parts) + sizeof("..")], *p = put(text, path->whole ? "" : "..");

	for (uint32_t i = path->depth; i--;)
		p = mempcpy(put(p, "/"), path->parts[i],
			    strnlen(path->parts[i], WATCH_PATH_PART - 1));
	if (!path->depth)
		p = put(text, path->whole ? "/" : "");
	*p = '\0';
	/* The end of a path says the most. */
	if (p - text > NOTE_MAX)
		memcpy(p - NOTE_MAX, "..", 2);
	return phrase("%s", p - text > NOTE_MAX ? p - NOTE_MAX : text);
}

/* The kernel gives a socket that has no name of its own a new one, which would be a new group. */
static struct phrase unix_path(const struct watch_file *file)
{
	const char *abstract = file->path + 1;

	if (file->path[0])
		return phrase("%s", file->path);
	if (!*abstract || (strlen(abstract) == AUTOBIND_LENGTH &&
			   strspn(abstract, "0123456789abcdef") == AUTOBIND_LENGTH))
		return (struct phrase){ "" };
	return phrase("@%s", abstract);
}

static bool is_inet(const struct watch_file *file)
{
	return file->family == AF_INET || file->family == AF_INET6;
}

struct peer_words {
	char text[INET6_ADDRSTRLEN + sizeof("[]:65535")];
};

/* This runs for every read, and inet_ntop() would take longer than all the rest. */
static struct peer_words peer_words(const struct watch_file *file)
{
	struct peer_words words = {};
	struct in6_addr address;
	char *p = words.text;

	if (file->kind == WATCH_SOCKET && file->peer_pid && (file->path[0] || file->path[1]))
		put_number(put(p, "pid "), file->peer_pid);
	if (file->kind != WATCH_SOCKET || !is_inet(file) || !file->peer_port)
		return words;
	memcpy(&address, file->peer, sizeof(address));
	if (file->family == AF_INET6 && !IN6_IS_ADDR_V4MAPPED(&address)) {
		*p++ = '[';
		p = put(p + strlen(inet_ntop(AF_INET6, &address, p, INET6_ADDRSTRLEN)), "]:");
	} else {
		for (int i = 0; i < 4; i++) {
			p = put_number(p, file->peer[(file->family == AF_INET ? 0 : 12) + i]);
			*p++ = i < 3 ? '.' : ':';
		}
	}
	put_number(p, (uint16_t)file->peer_port);
	return words;
}

static const char *kind_words(const struct watch_file *file)
{
	static const char *const kinds[] = {
		[WATCH_NO_FILE] = "",	       [WATCH_SOCKET] = "socket",   [WATCH_PIPE] = "pipe",
		[WATCH_EVENTFD] = "eventfd",   [WATCH_TIMERFD] = "timerfd", [WATCH_EPOLL] = "epoll",
		[WATCH_IO_URING] = "io_uring", [WATCH_OTHER_FILE] = "",
	};

	if (file->kind == WATCH_SOCKET && file->family == AF_UNIX)
		return "unix";
	if (file->kind == WATCH_SOCKET && is_inet(file) && file->protocol == IPPROTO_UDP)
		return "udp";
	if (file->kind == WATCH_SOCKET && is_inet(file) &&
	    (file->protocol == IPPROTO_TCP || file->protocol == IPPROTO_MPTCP))
		return "tcp";
	return kinds[file->kind];
}

/* "tcp :8080" for a service's own socket, and "tcp to :5432" for a client's. */
static struct phrase service_words(const struct watch_file *file, const char *path)
{
	const char *kind = kind_words(file), *side = file->serves ? "" : " to";

	if (file->kind != WATCH_SOCKET)
		return phrase("%s", kind);
	if (file->family == AF_UNIX)
		return *path ? phrase("unix%s %s", side, path) : phrase("unix socket");
	if (is_inet(file) && (file->serves || file->peer_port))
		return phrase("%s%s :%u", kind, side, file->serves ? file->port : file->peer_port);
	return phrase("%s", kind);
}

/* The label of a service's items, which holds only the end of a long path. */
struct service {
	struct watch_file file;
	char label[EVSCHED_LABEL_SIZE];
	struct phrase long_path;
};

static void name_service(struct service *service, const struct watch_file *file)
{
	const char *verb = file->listens ? "accept" : "read";
	const struct phrase path = unix_path(file);
	struct phrase words = phrase("%s on %s", verb, service_words(file, path.text).text);

	*service = (struct service){ .file = *file };
	if (strlen(words.text) >= EVSCHED_LABEL_SIZE) {
		service->long_path = path;
		words = phrase("%s on %s", verb, service_words(file, basename(path.text)).text);
	}
	memcpy(service->label, words.text, strnlen(words.text, EVSCHED_LABEL_SIZE - 1));
}

void describe_item(const struct watch_file *file, char label[EVSCHED_LABEL_SIZE],
		   struct notes *notes)
{
	static struct service services[SERVICES];
	struct watch_file common = *file;
	struct service *service;

	memset(common.peer, 0, sizeof(common.peer));
	common.peer_pid = 0;
	if (file->serves)
		common.peer_port = 0;
	else
		common.port = 0;
	service = &services[(2 * (common.kind + common.port + common.peer_port) + common.listens) %
			    SERVICES];
	if (memcmp(&service->file, &common, sizeof(common)) != 0)
		name_service(service, &common);
	memcpy(label, service->label, EVSCHED_LABEL_SIZE);
	if (notes && service->long_path.text[0])
		notes_add(notes, NOTE_FILE, service->long_path.text);
	if (notes)
		notes_add(notes, NOTE_PEER, peer_words(file).text);
}

static struct phrase file_words(const struct watch_stretch *stretch)
{
	const struct watch_file *file = &stretch->file;
	const struct peer_words peer = peer_words(file);

	if (file->kind == WATCH_OTHER_FILE)
		return path_words(&stretch->path);
	if (file->kind == WATCH_NO_FILE)
		return (struct phrase){ "" };
	if (is_inet(file) && !file->serves && *peer.text)
		return phrase("%s to %s", kind_words(file), peer.text);
	return phrase("%s%s%s", service_words(file, unix_path(file).text).text,
		      file->serves && *peer.text ? " from " : "", file->serves ? peer.text : "");
}

void describe_sleep(const struct watch_stretch *stretch, struct notes *notes)
{
	const char *name = (size_t)stretch->syscall < ARRAY_SIZE(syscalls) ?
				   syscalls[stretch->syscall] :
				   NULL;

	if (stretch->syscall < 0)
		return;
	notes_add(notes, NOTE_CALL, name ?: phrase("syscall_%d", stretch->syscall).text);
	if (name && strstr(with_file, phrase(" %s ", name).text))
		notes_add(notes, NOTE_FILE, file_words(stretch).text);
}
