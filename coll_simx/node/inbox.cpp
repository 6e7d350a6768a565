#include "node/inbox.h"

namespace simx {

void Inbox::take_by_reference(Data room) {
    const Reference& reference = slot().reference;
    if (carrier() == Carrier::cell) {
        const Loan loan = locate();
        const Data filled = room.first(reference.size);
        const Stopwatch stopwatch(reference.advice.timed);
        if (reference.advice.method == Method::streamed_out && filled.contiguous() && !filled.empty())
            kernels_->stream(filled.address(), loan.cell->data(), filled.size());
        else if (!filled.empty())
            filled.unpack(loan.cell->data());
        give_back(loan, stopwatch.nanoseconds());
    } else if (carrier() == Carrier::offer) {
        answer(reference, room);
    } else if (carrier() == Carrier::delivered) {
        learn(reference, offer_nanoseconds_);
    }
}

void Inbox::give_back(const Loan& loan, uint32_t nanoseconds) {
    const Reference& reference = loan.reference;
    if (reference.may_keep)
        pool_->keep(*peer_, cell_kind(reference.size), loan.cell);
    else if (reference.sole_reader)
        loan.cell->release_as_sole_holder();
    else
        loan.cell->release();
    learn(reference, nanoseconds);
}

void Inbox::answer(const Reference& offer, const Data& room) {
    bool accepted = may_read_peer_ && room.contiguous() && room.size() >= offer.size;
    if (accepted) {
        const size_t own_share = offer.shared_work ? offer.size / 2 : offer.size;
        if (offer.shared_work) // release: this rank is done with what the buffer held before
            channel_->offer_destination.store(reinterpret_cast<uintptr_t>(room.address() + own_share),
                                              std::memory_order_release);
        const Stopwatch stopwatch(offer.advice.timed);
        accepted = may_read_peer_ =
            simx_host_read_peer(pool_->host(), &peer_->id, room.address(), offer.where, own_share);
        offer_nanoseconds_ = stopwatch.nanoseconds();
        pool_->note(accepted ? Pool::copied_directly : Pool::direct_copy_refused);
    }
    if (!may_read_peer_)
        for (Advisor& advisor : advisors_) advisor.rule_out_direct();
    channel_->offer_accepted.store(accepted, std::memory_order_relaxed); // taking the slot releases it
}

void Inbox::learn(const Reference& reference, uint32_t nanoseconds) {
    Advisor& advisor = advisors_[reference.size_class];
    if (reference.advice.timed)
        advisor.record(reference.advice.method, uint64_t{nanoseconds} + reference.nanoseconds, reference.size);
    if (advisor.count(reference.size_class))
        channel_->advice[reference.size_class].store(advisor.advice(), std::memory_order_relaxed);
}

} // namespace simx
