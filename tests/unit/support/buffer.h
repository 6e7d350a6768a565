// One rank's send or receive buffer, with a second copy of what it should hold, gaps included.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/datatype.h"

namespace unit {

class Buffer {
  public:
    // Blocks of `sizes` bytes. `kinds` are the datatypes to choose from, with elements of `unit` bytes.
    Buffer(simx_shape shape, const std::vector<size_t>& sizes, size_t unit, const std::vector<Datatype::Kind>& kinds);
    Buffer(const Buffer&) = delete;

    const simx_buffer& described() const { return described_; }
    size_t blocks() const { return sizes_.size(); }
    size_t size(int block) const { return sizes_[block]; }

    // Fills it with noise, which is then what it should hold.
    void scramble();
    // These take packed bytes, as many as fit: into both copies, the expected one, or the real one.
    void write(int block, const std::string& bytes);
    void expect(int block, const std::string& bytes) { unpack(expected_.get(), block, bytes); }
    void overwrite(int block, const std::string& bytes) { unpack(actual_.get(), block, bytes); }
    std::string read(int block);

    // The offset of the first byte that is not as it should be, or -1.
    ptrdiff_t first_difference() const;

  private:
    void unpack(char* image, int block, const std::string& bytes);
    void* base(char* image, int block) const { return datatypes_[block].address_of(image + offsets_[block]); }

    std::vector<size_t> sizes_, offsets_;
    std::vector<Datatype> datatypes_;
    std::vector<simx_type> types_;
    std::vector<int> counts_;
    std::vector<ptrdiff_t> displacements_;
    size_t length_ = 0;
    std::unique_ptr<char[]> actual_, expected_; // of the exact length, for the address sanitizer
    simx_buffer described_{};
};

} // namespace unit
