// One entry for each algorithm: its name, its coroutine, its options and when it applies. Forcing, the rules, the
// parameters and the tests all read this.
#pragma once

#include <optional>
#include <string_view>

#include "algorithms/algorithms.h"

namespace simx {

// What an algorithm may need from a call, as bits.
enum Need : unsigned {
    commutative = 1 << 0,
    hierarchy = 1 << 1,
    groups_in_order = 1 << 2, // unless the operation commutes
    hundreds_of_ranks = 1 << 3,
    thousands_of_ranks = 1 << 4,
    short_blocks = 1 << 5,
    similar_groups = 1 << 6, // within a node, where a flat algorithm can divide the work evenly instead
};

// The needs that a call on a team does not meet.
unsigned unmet_needs(const Team& team, const Call& call);
// Why the lowest of some unmet needs is an obstacle.
const char* explain(unsigned unmet);

// A default segment size. Algorithms that have none of their own choose by themselves at 0.
struct SegmentSize {
    size_t on_node, between_nodes;
};

struct Entry {
    uint32_t collectives; // as bits
    const char* name;
    Algorithm* run;
    unsigned needs = 0;
    std::optional<SegmentSize> segment = {};
    std::optional<int> radix = {};
};

// Null past the last.
const Entry* algorithm_at(simx_collective collective, int index);
const Entry* algorithm_named(simx_collective collective, std::string_view name);

// These serve their calls whatever the rules say.
extern const Entry alone_entry, huge_elements_entry, intercommunicator_entry;

} // namespace simx
