/* The release/acquire memory model of C++, which allows all that ARM and POWER do with these orders.
 *
 * A place keeps all its writes, and a process knows only how far it has seen each place. A load returns any write from
 * there onwards, so it may be stale. Only an acquire load of a release store passes on what the storing process saw.
 *
 * A model defines PLACES and WRITES (per place), and gives each process a `View seen`. */

typedef View { byte time[PLACES] }
typedef Write { byte value; View released }
typedef Place { byte latest; Write writes[WRITES] }
Place memory[PLACES];
hidden byte each, previous;

/* Each `mtype` line of a model names a fault. $MUTANT is the number of the one to make, or 0. */
mtype mutant;
inline choose_mutant() { c_code { now.mutant = atoi(getenv("MUTANT")); } }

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

/* A word has one writer at a time, so a store must also happen after the previous one. */
inline store(place, stored, releases) {
    d_step {
        assert(!has_news(place));
        append(place);
        last_write(place).value = stored;
        if
        :: releases -> merge(last_write(place).released, seen)
        :: else
        fi;
        skip
    }
}

/* Works on the latest value, and continues its release sequence. */
inline count_down(place, releases) {
    d_step {
        previous = memory[place].latest;
        append(place);
        last_write(place).value = memory[place].writes[previous].value - 1;
        merge(last_write(place).released, memory[place].writes[previous].released);
        if
        :: releases -> merge(last_write(place).released, seen)
        :: else
        fi;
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
        d_step {
            if
            :: acquires -> merge(seen, memory[place].writes[seen.time[place]].released)
            :: else
            fi;
            skip
        }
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
