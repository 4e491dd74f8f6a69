// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's entry: the core, under the in-process engine, against the model. */
#include <stdlib.h>
#include <string.h>

#include "trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct subject subject = { "user", &library_ops, EVSCHED_ENGINE_USER, UNOBSERVED };
	struct code code = { .size = size };

	if (size < RECORD || size > MAX_CODE)
		return 0;
	memcpy(code.bytes, data, size);
	/* The header's last byte is free. */
	subject.observation = data[RECORD - 1] % (FLICKERING + 1);
	expect(&code);
	if (!agrees(&subject)) {
		explain(&code, &subject, stderr);
		abort();
	}
	return 0;
}
