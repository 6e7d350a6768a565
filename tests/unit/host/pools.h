// The processes' shared memory. All that map a pool share one mapping, so that the thread sanitizer sees one address.
#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <vector>

namespace unit {

class Pools {
  public:
    explicit Pools(int processes);
    Pools(const Pools&) = delete;
    ~Pools();

    // Only while no other thread runs.
    void* create(int owner, size_t size);
    // Null if the owner has none.
    void* attach(int process, int owner, size_t* size);
    // What is not reserved cannot be touched. These two fail unless the process has the range mapped.
    void reserve(int process, void* address, size_t size);
    void unmap(int process, void* address, size_t size);

    // In bytes: what a process has mapped, and what anybody has reserved of its pool.
    size_t mapped(int process) const { return accounts_[process].mapped.load(std::memory_order_relaxed); }
    size_t reserved(int owner) const { return accounts_[owner].reserved.load(std::memory_order_relaxed); }

  private:
    struct Account {
        std::byte* pool = nullptr;
        size_t size = 0;
        std::atomic<size_t> mapped = 0, reserved = 0;
        std::vector<std::vector<bool>> grains; // that it has mapped, by owner
    };
    struct Place {
        int owner;
        size_t offset;
    };

    Place find_mapped(int process, void* address, size_t size) const;

    std::vector<Account> accounts_;
    std::map<std::byte*, int, std::greater<>> owners_;
};

} // namespace unit
