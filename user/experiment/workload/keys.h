/* SPDX-License-Identifier: GPL-2.0 */
/* The keys that only workloads have, and the spellings of their values. */
#ifndef EXPERIMENT_WORKLOAD_KEYS_H
#define EXPERIMENT_WORKLOAD_KEYS_H

#include "workload.h"

extern const struct key global_keys[]; /* of struct workload */
extern const struct key loop_keys[];
extern const struct key sender_keys[];
extern const struct key hog_keys[];
extern const struct key section_keys[]; /* beside item_keys[] */

extern const char *const class_names[CLASS_RR + 1];
extern const char *const sender_type_names[SENDER_THREAD + 1];
extern const char *const arrival_names[ARRIVAL_BURST + 1];

#endif
