/* Reclaiming a cell: node/cell.h, node/region.cpp, the spares of node/pool.*, Outbox::load and Inbox::give_back. The
 * owner sends to two readers at once, or to the first alone, who may keep the cell as a spare and answer in it. A
 * loaded cell may never be posted, a posted one may be a stray, and a ticket's note is held by its owner too. No two
 * accesses may race, and in the end the cell must be back. One cell is enough, as cells share nothing. */

#define ROUNDS 3
#define OWNER 0

#define holders 0
#define share_of(process) (1 + process) /* readers do not race each other, so each has its own part of the bytes */
#define PLACES 4
#define WRITES (4 * ROUNDS + 1)
#include "memory.pml"

mtype = { relaxed_release };
mtype = { relaxed_release_as_sole_holder };
mtype = { relaxed_reclaim };
mtype = { one_holder_too_few };
mtype = { shared_cell_kept };
mtype = { spare_also_released };
mtype = { spare_never_released };
mtype = { unposted_cell_not_released };
mtype = { note_released_as_sole_holder };

/* A channel passes on what its writer has seen; ring.pml checks that. */
chan inbox[3] = [ROUNDS] of { bool, View };
bool finished;

inline fill() {
    touch(share_of(0));
    touch(share_of(1));
    touch(share_of(2))
}

inline release() { modify(holders, old_value(holders) - 1, relaxed, ordered_unless(relaxed_release)) }
inline release_as_sole_holder() { store(holders, 0, ordered_unless(relaxed_release_as_sole_holder)) }

inline receive(self) {
    atomic {
        inbox[self] ? sole, told;
        learn(told)
    }
    touch(share_of(self));
    if
    :: sole || mutant == shared_cell_kept ->
       spare = true;
       if
       :: mutant == spare_also_released -> release_as_sole_holder()
       :: else
       fi
    :: sole -> release_as_sole_holder() /* it may not keep the cell, or has enough spares */
    :: release() /* it is shared, or a stray */
    fi
}

inline send_alone(peer) {
    spare = false;
    fill();
    if
    :: inbox[peer] ! true, seen
    :: release() /* the reader has fetched these bytes meanwhile */
    :: release_as_sole_holder() /* another thread has taken the slots */
    :: mutant == unposted_cell_not_released
    fi
}

inline detach() {
    if
    :: spare && mutant != spare_never_released -> release_as_sole_holder()
    :: else
    fi;
    spare = false
}

proctype owner() {
    View seen, told;
    byte round, count;
    bool sole, spare;
    do
    :: receive(OWNER)
    :: round < ROUNDS && spare -> round++; send_alone(1)
    :: round < ROUNDS ->
       round++;
       load(holders, count, ordered_unless(relaxed_reclaim));
       if
       :: count == 0 -> store(holders, 1, relaxed); send_alone(1)
       :: count == 0 ->
          store(holders, 2 - (mutant == one_holder_too_few), relaxed);
          fill();
          inbox[1] ! false, seen;
          inbox[2] ! false, seen
       :: count == 0 -> /* a ticket */
          store(holders, 2, relaxed);
          fill();
          inbox[1] ! false, seen;
          touch(share_of(OWNER));
          if
          :: mutant == note_released_as_sole_holder -> overwrite(holders, 0, true)
          :: else -> release()
          fi
       :: else /* no room: the bytes go by message */
       fi
    :: timeout -> break
    od;
    detach();
    finished = true
}

proctype reader(byte self) {
    View seen, told;
    bool sole, spare;
    do
    :: receive(self)
    :: spare -> send_alone(OWNER)
    :: finished -> break
    :: spare -> detach()
    od
}

init {
    choose_mutant();
    atomic {
        run owner();
        run reader(1);
        run reader(2)
    }
    _nr_pr == 1;
    assert(last_write(holders).value == 0)
}
