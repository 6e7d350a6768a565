// The reader's end of a channel. Any thread may use it. A receive takes its fragment from the front of the channel if
// it can, and first moves those of other calls to the stash.
#pragma once

#include "data/kernels.h"
#include "node/pool.h"
#include "node/stash.h"
#include "support/processor.h"

namespace simx {

class Inbox {
  public:
    Inbox(Pool& pool, Peer& peer, const Kernels& kernels, Stockpile& memory, const bool& threads)
        : pool_(pool), peer_(peer), kernels_(kernels), lock_(threads), stash_(memory) {}

    Pool& pool() const { return pool_; }
    Peer& peer() const { return peer_; }
    bool has_channel() const {
        return pool_.layout().has_channel(peer_.number) && writer() != PoolHead::Writer::barred;
    }
    void bar_unless_open() { pool_.head().settle(peer_.number, PoolHead::Writer::barred); }
    PoolHead::Writer writer() const { return pool_.head().writers[peer_.number].load(std::memory_order_relaxed); }

    // ---- Whole messages that have arrived, which need no waiting and no frame ----

    // Whether the call's next message is there, whole and of that size. If the channel is empty, it is polled in
    // place as often as `patience()` says.
    bool has_whole(Envelope envelope, size_t size, auto patience) {
        auto held = lock_.hold();
        const Slot* slot = find(envelope.call());
        if (!slot) {
            if (!channel_ || !stash_.empty()) return false;
            slot = &ring_slot();
            const uint32_t position = position_ + 1;
            const bool has_rivals = bool(held);
            held.release();
            if (!linger(*slot, position, size, patience())) return false;
            if (has_rivals) return has_whole_at_once(envelope, size);
        }
        return is_awaited(*(seen_ = slot), envelope, size);
    }
    void fetch_header() const {
        if (!lock_.is_needed() && channel_) prefetch(&ring_slot());
    }

    // Each of the next three takes the message that has_whole() has just found whole.
    void take_whole(Envelope envelope, const Data& room) {
        auto held = lock_.hold();
        const Slot* const slot = held ? find(envelope.call()) : seen_;
        if (carrier_of(*slot) == Carrier::slot) {
            if (!room.empty()) room.unpack(slot->bytes);
            return remove(*slot);
        }
        const Reference reference = take_reference(*slot);
        held.release();
        unload(reference, room);
    }
    // Returns false, having done nothing, unless it is in a cell. That is then to be borrowed.
    bool take_cell(Envelope envelope, Reference& reference) {
        const auto held = lock_.hold();
        const Slot* const slot = held ? find(envelope.call()) : seen_;
        if (carrier_of(*slot) != Carrier::cell) return false;
        reference = take_reference(*slot);
        return true;
    }
    // Shows it to `use` where it lies.
    template <class Use>
    void read_whole(Envelope envelope, size_t size, Use use) {
        auto held = lock_.hold();
        const Slot* slot = held ? find(envelope.call()) : seen_;
        SIMX_INVARIANT(slot == find(envelope.call()));
        if (carrier_of(*slot) == Carrier::cell) {
            const Reference reference = take_reference(*slot);
            held.release();
            const Stopwatch stopwatch(reference.advice.timed);
            use(Data(borrow(reference)->data(), size));
            return give_back(reference, stopwatch.nanoseconds());
        }
        // `use` may read another inbox, so it runs without the lock.
        alignas(8) std::byte copied[Slot::capacity];
        const std::byte* bytes = slot->bytes;
        if (held) {
            bytes = static_cast<std::byte*>(std::memcpy(copied, bytes, size));
            remove(*std::exchange(slot, nullptr));
            held.release();
        }
        use(Data(bytes, size));
        if (slot) remove(*slot);
    }

    // ---- Fragment by fragment ----

    // Keeps a receive's place among those of its call.
    class Place : Stash::Wait {
      public:
        Place(Inbox& inbox, CallId awaited, Sleeper* own_sleeper);
        ~Place();

      private:
        friend Inbox;
        Inbox& inbox_;
    };
    struct Arrival {
        Carrier carrier;
        bool last;
        uint32_t length; // from the envelope
        size_t size;
        Reference reference; // unless the carrier is the slot
    };
    enum class Search { nothing, found, overtaken }; // by a later call of the same sequence
    Search search(const Place& place);
    // Takes what `search` has found. Bytes in the slot go to `room`, as far as they fit.
    Arrival take(const Place& place, const Data& room);
    bool is_next_in_cell(const Place& place, size_t size);
    Carrier next_carrier(const Place& place) {
        const auto held = lock_.hold();
        return carrier_of(*first_for(place));
    }

    // ---- Cells. Each that a fragment brings must be unloaded, or borrowed and given back. ----

    void unload(const Reference& reference, Data room);
    Cell* borrow(const Reference& reference) const {
        Cell* const cell = cell_of(reference);
        if (!reference.sole_reader) prefetch_for_writing(cell); // for counting it down
        // The processor's own prefetcher needs a few misses to start.
        for (size_t at = 0; at < std::min<size_t>(reference.size, 4 * KiB); at += 64) prefetch(cell->data() + at);
        return cell;
    }
    void give_back(const Reference& reference, uint32_t nanoseconds);
    Cell* cell_of(const Reference& reference) const {
        return reference.in_readers_pool ? pool_.cell_at(reference.where) : peer_.cell_at(reference.where);
    }

    // Tells the advisor what a fragment has cost the reader.
    void learn(const Reference& reference, uint32_t nanoseconds);
    // Copies from the writer's private memory.
    bool fetch(const Data& room, uintptr_t source);
    void acknowledge_ticket();

    // ---- For the process as a whole ----

    // Stashes all that has arrived, if a parked call may be waiting for it.
    void wake_sleepers();
    // Stashes all that has arrived, unless the channel has moved since the last sweep and so its reader is merely
    // slow. Then `dispose` gets the fragments of the calls that are over, without the lock.
    void sweep(auto is_over, auto dispose) {
        List<Stash::Kept> strays;
        {
            const auto held = lock_.hold();
            if (position_ == swept_at_) stash_all();
            swept_at_ = position_;
            stash_.take_strays(is_over, strays);
            update_congestion();
        }
        while (Stash::Kept* const stray = strays.pop()) {
            dispose(stray->slot);
            stash_.release(*stray);
        }
    }
    // Has the process sweep soon, if anything is stashed.
    void ask_for_sweep();

  private:
    static Carrier carrier_of(const Slot& slot) { return slot.header.load(std::memory_order_relaxed).carrier; }
    static bool is_whole(const Slot& slot, size_t size) {
        const Header header = slot.header.load(std::memory_order_relaxed);
        return header.last &&
               (header.carrier == Carrier::slot ? header.size == size
                                                : header.carrier == Carrier::cell && slot.reference.size == size);
    }

    static bool is_awaited(const Slot& slot, Envelope envelope, size_t size) {
        return slot.envelope.sequence == envelope.sequence && slot.envelope.number == envelope.number &&
               slot.envelope.length == envelope.length && is_whole(slot, size);
    }
    // Asks for the further lines of a short message too, so that they travel beside its header and not after it.
    static bool linger(const Slot& slot, uint32_t position, size_t size, int polls) {
        const size_t end = size <= 256 ? offsetof(Slot, bytes) + size : 0;
        for (; polls > 0; --polls) {
            for (size_t at = 64; at < end; at += 64) prefetch(reinterpret_cast<const std::byte*>(&slot) + at);
            if (slot.header.load(std::memory_order_acquire).position == position) return true;
            relax_briefly();
        }
        return false;
    }
    bool has_whole_at_once(Envelope envelope, size_t size);

    Slot& ring_slot() const { return channel_->slots[position_ % Channel::length]; }
    bool is_at_front(const Slot& slot) const {
        return slot.header.load(std::memory_order_acquire).position == position_ + 1;
    }
    const Slot* front() {
        if (!channel_ && !notice_opening()) return nullptr;
        if (is_at_front(ring_slot())) return &ring_slot();
        return channel_->spill_count.load(std::memory_order_acquire) == spills_ ? nullptr : spilled_front();
    }
    const Slot* find(CallId call) { return stash_.empty() ? front() : find_beside_stash(call); }
    void remove(const Slot& slot) {
        channel_ && &slot == &ring_slot() ? pop(carrier_of(slot)) : remove_elsewhere(slot);
    }
    Reference take_reference(const Slot& slot) {
        const Reference reference = slot.reference;
        remove(slot);
        return reference;
    }
    void pop(Carrier carrier) {
        // A writer that has run ahead polls `taken`, so each store to it is a miss.
        if (++position_ % 4 == 0 || carrier != Carrier::slot) hand_back();
    }
    void hand_back() { channel_->taken.store(handed_back_ = position_, std::memory_order_release); }

    bool notice_opening();
    Cell* next_spill() const;
    const Slot* spilled_front() const;
    const Slot* find_beside_stash(CallId call);
    const Slot* first_for(const Place& place) { return place.kept ? &place.kept->slot : front(); }
    void remove_elsewhere(const Slot& slot);
    void stash(const Slot& slot);
    void stash_all();
    void update_congestion();

    Channel* channel_ = nullptr; // once the writer has opened it
    const Slot* seen_ = nullptr; // by has_whole(); another thread may have moved it since
    uint32_t position_ = Channel::first_position, handed_back_ = Channel::first_position, spills_ = 0;
    Pool& pool_;
    Peer& peer_;
    const Kernels& kernels_;
    OptionalLock lock_;
    Stash stash_;
    uint32_t misses_ = 0, swept_at_ = Channel::first_position;
    bool congested_ = false;
    std::atomic<uint32_t> sleepers_ = 0;
    Advisor advisors_[size_classes];
};

} // namespace simx
