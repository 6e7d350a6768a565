#include "layout.hpp"

#include <array>
#include <cmath>

namespace simx::bench {
namespace {

int divisor_near(int number, double target) {
    auto divisor = static_cast<int>(std::lround(target));
    while (number % divisor != 0) --divisor;
    return divisor;
}

// As near to a cube of `volume` cells as whole numbers allow.
std::array<int, 3> box_of(int volume) {
    const int outer = divisor_near(volume, std::cbrt(volume));
    const int middle = divisor_near(volume / outer, std::sqrt(volume / outer));
    return {outer, middle, volume / outer / middle};
}

} // namespace

Layout Layout::consecutive(const std::vector<int>& counts, MPI_Datatype type, size_t extent) {
    Layout layout;
    for (const int count : counts)
        layout.add({layout.elements, static_cast<size_t>(count)}, count, layout.elements, type, extent);
    return layout;
}

Layout Layout::subarrays(int count, int ranks, int axis) {
    const std::array box = box_of(count);
    std::array whole = box;
    whole[axis] *= ranks;
    size_t run_length = 1;
    for (int inner = axis; inner < 3; ++inner) run_length *= box[inner];

    Layout layout;
    for (int rank = 0; rank < ranks; ++rank) {
        std::array corner{0, 0, 0};
        corner[axis] = rank * box[axis];
        MPI_Datatype* type = layout.subarray_types_.emplace_back().out();
        MPI_Type_create_subarray(3, whole.data(), box.data(), corner.data(), MPI_ORDER_C, MPI_DOUBLE, type);
        MPI_Type_commit(type);
        layout.add({rank * run_length, run_length, count / run_length, ranks * run_length}, 1, 0, *type, 0);
    }
    return layout;
}

void Layout::add(const Block& block, int count, size_t displacement, MPI_Datatype type, size_t extent) {
    blocks.push_back(block);
    counts.push_back(count);
    displacements.push_back(static_cast<int>(displacement));
    byte_displacements.push_back(static_cast<int>(displacement * extent));
    addresses.push_back(static_cast<MPI_Aint>(displacement * extent));
    types.push_back(type);
    elements += block.runs * block.run_length;
}

} // namespace simx::bench
