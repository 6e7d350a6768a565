#include "engine/message.h"

namespace simx {

Message::Message(Execution& execution, const Data& data)
    : execution_(execution), base_(data.address()), count_(data.size()) {
    if (data.device_run()) {
        base_ = data.device_run();
    } else if (simx_type* const gaps = data.gaps()) {
        if (!data.cuts_elements()) {
            const ptrdiff_t skipped = ptrdiff_t(data.offset() / gaps->size) * gaps->extent;
            const Data elements(base_, skipped, count_ / gaps->size, *gaps); // a single one may be plain bytes
            base_ = elements.address();
            type_ = elements.gaps();
            if (type_) count_ /= type_->size;
        } else {
            staging_ = Scratch(execution.arena(), data.size());
            base_ = staging_.data().address();
        }
    }
    ++execution_.messages_in_flight;
}

Message::~Message() {
    if (handle_) simx_host_abandon(handle_);
    --execution_.messages_in_flight;
}

void Message::check(int error) {
    if (error) execution_.fail(error);
}

bool Message::has_ended() {
    if (!handle_) return !execution_.failure();
    if (execution_.sleeper() && !watched_) watched_ = simx_host_watch(handle_, execution_.sleeper());
    outcome_ = simx_host_test(handle_, &received_);
    if (outcome_ == SIMX_PENDING) return !watched_ && execution_.keep_polling();
    handle_ = nullptr;
    if (outcome_ != SIMX_ERROR_TRUNCATED && outcome_ != SIMX_CANCELLED) check(outcome_);
    return !execution_.failure();
}

Outgoing::Outgoing(Execution& execution, int peer, int tag, const Data& data, unsigned flags)
    : Message(execution, data) {
    copy(staging_.data(), data);
    check(simx_host_send(execution.context().network(), peer, tag, base_, count_, type_, flags, &handle_));
}

Incoming::Incoming(Execution& execution, int peer, int tag, const Data& room) : Message(execution, room), room_(room) {
    check(simx_host_receive(execution.context().network(), peer, tag, base_, count_, type_, &handle_));
}

bool Incoming::has_ended_while(bool wanted) {
    if (!wanted && handle_ && !std::exchange(cancelled_, true)) simx_host_cancel(handle_);
    return has_ended();
}

bool Incoming::deliver() {
    if (outcome_ == SIMX_CANCELLED) return false;
    const bool truncated = outcome_ == SIMX_ERROR_TRUNCATED;
    copy(room_, staging_.first(truncated ? room_.size() : received_));
    if (truncated || execution_.is_wrong_length(received_, room_.size())) execution_.mistrust(SIMX_ERROR_TRUNCATED);
    return true;
}

Task send_message(Execution& execution, int peer, int tag, Data data, unsigned flags) {
    Outgoing message(execution, peer, tag, data, flags);
    co_await Until([&] { return message.has_ended(); }, peer);
}

Task receive_message(Execution& execution, int peer, int tag, Data room) {
    Incoming message(execution, peer, tag, room);
    co_await Until([&] { return message.has_ended_while(!execution.has_left()); }, peer);
    message.deliver();
}

} // namespace simx
