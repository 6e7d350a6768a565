// What the engine knows about a communicator: how to reach its ranks, and how its calls are named.
#pragma once

#include <memory>
#include <vector>

#include "engine/request_names.h"
#include "node/node.h"

namespace simx {

struct Process;

// The way to one peer.
struct Link {
    Neighbor* neighbor; // null unless a channel may bring its messages
    int peer;
    uint8_t generation;
    bool has_channel; // for messages to it
};

class Context {
  public:
    // Never communicates, and maps nothing.
    Context(Process& process, simx_network* network, const simx_group& group);
    Context(const Context&) = delete;
    ~Context();

    Process& process() const { return process_; }
    simx_network* network() const { return network_; }
    const simx_group& group() const { return group_; }
    int peers() const { return group_.size + group_.remote_size; }
    bool on_one_node() const { return one_node_; }
    // Whether a rank of the own group may use a device. All know that alike before they choose an algorithm.
    bool has_devices() const { return has_devices_.load(std::memory_order_relaxed); }
    void expect_devices() { has_devices_.store(true, std::memory_order_relaxed); }
    const Tags& tags() const { return tags_; }

    Link link(int peer) {
        if (const size_t index = peer - first_local_; index < run_length_)
            if (Neighbor* const neighbor = locals_[index].sharing.load(std::memory_order_acquire)) [[likely]]
                return {neighbor, peer, locals_[index].generation, true};
        return find_link(peer);
    }
    // Nothing else bounds how far a sender of the host's messages runs ahead of a receiver that never answers.
    bool must_wait_for(int peer);
    void note_answer_from(int peer) { unanswered(peer).store(0, std::memory_order_relaxed); }

    // The part of an envelope's sequence that is the same on all links, and the reverse.
    uint64_t address_of(const Sequence& sequence) const { return uint64_t{group_.id} << 32 | sequence.name << 8; }
    static uint32_t id_in(CallId call) { return uint32_t(call.sequence >> 32); }
    static uint8_t generation_in(CallId call) { return uint8_t(call.sequence); }
    bool is_over(CallId call);
    // See RequestNames.
    std::optional<int> tag_of_ended_start(uint32_t age);

    Sequence& blocking() { return sequences_[0]; }
    Sequence& nonblocking() { return sequences_[1]; }
    Sequence& blocking_aside() { return sequences_[2]; }
    Sequence& nonblocking_aside() { return sequences_[3]; }
    Sequence& for_host() { return sequences_[4]; }
    std::span<Sequence> sequences() { return sequences_; }
    // Bystanders may skip making a persistent reduce between groups, so those have the upper half of the names.
    RequestNames& request_names(bool skippable);

  private:
    // A peer on this node.
    struct Local {
        std::atomic<Neighbor*> sharing; // once it is known to have a channel
        int peer;
        uint16_t neighbor;
        uint8_t generation;
        std::atomic<bool> has_no_channel;
    };
    struct Names {
        RequestNames by_all, skippable;
    };

    std::span<Local> locals() const { return {locals_.get(), local_count_}; }
    Link find_link(int peer);
    std::atomic<uint8_t>& unanswered(int peer);

    Process& process_;
    Node& node_;
    simx_network* network_;
    simx_group group_;
    std::unique_ptr<Local[]> locals_;         // by peer
    size_t local_count_ = 0, run_length_ = 0; // a node's ranks mostly follow each other
    int first_local_ = 0;
    bool one_node_ = true;
    std::atomic<bool> has_devices_ = false;
    Tags tags_;
    Sequence sequences_[5]; // NOLINT(modernize-use-default-member-init): they depend on the group

    // These are made when first needed.
    std::atomic<std::atomic<uint8_t>*> unanswered_ = nullptr; // messages to each peer since it proved to keep up
    std::atomic<Names*> names_ = nullptr;
};

} // namespace simx
