#include "engine/execution.h"

#include "engine/process.h"

namespace simx {

Execution::Execution(Process& process)
    : Executor(process.stockpile),
      process_(process),
      crowded_(*process.settings.crowded),
      pending_(process.scheduler.pending()) {}

int Execution::conclude_with_error() {
    if (std::exchange(tainted_, false)) --detours_;
    if (!failure()) return std::exchange(noted_, SIMX_SUCCESS);
    sequence_->failure.store(failure(), std::memory_order_relaxed);
    return failure();
}

const Execution::Turn* Execution::turn_of(int peer) const {
    for (const Turn& turn : turns_)
        if (turn.peer == peer) return &turn;
    return nullptr;
}

bool Execution::poll() {
    constexpr uint32_t polls_per_knock = 1024, polls_before_probing = 4096;
    if (watch) watch->polling();
    restless_ = false;
    bool moved = false;
    try {
        moved = Executor::poll();
        idle_polls_ = moved ? 0 : idle_polls_ + 1;
        if (!moved && idle_polls_ % polls_per_knock == 0) knock();
        // Probing is dear, so it gets rarer while it finds nothing.
        if (idle_polls_ >= polls_before_probing && std::has_single_bit(idle_polls_) && look_for_strays()) {
            idle_polls_ = 0;
            moved = true;
        }
    } catch (const std::bad_alloc&) {
        fail(SIMX_ERROR_MEMORY);
    }
    if (watch) watch->polled(moved); // unless the call has just ended
    return moved;
}

void Execution::drive(const Task& task) {
    constexpr unsigned polls_per_progress = 32, yields_per_progress = 8, polls_before_yielding = 4096;
    for (unsigned polls = 1, idle = 0; !task.done() && !failure(); ++polls) {
        idle = poll() ? 0 : idle + 1;
        if (idle == 0) continue;
        const bool asks_host =
            messages_in_flight > 0 || polls % (crowded_ ? yields_per_progress : polls_per_progress) == 0;
        // A message may have come already, so the host is asked once before a shared processor is given up.
        if (crowded_ ? idle > 1 || !asks_host : asks_host && idle > polls_before_yielding)
            simx_host_yield(process_.host);
        if (asks_host)
            simx_host_wait(process_.host);
        else if (!crowded_)
            hwy::Pause();
    }
}

// A neighbour reads a channel only for its own calls. If it does not expect this one's messages, it has to be told.
void Execution::knock() {
    for_each_awaited_peer([&](int peer) {
        if (const Link link = context_->link(peer); link.has_channel)
            link.neighbor->peer.head().knock(process_.settings.own_neighbor);
    });
}

// The same for the host's messages: a peer may be held up in a recent call, or be in this one with another length.
bool Execution::look_for_strays() {
    constexpr uint32_t recent_calls = 4;
    const auto discard = [&](int stray_tag) { return process_.strays.discard_all(context_->network(), stray_tag); };
    bool found = false;
    for (const Sequence& sequence : context_->sequences()) {
        const uint32_t oldest = sequence.oldest.load(std::memory_order_relaxed);
        for (uint32_t number = oldest - std::min(oldest, recent_calls); number != oldest; ++number)
            for (uint32_t variant = 0; variant < Tags::variants && sequence.is_over(number); ++variant)
                found |= discard(context_->tags().of_call(sequence.name, number, variant));
    }
    for (uint32_t variant = 0; variant < Tags::variants && stake_ == Stake::cuts; ++variant) {
        if ((tag(variant) == tag() && !has_left()) || !discard(tag(variant))) continue;
        mistrust(SIMX_ERROR_TRUNCATED);
        found = true;
    }
    return found;
}

void Execution::mistrust(int error) {
    note(error);
    if (stake_ == Stake::nothing || std::exchange(tainted_, true)) return;
    ++detours_;
    for (int peer = 0; has_left() && peer < context_->peers(); ++peer) {
        if (peer == context_->group().rank) continue;
        if (const Link link = context_->link(peer); link.has_channel)
            link.neighbor->outbox.post(envelope(link), Fragment::of({}, true));
        else
            process_.strays.send_empty(context_->network(), peer, tag());
    }
}

} // namespace simx
