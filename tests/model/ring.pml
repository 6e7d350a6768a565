/* A channel as a queue: Outbox::post, Inbox::front and Inbox::pop, with spills, hand-back in batches and positions that
 * wrap. Fragments must arrive in order and without a race. The writer's last send must end although the reader returns
 * with its last fragment and hands nothing more back. */

#define LENGTH 2
#define WINDOW 1
#define BATCH (mutant == batch_beyond_window -> 8 : 2)
#define MOST_SPILLS 3
#define FRAGMENTS 6
#define FIRST_POSITION (mutant == wraps_in_first_lap -> 254 : 252)

#define header (position % LENGTH)
#define slot (LENGTH + position % LENGTH)
#define taken 4
#define spill_count 5
#define spill (6 + spills % MOST_SPILLS) /* an entry of `spills` and its note, whose reuse cells.pml checks */
#define PLACES 9
#define WRITES (FRAGMENTS + 1)
#include "memory.pml"

mtype = { relaxed_publish };
mtype = { relaxed_is_at_front };
mtype = { relaxed_hand_back };
mtype = { relaxed_look_at_taken };
mtype = { relaxed_spill };
mtype = { relaxed_spill_count };
mtype = { one_slot_too_many };
mtype = { one_spill_too_many };
mtype = { spill_taken_out_of_turn };
mtype = { lead_ignores_wrapping };
mtype = { wraps_in_first_lap };
mtype = { batch_beyond_window };
mtype = { no_hand_back_when_dry };

byte content[PLACES]; /* the position after the fragment that lies there */

#define following ((position + 1) & 255)
#define is_last (position == ((FIRST_POSITION + FRAGMENTS) & 255))
#define lead (mutant == lead_ignores_wrapping -> position - known_taken : (position - known_taken) & 255)
#define ring_room (LENGTH + (mutant == one_slot_too_many))

inline await_lead_below(most) { poll(taken, known_taken, ordered_unless(relaxed_look_at_taken), lead < most) }

proctype writer() {
    View seen;
    byte position = FIRST_POSITION, known_taken = FIRST_POSITION, spills;
    do
    :: is_last -> break
    :: !is_last && lead < ring_room ->
       atomic {
           touch(slot);
           content[slot] = following;
           store(header, following, ordered_unless(relaxed_publish));
           position = following
       }
    :: !is_last && lead >= ring_room && lead < MOST_SPILLS + (mutant == one_spill_too_many) ->
       atomic {
           touch(spill);
           content[spill] = following;
           spills++;
           store(spill_count, spills, ordered_unless(relaxed_spill));
           position = following
       }
    :: atomic { !is_last && lead >= ring_room && has_news(taken) ->
           load(taken, known_taken, ordered_unless(relaxed_look_at_taken))
       }
    /* A long message waits for a lead that is less than a batch. */
    :: position == FIRST_POSITION + 1 && lead > 0 -> await_lead_below(1)
    od;
    poll(taken, known_taken, relaxed, lead <= WINDOW)
}

inline hand_back() {
    handed_back = position;
    store(taken, position, ordered_unless(relaxed_hand_back))
}

inline pop(place) {
    touch(place);
    assert(content[place] == following);
    content[place] = 0;
    spills = spills + (place > spill_count);
    position = following;
    if
    :: position % BATCH == 0 -> hand_back()
    :: position % BATCH != 0 && position == 255 -> hand_back() /* a carrier other than the slot */
    :: position % BATCH != 0
    fi
}

proctype reader() {
    View seen;
    byte position = FIRST_POSITION, handed_back = FIRST_POSITION, spills, word;
    bool found;
    do
    :: is_last -> break
    :: else ->
       atomic {
           load(header, word, ordered_unless(relaxed_is_at_front));
           found = (word == following);
           word = 0;
           if
           :: found -> pop(slot)
           :: else
           fi
       }
       atomic {
           if
           :: found -> found = false
           :: else ->
              load(spill_count, word, ordered_unless(relaxed_spill_count));
              if
              :: word != spills ->
                 peek(spill);
                 found = (content[spill] == following || mutant == spill_taken_out_of_turn)
              :: else
              fi;
              word = 0;
              if
              :: found -> found = false; pop(spill)
              :: else ->
                 if
                 :: handed_back != position && mutant != no_hand_back_when_dry -> hand_back()
                 :: else
                 fi;
                 last_write(header).value == following || has_news(spill_count)
              fi
           fi
       }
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
