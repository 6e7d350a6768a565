// Reduction operations, each with inputs that suit it and a scalar reference.
#pragma once

#include <string>
#include <vector>

#include "layout.hpp"

namespace mpi_test {

struct Operation {
    std::string name{};
    MPI_Op predefined = MPI_OP_NULL;       // null for a user operation
    MPI_Datatype type = MPI_DATATYPE_NULL; // likewise
    Signature signature{};
    MPI_User_function* user_function = nullptr;
    bool commutes = true;

    // Makes random bytes into values whose result does not depend on the grouping.
    void (*tame)(Packed& values) = [](Packed&) {};

    // right = left op right
    void (*combine)(MPI_Op op, const Packed& left, Packed& right) = nullptr;

    // Clears what may differ between equal values.
    void (*normalise)(Packed& values) = [](Packed&) {};

    Packed draw_values(size_t bytes, Dice dice) const;
};

// Every predefined operation on every type that it accepts.
const std::vector<Operation>& predefined_operations();

// Works on the datatype of any Layout with this signature.
Operation user_operation(const Signature& signature, bool commutes);

} // namespace mpi_test
