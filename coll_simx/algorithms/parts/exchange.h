// The order in which a step posts its transfers.
#pragma once

#include "engine/team.h"

namespace simx {

// On a network a long message cannot leave before its receive is posted. On a node the peer waits for the send.
void post_exchange(const Team& team, auto post_sends, auto post_receives, bool may_be_long = true) {
    const bool receives_first = may_be_long && !team.on_one_node() && !team.has_hierarchy();
    if (!receives_first) post_sends();
    post_receives();
    if (receives_first) post_sends();
}

} // namespace simx
