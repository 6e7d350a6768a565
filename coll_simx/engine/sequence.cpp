#include "engine/sequence.h"

namespace simx {

Sequence::Sequence(Process& process, simx_network* network, int peers, int first_tag, Form form)
    : Executor(process.stockpile),
      process_(process),
      network_(network),
      links_(peers),
      tallied_(process.tally.open(counters_)),
      first_tag_(first_tag),
      lingering_(form == Form::blocking ? 256 : 96),
      form_(form) {}

Sequence::~Sequence() {
    process_.tally.close(tallied_);
}

bool Sequence::poll_watched() {
    watch->polling();
    const bool moved = Executor::poll();
    if (watch) watch->polled(moved); // unless the call has just ended
    return moved;
}

Link& Sequence::add_link(int peer) {
    try {
        links_[peer] = std::make_unique<Link>(peer, simx_host_may_share(network_, peer));
    } catch (const std::bad_alloc&) {
        fail(SIMX_ERROR_MEMORY);
        throw;
    }
    return *links_[peer];
}

void Sequence::drive(const Task& task) {
    constexpr unsigned polls_per_progress = 32, yields_per_progress = 8, polls_before_yielding = 4096;
    for (unsigned polls = 1, idle = 0; !task.done() && !failure(); ++polls) {
        idle = poll() ? 0 : idle + 1;
        if (idle == 0) continue;
        const bool crowded = *process_.settings.crowded;
        const bool asks_host =
            messages_in_flight > 0 || polls % (crowded ? yields_per_progress : polls_per_progress) == 0;
        // A message may have come already, so the host is asked once before a shared processor is given up.
        if (crowded ? idle > 1 || !asks_host : asks_host && idle > polls_before_yielding)
            simx_host_yield(process_.host);
        if (asks_host)
            simx_host_wait(process_.host);
        else if (!crowded)
            hwy::Pause();
    }
}

} // namespace simx
