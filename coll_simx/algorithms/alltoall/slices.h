// Algorithms that forward blocks need scratch in proportion to them. It stays bounded because they run several times,
// on a slice of every block, which also makes them independent of datatypes and of MPI_IN_PLACE.
#pragma once

#include "algorithms/algorithms.h"

namespace simx {

// An alltoall in place on `vector`, which is contiguous and has P blocks of `width` bytes.
using Pattern = Task(const Team& team, const Call& call, Data vector, size_t width);

// `scratch_blocks` is how many blocks the pattern stages on the rank that stages most.
Task in_slices(const Team& team, const Call& call, size_t scratch_blocks, Pattern* pattern);

// Copies `count` blocks, which lie a number of blocks apart on each side.
void copy_blocks(const Data& to, size_t to_stride, const Data& from, size_t from_stride, size_t width, size_t count);

} // namespace simx
