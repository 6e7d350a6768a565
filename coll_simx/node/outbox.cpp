#include "node/outbox.h"

namespace simx {

std::optional<uint32_t> Outbox::post(Envelope envelope, const Fragment& fragment) {
    const auto held = lock_.hold();
    if (has_lead_below(Channel::length))
        publish(envelope, fragment);
    else if (!spill(envelope, fragment))
        return std::nullopt;
    return position_;
}

bool Outbox::spill(Envelope envelope, const Fragment& fragment) {
    if (position_ - known_taken_ >= Channel::most_spills || !reads_cells()) return false;
    Cell* const note = pool_.acquire_note(peer_, 1);
    if (!note) return false;
    fill(*new (note->data()) Slot, envelope, fragment);
    channel_->spills[spills_ % Channel::most_spills] = uint32_t(pool_.offset_of(note) / alignof(Cell));
    channel_->spill_count.store(++spills_, std::memory_order_release);
    return true;
}

bool Outbox::send_in_cell(Envelope envelope, Data data) {
    const Load loaded = reads_cells() ? load(data, data.size(), 1) : Load();
    if (!loaded) return false;
    if (post(envelope, Fragment::of(Carrier::cell, loaded.reference, true))) return true;
    loaded.cell->release_as_sole_holder(); // another thread has taken the slots
    return false;
}

Load Outbox::load(const Data& fragment, size_t total, size_t readers) {
    const bool sole = readers == 1;
    const Cell::Kind kind = Cell::for_data(fragment.size());
    Cell* const cell = sole ? pool_.acquire_for(peer_, kind) : pool_.acquire_common(kind, readers);
    if (!cell) return {};

    if (!lock_.is_needed()) prefetch_for_writing(&channel_->slots[position_ % Channel::length]);
    const uint32_t loads = loads_.load(std::memory_order_relaxed) + 1; // threads may lose a count
    loads_.store(loads, std::memory_order_relaxed);
    Advice followed = advice(total);
    followed.timed |= loads % Advisor::spot_check_period == 0;
    if (followed.method == Method::direct || !fragment.contiguous()) followed = {};
    const Stopwatch stopwatch(followed.timed);
    if (followed.method == Method::streamed_in)
        kernels_.stream(cell->data(), fragment.address(), fragment.size());
    else
        fragment.pack(cell->data());

    const bool own = pool_.owns(cell);
    return {cell,
            {.where = own ? pool_.offset_of(cell) : uint64_t(reinterpret_cast<std::byte*>(cell) - peer_.base),
             .size = fragment.size(),
             .nanoseconds = stopwatch.nanoseconds(),
             .advice = followed,
             .size_class = uint8_t(size_class(total)),
             .in_readers_pool = !own,
             .sole_reader = sole,
             .may_keep = sole && (!own || peer_.may_keep_cells),
             .shared_work = false}};
}

void Outbox::enlist(Sleep& sleep) {
    const auto held = lock_.hold();
    sleeps_.push(sleep);
    sleepers_.store(sleepers_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

void Outbox::delist(Sleep& sleep) {
    const auto held = lock_.hold();
    sleep.unlist();
    sleepers_.store(sleepers_.load(std::memory_order_relaxed) - 1, std::memory_order_relaxed);
}

void Outbox::wake_sleepers() {
    if (sleepers_.load(std::memory_order_relaxed) == 0) return;
    const auto held = lock_.hold();
    const uint32_t news =
        channel_->taken.load(std::memory_order_relaxed) + channel_->tickets_seen.load(std::memory_order_acquire);
    if (std::exchange(news_, news) == news) return;
    for (const Sleep& sleep : sleeps_) sleep.sleeper->wake();
}

} // namespace simx
