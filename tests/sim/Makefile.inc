sim_tests = tests/sim/node.sh tests/sim/originals.sh tests/sim/tool.sh
TESTS += $(sim_tests)
EXTRA_DIST += $(sim_tests) tests/sim/common.sh
