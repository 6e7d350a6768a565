// The process's ties to its neighbours: the job's other processes on this node.
#pragma once

#include <memory>

#include "node/inbox.h"
#include "node/outbox.h"

namespace simx {

struct Neighbor {
    Neighbor(int number, Pool& pool, const Kernels& kernels, Stockpile& memory, const bool& threads)
        : peer{number}, outbox(pool, peer, kernels, threads), inbox(pool, peer, kernels, memory, threads) {}

    Peer peer;
    Outbox outbox;
    Inbox inbox;
    bool met = false;
};

class Node {
  public:
    Node(simx_host* host, const simx_settings& settings, const Kernels& kernels, Allowance& allowance,
         Stockpile& memory);
    ~Node();

    // None without a pool.
    int size() const { return int(neighbors_.size()); }
    Neighbor& operator[](int number) { return *neighbors_[number]; }
    Pool& pool() { return pool_; }

    // Maps the neighbour's pool the first time, which needs nothing of the neighbour.
    Neighbor& meet(int number);

    // Tells apart the communicators that have had one id, counting those that both processes were in.
    uint8_t begin_generation(uint32_t id, int neighbor);
    uint8_t generation(uint32_t id, int neighbor);

    void wake_sleepers();
    bool was_knocked() const { return knocked_->load(std::memory_order_relaxed); }
    void for_each_knocker(auto visit) {
        if (!knocked_->exchange(false, std::memory_order_acquire)) return;
        for (int number = 0; number < size() && pool_.layout().has_channel(number); ++number) {
            std::atomic<bool>& knock = pool_.head().knocked_by[number];
            if (knock.load(std::memory_order_relaxed) && knock.exchange(false, std::memory_order_relaxed))
                visit(*neighbors_[number]);
        }
    }

  private:
    Pool pool_;
    OptionalLock lock_;
    std::vector<std::unique_ptr<Neighbor>> neighbors_;
    std::vector<uint8_t> generations_; // by id, then by neighbour
    std::atomic<bool> never_knocked_ = false, *knocked_ = &never_knocked_;
};

} // namespace simx
