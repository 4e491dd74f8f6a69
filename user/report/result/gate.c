// SPDX-License-Identifier: GPL-2.0
#include "gate.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "metric.h"
#include "util/suggest.h"
#include "util/words.h"

#define GATES_MAX 64
#define EVERY_ROW "*"

/* With @relative, @limit is a factor of the baseline's figure. @name points into @words. */
struct gate {
	const char *text;
	char words[128];
	const char *name;
	struct metric metric;
	bool above;
	bool or_equal;
	bool relative;
	double limit;
};

static struct gate gates[GATES_MAX];
static size_t nr_gates;

/* A name may have dots of its own, so the figure is the first tail that reads as one. */
static int parse_subject(struct gate *gate, char *subject, struct error *error)
{
	struct error later;

	error_set(error, "expected NAME.FIGURE, as in input.wait.p99 or main.missed_frames");
	for (char *first = strchr(subject, '.'), *dot = first; dot; dot = strchr(dot + 1, '.')) {
		if (metric_parse(&gate->metric, dot + 1, dot == first ? error : &later))
			continue;
		*dot = '\0';
		gate->name = subject;
		return 0;
	}
	return -EINVAL;
}

static int parse_limit(struct gate *gate, const char *text, struct error *error)
{
	uint64_t limit;
	char *end;

	if (strchr(text, '%')) {
		gate->relative = true;
		gate->limit = 1 + strtod(text, &end) / 100;
		if (!strchr("+-", *text) || end == text ||
		    strcmp(end + strspn(end, " "), "%") != 0 || !isfinite(gate->limit))
			return error_set(error, "expected a change such as +10%% or -2.5%%");
		return 0;
	}
	if (metric_is_time(&gate->metric) ? parse_time(text, &limit, error) :
					    parse_u64(text, &limit, error))
		return -EINVAL;
	gate->limit = limit;
	return 0;
}

int parse_gate(const char *text, void *value, struct error *error)
{
	struct gate *gate = &gates[nr_gates];
	char *sign = NULL;

	(void)value;
	if (nr_gates == GATES_MAX)
		return error_set(error, "at most %d conditions", GATES_MAX);
	*gate = (struct gate){ .text = text };
	if (strlen(text) >= sizeof(gate->words))
		return error_set(error, "the condition is longer than %zu bytes",
				 sizeof(gate->words) - 1);
	memcpy(gate->words, text, strlen(text));

	for (char *at = gate->words; *at; at++)
		if (*at == '<' || *at == '>')
			sign = at;
	if (!sign)
		return error_set(
			error,
			"'%s' has no > or <; quote it for the shell, as in 'input.wait.p99>2ms'",
			text);
	gate->above = *sign == '>';
	gate->or_equal = sign[1] == '=';
	*sign = '\0';
	if (parse_subject(gate, trim_blanks(gate->words), error) ||
	    parse_limit(gate, trim_blanks(sign + 1 + gate->or_equal), error))
		return error_prefix(error, "'%s'", text);
	nr_gates++;
	return 0;
}

bool gates_given(void)
{
	return nr_gates;
}

static bool applies(const struct gate *gate, const struct figures *figures, const struct row *row)
{
	enum scope scope = measures[gate->metric.measure].scope;

	return strcmp(gate->name, EVERY_ROW) ? row == figures_find(figures, scope, gate->name) :
					       row->scope == scope;
}

int gates_check(const struct figures *figures, bool has_baseline)
{
	for (const struct gate *gate = gates; gate < gates + nr_gates; gate++) {
		enum scope scope = measures[gate->metric.measure].scope;
		struct suggestion suggestion = { .word = gate->name };
		struct error error;

		if (gate->relative && !has_baseline)
			return fail(
				STATUS_BAD_INPUT,
				"--fail-if '%s': a change in percent needs two results to compare",
				gate->text);
		if (!strcmp(gate->name, EVERY_ROW) || figures_find(figures, scope, gate->name))
			continue;
		for (size_t i = 0; i < figures->nr_rows; i++)
			if (figures->rows[i].scope == scope)
				suggest(&suggestion, figures->rows[i].name);
		error_unknown(&error, scope_names[scope], &suggestion);
		return fail(STATUS_BAD_INPUT, "--fail-if '%s': %s", gate->text, error.text);
	}
	return STATUS_OK;
}

static bool holds(const struct gate *gate, double value, double limit)
{
	if (value == limit)
		return gate->or_equal;
	return gate->above == (value > limit);
}

/* Items that never started have no wait, and must not pass a gate by that. */
static bool holds_with_waiting(const struct gate *gate, const struct row *row, double *value)
{
	struct row merged = { 0 };
	bool held;

	if (gate->metric.measure != MEASURE_WAIT || !metric_is_time(&gate->metric) || !gate->above)
		return false;
	hist_merge(&merged.hists[MEASURE_WAIT], &row->hists[MEASURE_WAIT]);
	hist_merge(&merged.hists[MEASURE_WAIT], &row->hists[MEASURE_WAITING_AGE]);
	held = metric_value(&gate->metric, &merged, value) && holds(gate, *value, gate->limit);
	hist_free(&merged.hists[MEASURE_WAIT]);
	return held;
}

/* These two return whether the gate fails, and then say why in @why. */
static bool fails_limit(const struct gate *gate, const struct row *row, struct error *why)
{
	const struct metric *metric = &gate->metric;
	double value;
	bool sampled = metric_value(metric, row, &value);

	if (sampled && holds(gate, value, gate->limit))
		return error_set(why, "is %s", metric_text(metric, value).text);
	if (holds_with_waiting(gate, row, &value))
		return error_set(why, "is at least %s, counting what is still waiting",
				 metric_text(metric, value).text);
	if (!sampled && metric->measure <= MEASURE_RUN)
		return error_set(why, "is unknown, since none ran");
	return false;
}

static bool fails_change(const struct gate *gate, const struct point *point,
			 const struct point *baseline, const char *name, struct error *why)
{
	struct reading before = metric_read(&gate->metric, baseline, name);
	struct reading after = metric_read(&gate->metric, point, name);

	if (!before.runs || !after.runs)
		return error_set(why, "has no value in the %s result",
				 before.runs ? "second" : "first");
	if (!holds(gate, after.value, before.value * gate->limit) ||
	    reading_compare(&before, &after) == VERDICT_WITHIN)
		return false;
	return error_set(why, "went from %s to %s", metric_text(&gate->metric, before.value).text,
			 metric_text(&gate->metric, after.value).text);
}

static int judge_point(const struct gate *gate, const char *sweep, const struct point *point,
		       const struct point *baseline)
{
	int status = STATUS_OK;

	for (size_t i = 0; i < point->total.nr_rows; i++) {
		const struct row *row = &point->total.rows[i];
		struct error why, where = { "" };

		if (!applies(gate, &point->total, row) ||
		    !(gate->relative ? fails_change(gate, point, baseline, row->name, &why) :
				       fails_limit(gate, row, &why)))
			continue;
		if (sweep)
			error_set(&where, " with %s=%s", sweep, point->value);
		status = fail(STATUS_FAILED, "failed '%s': %s.%s %s%s", gate->text, row->name,
			      gate->metric.name, why.text, where.text);
	}
	return status;
}

int gates_judge(const struct result *result, const struct result *baseline)
{
	int status = STATUS_OK;

	for (size_t i = 0; i < result->nr_points; i++) {
		const struct point *point = &result->points[i];
		const struct point *before = baseline ? result_find_point(baseline, point->value) :
							NULL;

		if (gates_check(&point->total, baseline))
			return STATUS_BAD_INPUT;
		for (const struct gate *gate = gates; gate < gates + nr_gates; gate++)
			status = judge_point(gate, result->sweep, point, before) ?: status;
	}
	if (!status && nr_gates && result->interrupted)
		return fail(STATUS_FAILED, "the run was cut short, so it cannot pass --fail-if");
	return status;
}
