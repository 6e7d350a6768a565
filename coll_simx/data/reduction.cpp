#include "data/reduction.h"

#include <cstdlib>
#include <optional>

namespace simx {
namespace {

// Room for elements in their datatype's own layout, as a user's function expects them.
class Elements {
  public:
    Elements(const simx_type& type, size_t count, std::pmr::memory_resource& memory) : type_(type), memory_(memory) {
        type_.on_device = false;
        const ptrdiff_t reach = ptrdiff_t(count - 1) * type.extent;
        // The function may copy whole structures, padding included.
        const ptrdiff_t padding = std::clamp<ptrdiff_t>(std::abs(type.extent) - type.true_extent, 0, 64 * KiB);
        const ptrdiff_t lowest = type.true_lb + std::min<ptrdiff_t>(reach, 0) - padding;
        size_ = type.true_extent + std::abs(reach) + 2 * padding + alignment;
        storage_ = memory.allocate(size_);
        base_ = (reinterpret_cast<uintptr_t>(storage_) - lowest + alignment - 1) & -alignment;
    }
    Elements(const Elements&) = delete;
    ~Elements() { memory_.deallocate(storage_, size_); }

    void* base() const { return reinterpret_cast<void*>(base_); }
    Data first(size_t count) { return {base(), 0, count, type_}; }

  private:
    static constexpr uintptr_t alignment = 64;

    simx_type type_;
    std::pmr::memory_resource& memory_;
    size_t size_;
    void* storage_;
    uintptr_t base_;
};

// Whether a user's function can take elements at `base`. Those in a slot are aligned to only 8 bytes.
bool is_aligned(uintptr_t base, const simx_type& type) {
    return (base & ((type.extent & -type.extent) - 1) % alignof(std::max_align_t)) == 0;
}

// The base of the elements in `data`, if they lie in host memory in the layout of `type`.
std::optional<void*> laid_out(const Data& data, const simx_type& type) {
    const auto address = reinterpret_cast<uintptr_t>(data.address());
    if (data.contiguous() && is_aligned(address - type.true_lb, type) && type.layout == SIMX_DENSE)
        return reinterpret_cast<void*>(address - type.true_lb);
    if (!data.contiguous() && !data.gaps()->on_device)
        return reinterpret_cast<void*>(address + data.offset() / type.size * type.extent);
    return std::nullopt;
}

} // namespace

void Reduction::combine_packed(Data out, Data left, Data right) const {
    alignas(64) std::byte staging[2][8 * KiB];
    const auto packed = [](const Data& data, std::byte* room) {
        if (data.contiguous()) return data.address();
        data.pack(room);
        return room;
    };
    for (const Range range : segments(out.size(), sizeof staging[0])) {
        const Data result = out[range];
        kernel_(result.contiguous() ? result.address() : staging[0], packed(left[range], staging[0]),
                packed(right[range], staging[1]), range.size);
        if (!result.contiguous()) result.unpack(staging[0]);
    }
}

void Reduction::combine_in_host(Data out, Data left, Data right, std::pmr::memory_resource& memory) const {
    // The host overwrites its right operand. That can be `out` itself only if there are no gaps to protect.
    const bool in_out = type_->layout == SIMX_DENSE && out.contiguous() && !out.starts_with(left);
    if (in_out && left.contiguous() && out.size() <= 32 * KiB) {
        if (const std::optional<void*> operand = laid_out(left, *type_)) {
            copy(out, right);
            return simx_host_apply(op_->handle, type_, *operand, out.address() - type_->true_lb, out.size() / unit());
        }
    }
    const size_t footprint = std::max<size_t>(unit(), std::abs(type_->extent));
    const size_t step = out.size() == unit() ? 1 : std::clamp(32 * KiB / footprint, size_t{1}, out.size() / unit());

    std::optional<Elements> staged_left, staged_right;
    for (const Range range : Segments(out.size(), step * unit())) {
        const size_t count = range.size / unit();
        std::optional<void*> operand = laid_out(left[range], *type_);
        if (!operand) {
            if (!staged_left) staged_left.emplace(*type_, step, memory);
            copy(staged_left->first(count), left[range]);
            operand = staged_left->base();
        }
        if (!in_out && !staged_right) staged_right.emplace(*type_, step, memory);
        const Data result = staged_right ? staged_right->first(count) : out[range];
        copy(result, right[range]);
        void* const base = staged_right ? staged_right->base() : result.address() - type_->true_lb;
        simx_host_apply(op_->handle, type_, *operand, base, count);
        copy(out[range], result);
    }
}

} // namespace simx
