// The one-way queue between two processes of a node, for all their communicators. It lies in the reader's pool, so the
// writer can use it at once, whatever the reader is doing. A message is one or more fragments, and each takes a slot,
// which says what call it is for and where its bytes are. The writer decides that alone.
//
// Every word has one writing process. Publishing is a release store of the slot's header, which the reader polls with
// acquire loads; handing slots back, up to four at a time, is a release store of `taken`, which the writer loads with
// acquire, and only when it is running out of slots.
#pragma once

#include "node/advisor.h"
#include "node/cell.h"

namespace simx {

// Names a call between two processes. Its messages match in order.
struct CallId {
    uint64_t sequence;
    uint32_t number;
    bool operator==(const CallId&) const = default;
};

struct Envelope {
    uint64_t sequence;
    uint32_t number;
    uint32_t length; // of the whole call, as the writer sees it, where ranks that differ could cut it differently

    CallId call() const { return {sequence, number}; }
};

enum class Carrier : uint8_t {
    slot,    // the bytes follow the envelope
    cell,    // they are in a cell
    message, // they come in one of the host's messages
    ticket,  // no bytes: the rest of the message goes by this ticket
    offer,   // the reader may copy them from the writer's private memory, and answers on the ticket
};

struct alignas(8) Header {
    uint32_t position; // of the channel, after this fragment
    uint16_t size;     // of what follows the envelope
    Carrier carrier;
    bool last; // of its message
};

// Stands in a slot for bytes that are elsewhere.
struct Reference {
    uint64_t where; // a cell's offset in its pool, or the number of a message
    uint64_t size;
    uint32_t nanoseconds; // that the writer spent, if timed
    Advice advice;        // as the writer followed it
    uint8_t size_class;
    bool in_readers_pool, sole_reader, may_keep; // of a cell
    bool shared_work;                            // of an offer: the writer is free to copy the second half
};

struct alignas(64) Slot {
    static constexpr size_t capacity = 552;

    std::atomic<Header> header;
    Envelope envelope;
    union {
        Reference reference;
        std::byte bytes[capacity];
    };
};
static_assert(sizeof(Slot) == Cell::capacity[Cell::note] && std::atomic<Header>::is_always_lock_free);

// It starts as zeros.
struct Channel {
    static constexpr uint32_t length = 16;
    // A send ends once the reader is at most this far behind, so one call after another never fills the ring.
    static constexpr uint32_t window = 14;
    // Pending calls may. Their further slots are notes in the writer's pool, so that the reader need not wait for a
    // writer that has left MPI.
    static constexpr uint32_t most_spills = 1024;
    static constexpr uint32_t first_position = -256U; // every busy channel wraps early, so a fault there cannot hide

    // Written by the reader, except that the writer gives `taken` its first value.
    alignas(128) std::atomic<uint32_t> taken;
    std::atomic<uint32_t> tickets_seen;
    std::atomic<bool> congested; // too many fragments wait for calls that have not come
    alignas(128) std::atomic<Advice> advice[size_classes];

    // Written by the writer.
    alignas(128) std::atomic<uint32_t> spill_count; // a release store of it publishes the next of `spills`
    alignas(128) Slot slots[length];
    uint32_t spills[most_spills]; // offsets in the writer's pool, in cache lines
};

// A call that is parked until something happens on a channel.
class Sleeper {
  public:
    virtual void wake() noexcept = 0;

  protected:
    ~Sleeper() = default;
};

} // namespace simx
