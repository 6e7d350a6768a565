#include "node/node.h"

namespace simx {

Node::Node(simx_host* host, const simx_settings& settings, const Kernels& kernels, Allowance& allowance,
           Stockpile& memory)
    : pool_(host, settings, allowance), lock_(*settings.threads) {
    if (!pool_.exists()) return;
    knocked_ = &pool_.head().knocked;
    for (int number = 0; number < std::min<int>(settings.neighbors, Layout::most_channels); ++number)
        neighbors_.push_back(std::make_unique<Neighbor>(number, pool_, kernels, memory, *settings.threads));
}

Node::~Node() {
    for (const auto& neighbor : neighbors_) {
        // A later session of this process sends messages, and the neighbour has to listen for them.
        if (neighbor->outbox.is_open())
            neighbor->peer.head().writers[pool_.layout().owner].store(PoolHead::Writer::gone,
                                                                      std::memory_order_release);
        pool_.detach(neighbor->peer);
    }
}

Neighbor& Node::meet(int number) {
    const auto held = lock_.hold();
    Neighbor& neighbor = *neighbors_[number];
    if (std::exchange(neighbor.met, true) || number == pool_.layout().owner) return neighbor;
    pool_.attach(neighbor.peer);
    neighbor.outbox.open(pool_.open_channel_to(neighbor.peer));
    return neighbor;
}

uint8_t Node::begin_generation(uint32_t id, int neighbor) {
    if (id & SIMX_UNIQUE_ID) return 0;
    const auto held = lock_.hold();
    generations_.resize(std::max(generations_.size(), (size_t{id} + 1) * size()));
    return ++generations_[size_t{id} * size() + neighbor];
}

uint8_t Node::generation(uint32_t id, int neighbor) {
    const auto held = lock_.hold();
    const size_t index = size_t{id} * size() + neighbor;
    return index < generations_.size() ? generations_[index] : 0;
}

void Node::wake_sleepers() {
    for (const auto& neighbor : neighbors_) {
        neighbor->inbox.wake_sleepers();
        neighbor->outbox.wake_sleepers();
    }
}

} // namespace simx
