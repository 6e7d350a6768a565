#include "support/buffer.h"

#include <cstring>

#include "support/harness.h"

namespace unit {

Buffer::Buffer(simx_shape shape, const std::vector<size_t>& sizes, size_t unit,
               const std::vector<Datatype::Kind>& kinds)
    : sizes_(sizes), offsets_(sizes.size()), counts_(sizes.size()), displacements_(sizes.size()) {
    const auto choose = [&] { return Datatype(kinds[dice.below(int(kinds.size()))], unit); };
    const int count = int(sizes.size());
    datatypes_.assign(count + 1, choose());
    for (Datatype& datatype : datatypes_) {
        if (shape == SIMX_TYPED && datatypes_[0].kind != Datatype::device)
            if (const Datatype other = choose(); other.kind != Datatype::device) datatype = other;
        types_.push_back(datatype.describe());
    }

    const bool scattered = shape >= SIMX_VARYING;
    const std::vector<int> order = dice.permutation(count);
    size_t offset = 0;
    for (int i = 0; i < count; ++i) {
        const int block = scattered ? order[i] : i;
        const Datatype& datatype = datatypes_[block];
        if (scattered) offset += dice.below(2) * datatype.extent;
        offsets_[block] = offset;
        counts_[block] = int(sizes[block] / unit);
        displacements_[block] = ptrdiff_t(shape == SIMX_TYPED ? offset : offset / datatype.extent);
        offset += counts_[block] * datatype.extent + (shape == SIMX_TYPED ? datatype.lower_bound : 0);
        length_ = offset + (shape == SIMX_TYPED ? 0 : datatype.lower_bound);
    }
    actual_ = std::make_unique_for_overwrite<char[]>(length_);
    expected_ = std::make_unique_for_overwrite<char[]>(length_);
    described_ = {shape,
                  datatypes_[0].address_of(actual_.get()),
                  count > 0 ? sizes[0] / unit : 0,
                  types_[0],
                  {counts_.data(), false},
                  {displacements_.data(), true},
                  types_.data()};
}

void Buffer::scramble() {
    dice.fill(actual_.get(), length_);
    std::memcpy(expected_.get(), actual_.get(), length_);
}

void Buffer::unpack(char* image, int block, const std::string& bytes) {
    simx_host_unpack(&types_[block], base(image, block), 0, std::min(bytes.size(), sizes_[block]), bytes.data());
}

void Buffer::write(int block, const std::string& bytes) {
    overwrite(block, bytes);
    expect(block, bytes);
}

std::string Buffer::read(int block) {
    std::string bytes(sizes_[block], 0);
    simx_host_pack(&types_[block], base(actual_.get(), block), 0, bytes.size(), bytes.data());
    return bytes;
}

ptrdiff_t Buffer::first_difference() const {
    if (std::memcmp(actual_.get(), expected_.get(), length_) == 0) return -1;
    return std::mismatch(actual_.get(), actual_.get() + length_, expected_.get()).first - actual_.get();
}

} // namespace unit
