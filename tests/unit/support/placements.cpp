#include "support/placements.h"

#include "support/harness.h"

namespace unit {

std::vector<int> spread(Spread how, int ranks, int per_node) {
    if (per_node == 0) per_node = dice.between(2, std::max(2, dice.one_in(4) ? ranks / 2 : ranks / 4));
    const int count = (ranks + per_node - 1) / per_node;
    std::vector<int> nodes(ranks, 0);
    for (int rank = 1; rank < ranks; ++rank) {
        switch (how) {
            case Spread::node_each: nodes[rank] = rank; break;
            case Spread::even: nodes[rank] = rank / per_node; break;
            case Spread::uneven: nodes[rank] = nodes[rank - 1] + dice.one_in(per_node); break;
            case Spread::round_robin: nodes[rank] = rank % count; break;
            case Spread::shuffled: nodes[rank] = dice.below(count); break;
            default: break;
        }
    }
    return nodes;
}

void bind_to_domains(Machine& machine, int per_cache) {
    for (int number = 0; number < machine.size(); ++number) {
        const int cache = number / per_cache;
        machine[number].domains = {int16_t(cache / 4), int16_t(cache / 2), int16_t(cache)};
    }
}

} // namespace unit
