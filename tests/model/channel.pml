/* Slot reuse and the offer exchange: node/channel.h, node/outbox.*, node/inbox.* and copy_directly in engine/send.cpp.
 * Each message fits a slot or is offered, and either end's direct copy may be refused. The positions wrap. */

#define LENGTH 2
#define MESSAGES 3
#define FIRST_POSITION 253

#define header (position % LENGTH)
#define slot (LENGTH + position % LENGTH)
#define taken 4
#define offer_accepted 5
#define offer_destination 6
#define source 7      /* the part of the writer's buffer that the reader copies */
#define second_half 8 /* the part of the reader's buffer that the writer copies */
#define PLACES 9
#define WRITES (2 * MESSAGES + 1)
#include "memory.pml"

mtype = { relaxed_publish };
mtype = { relaxed_has_fragment };
mtype = { relaxed_pop };
mtype = { relaxed_has_room };
mtype = { relaxed_answered };
mtype = { relaxed_answer };
mtype = { relaxed_help };
mtype = { one_slot_too_many };
mtype = { help_before_answered };
mtype = { destination_not_cleared };

#define bytes 0
#define offer 1
#define shared_offer 2
#define delivered 3
typedef Fragment { byte carrier, message }
Fragment fragments[LENGTH];
bool first_half_arrived, second_half_arrived;

#define ahead_of(count) ((position - count) & 255)
#define room (LENGTH + (mutant == one_slot_too_many))

inline publish(kind) {
    skip; /* keeps the choice below apart from the caller's */
    if
    :: ahead_of(known_taken) == room ->
       poll(taken, known_taken, ordered_unless(relaxed_has_room), ahead_of(known_taken) < room)
    :: else
    fi;
    atomic {
        touch(slot);
        fragments[position % LENGTH].carrier = kind;
        fragments[position % LENGTH].message = message
    }
    store(header, (position + 1) & 255, ordered_unless(relaxed_publish));
    position = (position + 1) & 255
}

inline help() {
    load(offer_destination, word, ordered_unless(relaxed_help));
    if
    :: word != 0 ->
       if
       :: mutant != destination_not_cleared -> store(offer_destination, 0, relaxed)
       :: else
       fi;
       if
       :: touch(second_half); second_half_arrived = true
       :: failed = true
       fi
    :: else
    fi
}

proctype writer() {
    View seen;
    byte position = FIRST_POSITION, known_taken = FIRST_POSITION, message, word, answered_up_to;
    bool failed;
    for (message : 1 .. MESSAGES) {
        touch(source);
        if
        :: publish(bytes)
        :: if
           :: publish(offer)
           :: publish(shared_offer)
           fi;
           do
           :: if
              :: mutant == help_before_answered -> help(); load(taken, answered_up_to, true)
              :: else -> load(taken, answered_up_to, ordered_unless(relaxed_answered)); help()
              fi;
              if
              :: answered_up_to == position -> break
              :: else -> has_news(taken) || has_news(offer_destination)
              fi
           od;
           load(offer_accepted, word, relaxed);
           if
           :: word && !failed -> publish(delivered)
           :: else -> publish(bytes)
           fi;
           failed = false
        fi
    }
}

inline answer() {
    first_half_arrived = false;
    second_half_arrived = (carrier == offer);
    if
    :: skip /* declined */
    :: if
       :: carrier == shared_offer -> store(offer_destination, 1, ordered_unless(relaxed_answer))
       :: else
       fi;
       if
       :: touch(source); first_half_arrived = true
       :: skip /* refused */
       fi
    fi;
    store(offer_accepted, first_half_arrived, relaxed)
}

proctype reader() {
    View seen;
    byte position = FIRST_POSITION, message = 1, word, carrier;
    do
    :: message > MESSAGES -> break
    :: else ->
       poll(header, word, ordered_unless(relaxed_has_fragment), word == ((position + 1) & 255));
       atomic {
           touch(slot);
           assert(fragments[position % LENGTH].message == message);
           carrier = fragments[position % LENGTH].carrier
       }
       if
       :: carrier == offer || carrier == shared_offer -> answer()
       :: else -> assert(carrier == bytes || (first_half_arrived && second_half_arrived))
       fi;
       position = (position + 1) & 255;
       if
       :: carrier == bytes && position % 2 != 0 -> skip /* plain slots go back in batches */
       :: store(taken, position, ordered_unless(relaxed_pop))
       fi;
       if
       :: carrier == bytes || carrier == delivered -> touch(second_half); message++ /* the program uses its buffer */
       :: else
       fi
    od
}

init {
    choose_mutant();
    atomic {
        last_write(taken).value = FIRST_POSITION;
        run writer();
        run reader()
    }
}
