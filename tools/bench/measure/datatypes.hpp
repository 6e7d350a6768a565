// The datatypes that can be timed, and how their elements lie in memory.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "handles.hpp"

namespace simx::bench {

// The classes by which the MPI standard says which operation takes which type.
enum TypeClass : unsigned {
    c_integer = 1U << 0,
    other_integer = 1U << 1, // Fortran's, MPI_AINT, MPI_OFFSET and MPI_COUNT
    floating = 1U << 2,
    complex_number = 1U << 3,
    logical = 1U << 4,
    raw_byte = 1U << 5,
    located = 1U << 6,
    doubles = 1U << 7, // not a class of MPI's: what the user operations here can combine
    irreducible = 1U << 8,
};

enum class Construction { predefined, contiguous, vector, subarray };

// The gapped type, in doubles.
namespace gapped {
constexpr int blocks = 4;
constexpr int block_length = 2;
constexpr int stride = 3;
constexpr int extent = (blocks - 1) * stride + block_length;
} // namespace gapped

// One number within an element.
struct Field {
    size_t offset;
    size_t bytes;
    size_t significant_bytes; // fewer than bytes in an x87 long double
    void (*store)(std::byte* where, int value);
};

struct Datatype {
    std::string_view name;
    MPI_Datatype base;
    unsigned classes;
    size_t extent;
    std::vector<Field> fields;
    Construction construction = Construction::predefined;

    // The data in an element, without gaps and padding.
    size_t bytes() const;

    // False where the library lacks the type, as one built without Fortran does.
    bool is_available() const;

    // The handle of one element. A derived type is left with `owner`.
    MPI_Datatype commit(OwnedType& owner) const;
};

// The first is the default, double.
std::span<const Datatype> datatypes();

} // namespace simx::bench
