// SPDX-License-Identifier: GPL-2.0
/* Exact answers from the parsers and printers in user/util. */
#include <stdlib.h>
#include <string.h>

#include "experiment/item.h"
#include "trace/event.h"
#include "util/escape.h"
#include "util/put.h"

static bool failed;

static void expect_text(const char *input, const char *got, const char *wanted)
{
	if (strcmp(got, wanted) != 0) {
		printf("# %s: got %s, wanted %s\n", escape_label(input, ESCAPE_TERMINAL).text, got,
		       wanted);
		failed = true;
	}
}

/* Each row is an input, and the value or a part of the error. */
static void expect_rows(value_parser parse, const char *const (*rows)[2], size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct error error = {};
		union {
			uint64_t number;
			double rate;
		} value = {};

		if (parse(rows[i][0], &value, &error)) {
			if (strstr(error.text, rows[i][1]) && !value.number)
				continue;
		} else if (parse == parse_rate) {
			snprintf(error.text, sizeof(error.text), "=%g", value.rate);
		} else {
			snprintf(error.text, sizeof(error.text), "=%llu", (__u64)value.number);
		}
		expect_text(rows[i][0], error.text, rows[i][1]);
	}
}

static void times(void)
{
	static const char *const rows[][2] = {
		{ "0", "=0" },
		{ "7ns", "=7" },
		{ ".5us", "=500" },
		{ " 1.5 MS\r", "=1500000" },
		{ "2\xc2\xa0\xc2\xb5s", "=2000" },
		{ "2\xce\xbcS", "=2000" },
		{ "2\xb5s", "=2000" },
		{ "16.6666667ms", "=16666667" },
		{ "0.29s", "=290000000" },
		{ "1.5min", "=90000000000" },
		{ "9223372036854775807ns", "=9223372036854775807" },
		{ "9223372036854775808ns", "out of range" },
		{ "99999999999999999999999s", "out of range" },
		{ "18446744074s", "out of range" },
		{ "0.1ns", "less than a nanosecond" },
		{ "5", "no unit" },
		{ "5m", "unknown unit 'm'" },
		{ "1e3ms", "unknown unit" },
		{ "1,5ms", "comma" },
		{ "-5ms", "negative" },
		{ "nan", "not a time" },
		{ "1ms..2ms", "is a range" },
		{ " ", "missing" },
	};

	expect_rows(parse_time, rows, ARRAY_SIZE(rows));
}

static void rates(void)
{
	static const char *const rows[][2] = {
		{ "120/s", "=120" },	   { "0.5 / MS", "=500" },     { "30/min", "=0.5" },
		{ "60 hz", "=60" },	   { "2kHz", "=2000" },	       { "120", "write 120/s" },
		{ "0/s", "out of range" }, { "2/ns", "out of range" }, { "59,9/s", "comma" },
		{ "5/", "unknown unit" },  { "5ms", "unknown unit" },
	};

	expect_rows(parse_rate, rows, ARRAY_SIZE(rows));
}

static void numbers(void)
{
	static const char *const rows[][2] = {
		{ "010", "=10" },
		{ "0X10", "=16" },
		{ "18446744073709551615", "=18446744073709551615" },
		{ "18446744073709551616", "out of range" },
		{ "-1", "out of range" },
		{ "1,000", "comma" },
		{ "1.5", "not a whole number" },
		{ "0x", "not a whole number" },
	};

	expect_rows(parse_u64, rows, ARRAY_SIZE(rows));
}

static void printed_times(void)
{
	static const char *const rows[][2] = {
		{ "0", "0ns" },		 { "999ns", "999ns" },	   { "1us", "1.00us" },
		{ "9994ns", "9.99us" },	 { "9996ns", "10.0us" },   { "99960ns", "100us" },
		{ "999499ns", "999us" }, { "999500ns", "1.00ms" }, { "999s", "999s" },
		{ "1000s", "16.7min" },	 { "17h", "17.0h" },	   { "2400h", "100d" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct error error;
		uint64_t ns = 1;

		parse_time(rows[i][0], &ns, &error);
		expect_text(rows[i][0], time_text(ns).text, rows[i][1]);
	}
	expect_text("most", time_text(UINT64_MAX).text, "213504d");
	expect_text("size", size_text(1000).text, "0.98KiB");
}

static void digits(void)
{
	uint64_t power = 1;

	for (int i = 0; i < 64; i++, power *= 10) {
		const uint64_t values[] = { power - 1, power, 1ULL << i, UINT64_MAX >> i };

		for (size_t j = 0; j < ARRAY_SIZE(values); j++) {
			char got[32], wanted[32];

			*put_digits(got, values[j], 3, '0') = '\0';
			snprintf(wanted, sizeof(wanted), "%03llu", (__u64)values[j]);
			expect_text(wanted, got, wanted);
		}
	}
}

static void escapes(void)
{
	/* The input, then one column for each enum escape. */
	static const char *const rows[][4] = {
		{ "\xc3\xa9 a", "\xc3\xa9 a", "\"\xc3\xa9 a\"", "\xc3\xa9 a" },
		{ "\033\\", "\\x1b\\\\", "\"\\u001b\\\\\"", "\\x1b\\\\" },
		{ "\xc2\x9b", "\\xc2\\x9b", "\"\\u009b\"", "\\xc2\\x9b" },
		{ "\xe6\x97", "\\xe6\\x97", "\"\\ufffd\\ufffd\"", "\\xe6\\x97" },
		{ "\xc0\xaf", "\\xc0\\xaf", "\"\\ufffd\\ufffd\"", "\\xc0\\xaf" },
		{ "\xe2\x80\xa8", "\\xe2\\x80\\xa8", "\"\\u2028\"", "\\xe2\\x80\\xa8" },
		{ "<a&'>", "<a&'>", "\"\\u003ca&'>\"", "<a&'>" },
		{ " =1", " =1", "\" =1\"", "' =1" },
		{ "@\",", "@\",", "\"@\\\",\"", "\"'@\"\",\"" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		for (int how = 0; how <= ESCAPE_CSV; how++)
			expect_text(rows[i][0], escape_label(rows[i][0], how).text,
				    rows[i][how + 1]);
}

/* Under ASan, the worst labels and numbers must fit the printer's buffers. */
static void events_of_any_bytes(void)
{
	static const enum format formats[] = { FORMAT_TEXT, FORMAT_ORDER, FORMAT_JSONL };
	unsigned short seed[3] = { 1, 2, 3 };
	struct evsched_event events[4096];
	char *text;
	size_t size;

	for (size_t i = 0; i < sizeof(events); i++)
		((uint8_t *)events)[i] = i < sizeof(events) / 2 ? 0xff : nrand48(seed);
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		events[i].type = i % 14;
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		struct output out = { .file = open_memstream(&text, &size) };
		struct event_printer printer = { .out = &out, .format = formats[i], .all = true };
		char *valid;

		event_print(&printer, events, ARRAY_SIZE(events));
		fclose(out.file);
		valid = valid_utf8(text);
		failed |= strlen(text) != size || strcmp(valid, text) != 0 ||
			  strpbrk(text, "\033\r\b");
		free(valid);
		free(text);
	}
}

static void gaps(void)
{
	static const struct evsched_event gap = { .type = EVSCHED_EV_GAP, .seq = 5, .value = 9 };
	static const char *const wanted[FORMATS] = {
		[FORMAT_TEXT] = "# lost 9 events, from number 5\n",
		[FORMAT_ORDER] = "\\ lost 9 events\n",
		[FORMAT_JSONL] =
			"{\"seq\":5,\"time_ns\":0,\"type\":\"gap\",\"loop\":0,\"lost\":9}\n",
	};

	for (int format = 0; format < FORMATS; format++) {
		char text[128];
		struct output out = { .file = fmemopen(text, sizeof(text), "w") };
		struct event_printer printer = { .out = &out, .format = format, .started = true };

		event_print(&printer, &gap, 1);
		fclose(out.file);
		if (wanted[format])
			expect_text("gap", text, wanted[format]);
		failed |= printer.lost != 9;
	}
}

static void messages(void)
{
	static const char *const rows[][2] = {
		{ "task:a,prio=urgent,continuation=on,deadline=2ms", "a 0 5 0 2000 0 0" },
		{ "task:a:b=c,every=1ms", "a:b=c 0 0 0 0 1000000 1000000" },
		{ "task:a,every=1ms,after=0", "a 0 0 0 0 0 1000000" },
		{ "job:a,key=9", "a 1 0 8 0 0 9" },
		{ "idle:a,timeout=3us", "a 4 0 0 0 3000 0" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct evsched_message m;
		struct item_spec spec;
		struct error error;

		if (!item_parse(&spec, rows[i][0], &error)) {
			item_message(&spec, &m);
			error_set(&error, "%s %u %u %u %u %llu %llu", m.label, m.kind, m.prio,
				  m.flags, m.deadline_us, m.time, m.period);
		}
		expect_text(rows[i][0], error.text, rows[i][1]);
	}
}

int main(void)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} tests[] = {
		{ "times", times },
		{ "rates", rates },
		{ "numbers", numbers },
		{ "printed times", printed_times },
		{ "digits", digits },
		{ "escapes", escapes },
		{ "events of any bytes", events_of_any_bytes },
		{ "gaps show in every format", gaps },
		{ "items as messages", messages },
	};
	int status = 0;

	printf("1..%zu\n", ARRAY_SIZE(tests));
	for (size_t i = 0; i < ARRAY_SIZE(tests); i++) {
		failed = false;
		tests[i].run();
		printf("%sok %zu %s\n", failed ? "not " : "", i + 1, tests[i].name);
		status |= failed;
	}
	return status;
}
