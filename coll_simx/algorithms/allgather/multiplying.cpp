// Recursive multiplying with radix k: in each round, up to k neighbouring runs of ranks swap their blocks. Unlike in
// Bruck's, partners answer each other, and only the last rounds go far. Cost: log_k P a + (P - 1) mb, up to twice the
// bytes where the runs differ in length.
#include "algorithms/parts/exchange.h"
#include "algorithms/parts/hierarchy.h"
#include "algorithms/parts/partners.h"

namespace simx {

Task allgather_multiplying(const Team& team, const Call& call) {
    const GroupedBlocks staged(team, Groups(team.size(), 1), call.out, GroupedBlocks::Storage::callers_if_possible);
    const Blocks blocks = staged.by_group();
    co_await team.copy(blocks[team.rank()], call.in.whole());

    const Levels levels(team.size(), team.rank(), call.radix);
    Partners partners(team, call.radix);
    Tasks sends;
    for (const Level& level : levels) {
        partners.find(level);
        const int own = level.part_of(team.rank());
        const auto held_by = [&](int part) { return blocks.run(level.start(part), level.length(part)); };
        Tasks receives;
        const auto send = [&] { sends.add(team.multicast(partners.targets(), held_by(own))); };
        const auto receive = [&] {
            for (int part = 0; part < level.parts; ++part)
                if (part != own) receives.add(team.receive(partners.sources()[part], held_by(part)));
        };
        post_exchange(team, send, receive);
        co_await receives;
    }
    co_await sends;
    staged.store_for_caller();
}

} // namespace simx
