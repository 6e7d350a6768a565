# Models of the lock-free protocols, which spin checks under weak memory ordering.

TESTS += tests/model/models.sh
EXTRA_DIST += tests/model/channel.pml tests/model/memory.pml tests/model/models.sh tests/model/pool.pml
