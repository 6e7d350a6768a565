// A reduction's operation and datatype, applied to byte streams.
#pragma once

#include <cstdlib>
#include <memory_resource>
#include <span>

#include "data/elements.h"
#include "data/kernels.h"

namespace simx {

// Room for staging two operands, taken when it is first needed.
class Workspace {
  public:
    enum Side { left, right };

    explicit Workspace(std::pmr::memory_resource& memory) : memory_(memory) {}
    Workspace(const Workspace&) = delete;
    ~Workspace() {
        for (std::span<std::byte>& room : rooms_) release(room);
    }

    void* room(Side side, size_t size);

  private:
    void release(std::span<std::byte>& room);

    std::pmr::memory_resource& memory_;
    std::span<std::byte> rooms_[2];
};

class Reduction {
  public:
    Reduction() = default;
    Reduction(const Kernels& kernels, const simx_op& op, simx_type& type)
        : kernel_(kernels.reduce[op.kind][op.element]), op_(&op), type_(&type) {}

    bool commutes() const { return op_ == nullptr || op_->commutes; }
    simx_operator kind() const { return op_->kind; }
    simx_element element() const { return op_->element; }
    // The packed size of an element. Data that is combined holds whole ones.
    size_t unit() const { return type_->size; }
    // `size` rounded down to whole elements, but at least one.
    size_t whole(size_t size) const { return std::max(size / unit(), size_t{1}) * unit(); }
    // The same, but long elements go several at a time: they may be a matrix's columns, and share every cache line.
    size_t batch(size_t size) const {
        return whole(unit() > 8 * KiB ? std::max(size, std::min(16 * unit(), longest_batch)) : size);
    }
    Segments segments(size_t total, size_t size) const { return {total, total <= size ? size : batch(size)}; }

    const simx_type& type() const { return *type_; }
    bool is_for_host() const { return type_ != nullptr && kernel_ == nullptr; }
    // Whether copies of an element must be few. All ranks agree on this.
    bool has_huge_elements() const { return is_for_host() && unit() > MiB; }
    // Whether an element spans so many pages that staging it in fresh memory each time would cost more than the rest.
    bool needs_workspace() const { return is_for_host() && type_->true_extent > ptrdiff_t(MiB) && !workspace_; }
    void use(Workspace& workspace) { workspace_ = &workspace; }
    // The same datatype, described for another buffer.
    void use(simx_type& type) { type_ = &type; }

    // Leaves `left op right` in `right`, where both are bases of elements in their own layout.
    void apply(const void* left, void* right, size_t count) const {
        simx_host_apply(op_->handle, type_, left, right, count);
    }

    // Writes `left op right` to `out`, which may be either of them.
    void combine(const Data& out, const Data& left, const Data& right, std::pmr::memory_resource& memory) const {
        if (kernel_ && out.contiguous() && left.contiguous() && right.contiguous())
            kernel_(out.address(), left.address(), right.address(), out.size());
        else if (kernel_)
            combine_packed(out, left, right, memory);
        else
            combine_in_host(out, left, right, memory);
    }

  private:
    static constexpr size_t longest_batch = 2 * MiB;

    bool interleaves() const { return std::abs(type_->extent) < type_->true_extent; }
    void combine_packed(Data out, Data left, Data right, std::pmr::memory_resource&) const;
    void combine_in_host(Data out, Data left, Data right, std::pmr::memory_resource&) const;

    Kernel kernel_ = nullptr;
    const simx_op* op_ = nullptr;
    simx_type* type_ = nullptr;
    Workspace* workspace_ = nullptr;
};

} // namespace simx
