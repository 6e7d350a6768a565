#include "data/reduction.h"

namespace simx {
namespace {

bool any_on_device(const Data& out, const Data& left, const Data& right) {
    return out.on_device() || left.on_device() || right.on_device();
}

} // namespace

void* Workspace::room(Side side, size_t size) {
    std::span<std::byte>& room = rooms_[side];
    if (room.size() < size) {
        release(room);
        room = {static_cast<std::byte*>(memory_.allocate(size)), size};
    }
    return room.data();
}

void Workspace::release(std::span<std::byte>& room) {
    if (!room.empty()) memory_.deallocate(room.data(), room.size());
    room = {};
}

void Reduction::combine_packed(Data out, Data left, Data right, std::pmr::memory_resource& memory) const {
    const Segments pieces = segments(out.size(), any_on_device(out, left, right) ? device_piece : 4 * KiB);
    Workspace workspace(memory);
    const auto room = [&](const Data& data, Workspace::Side side) {
        return data.contiguous() ? data.address() : static_cast<std::byte*>(workspace.room(side, pieces.longest()));
    };
    const auto packed = [&](const Data& data, Workspace::Side side) {
        std::byte* const bytes = room(data, side);
        if (!data.contiguous()) data.pack(bytes);
        return bytes;
    };
    for (const Range range : pieces) {
        std::byte* const result = room(out[range], Workspace::left);
        kernel_(result, packed(left[range], Workspace::left), packed(right[range], Workspace::right), range.size);
        if (!out.contiguous()) out[range].unpack(result);
    }
}

void Reduction::combine_in_host(Data out, Data left, Data right, std::pmr::memory_resource& memory) const {
    // The host overwrites its right operand, which can be `out` itself unless there are gaps to protect from a function
    // that copies whole structures. None does so with elements that interleave.
    const bool may_use_out = (type_->layout == SIMX_DENSE || interleaves()) && !out.starts_with(left);
    const Base in_out = may_use_out ? laid_out(out, *type_) : Base();
    const Base in_left = laid_out(left, *type_);
    const size_t count = out.size() / unit();
    if (in_out && in_left && out.size() <= 32 * KiB) {
        copy(out, right);
        return apply(in_left.address, in_out.address, count);
    }

    const size_t budget = any_on_device(out, left, right) ? device_piece : interleaves() ? longest_batch : 32 * KiB;
    const size_t footprint = std::max<size_t>(unit(), std::abs(type_->extent));
    const size_t step = std::max(std::min(budget / footprint, count), size_t{1});
    Workspace own_workspace(memory);
    Workspace& workspace = workspace_ ? *workspace_ : own_workspace;
    Elements staged(*type_, step);
    for (size_t first = 0; first < count; first += step) {
        const size_t some = std::min(step, count - first);
        const Range range{first * unit(), some * unit()};
        const auto base = [&](const Base& whole, Workspace::Side side) {
            return whole ? reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(whole.address) + first * type_->extent)
                         : staged.base_in(workspace.room(side, staged.room()));
        };
        void *const operand = base(in_left, Workspace::left), *const result = base(in_out, Workspace::right);
        if (!in_left) copy(staged.at(operand, some), left[range]);
        copy(in_out ? out[range] : staged.at(result, some), right[range]);
        apply(operand, result, some);
        if (!in_out) copy(out[range], staged.at(result, some));
    }
}

} // namespace simx
