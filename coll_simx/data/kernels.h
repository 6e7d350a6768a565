// Vector code, compiled for several instruction sets and picked at run time.
#pragma once

#include <cstddef>
#include <vector>

#include "simx/call.h"

namespace simx {

// Writes `left op right` for `size` bytes of packed elements. `out` may be either operand; no alignment is needed.
// An element's result does not depend on its position or on the instruction set.
using Kernel = void (*)(std::byte* out, const std::byte* left, const std::byte* right, size_t size);

struct Kernels {
    Kernel reduce[SIMX_OPERATOR_COUNT][SIMX_ELEMENT_COUNT]; // null where MPI defines no such reduction
    using Copy = void (*)(std::byte* to, const std::byte* from, size_t size);
    Copy copy;
    Copy stream; // with stores that bypass the cache, and a fence
    size_t (*vector_size)();
};

// The kernels of each instruction set that the running processor has, the best last.
std::vector<const Kernels*> supported_kernels();
inline const Kernels& best_kernels() {
    return *supported_kernels().back();
}

} // namespace simx
