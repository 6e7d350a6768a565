// A cell: everything that decides what one timed call does.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "choice.hpp"
#include "collectives.hpp"
#include "datatypes.hpp"
#include "operations.hpp"

namespace simx::bench {

enum class Buffers { separate, in_place };
enum class Counts { even, skewed, sparse };
enum class Communicator { world, split, self, fresh };

// In the order of the enumerators. The first of each is the default.
constexpr std::array<std::string_view, 3> form_names{"blocking", "nonblocking", "persistent"};
constexpr std::array<std::string_view, 2> buffers_names{"separate", "in_place"};
constexpr std::array<std::string_view, 3> counts_names{"even", "skewed", "sparse"};
constexpr std::array<std::string_view, 4> communicator_names{"world", "split", "self", "fresh"};

struct Cell {
    const Collective* collective;
    size_t bytes; // of one block, the largest if they differ
    Form form = Form::blocking;
    Buffers buffers = Buffers::separate;
    const Datatype* datatype = &datatypes().front();
    const Operation* operation = &operations().front();
    Counts counts = Counts::even;
    Communicator communicator = Communicator::world;
    Choice choice{};

    // The elements in a block, rounded up.
    int count() const { return static_cast<int>((bytes + datatype->bytes() - 1) / datatype->bytes()); }

    // The same call, with whole elements and with defaults for whatever the collective does not take.
    Cell normalized() const;

    // Whether MPI allows the call and this library has its datatype.
    bool is_legal() const;

    // Whether the int displacements of a v or w call can reach all its blocks.
    bool displacements_fit() const;

    // The words that set the call apart from the default one, such as "persistent in_place float".
    std::string variant() const;
};

} // namespace simx::bench
