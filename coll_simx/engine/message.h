// Transfers through the host's messages.
#pragma once

#include "engine/execution.h"

namespace simx {

// One message in flight. After an error it never ends, and the call has failed.
class Message {
  public:
    Message(const Message&) = delete;
    ~Message();

    bool has_ended();

  protected:
    // The host takes bytes or whole elements, so a segment that cuts an element with gaps is staged.
    Message(Execution& execution, const Data& data);
    void check(int error);

    Execution& execution_;
    std::byte* base_;
    size_t count_, received_ = 0;
    const simx_type* type_ = nullptr;
    Scratch staging_;
    simx_message* handle_ = nullptr;
    int outcome_ = SIMX_SUCCESS;
    bool watched_ = false;
};

class Outgoing : public Message {
  public:
    Outgoing(Execution& execution, int peer, int tag, const Data& data, unsigned flags);
};

class Incoming : public Message {
  public:
    Incoming(Execution& execution, int peer, int tag, const Data& room);

    // Like has_ended, but it cancels the receive once that is no longer `wanted`.
    bool has_ended_while(bool wanted);
    // After the end: leaves the data in its room. Returns false if there was none, because it was cancelled.
    bool deliver();
    size_t received() const { return outcome_ == SIMX_CANCELLED ? 0 : received_; }

  private:
    Data room_;
    bool cancelled_ = false;
};

// Both have posted their message when they return.
Task send_message(Execution& execution, int peer, int tag, Data data, unsigned flags);
Task receive_message(Execution& execution, int peer, int tag, Data room);

} // namespace simx
