#include "engine/team.h"

namespace simx {

Task Team::multicast_widely(Ranks ranks, Data data) const {
    if (data.empty()) return {};
    if (Outbox::prefers_slots(data.size(), ranks.size())) {
        Tasks sent;
        for (int i = 0; i < ranks.size(); ++i)
            if (ranks[i] != rank_) sent.add(send(ranks[i], data));
        return sent.join(*this);
    }
    Array<Link*> links(arena(), ranks.size());
    size_t count = 0;
    for (int i = 0; i < ranks.size(); ++i)
        if (ranks[i] != rank_) links[count++] = &link(ranks[i]);
    if (count == 0) return {};
    return count == 1 ? simx::send(*sequence_, *links[0], data) : simx::multicast(*sequence_, links.first(count), data);
}

Task Team::copy_in_turns(Sequence& /*sequence*/, Data to, Data from) {
    if (to.starts_with(from)) co_return;
    for (const Range range : Segments(from.size(), fragment_size)) {
        if (range.offset > 0) co_await next_turn();
        simx::copy(to[range], from[range]);
    }
}

} // namespace simx
