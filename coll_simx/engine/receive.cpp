#include "engine/receive.h"

#include "engine/message.h"
#include "node/ticket.h"

namespace simx {
namespace {

using Search = Inbox::Search;

// A writer that is at work brings the next fragment long before this.
constexpr uint64_t nanoseconds_before_fetching = 200'000;
constexpr size_t longest_fetch = 512 * KiB;

// One message on its way out of a channel.
class Collection {
  public:
    Collection(Execution& execution, const Link& link)
        : execution_(execution),
          inbox_(link.neighbor->inbox),
          peer_(link.peer),
          envelope_(execution.envelope(link)),
          place_(std::in_place, inbox_, envelope_.call(), execution.sleeper()) {}
    Collection(const Collection&) = delete;
    ~Collection() { end(); }
    operator Executor&() const { return execution_; }

    // Whether a fragment is there, or waiting for one makes no more sense.
    bool can_go_on() {
        search_ = inbox_.search(place());
        return search_ != Search::nothing || execution_.has_left() || (note_ && may_fetch_now());
    }
    bool has_fragment() const { return search_ == Search::found && !execution_.has_left(); }
    bool lend_to(Parcel& parcel);
    // Takes the step that can_go_on() has allowed.
    Task collect(const Data& room);
    // Takes all steps, for a room in a device.
    static Task collect_for_device(Collection& self, Data room);
    bool has_ended() const { return ended_; }
    // Lets the call's next receive from the peer go.
    void end();

  private:
    const Inbox::Place& place() const { return *place_; } // NOLINT(bugprone-unchecked-optional-access): until end()
    Ticket& ticket() const { return Ticket::in(*note_); }
    Inbox::Arrival take(const Data& room);
    void advance(size_t size, const Data& room, bool last);
    bool can_fetch(const Data& room, size_t size) const {
        return room.contiguous() && room.size() >= arrived_ + size &&
               inbox_.peer().may_read.load(std::memory_order_relaxed);
    }
    bool may_fetch_now();
    void outwait_writer() const;
    void fetch(const Data& room);
    static Task receive_fragment(Collection& self, Data room, Reference reference, bool last);
    static Task answer_offer(Collection& self, Data room, Reference offer);

    Execution& execution_;
    Inbox& inbox_;
    int peer_;
    Envelope envelope_;
    std::optional<Inbox::Place> place_;
    Search search_ = Search::nothing;
    size_t arrived_ = 0;
    bool ended_ = false, may_fetch_ = false, writer_copies_ = false;
    Cell* note_ = nullptr;
    uint64_t dry_since_ = 0;
};

void Collection::end() {
    place_.reset();
    if (!note_) return;
    if (writer_copies_) outwait_writer();
    if (arrived_ < ticket().size()) ticket().decline();
    std::exchange(note_, nullptr)->release();
}

// A call that has failed must not return while its buffer is being written. A writer that takes this long has died.
void Collection::outwait_writer() const {
    constexpr uint64_t longest_copy = 2'000'000'000;
    const uint64_t start = simx_host_nanoseconds();
    while (ticket().writers_verdict.load(std::memory_order_acquire) == Ticket::Verdict::none &&
           simx_host_nanoseconds() - start < longest_copy)
        simx_host_yield(inbox_.pool().host());
}

Inbox::Arrival Collection::take(const Data& room) {
    const Inbox::Arrival arrival = inbox_.take(place(), room);
    if (envelope_.length > 0 && execution_.is_wrong_length(arrival.length, envelope_.length))
        execution_.mistrust(SIMX_ERROR_TRUNCATED);
    dry_since_ = 0;
    return arrival;
}

bool Collection::lend_to(Parcel& parcel) {
    if (!has_fragment() || !inbox_.is_next_in_cell(place(), parcel.size())) return false;
    parcel.borrow(inbox_, take({}).reference);
    return true;
}

void Collection::advance(size_t size, const Data& room, bool last) {
    arrived_ += size;
    ended_ = last || (note_ && arrived_ == ticket().size());
    if (ended_ && execution_.is_wrong_length(arrived_, room.size())) execution_.mistrust(SIMX_ERROR_TRUNCATED);
}

Task Collection::collect(const Data& room) {
    if (!has_fragment()) {
        if (search_ == Search::overtaken) execution_.mistrust(SIMX_ERROR_MISMATCH);
        ended_ = search_ == Search::overtaken || execution_.has_left();
        if (!ended_) fetch(room);
        return {};
    }
    const auto [carrier, last, length, size, reference] = take(room.from(arrived_));
    switch (carrier) {
        case Carrier::cell: inbox_.unload(reference, room.from(arrived_)); [[fallthrough]];
        case Carrier::slot: advance(size, room, last); break;
        case Carrier::message: return receive_fragment(*this, room, reference, last);
        case Carrier::offer: return answer_offer(*this, room, reference);
        case Carrier::ticket:
            SIMX_INVARIANT(!note_);
            note_ = inbox_.cell_of(reference);
            may_fetch_ = ticket().may_fetch() && can_fetch(room, ticket().size() - arrived_);
            ticket().await(arrived_);
            inbox_.acknowledge_ticket();
    }
    return {};
}

// While a ticket's message has run dry.
bool Collection::may_fetch_now() {
    if (dry_since_ == 0) {
        ticket().await(arrived_);
        dry_since_ = simx_host_nanoseconds();
    }
    if (!may_fetch_) return false;
    return (simx_host_nanoseconds() - dry_since_ > nanoseconds_before_fetching && ticket().begin_fetch(arrived_)) ||
           execution_.keep_polling();
}

void Collection::fetch(const Data& room) {
    const size_t size = std::min(longest_fetch, ticket().size() - arrived_);
    may_fetch_ = inbox_.fetch(room[{arrived_, size}], ticket().source() + arrived_);
    if (may_fetch_) advance(size, room, false);
    ticket().end_fetch(arrived_);
    ticket().await(arrived_);
}

Task Collection::receive_fragment(Collection& self, Data room, Reference reference, bool last) {
    Execution& execution = self.execution_;
    const Data part = room[{self.arrived_, reference.size}];
    const Scratch whole(execution.arena(), part.size() < reference.size ? reference.size : 0);
    Incoming message(execution, self.peer_, execution.context().tags().of_fragment(reference.where),
                     whole.data().empty() ? part : whole.data());
    if (last) self.end();
    co_await Until([&] { return message.has_ended(); }, self.peer_);
    message.deliver();
    copy(part, whole.data());
    self.advance(reference.size, room, last);
}

Task Collection::answer_offer(Collection& self, Data room, Reference offer) {
    using Verdict = Ticket::Verdict;
    Ticket& ticket = self.ticket();
    const Data part = room[{self.arrived_, offer.size}];
    const auto fetch = [&](Range range) {
        const Stopwatch stopwatch(true);
        const bool fetched = self.can_fetch(room, offer.size) &&
                             self.inbox_.fetch(part[range], ticket.source() + self.arrived_ + range.offset);
        offer.nanoseconds += stopwatch.nanoseconds();
        return fetched;
    };
    const bool shared = offer.shared_work && self.can_fetch(room, offer.size);
    const size_t half = shared ? offer.size / 2 : offer.size;
    if (shared) ticket.second_half.store(reinterpret_cast<uintptr_t>(part.address() + half), std::memory_order_release);
    bool done = fetch({0, half});

    Verdict writers = shared ? Verdict::failed : Verdict::done;
    if (shared && ticket.second_half.exchange(0, std::memory_order_relaxed) == 0) {
        self.writer_copies_ = true;
        co_await Until(
            [&] {
                writers = ticket.writers_verdict.load(std::memory_order_acquire);
                return writers != Verdict::none || self.execution_.keep_polling();
            },
            self.peer_);
        self.writer_copies_ = false;
        offer.nanoseconds += ticket.writers_nanoseconds;
    }
    if (done && writers == Verdict::failed) done = fetch({half, offer.size - half});
    ticket.readers_verdict.store(done ? Verdict::done : Verdict::failed, std::memory_order_release);
    if (!done) {
        self.may_fetch_ = false;
        co_return;
    }
    self.inbox_.learn(offer, 0);
    self.advance(offer.size, room, false);
}

// The host's messages go straight there. What a writer pours out of host memory is gathered, to be copied seldom.
Task Collection::collect_for_device(Collection& self, Data room) {
    Scratch landing;
    size_t stored = 0;
    const auto store = [&] { copy(room[{stored, self.arrived_ - stored}], landing.data()); };
    for (; !self.ended_; co_await next_turn(self.peer_)) {
        co_await Until([&] { return self.can_go_on(); }, self.peer_);
        if (self.has_fragment() && self.inbox_.next_carrier(self.place()) == Carrier::message) {
            store();
            co_await self.collect(room);
            stored = self.arrived_;
        } else {
            if (landing.data().empty())
                landing = Scratch(self.execution_.arena(), std::min(room.size(), 2 * device_piece));
            // As if the whole room were in host memory. No fragment is as long as a piece.
            const uintptr_t start = reinterpret_cast<uintptr_t>(landing.data().address()) - stored;
            co_await self.collect(Data(reinterpret_cast<void*>(start), room.size()));
            if (!self.ended_ && self.arrived_ - stored < device_piece) continue;
            store();
            stored = self.arrived_;
        }
        if (self.ended_) break;
    }
}

// A call that has left reads zeros, so that no operation meets what memory held before.
void clear_if_void(Execution& execution, Parcel* parcel) {
    if (!parcel || !execution.has_left()) return;
    parcel->give_back();
    std::memset(parcel->make_room(execution).address(), 0, parcel->size());
}

Task receive_from_neighbor(Execution& execution, Link link, Data room, Parcel* parcel) {
    Collection collection(execution, link);
    Inbox& inbox = link.neighbor->inbox;
    // The peer may turn out to have no channel. It decides that once, before its first message.
    if (inbox.writer() != PoolHead::Writer::open && !collection.can_go_on()) {
        Incoming message(execution, link.peer, execution.tag(), parcel ? parcel->make_room(execution) : room);
        co_await Until([&] { return message.has_ended_while(!collection.can_go_on()); }, link.peer);
        if (message.deliver()) {
            inbox.bar_unless_open();
            collection.end();
            co_return clear_if_void(execution, parcel);
        }
    }

    if (room.on_device()) co_await Collection::collect_for_device(collection, room);
    for (bool first = true; !collection.has_ended(); first = false) {
        if (!first) co_await next_turn(link.peer);
        co_await Until([&] { return collection.can_go_on(); }, link.peer);
        if (first && parcel && collection.lend_to(*parcel)) break;
        if (first && parcel) room = parcel->make_room(execution);
        co_await collection.collect(room);
    }
    collection.end();
    clear_if_void(execution, parcel);
}

} // namespace

Task receive_slowly(Execution& execution, Link link, Data room, Parcel* parcel) {
    clear_if_void(execution, parcel);
    if (execution.has_left()) return {};
    const bool shared = link.neighbor && link.neighbor->inbox.has_channel();
    if (execution.watch) execution.watch->transferring(false, link.peer, parcel ? parcel->size() : room.size(), shared);
    if (shared) return receive_from_neighbor(execution, link, room, parcel);

    execution.context().note_answer_from(link.peer); // this rank cannot leave the call before the peer has entered it
    return receive_message(execution, link.peer, execution.tag(), parcel ? parcel->make_room(execution) : room);
}

} // namespace simx
