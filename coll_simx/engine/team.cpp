#include "engine/team.h"

namespace simx {

Task Team::multicast_widely(Ranks ranks, Data data, size_t longest_fragment) const {
    if (data.empty()) return {};
    if (Outbox::prefers_slots(data.size(), ranks.size()) && !data.on_device()) {
        Tasks sent;
        for (int i = 0; i < ranks.size(); ++i)
            if (ranks[i] != rank_) sent.add(send(ranks[i], data));
        return sent.join(*this);
    }
    Array<Link> links(arena(), ranks.size());
    size_t count = 0;
    for (int i = 0; i < ranks.size(); ++i)
        if (ranks[i] != rank_) links[count++] = link(ranks[i]);
    if (count == 0) return {};
    if (count == 1 && data.size() <= longest_fragment) return simx::send(*execution_, links[0], data);
    return simx::multicast(*execution_, links.first(count), data, longest_fragment);
}

Task Team::copy_in_turns(Execution& /*execution*/, Data to, Data from) {
    if (to.starts_with(from)) co_return;
    // Shorter turns than a transfer's, since peers wait for those.
    const size_t turn = to.on_device() || from.on_device() ? from.size() : long_fragment / 2;
    for (const Range range : Segments(from.size(), turn)) {
        if (range.offset > 0) co_await next_turn();
        simx::copy(to[range], from[range]);
    }
}

} // namespace simx
