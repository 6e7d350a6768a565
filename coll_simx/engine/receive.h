// Receiving over a link, by whichever transport it has. Bytes that do not fit are dropped and reported.
#pragma once

#include "engine/execution.h"

namespace simx {

// Whether the call's next message is there, or comes in a moment, whole and of the expected size.
inline bool has_arrived(Execution& execution, const Link& link, size_t size) {
    if (!link.has_channel || size > long_fragment || execution.takes_detours()) return false;
    return link.neighbor->inbox.has_whole(execution.envelope(link), size, [&] { return execution.patience(); });
}

class Parcel;
// Fills `parcel`, if there is one, instead of `room`.
Task receive_slowly(Execution& execution, Link link, Data room, Parcel* parcel);

inline Task receive(Execution& execution, const Link& link, const Data& room) {
    count_receive(execution, room.size());
    if (!has_arrived(execution, link, room.size())) return receive_slowly(execution, link, room, nullptr);
    link.neighbor->inbox.take_whole(execution.envelope(link), room);
    return {};
}

// A message that is read where it arrives: in the sender's shared memory if it can be, otherwise in scratch.
class Parcel {
  public:
    Parcel() = default;
    Parcel(const Parcel&) = delete;
    ~Parcel() { give_back(); }

    // Drops any earlier message.
    void receive(Execution& execution, const Link& link, size_t size) {
        give_back();
        size_ = size;
        count_receive(execution, size);
        if (!has_arrived(execution, link, size))
            arrival_ = receive_slowly(execution, link, {}, this);
        else if (Reference loan; link.neighbor->inbox.take_cell(execution.envelope(link), loan))
            borrow(link.neighbor->inbox, loan);
        else
            link.neighbor->inbox.take_whole(execution.envelope(link), make_room(execution));
    }
    auto operator co_await() const { return arrival_.operator co_await(); }

    // The bytes, valid until give_back(). The time between the two tells the channel what reading costs.
    Data open() {
        if (!lender_) return scratch_.first(size_);
        stopwatch_ = Stopwatch(loan_.advice.timed);
        return {lender_->cell_of(loan_)->data(), size_};
    }
    void give_back() {
        if (lender_) std::exchange(lender_, nullptr)->give_back(loan_, stopwatch_.nanoseconds());
    }

    // For the transports.
    size_t size() const { return size_; }
    void borrow(Inbox& lender, const Reference& loan) {
        lender.borrow(loan);
        lender_ = &lender;
        loan_ = loan;
    }
    Data make_room(Execution& execution) {
        if (scratch_.data().size() < size_) scratch_ = Scratch(execution.arena(), size_);
        return scratch_.first(size_);
    }

  private:
    size_t size_ = 0;
    Inbox* lender_ = nullptr;
    Reference loan_;
    Stopwatch stopwatch_{false};
    Scratch scratch_;
    Task arrival_;
};

} // namespace simx
