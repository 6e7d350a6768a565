// A reduction's operation and datatype, applied to byte streams.
#pragma once

#include <memory_resource>

#include "data/data.h"
#include "data/kernels.h"

namespace simx {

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
    Segments segments(size_t total, size_t size) const { return {total, total <= size ? size : whole(size)}; }

    // Writes `left op right` to `out`, which may be either of them.
    void combine(const Data& out, const Data& left, const Data& right, std::pmr::memory_resource& memory) const {
        if (kernel_ && out.contiguous() && left.contiguous() && right.contiguous())
            kernel_(out.address(), left.address(), right.address(), out.size());
        else if (kernel_)
            combine_packed(out, left, right);
        else
            combine_in_host(out, left, right, memory);
    }

  private:
    void combine_packed(Data out, Data left, Data right) const;
    void combine_in_host(Data out, Data left, Data right, std::pmr::memory_resource&) const;

    Kernel kernel_ = nullptr;
    const simx_op* op_ = nullptr;
    simx_type* type_ = nullptr;
};

} // namespace simx
