#include "node/outbox.h"

namespace simx {

Cell* Outbox::make_channel(Pool& pool) {
    Cell* cell = pool.acquire(Cell::channel, 2);
    if (!cell) return nullptr;
    // This clears the headers and leaves the slots' bytes alone. The message that names the cell publishes this.
    new (&Channel::in(*cell)) Channel;
    return cell;
}

bool Outbox::put(std::span<Outbox* const> outboxes, const Data& fragment, size_t total, bool last) {
    if (!prefers_slots(fragment.size(), outboxes.size())) return put_in_cell(outboxes, fragment, total, last);
    for (Outbox* outbox : outboxes) outbox->put(fragment, total, last);
    return true;
}

bool Outbox::put_in_cell(std::span<Outbox* const> outboxes, Data fragment, size_t total, bool last) {
    const Outbox& first = *outboxes.front();
    Pool& pool = *first.pool_;
    const bool sole = outboxes.size() == 1;
    const Cell::Kind kind = cell_kind(fragment.size());
    Cell* cell = sole ? pool.acquire_for(*first.peer_, kind) : pool.acquire(kind, outboxes.size());
    if (!cell) return false;

    prefetch_for_writing(&first.slot());
    Advice advice = first.advice(total);
    if (advice.method == Method::direct || !fragment.contiguous()) advice = {};
    const Stopwatch stopwatch(advice.timed);
    if (advice.method == Method::streamed_in)
        first.kernels_->stream(cell->data(), fragment.address(), fragment.size());
    else
        fragment.pack(cell->data());

    const bool own = pool.owns(cell);
    const Reference reference{
        .where = uint64_t(reinterpret_cast<std::byte*>(cell) - (own ? pool.base() : first.peer_->base)),
        .size = uint32_t(fragment.size()),
        .nanoseconds = stopwatch.nanoseconds(),
        .advice = advice,
        .size_class = uint8_t(size_class(total)),
        .in_readers_pool = !own,
        .sole_reader = sole,
        .may_keep = sole && (!own || first.peer_->may_keep_cells),
        .shared_work = false};
    for (Outbox* outbox : outboxes) {
        outbox->slot().reference = reference;
        outbox->publish(Carrier::cell, last);
    }
    return true;
}

void Outbox::announce_message(size_t size, bool last) {
    slot().reference = {};
    slot().reference.size = uint32_t(size);
    publish(Carrier::message, last);
}

Outbox::Offer Outbox::offer(const Data& data, size_t total, bool shared_work) {
    Reference reference{};
    reference.where = reinterpret_cast<uintptr_t>(data.address());
    reference.size = uint32_t(data.size());
    reference.advice = {Method::direct, advice(total).timed};
    reference.size_class = uint8_t(size_class(total));
    reference.shared_work = shared_work && may_write_peer_;
    slot().reference = reference;
    publish(Carrier::offer, false);
    return {data, reference, false};
}

void Outbox::help(Offer& offer) {
    // Acquire: the reader is done with what its buffer held before.
    const uintptr_t destination = channel_->offer_destination.load(std::memory_order_acquire);
    if (destination == 0) return;
    channel_->offer_destination.store(0, std::memory_order_relaxed); // the next slot's release orders this
    const Data half = offer.data.from(offer.data.size() / 2);
    const Stopwatch stopwatch(offer.reference.advice.timed);
    may_write_peer_ = simx_host_write_peer(pool_->host(), &peer_->id, half.address(), destination, half.size());
    offer.reference.nanoseconds = stopwatch.nanoseconds();
    offer.failed = !may_write_peer_;
}

bool Outbox::conclude(const Offer& offer, bool last) {
    // Relaxed: `answered` has acquired it.
    if (offer.failed || !channel_->offer_accepted.load(std::memory_order_relaxed)) return false;
    slot().reference = offer.reference;
    publish(Carrier::delivered, last);
    return true;
}

} // namespace simx
