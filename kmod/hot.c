// SPDX-License-Identifier: GPL-2.0
/*
 * What every enter and every post runs, compiled as one unit so that it can be flattened. A call
 * costs up to 20 instructions here, and there would be 30. What is left out stays a call.
 */
#include "core/enter.c"
#include "core/event.c"
#include "core/journal.c"
#include "core/lease.c"
#include "core/outside.c"
#include "core/pick.c"
#include "core/status.c"
#include "core/submit.c"
#include "core/watch.c"

#include "enter.c"
#include "port.c"
#include "wake.c"
/* Last, because it defines the tracepoints. */
#include "event.c"
