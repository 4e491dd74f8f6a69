// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "files.h"

#define AUTOBIND_LENGTH 5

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
	struct phrase words = phrase("%s", path->whole ? "" : "..");

	for (uint32_t i = path->depth; i--;)
		words = phrase("%s/%.*s", words.text, WATCH_PATH_PART, path->parts[i]);
	return path->depth ? words : phrase("%s", path->whole ? "/" : "");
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

static struct phrase peer_words(const struct watch_file *file)
{
	struct in6_addr address;
	char text[INET6_ADDRSTRLEN];

	if (file->kind == WATCH_SOCKET && file->peer_pid && unix_path(file).text[0])
		return phrase("pid %u", file->peer_pid);
	if (file->kind != WATCH_SOCKET || !is_inet(file) || !file->peer_port)
		return (struct phrase){ "" };
	memcpy(&address, file->peer, sizeof(address));
	if (file->family == AF_INET6 && !IN6_IS_ADDR_V4MAPPED(&address))
		return phrase("[%s]:%u", inet_ntop(AF_INET6, &address, text, sizeof(text)),
			      file->peer_port);
	return phrase("%s:%u",
		      inet_ntop(AF_INET, file->peer + (file->family == AF_INET ? 0 : 12), text,
				sizeof(text)),
		      file->peer_port);
}

static const char *kind_words(const struct watch_file *file)
{
	static const char *const kinds[] = {
		[WATCH_NO_FILE] = "",	     [WATCH_SOCKET] = "socket",
		[WATCH_PIPE] = "pipe",	     [WATCH_EVENTFD] = "eventfd",
		[WATCH_TIMERFD] = "timerfd", [WATCH_EPOLL] = "epoll",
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

void describe_item(const struct watch_file *file, char label[EVSCHED_LABEL_SIZE],
		   struct notes *notes)
{
	const char *verb = file->listens ? "accept" : "read";
	const struct phrase path = unix_path(file);
	struct phrase words = phrase("%s on %s", verb, service_words(file, path.text).text);

	if (strlen(words.text) >= EVSCHED_LABEL_SIZE) {
		notes_add(notes, NOTE_FILE, path.text);
		words = phrase("%s on %s", verb, service_words(file, basename(path.text)).text);
	}
	memcpy(label, words.text, strnlen(words.text, EVSCHED_LABEL_SIZE - 1));
	notes_add(notes, NOTE_PEER, peer_words(file).text);
}

static struct phrase file_words(const struct watch_stretch *stretch)
{
	const struct watch_file *file = &stretch->file;
	const struct phrase peer = peer_words(file);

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
