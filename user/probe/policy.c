// SPDX-License-Identifier: GPL-2.0
#include "policy.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bpf.h"
#include "edf.skel.h"
#include "fair.skel.h"
#include "sjf.skel.h"
#include "util/message.h"
#include "util/suggest.h"

/* What evsched_policy.h puts into every policy. */
#define LOOP_SECTION ".rodata.evsched"
#define PROGRAM	     "evsched_policy"

struct policy {
	struct bpf_object *object;
	struct bpf_link *link;
};

static const struct {
	const char *name;
	const void *(*bytes)(size_t *size);
} built_in[] = {
	{ "edf", edf_bpf__elf_bytes },
	{ "fair", fair_bpf__elf_bytes },
	{ "sjf", sjf_bpf__elf_bytes },
};

static int open_file(struct bpf_object **object, const char *path, const char *likely)
{
	struct stat st;

	if (stat(path, &st) || access(path, R_OK)) {
		if (errno != ENOENT || strpbrk(path, "./"))
			return fail(STATUS_BAD_INPUT, "cannot read policy '%s': %s", path,
				    strerror(errno));
		if (strchr(path, ',')) {
			fail(STATUS_BAD_INPUT, "a loop has one policy, not '%s'", path);
			hint("'evsched run --sweep global.policy=%s' compares them", path);
			return STATUS_BAD_INPUT;
		}
		if (likely)
			return fail(STATUS_BAD_INPUT, "unknown policy '%s'; did you mean '%s'?",
				    path, likely);
		fail(STATUS_BAD_INPUT, "unknown policy '%s'", path);
		hint("give edf, fair, sjf or a file such as mine.bpf.o");
		return STATUS_BAD_INPUT;
	}
	if (!S_ISREG(st.st_mode))
		return fail(STATUS_BAD_INPUT, "policy '%s' is not a regular file", path);

	*object = bpf_object__open_file(path, NULL);
	if (*object)
		return STATUS_OK;
	fail(STATUS_BAD_INPUT, "policy '%s' is not a usable BPF object", path);
	bpf_print_log();
	hint("compile its source with clang -target bpf -O2 -g -c");
	return STATUS_BAD_INPUT;
}

static int open_object(struct bpf_object **object, const char *name)
{
	struct suggestion suggestion = { .word = name };

	bpf_quiet();
	for (size_t i = 0; i < ARRAY_SIZE(built_in); i++) {
		LIBBPF_OPTS(bpf_object_open_opts, options, .object_name = built_in[i].name);
		const void *bytes;
		size_t size;

		suggest(&suggestion, built_in[i].name);
		if (strcasecmp(name, built_in[i].name) != 0)
			continue;
		bytes = built_in[i].bytes(&size);
		*object = must(bpf_object__open_mem(bytes, size, &options));
		return STATUS_OK;
	}
	return open_file(object, name, suggestion.best);
}

/* A program without the header's filter would answer for other people's loops too. */
static int open_confined(struct policy *policy, const char *name, uint64_t loop)
{
	struct bpf_map *map;
	int status = open_object(&policy->object, name);

	if (status)
		return status;
	map = bpf_object__find_map_by_name(policy->object, LOOP_SECTION);
	if (!map || bpf_map__set_initial_value(map, &loop, sizeof(loop)) ||
	    !bpf_object__find_program_by_name(policy->object, PROGRAM)) {
		fail(STATUS_BAD_INPUT, "'%s' is a BPF object, but not a policy", name);
		hint("its source must include <evsched_policy.h>, which confines it to one loop");
		return STATUS_BAD_INPUT;
	}
	return STATUS_OK;
}

static int attach(struct policy *policy, const char *name, struct evsched_loop *loop)
{
	int err = bpf_object__load(policy->object);

	if (err == -EPERM || err == -ENOSYS || err == -ENOMEM)
		return bpf_failed("a policy", err);
	if (err) {
		fail(STATUS_BAD_INPUT, "the kernel refused policy '%s'", name);
		bpf_print_log();
		return STATUS_BAD_INPUT;
	}

	policy->link =
		bpf_program__attach(bpf_object__find_program_by_name(policy->object, PROGRAM));
	if (!policy->link && errno == EINVAL)
		return fail(STATUS_BAD_INPUT,
			    "policy '%s' reaches past the end of struct evsched_policy_ctx", name);
	if (!policy->link)
		return bpf_failed("a policy", -errno);

	err = evsched_set(loop, EVSCHED_SET_POLICY, 1);
	if (err)
		return fail(STATUS_LACKING, "cannot hand the loop to policy '%s': %s", name,
			    strerror(-err));
	return STATUS_OK;
}

int policy_attach(struct policy **policy, const char *name, struct evsched_loop *loop)
{
	int status;

	*policy = must(calloc(1, sizeof(**policy)));
	status = open_confined(*policy, name, evsched_loop_id(loop));
	if (!status && evsched_loop_engine(loop) != EVSCHED_ENGINE_KERNEL) {
		status = fail(STATUS_LACKING, "a policy needs the kernel engine");
		hint("load the module, and leave out --engine user");
	}
	if (!status)
		status = attach(*policy, name, loop);
	if (status) {
		policy_detach(*policy);
		*policy = NULL;
	}
	return status;
}

int policy_check(const char *name)
{
	struct policy policy = {};
	int status = open_confined(&policy, name, 0);

	bpf_object__close(policy.object);
	return status;
}

void policy_detach(struct policy *policy)
{
	if (!policy)
		return;
	bpf_link__destroy(policy->link);
	bpf_object__close(policy->object);
	free(policy);
}
