// The reader's end of a channel.
#pragma once

#include "node/channel.h"

namespace simx {

class Inbox : public ChannelEnd {
  public:
    bool has_fragment() {
        header_ = slot().header.load(std::memory_order_acquire);
        return header_.number == position_ + 1;
    }

    void fetch_header() const { __builtin_prefetch(&slot()); }
    // Asks for the further lines of a short message, so that they travel beside its header and not after it.
    void expect(size_t size) const {
        if (size > 256) return;
        for (size_t at = 64; at < sizeof(Header) + size; at += 64)
            __builtin_prefetch(reinterpret_cast<const std::byte*>(&slot()) + at);
    }

    // The rest is about the fragment that has_fragment() found.
    Carrier carrier() const { return header_.carrier; }
    bool is_last() const { return header_.last; }
    size_t size() const { return carrier() == Carrier::slot ? header_.size : slot().reference.size; }

    bool holds_message_of(size_t expected) const {
        return is_last() && carrier() <= Carrier::cell && size() == expected;
    }

    // Takes the fragment into `room`, and drops what does not fit. An offer gives no bytes yet, and one that comes by
    // message is for the caller to receive.
    void take(const Data& room) {
        if (carrier() != Carrier::slot)
            take_by_reference(room);
        else if (const Data filled = room.first(header_.size); !filled.empty())
            filled.unpack(slot().bytes);
        pop();
    }

    // Shows `use` a fragment in a slot or cell where it lies, and takes it.
    template <class Use>
    void read(Use use) {
        if (carrier() == Carrier::slot) {
            use(Data(slot().bytes, header_.size));
            return pop();
        }
        const Loan loan = borrow();
        const Stopwatch stopwatch(loan.reference.advice.timed);
        use(Data(loan.cell->data(), loan.reference.size));
        give_back(loan, stopwatch.nanoseconds());
    }

    // A fragment that stays in its cell while the reader works on it.
    struct Loan {
        Cell* cell;
        Reference reference;
    };
    Loan borrow() {
        const Loan loan = locate();
        pop();
        return loan;
    }
    void give_back(const Loan& loan, uint32_t nanoseconds);

  private:
    Loan locate() const {
        const Reference& reference = slot().reference;
        auto* cell =
            reinterpret_cast<Cell*>((reference.in_readers_pool ? pool_->base() : peer_->base) + reference.where);
        if (!reference.sole_reader) prefetch_for_writing(cell); // for counting it down
        // The processor's own prefetcher needs a few misses to start.
        for (size_t at = 0; at < std::min<size_t>(reference.size, 4 * KiB); at += 64)
            __builtin_prefetch(cell->data() + at);
        return {cell, reference};
    }
    void pop() {
        // A writer that has run ahead polls `taken`, so each store to it is a miss. Only offers need one at once.
        if (++position_ % 4 == 0 || carrier() != Carrier::slot)
            channel_->taken.store(position_, std::memory_order_release);
    }
    void take_by_reference(Data room);
    void answer(const Reference& offer, const Data& room);
    void learn(const Reference& reference, uint32_t nanoseconds);

    Header header_{};
    uint32_t offer_nanoseconds_ = 0;
    bool may_read_peer_ = true;
    Advisor advisors_[size_classes];
};

} // namespace simx
