# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# The mean waits that queueing theory gives for Poisson arrivals and fixed work.

# shellcheck source=tests/experiment/workloads.sh
. "$top/tests/experiment/workloads.sh"

# A callback takes 1 ms in all. The mean of a queue at 80% converges slowly: its standard error is
# about 2% after 300,000 arrivals.

one_stream() {
	workload '[a]' "rate = $1/s" 'arrival = poisson' 'work = 999us' "count = $2"
	simulate
	# Pollaczek and Khinchine: load * work / (2 * (1 - load)).
	near .labels.a.wait.mean_ns "$1 / 1000 * 1000000 / (2 * (1 - $1 / 1000))" 5
}

test_half_load_gives_the_mean_wait_of_md1() {
	one_stream 500 50000
}

test_80_percent_load_gives_the_mean_wait_of_md1() {
	one_stream 800 300000
}

test_two_priorities_give_the_waits_of_the_non_preemptive_formula() {
	workload '[high]' 'prio = urgent' 'rate = 300/s' 'arrival = poisson' 'work = 999us' \
		'[low]' 'rate = 200/s' 'arrival = poisson' 'work = 1999us'
	simulate -d 300s
	# Cobham: the mean residual work, over the capacity that the ranks above, and up to, one leave.
	residual='(300 * 1e6 * 1e6 + 200 * 2e6 * 2e6) / 2e9'
	near .labels.high.wait.mean_ns "$residual / (1 - 0.3)" 5
	near .labels.low.wait.mean_ns "$residual / ((1 - 0.3) * (1 - 0.7))" 5
}
