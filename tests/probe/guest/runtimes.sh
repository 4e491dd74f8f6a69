# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154,SC2034
# Other releases of Node and Python, from conda-forge.
# shellcheck source=tests/probe/lib.sh
. "$top/tests/probe/lib.sh"

test_node_20() {
	node_stalls conda-nodejs-20
}

test_node_22() {
	node_stalls conda-nodejs-22
}

test_node_24() {
	node_stalls conda-nodejs-24
}

test_the_newest_node() {
	node_stalls conda-nodejs
}

test_python_3_12() {
	python_stalls conda-python-3.12
}

test_an_unknown_python_has_native_frames_and_a_remark() {
	served conda-python-3.10 /usr/bin/python /shop.py $port
	both_stalls _PyEval_EvalFrameDefault _PyEval_EvalFrameDefault
	has why.err 'runs a Python before 3.11, whose functions this evsched cannot name'
	lacks why.out price_basket
}
