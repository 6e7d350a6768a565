// What a sequence knows about one peer.
//
// Messages between two ranks match by order alone: the n-th send meets the n-th receive. So calls need no numbers,
// and a rank that skips a call, as MPI lets some do, stays in step. Each direction starts on the host's messages and
// moves to a channel at a count that both ends know.
#pragma once

#include "node/inbox.h"
#include "node/outbox.h"

namespace simx {

// Puts the transfers of one direction in order.
class Turns {
  public:
    static constexpr uint32_t period = 1024; // at which a link without a channel tries again

    uint32_t draw() { return drawn_++; }
    bool is_turn_of(uint32_t ticket) const { return serving_ == ticket; }
    bool idle() const { return serving_ == drawn_; }
    void pass() { ++serving_; }

  private:
    uint32_t drawn_ = -period, serving_ = -period; // they wrap early, so a fault there cannot hide
};

struct Link {
    Link(int own_peer, bool shareable) : peer(own_peer), may_share(shareable) {}

    int peer;
    bool may_share;
    uint32_t unanswered = 0; // messages sent since the peer last proved to keep up
    Turns sends, receives;
    Outbox outbox;
    Inbox inbox;
};

// The tags of one sequence. Messages in flight to one peer have different ones, as they may overtake each other.
namespace tags {
inline constexpr int per_sequence = 128;

inline int message(uint32_t ticket) {
    return int(ticket % 64);
}
inline int fragment(uint32_t position) {
    return 64 + int(position % (2 * Channel::length));
}
inline int handshake(bool from_writer, int round) {
    return 96 + 2 * round + from_writer;
}
} // namespace tags

} // namespace simx
