#include "engine/delivery.h"

#include "engine/message.h"

namespace simx {

Delivery::~Delivery() {
    if (sleeps_) outbox_->delist(sleep_);
    if (note_) note_->release();
}

void Delivery::begin(Execution& execution, const Link& link) {
    execution_ = &execution;
    outbox_ = &link.neighbor->outbox;
    envelope_ = execution.envelope(link);
    execution.draw(turn_, link.peer);
}

bool Delivery::sleep() {
    if (!execution_->sleeper() || std::exchange(sleeps_, true)) return false;
    sleep_.sleeper = execution_->sleeper();
    outbox_->enlist(sleep_);
    return execution_->keep_polling(); // once more, for what has happened meanwhile
}

Task Delivery::send_by_message(Delivery& self, Data piece, bool last, bool synchronous) {
    self.shared_ = false;
    if (!synchronous && !piece.on_device() && self.outbox_->reads_cells()) self.outbox_->pool().note(Pool::no_room);
    Reference reference{};
    reference.where = self.outbox_->number_message();
    reference.size = piece.size();
    Outgoing message(*self.execution_, self.peer(), self.execution_->context().tags().of_fragment(reference.where),
                     piece, SIMX_FITS | (synchronous ? SIMX_SYNCHRONOUS : 0));
    co_await self.post(Fragment::of(Carrier::message, reference, last));
    if (last) self.turn_.pass();
    co_await Until([&] { return message.has_ended(); }, self.peer());
}

bool Delivery::make_ticket(const Data& message, size_t offset, Reference& reference) {
    note_ = outbox_->pool().acquire_note(outbox_->peer(), 2);
    if (!note_) return false;
    // A blocking call stays until it is done, and its copies are faster than the kernel's.
    new (note_->data()) Ticket(message, offset, execution_->sleeper() != nullptr);
    reference = {};
    reference.where = outbox_->pool().offset_of(note_);
    return true;
}

Task Delivery::offer(Delivery& self, Data message, Range range) {
    using Verdict = Ticket::Verdict;
    Execution& execution = *self.execution_;
    Ticket& ticket = *self.ticket();
    const Peer& reader = self.outbox_->peer();

    Reference reference{};
    reference.size = range.size;
    reference.advice = {Method::direct, true};
    reference.size_class = uint8_t(size_class(message.size()));
    // A writer with no other transfer has time to copy half.
    reference.shared_work =
        !execution.awaits_peers() && reader.may_write_here && reader.may_write.load(std::memory_order_relaxed);
    ticket.writers_verdict.store(Verdict::none, std::memory_order_relaxed); // posting releases both
    ticket.readers_verdict.store(Verdict::none, std::memory_order_relaxed);
    co_await self.post(Fragment::of(Carrier::offer, reference, false));

    Verdict verdict = Verdict::none;
    co_await Until(
        [&] {
            self.help(message[range].from(range.size / 2));
            verdict = ticket.readers_verdict.load(std::memory_order_acquire);
            return verdict != Verdict::none || ticket.is_declined() || execution.keep_polling();
        },
        self.peer());
    self.refused_ = verdict == Verdict::failed;
    if (self.refused_) ticket.unclaim(range);
}

void Delivery::help(const Data& second_half) {
    Ticket& shared = *ticket();
    if (shared.second_half.load(std::memory_order_relaxed) == 0) return;
    const uintptr_t destination = shared.second_half.exchange(0, std::memory_order_acquire);
    if (destination == 0) return;
    Peer& reader = outbox_->peer();
    const Stopwatch stopwatch(true);
    const bool written = simx_host_write_peer(outbox_->pool().host(), reader.number, second_half.address(), destination,
                                              second_half.size());
    if (!written) reader.may_write.store(false, std::memory_order_relaxed);
    shared.writers_nanoseconds = stopwatch.nanoseconds();
    shared.writers_verdict.store(written ? Ticket::Verdict::done : Ticket::Verdict::failed, std::memory_order_release);
}

} // namespace simx
