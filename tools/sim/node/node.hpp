// One modelled node: its memory, and the caches and links in front of that.
#pragma once

#include "sim/node/caches.hpp"
#include "sim/node/seating.hpp"

namespace simx::sim {

class Processor;

// Its ranks count from zero.
class Node {
  public:
    static constexpr size_t pool_limit = size_t{32} << 20; // the component's default

    Node(const Hardware& hardware, int ranks);
    Node(const Node&) = delete;
    ~Node();

    // Each rank has shared memory for simx, and some for the flag tree. Both start as zeros.
    std::byte* pool(int rank) const { return shared_ + rank * share; }
    std::byte* flags(int rank) const { return pool(rank) + pool_limit; }
    bool is_shared(const void* address) const { return offset_of(address) < shared_size_; }
    // For an address as that rank sees it.
    Directory& directory(int rank, const void* address) {
        return is_shared(address) ? pools_[offset_of(address) / share] : private_[rank];
    }

    const Hardware& hardware;
    Links links{hardware};
    Caches caches{hardware, links};
    std::vector<Processor*> processors; // by core; null where no rank runs
    std::vector<size_t> pool_sizes;     // by rank

  private:
    static constexpr size_t share = pool_limit + SIMX_POOL_GRAIN;

    size_t offset_of(const void* address) const { return uintptr_t(address) - uintptr_t(shared_); }

    size_t shared_size_;
    std::byte* shared_;
    std::vector<Directory> pools_, private_;
};

} // namespace simx::sim
