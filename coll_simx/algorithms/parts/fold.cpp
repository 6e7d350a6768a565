#include "algorithms/parts/fold.h"

namespace simx {

Task fold(const Team& team, Ranks sources, Data own, Data out, const Reduction& reduction, Tasks& sends) {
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

} // namespace simx
