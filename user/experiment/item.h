/* SPDX-License-Identifier: GPL-2.0 */
/* Items as users write them: KIND:LABEL[,KEY=VALUE]..., or a section of a workload. */
#ifndef EXPERIMENT_ITEM_H
#define EXPERIMENT_ITEM_H

#include <evsched.h>

#include "util/keys.h"

#define ITEM_TEXT_MAX 1024
#define ITEM_WORK_MAX (3600 * EVSCHED_SEC)

/* The rows of item_keys[], and so the first bits of &item_spec.given. */
enum item_key {
	ITEM_KIND,
	ITEM_PRIO,
	ITEM_CONTINUATION,
	ITEM_AFTER,
	ITEM_EVERY,
	ITEM_WORK,
	ITEM_SLEEP,
	ITEM_KEY,
	ITEM_TIMEOUT,
	ITEM_DEADLINE,
	ITEM_PAYLOAD,
	ITEM_KEYS
};

/**
 * struct item_spec - an item and how to post it; all zero is a normal task
 * @item: label, kind, prio and deadline_us. The poster sets fn.
 * @continuation: item_finish() folds it into @item
 * @after: a task's delay; item_finish() makes it @every if only that was given
 * @every: a task's period, or 0
 * @work: CPU time that its callback uses
 * @sleep: time that its callback then sleeps
 * @key: a keyed job's key
 * @timeout: an idle callback's timeout, or 0
 * @payload: for the handler of another program's loop
 * @given: the keys that were set
 */
struct item_spec {
	struct evsched_item item;
	bool continuation;
	uint64_t after;
	uint64_t every;
	struct range work;
	struct range sleep;
	uint64_t key;
	uint64_t timeout;
	uint64_t payload;
	uint64_t given;
};

extern const struct key item_keys[];

static inline bool item_has(const struct item_spec *spec, enum item_key key)
{
	return spec->given >> key & 1;
}

/* Reads a whole item. These three return 0, or -EINVAL with the cause in @error. */
int item_parse(struct item_spec *spec, const char *text, struct error *error);

/*
 * The steps of item_parse(), for a zeroed spec, before and after key_set() with item_keys[].
 * item_finish() checks that the keys suit the kind.
 */
int item_set_label(struct item_spec *spec, const char *label, struct error *error);
int item_finish(struct item_spec *spec, struct error *error);

/* The first key given that the kind does not take, or NULL. */
const struct key *item_misfit(const struct item_spec *spec);

/* Posts it by the call that its keys ask for, and returns what that call does. */
int64_t item_post(struct evsched_loop *loop, const struct item_spec *spec, void *arg);

/* The same item as a message for a port, with @spec's payload. */
void item_message(const struct item_spec *spec, struct evsched_message *message);

#endif
