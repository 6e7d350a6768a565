/* The first message between two processes: PoolHead, Pool::attach and open_channel_to, Inbox::notice_opening and
 * receive_from_neighbor. Either may fail to map the other's pool. The writer then ends its session and sends again in
 * a new one, while the reader keeps its pool and may still be in its first receive. Both messages must arrive, and
 * nobody may touch what is not there. */

#define writer_state 0
#define mapped_by 1
#define header 2
#define taken 3   /* reserving the channel and giving `taken` its first value */
#define mapping 4 /* Peer::base, which a thread of the reader that only sweeps uses as well */
#define PLACES 5
#define WRITES 5
#include "memory.pml"

mtype = { relaxed_open };
mtype = { relaxed_gone };
mtype = { relaxed_notice_opening };
mtype = { relaxed_mapped_by };
mtype = { relaxed_is_mapped_by };
mtype = { cell_for_unmapped_reader };
mtype = { reopened_in_later_session };
mtype = { gone_taken_for_open };
mtype = { opens_without_comparing };
mtype = { bars_without_comparing };

#define unknown 0
#define barred 1 /* the reader no longer looks at the channel */
#define open 2
#define gone 3
#define in_slot 1
#define in_cell 2

chan host[2] = [1] of { View }; /* by session */
chan proposal = [1] of { View }; /* a new communicator takes both processes */
chan consent = [1] of { View };
chan made = [1] of { View };
bool was_opened, is_mapped, is_receiving;
bit in_channel; /* the session whose message is there */

/* PoolHead::settle, a compare-and-swap. Its caller has seen `unknown`, which is all that the mutant relies on. */
inline settle(state, releases, fault) {
    atomic {
        settled = (last_write(writer_state).value == unknown || mutant == fault);
        if
        :: settled -> modify(writer_state, state, relaxed, releases)
        :: else -> seen.time[writer_state] = memory[writer_state].latest
        fi
    }
}

inline send(session) {
    load(writer_state, word, relaxed);
    settled = false;
    if
    :: word == unknown || mutant == reopened_in_later_session ->
       assert(!was_opened);
       was_opened = true;
       touch(taken);
       settle(open, ordered_unless(relaxed_open), opens_without_comparing)
    :: skip
    fi;
    if
    :: settled ->
       load(mapped_by, word, ordered_unless(relaxed_is_mapped_by));
       in_channel = session;
       store(header, (word || mutant == cell_for_unmapped_reader -> in_cell : in_slot), true)
    :: else -> host[session] ! seen
    fi
}

proctype writer() {
    View seen, told;
    byte word;
    bool settled;
    send(0);
    if
    :: settled -> store(writer_state, gone, ordered_unless(relaxed_gone))
    :: else
    fi;
    proposal ! seen;
    consent ? told;
    learn(told);
    send(1)
}

inline look_at_channel() {
    load(writer_state, word, ordered_unless(relaxed_notice_opening));
    if
    :: word == open || word == gone -> peek(taken); load(header, word, true)
    :: else -> word = 0
    fi;
    if
    :: word == in_cell -> assert(is_mapped); peek(mapping)
    :: else
    fi
}

inline receive(session) {
    load(writer_state, word, relaxed);
    has_channel = (word != barred);
    listens = (word != open && !(word == gone && mutant == gone_taken_for_open));
    is_receiving = true;
    do
    :: listens && nempty(host[session]) ->
       host[session] ? told;
       learn(told);
       load(writer_state, word, relaxed);
       if
       :: word == unknown -> settle(barred, true, bars_without_comparing)
       :: else
       fi;
       break
    :: has_channel && (fresh || has_news(writer_state) || has_news(header)) ->
       look_at_channel();
       fresh = false;
       if
       :: word != 0 && in_channel == session -> break
       :: else
       fi
    od;
    fresh = true
}

proctype reader() {
    View seen, told;
    byte word;
    bool has_channel, listens, settled, fresh = true;
    if
    :: touch(mapping); is_mapped = true; store(mapped_by, true, ordered_unless(relaxed_mapped_by))
    :: skip
    fi;
    receive(0);
    made ? told;
    learn(told);
    receive(1)
}

/* Another thread of the reader's process makes the second communicator. */
proctype maker() {
    View seen, told;
    atomic { is_receiving && nempty(proposal) -> proposal ? told; learn(told); consent ! seen; made ! seen }
}

proctype sweeper() {
    View seen;
    byte word;
    look_at_channel()
}

init {
    choose_mutant();
    atomic {
        run writer();
        run reader();
        run maker();
        run sweeper()
    }
}
