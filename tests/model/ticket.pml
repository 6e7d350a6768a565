/* A long message by ticket: node/ticket.h, pour_by_tickets, Collection and Strays::dispose. Each unit goes by cell,
 * message, offer or fetch, exactly once and in order, unless the reader declines. The pool may be dry for good, and any
 * direct copy may be refused. Wherever the writer suspends it may stay away for as long as the reader can fetch. A
 * reader that has got everything does nothing more. offer.pml has the inside of an offer. */

#define SIZE 3
#define LEAD 2

#define claimed 0
#define declined 1
#define awaited 2 /* holds the offset plus one, so that zero is nowhere */
#define verdict 3
#define source 4 /* as the reader reads it, and the writer's program reuses it */
#define PLACES 5
#define WRITES (3 * SIZE + 2)
#include "memory.pml"

mtype = { relaxed_end_fetch };
mtype = { relaxed_next };
mtype = { relaxed_decline };
mtype = { relaxed_is_declined };
mtype = { claim_without_comparing };
mtype = { fetch_with_bytes_under_way };
mtype = { next_ignores_fetching };
mtype = { refused_fetch_keeps_claim };
mtype = { refused_offer_keeps_claim };
mtype = { lost_claim_keeps_cell };
mtype = { no_await_when_dry };
mtype = { no_message_when_dry };
mtype = { leaves_without_declining };
mtype = { stray_not_declined };
mtype = { offer_ignores_decline };
mtype = { suspends_between_claim_and_post };

#define fetching 128
#define by_ticket 0
#define by_cell 1
#define by_message 2
#define by_offer 3
#define none 0
#define done 1
#define failed 2

chan channel = [SIZE + 2] of { byte, byte, View }; /* the carrier, and the offset as a check */
byte cells_lent, leaves_at; /* fixed in advance, or leaving would be a way out of every deadlock */
bool may_fetch, message_under_way, reader_has_ended;

inline suspend() {
    if
    :: skip
    :: may_fetch -> reader_has_ended || !may_fetch
    fi
}

inline offer() {
    if
    :: mutant == suspends_between_claim_and_post -> suspend()
    :: else
    fi;
    atomic { store(verdict, none, relaxed); channel ! by_offer, offset, seen }
    suspend();
    do
    :: load(verdict, word, true);
       refused = (word == failed);
       if
       :: word == none && mutant != offer_ignores_decline -> load(declined, word, ordered_unless(relaxed_is_declined))
       :: else
       fi;
       if
       :: word -> break
       :: else -> has_news(verdict) || (has_news(declined) && mutant != offer_ignores_decline)
       fi
    od;
    if
    :: refused && mutant != refused_offer_keeps_claim -> store(claimed, offset, true)
    :: else
    fi
}

proctype writer() {
    View seen;
    byte offset, word, step;
    bool refused;
    atomic { touch(source); channel ! by_ticket, 0, seen }
next_turn:
    atomic { offset = 0; word = 0; step = 0; suspend() }
plan:
    atomic {
        load(declined, word, ordered_unless(relaxed_is_declined));
        if
        :: word -> goto finish
        :: else
        fi
    }
    atomic {
        load(claimed, offset, ordered_unless(relaxed_next));
        offset = (mutant == next_ignores_fetching && offset >= fetching -> offset - fetching + 1 : offset);
        if
        :: offset == SIZE -> goto finish
        :: offset >= fetching -> has_news(claimed) || has_news(declined); goto plan
        :: offset < SIZE && len(channel) >= LEAD ->
           len(channel) < LEAD || has_news(claimed) || has_news(declined);
           goto plan
        :: else
        fi
    }
    atomic {
        if
        :: step = by_cell; cells_lent++
        :: load(awaited, word, relaxed);
           if
           :: word != 0 && !refused -> step = by_offer
           :: word == offset + 1 && mutant != no_message_when_dry -> step = by_message
           :: word != offset + 1 || mutant == no_message_when_dry ->
              has_news(awaited) || has_news(claimed) || has_news(declined);
              goto plan
           fi
        fi;
        word = 0
    }
    atomic {
        if
        :: last_write(claimed).value == offset || mutant == claim_without_comparing ->
           modify(claimed, offset + 1, true, relaxed)
        :: else -> cells_lent = cells_lent - (step == by_cell && mutant != lost_claim_keeps_cell); goto next_turn
        fi
    }
    if
    :: step == by_cell -> channel ! by_cell, offset, seen
    :: step == by_message -> atomic { message_under_way = true; channel ! by_message, offset, seen }; !message_under_way
    :: step == by_offer -> offer()
    fi;
    goto next_turn;
finish:
    touch(source)
}

inline await() { store(awaited, arrived + 1, relaxed) }
inline decline() { store(declined, true, ordered_unless(relaxed_decline)) }
inline dispose() {
    cells_lent = cells_lent - (carrier == by_cell);
    message_under_way = message_under_way && carrier != by_message
}

proctype reader() {
    View seen, told;
    byte arrived, carrier, offset;
    bool has_ticket, is_dry;
    do
    :: arrived == SIZE -> break
    :: atomic {
           arrived < SIZE && nempty(channel) ->
           channel ? carrier, offset, told;
           learn(told);
           assert(offset == arrived);
           is_dry = false;
           dispose()
       }
       atomic {
           if
           :: carrier == by_ticket -> has_ticket = true; await()
           :: carrier == by_cell || carrier == by_message -> arrived++
           :: carrier == by_offer -> touch(source); arrived++; store(verdict, done, true)
           :: carrier == by_offer -> may_fetch = false; store(verdict, failed, true)
           fi;
           carrier = 0;
           offset = 0
       }
    :: atomic {
           arrived < SIZE && has_ticket && !is_dry && len(channel) == 0 ->
           is_dry = true;
           if
           :: mutant != no_await_when_dry && last_write(awaited).value != arrived + 1 -> await()
           :: else
           fi
       }
    :: atomic {
           arrived < SIZE && is_dry && may_fetch &&
           (last_write(claimed).value == arrived || mutant == fetch_with_bytes_under_way) ->
           modify(claimed, arrived + fetching, true, relaxed)
       }
       atomic {
           if
           :: touch(source); arrived++
           :: may_fetch = false
           fi;
           if
           :: may_fetch || mutant != refused_fetch_keeps_claim ->
              store(claimed, arrived, ordered_unless(relaxed_end_fetch))
           :: else
           fi
       }
       await()
    :: arrived == leaves_at -> break
    od;
    atomic {
        if
        :: arrived < SIZE && has_ticket && mutant != leaves_without_declining -> decline()
        :: else
        fi;
        reader_has_ended = true
    }
end:
    do
    :: atomic {
           arrived < SIZE && nempty(channel) ->
           channel ? carrier, _, told;
           learn(told);
           dispose();
           if
           :: carrier == by_ticket && mutant != stray_not_declined -> decline()
           :: else
           fi
       }
    od
}

init {
    choose_mutant();
    atomic {
        select (may_fetch : 0 .. 1);
        select (leaves_at : 0 .. SIZE);
        run writer();
        run reader()
    }
    timeout;
    assert(cells_lent == 0 && len(channel) == 0)
}
