// Elements in their datatype's own layout, as a user's function expects them.
#pragma once

#include <cstdlib>

#include "data/data.h"

namespace simx {

// Lays out elements in host memory that it does not own.
class Elements {
  public:
    Elements(const simx_type& type, size_t count) : type_(in_host(type)) {
        const ptrdiff_t reach = ptrdiff_t(count - 1) * type.extent;
        // The function may copy whole structures, padding included.
        const ptrdiff_t padding = std::clamp<ptrdiff_t>(std::abs(type.extent) - type.true_extent, 0, 64 * KiB);
        lowest_ = type.true_lb + std::min<ptrdiff_t>(reach, 0) - padding;
        room_ = type.true_extent + std::abs(reach) + 2 * padding + alignment;
    }
    Elements(const Elements&) = delete;

    size_t room() const { return room_; }
    void* base_in(void* room) const {
        return reinterpret_cast<void*>((reinterpret_cast<uintptr_t>(room) - lowest_ + alignment - 1) & -alignment);
    }
    // The result refers to this object.
    Data at(void* base, size_t count) { return {base, 0, count, type_}; }

  private:
    static constexpr uintptr_t alignment = 64;

    simx_type type_;
    ptrdiff_t lowest_;
    size_t room_;
};

// Where elements are, if they have the layout. With MPI_BOTTOM that can be null.
struct Base {
    void* address = nullptr;
    bool exists = false;

    explicit operator bool() const { return exists; }
};

// The base of the elements in `data`, if they lie in host memory in the layout of `type`.
inline Base laid_out(const Data& data, const simx_type& type) {
    if (!data.contiguous()) return {data.element_base(), !data.gaps()->on_device};
    // Those in a slot are aligned to only 8 bytes.
    const uintptr_t base = reinterpret_cast<uintptr_t>(data.address()) - type.true_lb;
    const bool aligned = (base & ((type.extent & -type.extent) - 1) % alignof(std::max_align_t)) == 0;
    return {reinterpret_cast<void*>(base), aligned && type.layout == SIMX_DENSE};
}

} // namespace simx
