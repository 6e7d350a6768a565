/* The release/acquire memory model of C++, which allows all that ARM and POWER do with these orders.
 *
 * A place keeps all its writes, and a process knows only how far it has seen each place. A load returns any write from
 * there onwards, so it may be stale. Only an acquire load of a release store passes on what the storing process saw.
 *
 * A model defines PLACES and WRITES (per place), and gives each process a `View seen`. */

#include "mutant.pml"

typedef View { byte time[PLACES] }
typedef Write { byte value; View released }
typedef Place { byte latest; Write writes[WRITES] }
Place memory[PLACES];
hidden byte each, previous;

#define relaxed false
#define ordered_unless(fault) (mutant != fault)
#define last_write(place) memory[place].writes[memory[place].latest]
#define has_news(place) (seen.time[place] < memory[place].latest)

inline merge(into, from) {
    for (each : 0 .. PLACES - 1) {
        into.time[each] = (from.time[each] > into.time[each] -> from.time[each] : into.time[each])
    }
}

inline append(place) {
    memory[place].latest++;
    seen.time[place] = memory[place].latest
}

/* Reads or writes plain memory. It is a data race unless the previous access happened before. */
inline touch(place) {
    d_step {
        assert(!has_news(place));
        append(place)
    }
}

/* Reads plain memory that a later `touch` of the same process reads again. */
#define peek(place) assert(!has_news(place))

inline merge_if(condition, into, from) {
    if
    :: condition -> merge(into, from)
    :: else
    fi;
    skip
}

/* For a word that several processes store to at will. It ends any release sequence. */
inline overwrite(place, stored, releases) {
    d_step {
        append(place);
        last_write(place).value = stored;
        merge_if(releases, last_write(place).released, seen)
    }
}

/* For a word with one writer at a time, so the store must also happen after the previous one. */
inline store(place, stored, releases) {
    d_step {
        assert(!has_news(place));
        overwrite(place, stored, releases)
    }
}

/* Works on the latest value, which `stored` may call `old_value`, and continues its release sequence. */
#define old_value(place) memory[place].writes[previous].value
inline modify(place, stored, acquires, releases) {
    d_step {
        previous = memory[place].latest;
        merge_if(acquires, seen, memory[place].writes[previous].released);
        overwrite(place, stored, releases);
        merge_if(true, last_write(place).released, memory[place].writes[previous].released)
    }
}

inline exchange(place, loaded, stored, acquires) {
    d_step {
        loaded = last_write(place).value;
        modify(place, stored, acquires, relaxed)
    }
}

/* For a queue that carries the sender's view, as a channel does by ring.pml, and as the host's messages do. */
inline learn(told) {
    d_step {
        merge(seen, told);
        for (each : 0 .. PLACES - 1) { told.time[each] = 0 }
        skip
    }
}

inline load(place, loaded, acquires) {
    atomic {
        do
        :: has_news(place) -> seen.time[place]++
        :: break
        od;
        loaded = memory[place].writes[seen.time[place]].value;
        d_step { merge_if(acquires, seen, memory[place].writes[seen.time[place]].released) }
    }
}

/* Blocks while there is nothing new to load, so that an endless poll shows as a deadlock. */
inline poll(place, loaded, acquires, condition) {
    do
    :: load(place, loaded, acquires);
       if
       :: condition -> break
       :: else -> has_news(place)
       fi
    od
}
