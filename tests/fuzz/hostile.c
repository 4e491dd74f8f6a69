// SPDX-License-Identifier: GPL-2.0
/* Whatever an owner or a sender writes to a loop's memory, the core keeps its books. */
#include "../core/hostile.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	run_hostile(data, size);
	return 0;
}
