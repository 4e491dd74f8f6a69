/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The latest own job of each key. Nothing is removed when a job starts, which keeps that free. */
#ifndef EVSCHED_LIB_KEYS_H
#define EVSCHED_LIB_KEYS_H

#include "core/base.h"

struct evl_key {
	u64 key;
	s64 id; /* 0 in an empty place */
};

struct evl_keys {
	struct evl_key *places;
	size_t size, used;
};

#endif
