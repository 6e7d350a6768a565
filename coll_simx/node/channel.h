// A one-way queue in shared memory between two ranks of one sequence. A message is one or more fragments, and each
// takes a slot, whose header says where its bytes are. The writer decides that alone.
//
// Every word has one writer at a time. Publishing is a release store of the slot's header, which the reader polls
// with acquire loads; handing slots back, up to four at a time, is a release store of `taken`, which the writer loads
// with acquire, and only when it is running out of slots.
#pragma once

#include <span>

#include "data/kernels.h"
#include "node/advisor.h"
#include "node/pool.h"

namespace simx {

enum class Carrier : uint8_t {
    slot,      // the bytes follow the header
    cell,      // they are in a cell
    message,   // the pool had no room, so they come in a message
    offer,     // the reader may copy them from the writer's private memory; it has no bytes until `delivered`
    delivered, // the bytes of the last offer are in place
};

struct alignas(8) Header {
    uint32_t number; // the channel's position after this fragment
    uint16_t size;   // of bytes in the slot
    Carrier carrier;
    bool last; // of its message
};

// Follows the header of bytes that are not in the slot.
struct Reference {
    uint64_t where; // a cell's offset in its pool, or an address
    uint32_t size;
    uint32_t nanoseconds; // that the writer spent, if timed
    Advice advice;        // as the writer followed it
    uint8_t size_class;
    bool in_readers_pool, sole_reader, may_keep; // of a cell
    bool shared_work;                            // of an offer: the writer copies the second half
};

struct alignas(64) Slot {
    static constexpr size_t capacity = 560;

    std::atomic<Header> header;
    union {
        Reference reference;
        std::byte bytes[capacity];
    };
};

struct Channel {
    static constexpr uint32_t length = 16;
    static constexpr uint32_t first_position = -256U; // every busy channel wraps early, so a fault there cannot hide

    // Written by the reader. The two answers to an offer are valid once its slot is taken.
    alignas(128) std::atomic<uint32_t> taken = first_position;
    std::atomic<bool> offer_accepted;
    std::atomic<uintptr_t> offer_destination; // where the writer's half goes; the writer clears it
    alignas(128) std::atomic<Advice> advice[size_classes];

    alignas(128) Slot slots[length];

    static Channel& in(Cell& cell) {
        return *reinterpret_cast<Channel*>((reinterpret_cast<uintptr_t>(cell.data()) + 127) & -uintptr_t{128});
    }
};
static_assert(sizeof(Channel) + 64 <= Cell::capacity[Cell::channel] && std::atomic<Header>::is_always_lock_free);

// Each fragment costs a few trips between the cores, so long ones are faster while the cache has room for them.
inline constexpr size_t short_fragment = Cell::capacity[Cell::chunk], long_fragment = Cell::capacity[Cell::slab];

// `size` in whole short fragments, from one of them up to a long one.
inline size_t fragment_near(size_t size) {
    return std::clamp(size / short_fragment * short_fragment, short_fragment, long_fragment);
}
inline size_t fragment_among(int transfers) {
    return fragment_near(2 * long_fragment / transfers);
}

// What both ends of a channel have. A default-constructed end is closed.
class ChannelEnd {
  public:
    ChannelEnd() = default;
    ChannelEnd(const ChannelEnd&) = delete;
    ~ChannelEnd() {
        if (cell_) cell_->release();
    }

    bool is_open() const { return channel_ != nullptr; }
    void open(Pool& pool, Peer& peer, Cell& cell, const Kernels& kernels) {
        pool_ = &pool;
        peer_ = &peer;
        cell_ = &cell;
        kernels_ = &kernels;
        channel_ = &Channel::in(cell);
        pool.note(Pool::channel_opened);
    }
    // Counts the fragments that have passed this end.
    uint32_t position() const { return position_; }

  protected:
    Slot& slot() const { return channel_->slots[position_ % Channel::length]; }

    Channel* channel_ = nullptr;
    uint32_t position_ = Channel::first_position;
    Pool* pool_ = nullptr;
    Peer* peer_ = nullptr;
    Cell* cell_ = nullptr;
    const Kernels* kernels_ = nullptr;
};

inline void prefetch_for_writing(const void* line) {
#ifdef __x86_64__
    asm("prefetchw (%0)" : : "r"(line)); // GCC would ask only to read, unless told of a newer processor
#else
    __builtin_prefetch(line, 1);
#endif
}

// Times a copy if the advice asks for it.
class Stopwatch {
  public:
    explicit Stopwatch(bool running) : start_(running ? simx_host_nanoseconds() : 0) {}
    uint32_t nanoseconds() const {
        if (start_ == 0) return 0;
        std::atomic<int> drain;
        drain.exchange(0); // waits for the copy's stores, which are most of its cost
        return uint32_t(std::min<uint64_t>(simx_host_nanoseconds() - start_, UINT32_MAX / 2));
    }

  private:
    uint64_t start_;
};

inline Cell::Kind cell_kind(size_t size) {
    return size <= Cell::capacity[Cell::page] ? Cell::page : size <= short_fragment ? Cell::chunk : Cell::slab;
}

} // namespace simx
