#include "engine/message.h"

namespace simx {
namespace {

class Message {
  public:
    // The host takes bytes or whole elements, so a segment that cuts an element with gaps is staged.
    Message(Sequence& sequence, const Data& data) : sequence_(sequence), base(data.address()), count(data.size()) {
        if (simx_type* const gaps = data.gaps()) {
            if (data.offset() % gaps->size == 0 && data.size() % gaps->size == 0) {
                const ptrdiff_t skipped = ptrdiff_t(data.offset() / gaps->size) * gaps->extent;
                const Data elements(base, skipped, count / gaps->size, *gaps); // a single one may be plain bytes
                base = elements.address();
                type = elements.gaps();
                if (type) count /= type->size;
            } else {
                staging = Scratch(sequence.arena(), data.size());
                base = staging.data().address();
            }
        }
        ++sequence_.messages_in_flight;
    }
    Message(const Message&) = delete;
    ~Message() {
        if (handle) simx_host_abandon(handle);
        --sequence_.messages_in_flight;
    }

    void posted(int error) {
        if (error) sequence_.fail(error);
    }
    bool succeeded() {
        if (handle) {
            const int outcome = simx_host_test(handle);
            if (outcome == SIMX_PENDING) return false;
            handle = nullptr;
            if (outcome == SIMX_ERROR_TRUNCATED)
                sequence_.note(SIMX_ERROR_TRUNCATED);
            else
                posted(outcome);
        }
        return !sequence_.failure();
    }

  private:
    Sequence& sequence_;

  public:
    std::byte* base;
    size_t count;
    const simx_type* type = nullptr;
    Scratch staging;
    simx_message* handle = nullptr;
};

} // namespace

Task send_message(Sequence& sequence, int peer, int tag, Data data, bool synchronous) {
    Message message(sequence, data);
    copy(message.staging.data(), data);
    message.posted(simx_host_send(sequence.network(), peer, sequence.tag(tag), message.base, message.count,
                                  message.type, synchronous, &message.handle));
    co_await Until([&] { return message.succeeded(); }, peer);
}

Task receive_message(Sequence& sequence, int peer, int tag, Data data) {
    Message message(sequence, data);
    message.posted(simx_host_receive(sequence.network(), peer, sequence.tag(tag), message.base, message.count,
                                     message.type, &message.handle));
    co_await Until([&] { return message.succeeded(); }, peer);
    copy(data, message.staging.data());
}

} // namespace simx
