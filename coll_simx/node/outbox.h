// The writer's end of a channel. Any thread may use it.
#pragma once

#include <optional>

#include "data/kernels.h"
#include "node/pool.h"
#include "support/list.h"
#include "support/processor.h"

namespace simx {

// What goes into a slot.
struct Fragment {
    static Fragment of(const Data& data, bool last) { return {Carrier::slot, last, data}; }
    static Fragment of(Carrier carrier, const Reference& reference, bool last) {
        return {carrier, last, Data::of(reference)};
    }

    Carrier carrier;
    bool last;
    Data content;
};

// Bytes that have been copied into a cell, and are still to be posted.
struct Load {
    explicit operator bool() const { return cell != nullptr; }

    Cell* cell = nullptr;
    Reference reference{};
};

class Outbox {
  public:
    Outbox(Pool& pool, Peer& peer, const Kernels& kernels, const bool& threads)
        : pool_(pool), peer_(peer), kernels_(kernels), lock_(threads) {}

    void open(Channel* channel) { channel_ = channel; }
    bool is_open() const { return channel_ != nullptr; }
    Pool& pool() const { return pool_; }
    Peer& peer() const { return peer_; }

    // Sends a whole message, or does nothing if that would take any waiting.
    bool send_at_once(Envelope envelope, const Data& data) {
        auto held = lock_.hold();
        if (!has_lead_below(Channel::window) || congested_) return false;
        if (data.size() <= Slot::capacity) {
            publish(envelope, Fragment::of(data, true));
            return true;
        }
        held.release();
        return data.size() <= long_fragment && send_in_cell(envelope, data);
    }
    // Returns the channel's position after it, or nothing if there is no slot for it yet.
    std::optional<uint32_t> post(Envelope envelope, const Fragment& fragment);

    // Whether the reader is less than `lead` fragments behind.
    bool has_room(uint32_t lead) {
        const auto held = lock_.hold();
        return has_lead_below(lead);
    }
    bool is_within_window_of(uint32_t position) const {
        return int32_t(position - channel_->taken.load(std::memory_order_relaxed)) <= int32_t{Channel::window};
    }
    bool is_congested() {
        const auto held = lock_.hold();
        return congested_ = channel_->congested.load(std::memory_order_relaxed);
    }
    bool reads_cells() const { return pool_.is_mapped_by(peer_); }
    // Gives each of the host's messages that stands for a fragment a number of its own.
    uint32_t number_message() { return messages_.fetch_add(1, std::memory_order_relaxed); }

    // Whether a copy for each reader costs less than a cell for all.
    static bool prefers_slots(size_t size, size_t readers) {
        return size <= Slot::capacity && size * readers <= 2 * KiB;
    }
    // Copies a fragment of a message of `total` bytes into a cell, for this reader or for several. Empty without room.
    Load load(const Data& fragment, size_t total, size_t readers);
    // Relaxed: stale advice is as correct as fresh advice.
    Advice advice(size_t total) const { return channel_->advice[size_class(total)].load(std::memory_order_relaxed); }

    // While it is listed, its call is woken when the reader takes fragments or sees a ticket.
    struct Sleep : Listed<> {
        Sleeper* sleeper;
    };
    void enlist(Sleep& sleep);
    void delist(Sleep& sleep);
    void wake_sleepers();

  private:
    bool has_lead_below(uint32_t lead) {
        if (position_ - known_taken_ >= lead) look_at_taken();
        return position_ - known_taken_ < lead;
    }
    void look_at_taken() {
        known_taken_ = channel_->taken.load(std::memory_order_acquire);
        congested_ = channel_->congested.load(std::memory_order_relaxed);
    }
    void fill(Slot& slot, Envelope envelope, const Fragment& fragment) {
        SIMX_INVARIANT(fragment.content.size() <= Slot::capacity);
        // The reader polls the first line, and would take it away between two writes. So it comes last, in one go.
        constexpr size_t in_first_line = 64 - offsetof(Slot, bytes);
        const Data& content = fragment.content;
        if (content.size() > in_first_line && content.contiguous()) {
            content.from(in_first_line).pack(slot.bytes + in_first_line);
            std::memcpy(slot.bytes, content.address(), in_first_line);
        } else if (!content.empty()) {
            content.pack(slot.bytes);
        }
        // By member: a copy of the whole would go through the stack, and wait there for its parts.
        slot.envelope.sequence = envelope.sequence;
        slot.envelope.number = envelope.number;
        slot.envelope.length = envelope.length;
        slot.header.store({++position_, uint16_t(fragment.content.size()), fragment.carrier, fragment.last},
                          std::memory_order_release);
    }
    void publish(Envelope envelope, const Fragment& fragment) {
        SIMX_INVARIANT(position_ - known_taken_ < Channel::length);
        fill(channel_->slots[position_ % Channel::length], envelope, fragment);
        // The next message is likely to be as long, and then finds its lines here already.
        const auto* const next = reinterpret_cast<const std::byte*>(&channel_->slots[position_ % Channel::length]);
        for (size_t at = 0; at < offsetof(Slot, bytes) + fragment.content.size(); at += 64)
            prefetch_for_writing(next + at);
        // Looking early, while this rank would wait for an answer anyway, keeps the miss away from the next send.
        if (position_ - known_taken_ == Channel::window - 1) look_at_taken();
    }
    bool spill(Envelope envelope, const Fragment& fragment);
    bool send_in_cell(Envelope envelope, Data data);

    Channel* channel_ = nullptr;
    uint32_t position_ = Channel::first_position, known_taken_ = Channel::first_position;
    bool congested_ = false;
    Pool& pool_;
    Peer& peer_;
    const Kernels& kernels_;
    OptionalLock lock_;
    uint32_t spills_ = 0, news_ = 0;
    std::atomic<uint32_t> messages_ = 0, loads_ = 0, sleepers_ = 0;
    List<Sleep> sleeps_;
};

} // namespace simx
