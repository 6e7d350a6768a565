// SimGrid's 3dmesh. Every rank collects all the vectors of its plane, along its row and then its column, and passes on
// what the plane has for its counterpart in each other plane. Where several nodes have several ranks, they are the
// planes. Cost for X x X x Z: (2X + Z - 3) a + ((X^2 - 1) P + P - X^2) mb.
#include "algorithms/alltoall/slices.h"
#include "topology/mesh.h"

namespace simx {
namespace {

bool follows_nodes(const Team& team) {
    return !team.on_one_node() && team.has_hierarchy();
}

Groups planes_of(const Team& team) {
    return follows_nodes(team) ? team.nodes() : Groups(team.size(), Mesh::three_dimensional(team.size()).stride(2));
}

// Completes `line` of the plane's vectors from the ranks `stride` apart that have the other blocks of it.
Task share_along(const Team& team, const Groups& planes, Blocks line, int length, int stride) {
    const int plane = planes.group_of(team.rank()), index = planes.index_of(team.rank()), own = index / stride % length;
    Array<int> ranks(team.arena(), length);
    for (int i = 0; i < length; ++i) ranks[i] = planes.member(plane, index + (i - own) * stride);
    Tasks transfers;
    transfers.add(team.multicast(Ranks(ranks), line[own]));
    for (int i = 0; i < length; ++i)
        if (i != own) transfers.add(team.receive(ranks[i], line[i]));
    co_await transfers;
}

Task through_3dmesh(const Team& team, const Call& /*call*/, Data vector, size_t width) {
    const Groups planes = planes_of(team);
    const Ring ring{planes.count(), planes.group_of(team.rank())};
    const int members = planes.size(ring.position), index = planes.index_of(team.rank());
    const int row_length = follows_nodes(team) ? members : Mesh::three_dimensional(team.size()).side(0);

    const Scratch held = team.scratch(members * vector.size());
    const Blocks vectors(held.data(), vector.size()), rows(held.data(), row_length * vector.size());
    const Blocks own_row(rows[index / row_length], vector.size());
    copy(vectors[index], vector);
    co_await share_along(team, planes, own_row, row_length, 1);
    co_await share_along(team, planes, rows, members / row_length, row_length);

    const Scratch arrived = team.scratch(vector.size()); // in the order of the planes
    const Blocks by_position(arrived.data(), width);
    const auto from_plane = [&](int plane) { return by_position.run(planes.start(plane), planes.size(plane)); };
    const auto collect = [&](const Data& to, int rank) {
        copy_blocks(to, 1, held.data().from(rank * width), team.size(), width, members);
    };
    collect(from_plane(ring.position), team.rank());

    const Scratch outgoing = team.scratch((team.size() + members * ring.size) * width);
    Data unsent = outgoing.data();
    Tasks transfers;
    for (int step = 1; step < ring.size; ++step) {
        for (int i = index; i < planes.size(ring.ahead(step)); i += members) {
            const int to = planes.member(ring.ahead(step), i);
            collect(unsent, to);
            transfers.add(team.send(to, unsent.first(members * width)));
            unsent = unsent.from(members * width);
        }
        transfers.add(team.receive(planes.member(ring.behind(step), index), from_plane(ring.behind(step))));
        if (step % widest_window == 0) co_await transfers;
    }
    co_await transfers;
    for (int position = 0; position < team.size(); ++position)
        copy(vector.from(planes.at(position) * width), by_position[position]);
}

} // namespace

Task alltoall_3dmesh(const Team& team, const Call& call) {
    const Groups planes = planes_of(team);
    return in_slices(team, call, size_t(planes.largest()) * (team.size() + planes.count()) + 2 * team.size(),
                     through_3dmesh);
}

} // namespace simx
