/* Two offers on one ticket: Delivery::offer and help, and Collection::answer_offer. Either end's copy may be refused,
 * and the writer may stay away until the reader has answered. A verdict of `done` must mean that both halves are there,
 * and after any verdict neither may touch the other's buffer. The same holds once the reader's call has failed and
 * Collection::end has declined the ticket. */

#define OFFERS 2

#define second_half 0
#define writers_verdict 1
#define readers_verdict 2
#define source 3      /* as the reader reads it, and the writer's program reuses it */
#define destination 4 /* the second half of the reader's buffer */
#define nanoseconds 5
#define declined 6
#define PLACES 7
#define WRITES (4 * OFFERS + 2)
#include "memory.pml"

mtype = { relaxed_share };
mtype = { relaxed_help };
mtype = { relaxed_writers_verdict };
mtype = { relaxed_load_of_writers_verdict };
mtype = { relaxed_readers_verdict };
mtype = { relaxed_load_of_readers_verdict };
mtype = { writers_verdict_not_cleared };
mtype = { readers_verdict_not_cleared };
mtype = { help_without_exchange };
mtype = { reader_always_waits };
mtype = { refused_reader_does_not_wait };
mtype = { failed_help_not_made_up };
mtype = { failed_call_does_not_wait };

#define none 0
#define done 1
#define failed 2

chan channel = [1] of { bool, View };
byte answered;
bool second_half_arrived;

inline clear(verdict, fault) {
    if
    :: mutant != fault -> store(verdict, none, relaxed)
    :: else
    fi
}

inline help() {
    load(second_half, word, relaxed);
    if
    :: word && mutant != help_without_exchange -> exchange(second_half, word, 0, ordered_unless(relaxed_help))
    :: else
    fi;
    if
    :: word ->
       atomic {
           if
           :: touch(destination); second_half_arrived = true; word = done
           :: word = failed
           fi;
           touch(nanoseconds);
           store(writers_verdict, word, ordered_unless(relaxed_writers_verdict))
       }
    :: else
    fi
}

proctype writer() {
    View seen;
    byte offers, word;
    for (offers : 1 .. OFFERS) {
        atomic {
            clear(writers_verdict, writers_verdict_not_cleared);
            clear(readers_verdict, readers_verdict_not_cleared);
            if
            :: channel ! true, seen
            :: channel ! false, seen
            fi
        }
        if
        :: skip
        :: skip; answered == offers /* away */
        fi;
        do
        :: help();
           load(readers_verdict, word, ordered_unless(relaxed_load_of_readers_verdict));
           if
           :: word != none -> break
           :: word == none && has_news(declined) -> poll(declined, word, true, word); goto leave
           :: word == none && (has_news(readers_verdict) || has_news(second_half))
           fi
        od;
        touch(source)
    }
leave:
    touch(source)
}

inline fetch() {
    if
    :: touch(source); fetched = true
    :: fetched = false
    fi
}

proctype reader() {
    View seen, told;
    byte writers, word;
    bool shared, fetched;
    do
    :: answered == OFFERS -> break
    :: else ->
       atomic {
           channel ? shared, told;
           learn(told);
           touch(destination);
           second_half_arrived = !shared;
           writers = (shared -> failed : done);
           if
           :: shared -> store(second_half, 1, ordered_unless(relaxed_share))
           :: else
           fi
       }
       atomic {
           fetch();
           if
           :: shared -> exchange(second_half, word, 0, relaxed)
           :: else
           fi
       }
       if
       :: shared && (word == 0 || mutant == reader_always_waits) &&
          (fetched || mutant != refused_reader_does_not_wait) ->
          poll(writers_verdict, writers, ordered_unless(relaxed_load_of_writers_verdict), writers != none);
          touch(nanoseconds)
       :: shared && word == 0 && fetched -> /* the call fails while it waits */
          if
          :: mutant != failed_call_does_not_wait -> poll(writers_verdict, writers, true, writers != none)
          :: else
          fi;
          store(declined, true, true);
          touch(destination);
          break
       :: else
       fi;
       atomic {
           if
           :: fetched && writers == failed && mutant != failed_help_not_made_up ->
              fetch();
              touch(destination);
              second_half_arrived = fetched
           :: else
           fi;
           assert(!fetched || second_half_arrived);
           store(readers_verdict, (fetched -> done : failed), ordered_unless(relaxed_readers_verdict));
           touch(destination); /* the program uses its buffer */
           answered++
       }
    od
}

init {
    choose_mutant();
    atomic {
        run writer();
        run reader()
    }
}
