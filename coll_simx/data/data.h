// A buffer of any datatype, seen as a stream of bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "simx/host.h"

namespace simx {

inline constexpr size_t KiB = 1024, MiB = 1024 * KiB;

// From this size a device's data goes to the host's messages as it is. Anything shorter is staged.
inline constexpr size_t long_device_data = 4 * KiB;
// Each copy with a device costs microseconds, so longer data that must be staged goes in pieces of this size.
inline constexpr size_t device_piece = 4 * MiB;

// The type of the same elements in host memory.
inline simx_type in_host(simx_type type) {
    if (type.on_device) type.layout = type.device.layout;
    type.on_device = false;
    return type;
}

template <class Number>
constexpr Number divide_up(Number dividend, Number divisor) {
    return (dividend + divisor - 1) / divisor;
}

void copy_many_bytes(void* to, const void* from, size_t size);
inline void copy_bytes(void* to, const void* from, size_t size) {
    size < 2 * KiB ? void(std::memcpy(to, from, size)) : copy_many_bytes(to, from, size);
}

struct Range {
    size_t offset, size;
};

// A range of the packed form of some elements. It does not own them. Functions that short calls pass by take it by
// value, so that it can stay in registers on the way.
class Data {
  public:
    Data() = default;
    Data(const void* bytes, size_t size) : address_(reinterpret_cast<uintptr_t>(bytes)), size_(size) {}
    // Addresses are integers because MPI_BOTTOM is null, and offsets from it are valid.
    Data(const void* base, ptrdiff_t displacement, size_t count, simx_type& type)
        : address_(reinterpret_cast<uintptr_t>(base) + displacement), size_(count * type.size) {
        if (type.layout == SIMX_DENSE || (type.layout == SIMX_PADDED && count == 1))
            address_ += type.true_lb;
        else
            gaps_ = &type;
    }

    template <class Object>
    static Data of(const Object& object) {
        return {&object, sizeof object};
    }

    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    bool contiguous() const { return gaps_ == nullptr; }
    // The first byte if contiguous, otherwise the base of the elements.
    std::byte* address() const { return reinterpret_cast<std::byte*>(address_); }
    simx_type* gaps() const { return gaps_; }
    size_t offset() const { return offset_; }
    // With gaps, the base of the element that holds the first byte.
    void* element_base() const { return reinterpret_cast<void*>(address_ + offset_ / gaps_->size * gaps_->extent); }

    bool cuts_elements() const { return gaps_ && (offset_ % gaps_->size != 0 || size_ % gaps_->size != 0); }

    bool on_device() const { return gaps_ && gaps_->on_device; }
    // The first byte, if all lie side by side in a device; otherwise null.
    std::byte* device_run() const {
        const bool is_run = on_device() && gaps_->device.layout == SIMX_DENSE;
        return reinterpret_cast<std::byte*>(is_run ? address_ + gaps_->true_lb + offset_ : 0);
    }
    // Grows by the next run in a device, if that adjoins this one.
    bool absorb(const Data& next) {
        if (!device_run() || device_run() + size_ != next.device_run()) return false;
        size_ += next.size_;
        return true;
    }

    // The part of a range that lies inside this one.
    Data operator[](Range range) const {
        Data part = *this;
        const size_t skipped = std::min(range.offset, size_);
        (contiguous() ? part.address_ : part.offset_) += skipped;
        part.size_ = std::min(range.size, size_ - skipped);
        return part;
    }
    Data first(size_t size) const { return (*this)[{0, size}]; }
    Data from(size_t offset) const { return (*this)[{offset, size_}]; }
    bool starts_with(const Data& other) const {
        return address_ == other.address_ && offset_ == other.offset_ && gaps_ == other.gaps_;
    }

    void pack(void* packed) const {
        if (contiguous())
            copy_bytes(packed, address(), size_);
        else
            simx_host_pack(gaps_, address(), offset_, size_, packed);
    }
    void unpack(const void* packed) const {
        if (contiguous())
            copy_bytes(address(), packed, size_);
        else
            simx_host_unpack(gaps_, address(), offset_, size_, packed);
    }

  private:
    uintptr_t address_ = 0;
    size_t size_ = 0;
    simx_type* gaps_ = nullptr;
    uintptr_t offset_ = 0;
};

void copy_between_gaps(Data to, Data from);

// Copies as many bytes as both have. The two are disjoint, or the same.
inline void copy(const Data& to, const Data& from) {
    const size_t size = std::min(to.size(), from.size());
    if (size == 0 || to.starts_with(from)) return;
    if (to.contiguous())
        from.first(size).pack(to.address());
    else if (from.contiguous())
        to.first(size).unpack(from.address());
    else
        copy_between_gaps(to.first(size), from.first(size));
}

// Cuts `total` bytes into segments of one size, the last of which may be shorter.
class Segments {
  public:
    Segments(size_t total, size_t size) : total_(total), size_(size) {}

    size_t count() const { return total_ <= size_ ? size_t{total_ > 0} : divide_up(total_, size_); }
    size_t longest() const { return std::min(total_, size_); }
    Range operator[](size_t index) const {
        const size_t offset = std::min(index * size_, total_);
        return {offset, std::min(size_, total_ - offset)};
    }

    struct Iterator {
        size_t offset, total, size;
        Range operator*() const { return {offset, std::min(size, total - offset)}; }
        void operator++() { offset += size; }
        bool operator!=(std::nullptr_t) const { return offset < total; }
    };
    Iterator begin() const { return {0, total_, size_}; }
    std::nullptr_t end() const { return nullptr; }

  private:
    size_t total_, size_;
};

} // namespace simx
