// A buffer divided into one block per rank. Regular, rooted and `v` collectives differ only in this description.
#pragma once

#include <span>

#include "data/data.h"
#include "simx/call.h"

namespace simx {

class Blocks {
  public:
    Blocks() = default;
    // One block. Implicit, since most collectives have no more.
    Blocks(const Data& whole) : whole_(whole), step_(whole.size()) {}
    // Blocks of one size.
    Blocks(const Data& whole, size_t block_size) : whole_(whole), step_(block_size) {}
    // Block i is the range from offsets[i] to offsets[i + 1], where `whole` starts at offsets[0].
    Blocks(const Data& whole, const size_t* offsets) : whole_(whole), offsets_(offsets) {}
    // Blocks where the user's displacements put them.
    explicit Blocks(simx_buffer& buffer) : placed_(&buffer) {}
    // The same where the sum of their sizes is known, which is then all that whole() tells.
    Blocks(simx_buffer& buffer, size_t total) : whole_(nullptr, total), placed_(&buffer) {}

    // `parts` nearly equal blocks of whole units, the longer ones first. Any further blocks are empty.
    static Blocks split(const Data& whole, int parts, size_t unit) {
        const size_t units = whole.size() / unit;
        Blocks blocks(whole, units / parts * unit);
        blocks.longer_ = units % parts;
        blocks.unit_ = unit;
        return blocks;
    }

    Data operator[](int block) const {
        if (!consecutive()) return placed(block);
        return offsets_ || longer_ ? run(block, 1) : whole_[{block * step_, step_}];
    }
    bool has_many_types() const { return placed_ && placed_->shape == SIMX_TYPED; }
    // Those of the first `count` blocks, as far as they are kept.
    std::span<simx_type> types(int count) const {
        if (has_many_types()) return {placed_->types, size_t(count)};
        simx_type* const type = placed_ ? &placed_->type : whole_.gaps();
        return {type, size_t{type != nullptr}};
    }
    // Whether the blocks follow one another in one stream, which the functions below need.
    bool consecutive() const { return placed_ == nullptr; }

    const Data& whole() const { return whole_; }
    size_t offset(int block) const {
        if (offsets_) return offsets_[block] - offsets_[0];
        return std::min(block * step_ + std::min<size_t>(block, longer_) * unit_, whole_.size());
    }
    Range range(int first, int count) const {
        const size_t start = offset(first);
        return {start, offset(first + count) - start};
    }
    Data run(int first, int count) const { return whole_[range(first, count)]; }
    // The same division of another buffer.
    Blocks over(const Data& whole) const {
        Blocks blocks = *this;
        blocks.whole_ = whole;
        return blocks;
    }

  private:
    Data placed(int block) const {
        const bool typed = placed_->shape == SIMX_TYPED;
        simx_type& type = typed ? placed_->types[block] : placed_->type;
        const ptrdiff_t displacement = simx_number(&placed_->displacements, block) * (typed ? 1 : type.extent);
        return {placed_->base, displacement, size_t(simx_number(&placed_->counts, block)), type};
    }

    Data whole_;
    size_t step_ = 0, longer_ = 0, unit_ = 0;
    const size_t* offsets_ = nullptr;
    simx_buffer* placed_ = nullptr;
};

} // namespace simx
