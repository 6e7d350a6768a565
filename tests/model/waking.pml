/* Wake-ups that must not be lost. Two neighbours that are held up knock until the owner has swept their channels:
 * PoolHead::knock and Node::for_each_knocker, whose sweep may run out of memory. Apart from that, a parked writer must
 * learn that its ticket is awaited: Delivery::sleep, Outbox::wake_sleepers and Inbox::acknowledge_ticket. */

#define knocked_by(neighbor) (neighbor)
#define knocked 2
#define awaited 0 /* the two parts never run together */
#define tickets_seen 1
#define PLACES 3
#define WRITES 12
#include "memory.pml"

mtype = { knock_trusts_own_flag };
mtype = { relaxed_acknowledge };
mtype = { relaxed_wake_sleepers };
mtype = { acknowledged_before_awaited };
mtype = { no_poll_after_enlisting };

bool swept[2];

#define catch_up(place) seen.time[place] = memory[place].latest

/* Each knocks once with whatever it sees. It knocks again and again, but the model lets that happen only when all is
 * quiet, by which time stale values are gone. */
proctype neighbor(byte self) {
    View seen;
    bool own, common;
    do
    :: atomic { load(knocked_by(self), own, relaxed); load(knocked, common, relaxed) }
       if
       :: own && (common || mutant == knock_trusts_own_flag) -> swept[self] /* all later knocks return early too */
       :: else -> overwrite(knocked_by(self), true, relaxed); overwrite(knocked, true, true)
       fi;
       atomic {
           swept[self] || timeout;
           if
           :: swept[self] -> break
           :: else -> catch_up(knocked_by(self)); catch_up(knocked)
           fi
       }
    od
}

/* Only its first look at the flags may be stale, for the same reason. */
proctype owner() {
    View seen;
    byte number;
    bool flag, has_failed, is_late;
end:
    do
    :: atomic { last_write(knocked).value -> exchange(knocked, flag, false, true) }
       for (number : 0 .. 1) {
           atomic {
               if
               :: is_late -> catch_up(knocked_by(number))
               :: else
               fi;
               load(knocked_by(number), flag, relaxed)
           }
           if
           :: flag ->
              exchange(knocked_by(number), flag, false, relaxed);
              if
              :: swept[number] = true
              /* Out of memory, and this neighbour happens not to knock again. */
              :: !has_failed -> has_failed = true; swept[number] = true; break
              fi
           :: else
           fi
       }
       is_late = true
    od
}

proctype reader() {
    View seen;
    if
    :: mutant == acknowledged_before_awaited -> store(tickets_seen, 1, true); store(awaited, true, relaxed)
    :: else -> store(awaited, true, relaxed); store(tickets_seen, 1, ordered_unless(relaxed_acknowledge))
    fi
}

inline wake_sleepers() {
    load(tickets_seen, word, ordered_unless(relaxed_wake_sleepers));
    ready = ready || (sleeps && word != news);
    news = word
}

/* Until the call is listed, wake_sleepers may use up the news on behalf of other calls. */
proctype writer() {
    View seen;
    byte news, word;
    bool sleeps, ready = true;
    do
    :: ready ->
       load(awaited, word, relaxed);
       if
       :: word -> break
       :: !word && !sleeps -> wake_sleepers(); ready = (mutant != no_poll_after_enlisting); sleeps = true
       :: else -> ready = false
       fi
    :: !ready && has_news(tickets_seen) -> wake_sleepers()
    od
}

init {
    choose_mutant();
    atomic {
        if
        :: run neighbor(0); run neighbor(1); run owner()
        :: run writer(); run reader()
        fi
    }
}
