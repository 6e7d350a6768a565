/* Reclaiming a cell: node/pool.*, put_in_cell in node/outbox.cpp and give_back in node/inbox.cpp. The owner sends to two
 * readers at once, or to the first alone, who may keep the cell as a spare and answer in it. No two accesses may race,
 * and in the end the cell must be back. One cell is enough, as cells share nothing. */

#define ROUNDS 3
#define OWNER 0

#define holders 0
#define share_of(process) (1 + process) /* readers do not race each other, so each has its own part of the bytes */
#define PLACES 4
#define WRITES (3 * ROUNDS + 1)
#include "memory.pml"

mtype = { relaxed_release };
mtype = { relaxed_release_as_sole_holder };
mtype = { relaxed_reclaim };
mtype = { one_holder_too_few };
mtype = { shared_cell_kept };
mtype = { spare_also_released };
mtype = { spare_never_released };

/* A channel passes on what its writer has seen; channel.pml checks that. */
chan inbox[3] = [ROUNDS] of { bool, View };
bool finished;

inline fill() {
    touch(share_of(0));
    touch(share_of(1));
    touch(share_of(2))
}

inline release_as_sole_holder() { store(holders, 0, ordered_unless(relaxed_release_as_sole_holder)) }

inline receive(self) {
    atomic {
        inbox[self] ? sole, told;
        d_step { merge(seen, told); skip }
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
    :: !sole -> count_down(holders, ordered_unless(relaxed_release))
    fi
}

inline send_in_spare(peer) {
    spare = false;
    fill();
    inbox[peer] ! true, seen
}

inline close_pool() {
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
    :: round < ROUNDS && spare -> round++; send_in_spare(1)
    :: round < ROUNDS ->
       round++;
       load(holders, count, ordered_unless(relaxed_reclaim));
       if
       :: count == 0 -> store(holders, 1, relaxed); fill(); inbox[1] ! true, seen
       :: count == 0 ->
          store(holders, 2 - (mutant == one_holder_too_few), relaxed);
          fill();
          inbox[1] ! false, seen;
          inbox[2] ! false, seen
       :: else /* no room: the bytes go by message */
       fi
    :: timeout -> break
    od;
    close_pool();
    finished = true
}

proctype reader(byte self) {
    View seen, told;
    bool sole, spare;
    do
    :: receive(self)
    :: spare -> send_in_spare(OWNER)
    :: finished -> break
    :: spare -> close_pool()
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
