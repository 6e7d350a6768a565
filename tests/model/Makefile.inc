# Models of the lock-free protocols, which spin checks under weak memory ordering.

TESTS += tests/model/models.sh
EXTRA_DIST += tests/model/cells.pml tests/model/memory.pml tests/model/models.sh tests/model/mutant.pml \
    tests/model/offer.pml tests/model/opening.pml tests/model/ring.pml tests/model/stash.pml tests/model/ticket.pml \
    tests/model/waking.pml
