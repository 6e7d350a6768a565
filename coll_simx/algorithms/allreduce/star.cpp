// Everybody sends to one rank, which combines in rank order and answers. That is the least work in all.
// Cost: 2a + (P - 1) n (2b + g), which the segments of a long vector share out among their hubs.
#include "algorithms/parts/fold.h"
#include "algorithms/parts/window.h"

namespace simx {
namespace {

Task serve_as_hub(const Team& team, Data in, Data out, const Reduction& reduction, bool bundles) {
    Tasks sends;
    co_await fold(team, team.everyone(), in, out, reduction, sends);
    if (!bundles) sends.add(team.multicast(team.everyone(), out));
    for (int rank = 1; bundles && rank < team.size(); ++rank) sends.add(team.answer(rank, out));
    co_await sends;
}

Task await_hub(const Team& team, int hub, Task sent, Data out) {
    co_await sent;
    co_await team.receive(hub, out);
}

Task through_hub(const Team& team, int hub, const Data& in, const Data& out, const Reduction& reduction) {
    if (team.rank() == hub) return serve_as_hub(team, in, out, reduction, false);
    Task sent = team.send(hub, in);
    return sent.done() ? team.receive(hub, out) : await_hub(team, hub, std::move(sent), out);
}

// The answer may come before the send has ended, and must not overwrite its data.
Task ask_first_rank(const Team& team, Data in, Data out) {
    const Scratch question = team.scratch(in.size());
    copy(question.data(), in);
    const Task answered = team.await_answer(0, out);
    co_await team.send(0, question.data());
    co_await answered;
}

} // namespace

SIMX_SHORT_PATH Task allreduce_star(const Team& team, const Call& call) {
    const Data &in = call.in.whole(), &out = call.out.whole();
    // Short calls keep to the first rank, on which Open MPI's depend too. Any other may be away from MPI meanwhile.
    if (call.bytes <= call.segment && team.bundles_answers(call.bytes))
        return team.rank() == 0 ? serve_as_hub(team, in, out, call.reduction, true) : ask_first_rank(team, in, out);
    if (call.bytes <= call.segment) return through_hub(team, 0, in, out, call.reduction);

    const Segments segments = call.reduction.segments(call.bytes, call.segment);
    return slide_window(team, segments.count(), 1, [&, segments, first = team.rank_on_duty()](size_t index) {
        const Range range = segments[index];
        return through_hub(team, int((first + index) % team.size()), in[range], out[range], call.reduction);
    });
}

} // namespace simx
