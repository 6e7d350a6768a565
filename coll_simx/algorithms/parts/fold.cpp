#include "algorithms/parts/fold.h"

namespace simx {
namespace {

SIMX_LONG_PATH Task fold_on_arrival(const Team& team, Ranks sources, Data own, Data out, const Reduction& reduction,
                                    Tasks sends) {
    const int count = sources.size();
    const size_t size = out.size();
    const int window = count <= 3 ? count : std::min(count, int(std::clamp<size_t>(staging_limit / size, 3, 16)));
    Array<Parcel> parcels(team.arena(), window);
    const Scratch partial = team.scratch(count > 2 ? size : 0);

    Data sum;
    for (int i = 0, posted = 0; i < count; ++i) {
        // The first operand is in use until the second has come.
        for (const int end = std::min(count, (i < 2 ? 0 : i) + window); posted < end; ++posted)
            if (sources[posted] != team.rank()) team.receive(sources[posted], size, parcels[posted % window]);
        Parcel& parcel = parcels[i % window];
        co_await parcel;
        const bool last = i == count - 1;
        if (last) co_await sends;

        const Data operand = sources[i] == team.rank() ? own : parcel.open();
        if (i == 0) {
            sum = operand;
            continue;
        }
        const Data target = last ? out : partial.data();
        reduction.combine(target, sum, operand, team.arena());
        sum = target;
        if (i == 1) parcels[0].give_back();
        parcel.give_back();
    }
    copy(out, sum);
}

// Returns false, having done nothing, unless every operand is at hand. Then there is nothing to keep or to wait for.
bool fold_at_once(const Team& team, const Ranks& sources, int count, const Data& own, const Data& out,
                  const Reduction& reduction) {
    for (int i = 0; i < count; ++i)
        if (sources[i] != team.rank() && !team.has_arrived(sources[i], out.size())) return false;

    const auto with_operand = [&](int i, auto use) {
        sources[i] == team.rank() ? use(own) : team.read(sources[i], out.size(), use);
    };
    const Scratch partial = team.scratch(count > 2 ? out.size() : 0);
    const Data sum = partial.data();
    const auto add = [&](int i, const Data& left) {
        with_operand(
            i, [&](const Data& right) { reduction.combine(i == count - 1 ? out : sum, left, right, team.arena()); });
    };
    with_operand(0, [&](const Data& first) { count == 1 ? copy(out, first) : add(1, first); });
    for (int i = 2; i < count; ++i) add(i, sum);
    return true;
}

} // namespace

SIMX_SHORT_PATH Task fold(const Team& team, const Ranks& sources, const Data& own, const Data& out,
                          const Reduction& reduction, Tasks& sends) {
    // A constant count lets the compiler drop the loops for a pair.
    if (sends.empty() && (sources.size() == 2 ? fold_at_once(team, sources, 2, own, out, reduction)
                                              : fold_at_once(team, sources, sources.size(), own, out, reduction)))
        return {};
    return fold_on_arrival(team, sources, own, out, reduction, std::move(sends));
}

} // namespace simx
