#include "diagnostics/others.h"

#include <algorithm>

#include "support/text.h"

namespace simx {

const char* Relation::kind_text() const {
    constexpr const char* texts[] = {"outranked by", "wrapped by", "left to"};
    return texts[kind];
}

void Share::merge(const Share& other) {
    for (int form = 0; form < SIMX_FORM_COUNT; ++form) collectives[form] |= other.collectives[form];
    calls = std::max(calls, other.calls);
    on_world |= other.on_world;
}

std::string Share::functions(const std::string& quote) const {
    constexpr const char *prefixes[] = {"", "i", ""}, *suffixes[] = {"", "", "_init"};
    std::string list;
    for (int form = 0; form < SIMX_FORM_COUNT; ++form)
        for (int collective = 0; collective < SIMX_COLLECTIVE_COUNT; ++collective) {
            if ((collectives[form] >> collective & 1) == 0) continue;
            append_listed(list, quote);
            list.append(prefixes[form]).append(simx_collective_name(simx_collective(collective)));
            list.append(suffixes[form]).append(quote);
        }
    return list;
}

std::string describe(const Relation& relation, const Share& share) {
    std::string text = relation.kind_text() + (' ' + relation.component) + " (" + relation.reason + ')';
    if (relation.kind != SIMX_LEFT && !share.on_world) text += " outside MPI_COMM_WORLD";
    text += ": " + share.functions();
    if (share.calls > 0) text += "; " + std::to_string(share.calls) + (share.calls == 1 ? " call" : " calls");
    return text;
}

} // namespace simx
