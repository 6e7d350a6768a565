// Everybody sends to one rank, which combines in rank order and answers. That is the least work in all, and calls that
// are pending together share it out, as each has another hub. Cost: 2a + (P - 1) n (2b + g).
#include "algorithms/parts/fold.h"
#include "algorithms/parts/window.h"

namespace simx {
namespace {

Task serve_as_hub(const Team& team, Data in, Data out, const Reduction& reduction) {
    Tasks no_sends;
    co_await fold(team, team.everyone(), in, out, reduction, no_sends);
    co_await team.multicast(team.everyone(), out);
}

Task await_hub(const Team& team, int hub, Task sent, Data out) {
    co_await sent;
    co_await team.receive(hub, out);
}

} // namespace

SIMX_SHORT_PATH Task allreduce_star(const Team& team, const Call& call) {
    const int hub = team.rank_on_duty();
    return by_segments(team, call, 1, [&, hub](const Data& in, const Data& out) {
        if (team.rank() == hub) return serve_as_hub(team, in, out, call.reduction);
        Task sent = team.send(hub, in);
        return sent.done() ? team.receive(hub, out) : await_hub(team, hub, std::move(sent), out);
    });
}

} // namespace simx
