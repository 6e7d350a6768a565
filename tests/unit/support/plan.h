// What a collective does, as MPI defines it: which blocks each rank gives, and from which it gets its own.
#pragma once

#include <string>
#include <vector>

#include "host/datatype.h"
#include "host/network.h"

namespace unit {

enum class Operation { sum, user_sum, user_composition, float_sum };

struct Spec {
    simx_collective collective;
    size_t count = 1; // of elements in the vector, or in a typical block
    size_t unit = 8;  // bytes in an element
    int root = 0;     // a member
    bool in_place = false;
    bool skewed = false; // the counts of a `v` collective
    Operation operation = Operation::sum;
    std::vector<Datatype::Kind> kinds = {Datatype::dense};
    int short_member = -1; // whose results lack `missing` elements, as in an erroneous program
    size_t missing = 0;
    bool star = false; // a neighbourhood whose only edges lead from the root to all others
};

std::vector<simx_collective> all_collectives();
bool reduces(simx_collective collective);
// Whether a buffer has a block for every rank, so that the work grows with the square of the ranks.
bool has_blocks(simx_collective collective);
bool is_rooted(simx_collective collective);
inline bool is_neighborhood(simx_collective collective) {
    return collective >= simx_neighbor_allgather;
}
inline bool is_defined_between_groups(simx_collective collective) {
    return collective != simx_scan && collective != simx_exscan && !is_neighborhood(collective);
}

// A receive block is this send block of the members from `first` to before `end`, combined. With none it is left alone.
struct Source {
    int first, end, block;
};

struct Role {
    simx_shape send_shape = SIMX_UNUSED, receive_shape = SIMX_UNUSED;
    std::vector<size_t> send_counts;
    std::vector<Source> sources;
    std::vector<int> in_neighbors, out_neighbors;
    bool cartesian = false;
};

// One role for each member. Skewed counts and neighbourhoods are random.
std::vector<Role> plan(Communicator& communicator, const Spec& spec);

} // namespace unit
