// One side of a call: blocks of data among gaps and guard bytes.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "call.hpp"
#include "device.hpp"
#include "layout.hpp"

namespace mpi_test {

class Buffer {
  public:
    // Draws datatypes and displacements for blocks of so many units. A reduction dictates the layout instead.
    Buffer(const std::vector<int>& units, Blocks blocks, const Signature& signature,
           const std::shared_ptr<Layout>& dictated, Dice dice);

    Side arguments();
    std::string description() const;
    void free_handles();

    // The other functions work on host memory. If there is a device, most buffers lie there during a call.
    const Twin& twin() const { return *twin_; }

    void put(size_t block, const Packed& data);

    // Returns a block's data and leaves filler in its place.
    Packed take(size_t block);

    // Whether every byte is filler, as it must be once all data has been taken.
    bool is_blank() const;

  private:
    void lay_out_with_one_type(const std::vector<int>& units, bool displaced, const Signature& signature,
                               const std::shared_ptr<Layout>& dictated, Dice& dice);
    void lay_out_with_own_types(const std::vector<int>& units, const Signature& signature, Dice& dice);
    void allocate(bool reduces, Dice& dice);
    void move_to_bottom();
    void* address_of(size_t block) const;

    std::vector<std::shared_ptr<Layout>> layouts_; // per block
    std::vector<MPI_Datatype> types_;
    std::vector<int> counts_;
    std::vector<int> displacements_;
    std::vector<MPI_Aint> offsets_; // in bytes
    uint8_t filler_;
    std::vector<uint8_t> memory_;
    std::unique_ptr<Twin> twin_;
    void* origin_ = nullptr; // as MPI sees it
};

} // namespace mpi_test
