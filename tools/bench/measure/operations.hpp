// The reduction operations, each with a reference that does not depend on the MPI library.
#pragma once

#include <mpi.h>

#include <span>
#include <string_view>

#include "datatypes.hpp"

namespace simx::bench {

// An element in the abstract: a complex number, a value and its location, or a scalar with second = 0.
struct Value {
    int first;
    int second;
};

// At most this many ranks give an element something other than Operation::neutral. That keeps every result exact
// in the narrowest type, in any grouping, however many ranks there are.
constexpr int most_contributors = 3;

struct Operation {
    std::string_view name;
    MPI_Op predefined;
    unsigned classes;    // the TypeClasses that it takes
    int lowest, highest; // the range of its inputs
    Value neutral;
    Value (*reference)(Value left, Value right);
    MPI_User_function* user_function = nullptr;
    bool commutes = true;

    bool takes(const Datatype& type) const { return (classes & type.classes) != 0; }

    // The handle. A user operation is left with `owner`.
    MPI_Op create(OwnedOp& owner) const;
};

// The first is the default, sum.
std::span<const Operation> operations();

} // namespace simx::bench
