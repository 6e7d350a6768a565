// The writer's end of a channel.
#pragma once

#include "node/channel.h"

namespace simx {

class Outbox : public ChannelEnd {
  public:
    // A cleared channel, held for both ends. Null if the pool has no room.
    static Cell* make_channel(Pool& pool);

    // Whatever takes a slot needs this to be true first. A lower limit is only for just after a fragment by reference.
    bool has_room(uint32_t limit = Channel::length) {
        if (position_ - known_taken_ >= limit) look_at_taken();
        return position_ - known_taken_ < limit;
    }

    // Publishes a fragment of a message of `total` bytes. Returns false if the pool has no room for it.
    bool put(const Data& fragment, size_t total, bool last) {
        if (fragment.size() > Slot::capacity) {
            Outbox* const only = this;
            return put_in_cell({&only, 1}, fragment, total, last);
        }
        if (!fragment.empty()) fragment.pack(slot().bytes);
        publish(Carrier::slot, last, fragment.size());
        return true;
    }
    // Whether a copy for each reader costs less than a cell for all.
    static bool prefers_slots(size_t size, size_t readers) {
        return size <= Slot::capacity && size * readers <= 2 * KiB;
    }
    // The same to several readers, who share one copy.
    static bool put(std::span<Outbox* const> outboxes, const Data& fragment, size_t total, bool last);
    // Tells the reader to expect a fragment by message.
    void announce_message(size_t size, bool last);

    // A direct copy: `offer`, then `help` until `answered`, then `conclude` once there is room again.
    struct Offer {
        Data data;
        Reference reference;
        bool failed;
    };
    bool should_offer(size_t total) const { return advice(total).method == Method::direct; }
    Offer offer(const Data& data, size_t total, bool shared_work);
    void help(Offer& offer);
    bool answered() const { return channel_->taken.load(std::memory_order_acquire) == position_; }
    // Returns whether the bytes arrived. If not, they are still to be sent.
    bool conclude(const Offer& offer, bool last);

  private:
    static bool put_in_cell(std::span<Outbox* const> outboxes, Data fragment, size_t total, bool last);
    // Relaxed: stale advice is as correct as fresh advice.
    Advice advice(size_t total) const {
        Advice advice = channel_->advice[size_class(total)].load(std::memory_order_relaxed);
        advice.timed |= advice.method == Method::direct || position_ % Advisor::spot_check_period == 0;
        return advice;
    }
    void publish(Carrier carrier, bool last, size_t size = 0) {
        slot().header.store({position_ + 1, uint16_t(size), carrier, last}, std::memory_order_release);
        // Looking early, while this rank would wait for an answer anyway, keeps the miss away from the next send.
        if (++position_ - known_taken_ == Channel::length - 2) look_at_taken();
    }
    void look_at_taken() { known_taken_ = channel_->taken.load(std::memory_order_acquire); }

    uint32_t known_taken_ = Channel::first_position;
    bool may_write_peer_ = true;
};

} // namespace simx
