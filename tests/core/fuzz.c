// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's entry: the core, under the in-process or the simulated engine, against the model. */
#include <stdlib.h>
#include <string.h>

#include "simulated.h"
#include "trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct subject subjects[] = {
		{ "simulated", SIMULATED },
		{ "user", &library_ops, EVSCHED_ENGINE_USER, .late_wake_ups = true },
	};
	struct subject subject;
	struct code code = { .size = size };

	if (size < RECORD || size > MAX_CODE)
		return 0;
	memcpy(code.bytes, data, size);
	/* The header's last two bytes are free. */
	subject = subjects[data[RECORD - 2] % ARRAY_SIZE(subjects)];
	subject.observation = data[RECORD - 1] % (FLICKERING + 1);
	expect(&code, &subject);
	if (!agrees(&subject)) {
		explain(&code, &subject, stderr);
		abort();
	}
	return 0;
}
