// Gets rid of messages that no receive will take, because a rank skipped a call or expected less. They can meet no
// later call, but they would hold memory and hold up their sender.
#pragma once

#include <list>
#include <unordered_map>

#include "engine/context.h"

namespace simx {

class Strays {
  public:
    Strays(Node& node, const bool& threads) : node_(node), contexts_lock_(threads), orphans_lock_(threads) {}
    ~Strays();

    // A communicator is known here for as long as it lives. No sweep sees what `begin` does without it.
    void enrol(Context& context, auto begin) {
        const auto held = contexts_lock_.hold();
        begin();
        contexts_[context.group().id] = &context;
    }
    void withdraw(const Context& context);

    // Receives one of the host's messages, and forgets it.
    void discard(simx_network* network, int peer, int tag, size_t size);
    // Does so with all that have the tag, and returns whether there was any.
    bool discard_all(simx_network* network, int tag);
    // The same with the messages for a call of each sequence that is over, `age` calls ago.
    bool discard_from_ended_calls(Context& context, uint32_t age);
    // Sends a message without data, and does not wait for it.
    void send_empty(simx_network* network, int peer, int tag);

    bool has_work() const { return has_orphans_.load(std::memory_order_relaxed); }
    // Sweeps the channels of the neighbours that have knocked, and tests the messages above.
    void attend() noexcept;

  private:
    struct Orphan {
        simx_message* message = nullptr;
        std::vector<std::byte> bytes = {};
    };

    void sweep(Neighbor& neighbor);
    Context* context_of(CallId call, int neighbor);
    bool is_over(CallId call, int neighbor);
    void dispose(Neighbor& neighbor, const Slot& stray);
    void adopt(std::list<Orphan>& orphans);

    Node& node_;
    std::atomic<bool> attending_ = false, has_orphans_ = false;
    OptionalLock contexts_lock_, orphans_lock_;
    std::unordered_map<uint32_t, Context*> contexts_;
    std::list<Orphan> orphans_;
};

} // namespace simx
