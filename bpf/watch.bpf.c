// SPDX-License-Identifier: GPL-2.0
/*
 * The watch probe; watch.h says what it reports. Each part below uses only those before it.
 *
 * Every process on the machine runs the hooks, so each begins with a look into a flat table, and
 * leaves the rest to functions that are not inlined. Most are global, because the verifier then
 * checks each once; that is also why they take slots and addresses as plain numbers.
 */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_endian.h>

#include "watch.h"

/* clang-format off */
#include "watch/kernel.h"
#include "watch/state.h"
#include "watch/describe.h"
#include "watch/stacks.h"
#include "watch/stretches.h"
#include "watch/turns.h"
#include "watch/scheduler.h"
#include "watch/samples.h"
#include "watch/waits.h"
#include "watch/files.h"
#include "watch/unread.h"
#include "watch/tasks.h"
/* clang-format on */

char LICENSE[] SEC("license") = "GPL";
