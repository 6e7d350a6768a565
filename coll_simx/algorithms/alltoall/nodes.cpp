// One message for each pair of groups. Member s of a group, counting round, carries everything for the group s ahead
// and from the group s behind; an exchange within the group comes before and after.
// Cost: (N - 1) / c messages of c^2 m on the network.
#include "algorithms/alltoall/slices.h"

namespace simx {
namespace {

// The ranks that each member of the own group is in charge of, member after member.
class Charges {
  public:
    Charges(const Team& team, size_t width, bool ahead)
        : ranks(team.arena(), team.size()), offsets(team.arena(), team.own_group().size() + 1) {
        const Groups groups = team.groups();
        const Ring ring{groups.count(), groups.group_of(team.rank())};
        const int members = groups.size(ring.position);
        size_t count = 0;
        for (int member = 0; member < members; ++member) {
            offsets[member] = count * width;
            for (int step = member; step < ring.size; step += members) {
                const int group = ahead ? ring.ahead(step) : ring.behind(step);
                for (int i = 0; i < groups.size(group); ++i) ranks[count++] = groups.member(group, i);
            }
        }
        offsets[members] = count * width;
    }

    size_t bytes(int member) const { return offsets[member + 1] - offsets[member]; }

    Array<int> ranks;
    Array<size_t> offsets;
};

Task exchange_within(const Team& local, Blocks in, Blocks out) {
    const Call call{.collective = simx_alltoallv, .in = in, .out = out, .radix = widest_window};
    co_await alltoall_direct(local, call);
}

Task through_nodes(const Team& team, const Call& /*call*/, Data vector, size_t width) {
    const Groups groups = team.groups();
    const Team local = team.own_group();
    const Ring ring{groups.count(), groups.group_of(team.rank())};
    const int members = local.size();
    const Charges targets(team, width, true), sources(team, width, false);
    const size_t row = targets.bytes(local.rank()), column = sources.bytes(local.rank());
    const Scratch sorted = team.scratch(vector.size()), arrived = team.scratch(members * column);
    const Scratch by_member = team.scratch(members * std::max(row, column)), by_group = team.scratch(members * row);

    for (int i = 0; i < team.size(); ++i) copy(sorted[{i * width, width}], vector.from(targets.ranks[i] * width));
    const Blocks for_carriers(sorted.data(), targets.offsets.data()), rows(by_member.first(members * row), row);
    co_await exchange_within(local, for_carriers, rows);

    // A message has the blocks of one source after another.
    Tasks transfers;
    size_t sent = 0, received = 0;
    for (int step = local.rank(); step < ring.size; step += members) {
        const size_t part = groups.size(ring.ahead(step)) * width;
        const Data message = by_group[{members * sent, members * part}];
        simx_copy_runs(message.address(), ptrdiff_t(part), by_member.data().from(sent).address(), ptrdiff_t(row), part,
                       members);
        const Data room = arrived[{received, groups.size(ring.behind(step)) * members * width}];
        sent += part;
        received += room.size();
        if (step == 0) {
            copy(room, message);
            continue;
        }
        transfers.add(team.send(groups.member(ring.ahead(step), step), message));
        transfers.add(team.receive(groups.member(ring.behind(step), step), room));
        co_await transfers.at_most(2 * widest_window);
    }
    co_await transfers;

    const Blocks columns(by_member.first(members * column), column),
        from_carriers(sorted.data(), sources.offsets.data());
    for (int member = 0; member < members; ++member)
        copy_blocks(columns[member], 1, arrived.data().from(member * width), members, width, column / width);
    co_await exchange_within(local, columns, from_carriers);
    for (int i = 0; i < team.size(); ++i) copy(vector.from(sources.ranks[i] * width), sorted[{i * width, width}]);
}

} // namespace

Task alltoall_nodes(const Team& team, const Call& call) {
    const Groups groups = team.groups();
    return in_slices(team, call, 3 * size_t(groups.count() + groups.largest()) * groups.largest() + team.size(),
                     through_nodes);
}

} // namespace simx
