# SPDX-License-Identifier: GPL-2.0

CLI_TEST_FILES_policy := $(BPF_TEST_OBJECTS)
