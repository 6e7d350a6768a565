#include "data/data.h"

#include <cstdlib>
#include <memory>
#include <span>

#include "data/kernels.h"
#include "simx/core.h"

namespace simx {
namespace {

// A run of at least `Width` bytes and at most twice that is two fixed-size moves, which may overlap.
template <size_t Width>
void copy_short_runs(std::byte* to, ptrdiff_t to_stride, const std::byte* from, ptrdiff_t from_stride, size_t length,
                     size_t count) {
    const size_t tail = length - Width;
    if (tail == 0) {
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < ptrdiff_t(count); ++i) std::memcpy(to + i * to_stride, from + i * from_stride, Width);
        return;
    }
    for (ptrdiff_t i = 0; i < ptrdiff_t(count); ++i) {
        std::memcpy(to + i * to_stride, from + i * from_stride, Width);
        std::memcpy(to + i * to_stride + tail, from + i * from_stride + tail, Width);
    }
}

void copy_long_runs(std::byte* to, ptrdiff_t to_stride, const std::byte* from, ptrdiff_t from_stride, size_t length,
                    size_t count) {
    for (ptrdiff_t i = 0; i < ptrdiff_t(count); ++i) copy_bytes(to + i * to_stride, from + i * from_stride, length);
}

bool have_one_layout(const Data& one, const Data& other) {
    const simx_type &type = *one.gaps(), &other_type = *other.gaps();
    return type.handle == other_type.handle && type.on_device == other_type.on_device &&
           one.offset() % type.size == other.offset() % type.size;
}

void copy_through(std::span<std::byte> staging, const Data& to, const Data& from) {
    for (const Range range : Segments(to.size(), staging.size())) {
        from[range].pack(staging.data());
        to[range].unpack(staging.data());
    }
}

} // namespace

// The C library moves these with `rep movsb`. On AMD's Zen 3 that takes 15 times as long where the destination lies
// just after the source within a page, as a large block from malloc does beside a cell or another such block.
void copy_many_bytes(void* to, const void* from, size_t size) {
    static const Kernels::Copy by_vectors = best_kernels().copy;
    if (const size_t lead = (uintptr_t(to) - uintptr_t(from)) % (4 * KiB); lead > 0 && lead < 32)
        by_vectors(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), size);
    else
        std::memcpy(to, from, size);
}

void copy_between_gaps(Data to, Data from) {
    if (to.device_run() && from.device_run()) {
        const ptrdiff_t lower_bound = to.gaps()->true_lb;
        return simx_host_copy(to.gaps(), to.device_run() - lower_bound, from.device_run() - lower_bound, 0, to.size());
    }
    if (have_one_layout(to, from))
        return simx_host_copy(to.gaps(), to.element_base(), from.element_base(), to.offset() % to.gaps()->size,
                              to.size());
    // The stack may be small, so long copies prefer the heap. They must not fail without it.
    const size_t long_piece = std::min(to.size(), to.on_device() || from.on_device() ? device_piece : 16 * KiB);
    std::byte on_stack[KiB];
    const std::unique_ptr<std::byte, decltype(&std::free)> on_heap(
        to.size() > 2 * sizeof on_stack ? static_cast<std::byte*>(std::malloc(long_piece)) : nullptr, std::free);
    copy_through(on_heap ? std::span(on_heap.get(), long_piece) : on_stack, to, from);
}

} // namespace simx

void simx_copy_runs(void* to, ptrdiff_t to_stride, const void* from, ptrdiff_t from_stride, size_t length,
                    size_t count) {
    using namespace simx;
    const auto copy_runs = length > 64 || length == 0 ? copy_long_runs
                           : length >= 32             ? copy_short_runs<32>
                           : length >= 16             ? copy_short_runs<16>
                           : length >= 8              ? copy_short_runs<8>
                           : length >= 4              ? copy_short_runs<4>
                           : length >= 2              ? copy_short_runs<2>
                                                      : copy_short_runs<1>;
    copy_runs(static_cast<std::byte*>(to), to_stride, static_cast<const std::byte*>(from), from_stride, length, count);
}
