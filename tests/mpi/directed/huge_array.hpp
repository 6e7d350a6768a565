#pragma once

#include <sys/mman.h>

#include <span>

#include "../support/harness.hpp"

namespace mpi_test {

// Zeroed memory in huge pages, because faulting in small ones would take most of the time.
template <typename T>
struct HugeArray {
    explicit HugeArray(size_t count) {
        void* memory = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        EXPECT(memory != MAP_FAILED, "cannot allocate %zu bytes", count * sizeof(T));
        values = {static_cast<T*>(memory), count};
        madvise(memory, values.size_bytes(), MADV_HUGEPAGE);
    }
    HugeArray(const HugeArray&) = delete;
    HugeArray& operator=(const HugeArray&) = delete;
    ~HugeArray() { munmap(values.data(), values.size_bytes()); }

    std::span<T> values;
};

} // namespace mpi_test
