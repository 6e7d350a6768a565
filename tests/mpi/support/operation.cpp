#include "operation.hpp"

#include <algorithm>
#include <cstring>

namespace mpi_test {
namespace {

void add_bytes(MPI_Op, const Packed& left, Packed& right) {
    for (size_t i = 0; i < right.size(); ++i) right[i] += left[i];
}

// Each byte is a symmetry of a polygon with 128 corners: a rotation, and a reflection in the lowest bit.
// Composing them is associative and does not commute.
void compose_bytes(MPI_Op, const Packed& left, Packed& right) {
    std::ranges::transform(left, right, right.begin(), [](uint8_t first, uint8_t second) {
        const int rotation = first & 1 ? -(second & ~1) : second & ~1;
        return static_cast<uint8_t>((first + rotation) ^ (second & 1));
    });
}

template <auto combine>
void user_function(void* in, void* inout, int* count, MPI_Datatype* type) {
    const TypeMap map = type_map_of(*type);
    Packed result = map.read(inout, *count);
    combine(MPI_OP_NULL, map.read(in, *count), result);
    map.write(result, inout);
}

} // namespace

Packed Operation::draw_values(size_t bytes, Dice dice) const {
    Packed values(bytes + sizeof(uint64_t));
    for (size_t position = 0; position < bytes; position += sizeof(uint64_t)) {
        const uint64_t bits = dice.next();
        std::memcpy(&values[position], &bits, sizeof bits);
    }
    values.resize(bytes);
    tame(values);
    return values;
}

Operation user_operation(const Signature& signature, bool commutes) {
    return {.name = commutes ? "commutative user operation" : "non-commutative user operation",
            .signature = signature,
            .user_function = commutes ? user_function<add_bytes> : user_function<compose_bytes>,
            .commutes = commutes,
            .combine = commutes ? add_bytes : compose_bytes};
}

} // namespace mpi_test
