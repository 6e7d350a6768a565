// Ownership of MPI objects and of message buffers.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "world.hpp"

namespace simx::bench {

template <class Handle, int (*release)(Handle*)>
class Owned {
  public:
    Owned() = default;
    Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, std::nullopt)) {}
    ~Owned() {
        if (handle_) release(&*handle_);
    }

    // Where MPI's constructor is to put the new handle.
    Handle* out() { return &handle_.emplace(); }
    Handle get() const { return handle_.value_or(Handle{}); }
    // For calls that may change the handle.
    Handle* in_out() { return handle_ ? &*handle_ : nullptr; }

  private:
    std::optional<Handle> handle_;
};

using OwnedComm = Owned<MPI_Comm, MPI_Comm_free>;
using OwnedOp = Owned<MPI_Op, MPI_Op_free>;
using OwnedRequest = Owned<MPI_Request, MPI_Request_free>;
using OwnedType = Owned<MPI_Datatype, MPI_Type_free>;
using OwnedWindow = Owned<MPI_Win, MPI_Win_free>;

// Page-aligned and already touched, so that a time depends neither on the allocator nor on page faults.
class Buffer {
  public:
    Buffer(size_t bytes, int filler) {
        constexpr size_t page = 4096;
        const size_t padded = (bytes / page + 1) * page;
        memory_.reset(static_cast<std::byte*>(std::aligned_alloc(page, padded)));
        if (!memory_) abort_job("no memory for a buffer of " + std::to_string(bytes) + " bytes");
        std::memset(memory_.get(), filler, padded);
    }

    std::byte* data() const { return memory_.get(); }

  private:
    struct Free {
        void operator()(std::byte* memory) const { std::free(memory); }
    };
    std::unique_ptr<std::byte, Free> memory_;
};

} // namespace simx::bench
