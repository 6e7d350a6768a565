#include "engine/execution.h"

#include <ranges>

#include "engine/process.h"
#include "support/processor.h"

namespace simx {
namespace {

constexpr uint32_t polls_per_knock = 1024, polls_per_probe = 4096;

// Giving up the processor can take milliseconds, so it counts as many polls.
uint32_t after_yield(uint32_t polls) {
    return polls | 63;
}

} // namespace

Execution::Execution(Process& process)
    : Executor(process.stockpile),
      process_(process),
      crowded_(*process.settings.crowded),
      pending_(process.scheduler.pending()) {}

int Execution::conclude_with_error() {
    if (std::exchange(tainted_, false)) --detours_;
    left_ = false;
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
    if (watch) watch->polling();
    restless_ = false;
    bool moved = false;
    try {
        moved = resume_ready();
        idle_polls_ = moved ? 0 : (crowded_ ? after_yield(idle_polls_) : idle_polls_) + 1;
        if (!moved && idle_polls_ % polls_per_knock == 0) {
            knock();
            moved = leave_if_stuck();
        }
        if (!moved && idle_polls_ % polls_per_probe == 0 && look_for_strays()) {
            idle_polls_ = polls_per_probe - polls_per_knock / 2; // more may follow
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
        if (crowded_ ? idle > 1 || !asks_host : asks_host && idle > polls_before_yielding) {
            simx_host_yield(process_.host);
            idle_polls_ = after_yield(idle_polls_);
        }
        if (asks_host)
            simx_host_wait(process_.host);
        else if (!crowded_)
            relax();
    }
}

// A neighbour reads a channel only for its own calls. If it does not expect this one's messages, it has to be told.
void Execution::knock() {
    for_each_awaited_peer([&](int peer) {
        if (const Link link = context_->link(peer); link.has_channel)
            link.neighbor->peer.head().knock(process_.settings.own_neighbor);
    });
}

// The same for the host's messages: a peer may be held up in an earlier call, or be in this one with another length.
bool Execution::look_for_strays() {
    // Probing is dear, so each step looks at one call: by turns one of the latest, and the next of an ever longer row.
    constexpr uint32_t latest = 4;
    const uint32_t step = idle_polls_ / polls_per_probe, round = step / 2;
    const uint32_t age = step % 2 == 1 ? round % latest : latest + round - std::bit_floor(round);
    bool found = process_.strays.discard_from_ended_calls(*context_, age);
    const auto discard = [&](int stray_tag) { return process_.strays.discard_all(context_->network(), stray_tag); };
    for (uint32_t variant = 0; variant < Tags::variants && stake_ >= Stake::cuts; ++variant) {
        if ((tag(variant) == tag() && !has_left()) || !discard(tag(variant))) continue;
        mistrust(SIMX_ERROR_TRUNCATED);
        leave();
        found = true;
    }
    return found;
}

void Execution::mistrust(int error) {
    note(error);
    if (stake_ == Stake::nothing || std::exchange(tainted_, true)) return;
    ++detours_;
    idle_polls_ = 0;
    const auto has_channel = [&](int peer) {
        return peer == context_->group().rank || context_->link(peer).has_channel;
    };
    if (stake_ >= Stake::cuts && std::ranges::all_of(std::views::iota(0, context_->peers()), has_channel)) leave();
}

// Leaving makes strays. Among the host's messages those can outlive the communicator, so there it is the last resort.
bool Execution::leave_if_stuck() {
    constexpr uint64_t patient_nanoseconds = 200'000'000;
    if (!tainted_ || left_ || stake_ < Stake::cuts) return false;
    const uint64_t now = simx_host_nanoseconds();
    if (idle_polls_ <= polls_per_probe) stuck_since_ = now;
    if (now - stuck_since_ > patient_nanoseconds) leave();
    return left_;
}

void Execution::leave() {
    if (std::exchange(left_, true)) return;
    for (int peer = 0; peer < context_->peers(); ++peer) {
        if (peer == context_->group().rank) continue;
        if (const Link link = context_->link(peer); link.has_channel)
            link.neighbor->outbox.post(envelope(link), Fragment::of({}, true));
        else
            process_.strays.send_empty(context_->network(), peer, tag());
    }
}

} // namespace simx
