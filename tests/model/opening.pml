/* The first message between two processes: PoolHead, Pool::attach and open_channel_to, Inbox::notice_opening and
 * receive_from_neighbor. Either may fail to map the other's pool. The writer then ends its session and sends again in
 * a new one, while the reader keeps its pool. Both messages must arrive, and nobody may touch what is not there. */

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
mtype = { gives_up_channel_silently };

#define unknown 0
#define open 1
#define gone 2
#define barred 3 /* the reader no longer looks at the channel */
#define in_slot 1
#define in_cell 2

chan host = [1] of { View };
chan proposal = [1] of { View }; /* a new communicator takes both processes */
chan consent = [1] of { View };
bool was_opened, is_mapped;

inline send() {
    load(writer_state, word, relaxed);
    if
    :: word == unknown || mutant == reopened_in_later_session ->
       assert(!was_opened);
       was_opened = true;
       is_open = true;
       touch(taken);
       store(writer_state, open, ordered_unless(relaxed_open));
       load(mapped_by, word, ordered_unless(relaxed_is_mapped_by));
       store(header, (word || mutant == cell_for_unmapped_reader -> in_cell : in_slot), true)
    :: host ! seen
    fi
}

proctype writer() {
    View seen, told;
    byte word;
    bool is_open;
    send();
    if
    :: is_open -> store(writer_state, gone, ordered_unless(relaxed_gone))
    :: else
    fi;
    proposal ! seen;
    consent ? told;
    learn(told);
    send()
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

inline receive() {
    load(writer_state, word, relaxed);
    listens = (word != open && !(word == gone && mutant == gone_taken_for_open));
    do
    :: listens && nempty(host) ->
       host ? told;
       learn(told);
       load(writer_state, word, relaxed);
       sends_messages = sends_messages || word == unknown;
       if
       :: word == unknown && mutant != gives_up_channel_silently -> store(writer_state, barred, relaxed)
       :: else
       fi;
       break
    :: !sends_messages && !has_taken && (fresh || has_news(writer_state) || has_news(header)) ->
       look_at_channel();
       fresh = false;
       if
       :: word != 0 -> has_taken = true; break
       :: else
       fi
    od;
    fresh = true
}

proctype reader() {
    View seen, told;
    byte word;
    bool listens, sends_messages, has_taken, fresh = true;
    if
    :: touch(mapping); is_mapped = true; store(mapped_by, true, ordered_unless(relaxed_mapped_by))
    :: skip
    fi;
    receive();
    proposal ? told;
    learn(told);
    consent ! seen;
    receive()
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
        run sweeper()
    }
}
