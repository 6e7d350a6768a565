// Datatypes whose type map the tests know, so that they can reach the data without MPI's help.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "dice.hpp"

namespace mpi_test {

// Data in the order of its type signature, without gaps.
using Packed = std::vector<uint8_t>;

// What all ranks agree on: their data is some number of *units*, each a sequence of these gapless types.
using Signature = std::vector<MPI_Datatype>;
size_t bytes_in(const Signature& signature);

struct Range {
    MPI_Aint begin;
    MPI_Aint end;
};

struct TypeMap {
    std::vector<Range> pieces; // of one element, in the order of the signature
    MPI_Aint extent = 0;

    size_t size() const;
    Range span(size_t count) const;
    Packed read(const void* buffer, size_t count) const;
    void write(const Packed& data, void* buffer) const;
};

// The map of a Layout's datatype, for user operations. It outlives the handle.
TypeMap type_map_of(MPI_Datatype type);

class Layout {
  public:
    // A predefined type, which for a pair has the types of its value and its index as the signature.
    Layout(MPI_Datatype predefined, const Signature& signature);

    // A random arrangement of `units` units. Elements do not overlap while their indices span at most `slots`.
    Layout(const Signature& signature, int units, size_t slots, Dice& dice);

    // The same elements at absolute addresses, for MPI_BOTTOM.
    Layout(const Layout& relative, const void* origin);

    Layout(const Layout&) = delete;
    Layout& operator=(const Layout&) = delete;
    ~Layout() { free_handle(); }

    void free_handle();

    static inline bool tame = false; // whether new layouts start at their buffer's address, and run forwards

    MPI_Datatype type = MPI_DATATYPE_NULL;
    TypeMap map;
    std::string description;

  private:
    void commit();
    void publish() const;

    bool owns_handle_ = false;
};

// A random arrangement, or often the predefined type where that fits.
std::shared_ptr<Layout> draw_layout(const Signature& signature, int units, size_t slots, Dice& dice);

} // namespace mpi_test
