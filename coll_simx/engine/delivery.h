// One message on its way through one channel.
#pragma once

#include "engine/execution.h"
#include "node/ticket.h"

namespace simx {

class Delivery {
  public:
    Delivery() = default;
    Delivery(const Delivery&) = delete;
    ~Delivery();

    void begin(Execution& execution, const Link& link);
    operator Executor&() const { return *execution_; }
    int peer() const { return turn_.peer; }
    Outbox& outbox() const { return *outbox_; }

    auto turn() {
        return Until([this] { return execution_->turn_of(peer()) == &turn_; });
    }
    // What `fragment` refers to must outlive the wait.
    auto post(const Fragment& fragment) {
        return Until([this, fragment] { return (posted_ = outbox_->post(envelope_, fragment)) || sleep(); }, peer());
    }
    auto room(uint32_t lead) {
        return Until([this, lead] { return outbox_->has_room(lead) || sleep(); }, peer());
    }
    // Lets the call's next message to the peer go, and waits until the reader is not too far behind.
    auto end() {
        turn_.pass();
        return Until([this] { return !posted_ || outbox_->is_within_window_of(*posted_) || sleep(); }, peer());
    }

    // Sends a fragment as one of the host's messages.
    static Task send_by_message(Delivery& self, Data piece, bool last, bool synchronous = false);

    bool is_shared() const { return shared_; }

    // Returns false if the pool has no room for one. The caller posts the reference.
    bool make_ticket(const Data& message, size_t offset, Reference& reference);
    Ticket* ticket() const { return note_ ? &Ticket::in(*note_) : nullptr; }
    // Has the reader copy a claimed part of the message directly, and gives it back to the ticket if that fails.
    static Task offer(Delivery& self, Data message, Range range);
    bool may_offer() const { return !refused_ && ticket()->source() != 0; }

    // Has the call woken when the reader does something. Returns false, for use in a condition.
    bool sleep();

  private:
    void help(const Data& second_half);

    Execution* execution_ = nullptr;
    Outbox* outbox_ = nullptr;
    Envelope envelope_{};
    std::optional<uint32_t> posted_; // the position after its last fragment
    Execution::Turn turn_;
    Outbox::Sleep sleep_;
    Cell* note_ = nullptr;
    bool sleeps_ = false, refused_ = false, shared_ = true;
};

} // namespace simx
