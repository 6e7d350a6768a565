/* Two calls in one channel: node/stash.*, Inbox::search, take_whole and sweep, and Delivery::end. The channel is a
 * queue, by ring.pml, and each atomic block holds the inbox's lock, so memory orders play no part.
 *
 * Call A has a message of two fragments and a short one, whose receives are under way together. Call B has short ones.
 * Each receive must get its own fragments in order. A parked call is never polled unless woken, which is stricter than
 * the scheduler. The reader may skip B, whose fragments must then be disposed of. It may also put B off until both
 * have ended A, so the writer must end A without any more of its help. */

#include "mutant.pml"

mtype = { front_before_stash };
mtype = { whole_message_jumps_the_line };
mtype = { search_ignores_the_line };
mtype = { search_stops_at_other_call };
mtype = { keep_does_not_wake };
mtype = { sweep_takes_running_call };
mtype = { sweep_misses_the_ring };
mtype = { end_waits_for_other_calls };

#define A 0
#define B 1
#define fragments_of(call) (3 - call)
#define WINDOW 1

chan ring = [5] of { bit, byte }; /* the call, and the fragment's number in it */
chan kept[2] = [3] of { byte };
byte position, taken, waits[2], disposed;
bool parked[2], received[2], sent[2], first_has_ended, a_sleeps, skips_b, defers_b, begun_b;
hidden byte other, number;

#define stash_is_empty (len(kept[A]) + len(kept[B]) + waits[A] + waits[B] == 0)

proctype send(bit call) {
    byte next, own_position;
    do
    :: atomic { next < fragments_of(call) -> ring ! call, next; next++; position++; own_position = position }
    :: next == fragments_of(call) -> break
    od;
    own_position = (mutant == end_waits_for_other_calls -> position : own_position);
    own_position - taken <= WINDOW;
    sent[call] = true
}

inline stash() {
    ring ? other, number;
    taken++;
    kept[other] ! number;
    parked[other] = parked[other] && mutant == keep_does_not_wake
}

inline stash_all() {
    do
    :: nempty(ring) -> stash()
    :: empty(ring) -> break
    od
}

inline take(call, expected) {
    if
    :: len(kept[call]) > 0 && !(mutant == front_before_stash && ring ? [eval(call), _]) -> kept[call] ? number
    :: else -> ring ? other, number; taken++; assert(other == call)
    fi;
    assert(number == expected)
}

#define has_fragment(call) (len(kept[call]) > 0 || ring ? [eval(call), _])

/* Another thread may stash the fragment between finding and taking it. */
inline collect(call, expected, sleeps) {
    do
    :: atomic {
           !parked[call] && (len(ring) > 0 || len(kept[call]) > 0 || sleeps) ->
           do
           :: !has_fragment(call) && len(ring) > 0 && mutant != search_stops_at_other_call -> stash()
           :: else -> break
           od;
           if
           :: has_fragment(call) -> break
           :: else -> parked[call] = sleeps; sleeps || len(ring) == 0 || has_fragment(call)
           fi
       }
    od;
    atomic { take(call, expected) }
}

inline receive_short(call, expected, sleeps) {
    if
    :: atomic {
           has_fragment(call) && (waits[call] == 0 || mutant == whole_message_jumps_the_line) -> take(call, expected)
       }
    :: atomic { waits[call]++; call == B || first_has_ended || mutant == search_ignores_the_line }
       collect(call, expected, sleeps);
       waits[call]--
    fi
}

proctype second_of_a() {
    receive_short(A, 2, a_sleeps);
    received[A] = true
}

proctype first_of_a() {
    atomic { waits[A]++; run second_of_a() }
    collect(A, 0, a_sleeps);
    collect(A, 1, a_sleeps);
    atomic { waits[A]--; first_has_ended = true }
}

proctype receive_b() {
    byte next;
    atomic { !defers_b || (received[A] && sent[A]) -> begun_b = true }
    do
    :: !skips_b && next < fragments_of(B) -> receive_short(B, next, true); next++
    :: else -> break
    od;
    received[B] = true
}

/* Inbox::wake_sleepers, and the sweep that a knock brings. */
proctype progress() {
end:
    do
    :: atomic { len(ring) > 0 && (parked[A] || parked[B]) -> stash_all() }
    :: atomic {
           begun_b && (received[B] || mutant == sweep_takes_running_call) && waits[B] == 0 &&
           (len(kept[B]) > 0 || (len(ring) > 0 && mutant != sweep_misses_the_ring)) ->
           stash_all();
           do
           :: kept[B] ? _ -> disposed++
           :: empty(kept[B]) -> break
           od
       }
    od
}

init {
    choose_mutant();
    atomic {
        select (skips_b : 0 .. 1);
        select (defers_b : 0 .. 1);
        select (a_sleeps : 0 .. 1);
        run send(A);
        run send(B);
        run first_of_a();
        run receive_b();
        run progress()
    }
    timeout;
    assert(len(ring) == 0 && stash_is_empty && disposed == skips_b * fragments_of(B))
}
