#include "engine/pour.h"

#include "engine/delivery.h"

namespace simx {
namespace {

// Short enough to try a method cheaply, and long enough to hide an offer's round trip.
constexpr size_t longest_offer = 512 * KiB, longest_fragment_by_message = 256 * KiB;
// Readers of one process's memory contend for its page tables, so only a few get an offer at a time.
constexpr int most_offers = 4;

// Counts a transfer while it lasts.
class InFlight {
  public:
    explicit InFlight(int& count) : count_(++count) {}
    InFlight(const InFlight&) = delete;
    ~InFlight() { --count_; }

  private:
    int& count_;
};

// A message that needs cells, and its readers.
class Stream {
  public:
    Stream(Execution& execution, std::span<Delivery> deliveries, const Data& data, size_t longest_fragment)
        : execution_(execution),
          deliveries_(deliveries),
          data_(data),
          longest_fragment_(longest_fragment),
          pouring_(execution.pours_in_flight) {}
    operator Executor&() const { return execution_; }

    // Pours for as long as that needs nothing of the readers but room. Sets `offset` to where it has stopped.
    static Task pour_freely(Stream& self, size_t& offset);
    // Moves the rest, which each reader may fetch, decline, or ask for by another carrier.
    static Task pour_by_tickets(Stream& self, size_t offset);

  private:
    // A rank's long messages share one channel's worth of cells, so that those stay in the cache.
    uint32_t lead() const { return std::max(Channel::window / execution_.pours_in_flight, 2U); }
    size_t fragment() const { return std::min(longest_fragment_, fragment_among(execution_.pours_in_flight)); }
    bool should_offer(size_t offset) const {
        return deliveries_.size() == 1 && data_.contiguous() && data_.size() - offset > fragment() &&
               deliveries_[0].outbox().advice(data_.size()).method == Method::direct &&
               execution_.offers_in_flight < most_offers;
    }
    // A shorter fragment does where the pool has no room for a long one.
    Load load(Outbox& outbox, size_t offset, size_t readers) const {
        const Data piece = data_[{offset, fragment()}];
        const Load loaded = outbox.load(piece, data_.size(), readers);
        return loaded || piece.size() <= short_fragment
                   ? loaded
                   : outbox.load(piece.first(short_fragment), data_.size(), readers);
    }

    enum class Step { end, offer, cell, message };
    struct Plan {
        Step step = Step::end;
        size_t offset = 0, readers = 0; // those that are next, at the front of `hindmost_`
        Load load;
    };
    bool plan_next(Plan& plan, std::span<Delivery*> hindmost);
    bool find_hindmost(Plan& plan, std::span<Delivery*> hindmost);

    Execution& execution_;
    std::span<Delivery> deliveries_;
    Data data_;
    size_t longest_fragment_;
    InFlight pouring_;
};

Task Stream::pour_freely(Stream& self, size_t& offset) {
    // A pending call may be left alone at any time, so it must not wait without a ticket.
    const bool may_wait = self.execution_.sleeper() == nullptr;
    for (uint32_t fragments = 0; !self.should_offer(offset); ++fragments) {
        for (Delivery& delivery : self.deliveries_) {
            if (may_wait)
                co_await delivery.room(fragments == 0 ? Channel::window : self.lead());
            else if (fragments > 0 && (fragments == Channel::window || !delivery.outbox().has_room(self.lead())))
                co_return;
        }
        const Load loaded = self.load(self.deliveries_[0].outbox(), offset, self.deliveries_.size());
        if (!loaded) co_return;
        offset += loaded.reference.size;
        const bool last = offset == self.data_.size();
        for (Delivery& delivery : self.deliveries_)
            co_await delivery.post(Fragment::of(Carrier::cell, loaded.reference, last));
        if (last || self.execution_.is_last_poll) co_return;
        co_await next_turn(self.deliveries_[0].peer());
    }
}

// Returns false while a reader is fetching.
bool Stream::find_hindmost(Plan& plan, std::span<Delivery*> hindmost) {
    plan.offset = data_.size();
    plan.readers = 0;
    for (Delivery& delivery : deliveries_) {
        if (!delivery.ticket()) continue;
        const std::optional<size_t> next = delivery.ticket()->next();
        if (!next) return false;
        if (*next < plan.offset) plan.readers = 0;
        if (*next <= plan.offset) hindmost[plan.readers++] = &delivery;
        plan.offset = std::min(plan.offset, *next);
    }
    return true;
}

// Returns false if nothing can be done yet.
bool Stream::plan_next(Plan& plan, std::span<Delivery*> hindmost) {
    if (!find_hindmost(plan, hindmost)) return execution_.keep_polling();
    plan.step = Step::end;
    if (plan.offset == data_.size()) return true;

    const std::span<Delivery*> readers = hindmost.first(plan.readers);
    const auto wait = [&] {
        for (Delivery* reader : readers) reader->ticket()->is_awaited() ? execution_.keep_polling() : reader->sleep();
        return false;
    };
    if (!std::ranges::all_of(readers, [&](Delivery* reader) { return reader->outbox().has_room(lead()); }))
        return wait();

    // An offer ties the writer to a reader that is there.
    if (should_offer(plan.offset) && readers[0]->may_offer()) {
        plan.step = Step::offer;
        return readers[0]->ticket()->is_awaited() || wait();
    }
    plan.step = Step::cell;
    plan.load = load(readers[0]->outbox(), plan.offset, readers.size());
    if (plan.load) return true;

    // The cells may be held by calls that wait for this one, so a reader that has run dry gets a message.
    const auto dry =
        std::ranges::find_if(readers, [&](Delivery* reader) { return reader->ticket()->is_awaited_at(plan.offset); });
    if (dry == readers.end()) return wait();
    hindmost[0] = *dry;
    plan.step = Step::message;
    return true;
}

Task Stream::pour_by_tickets(Stream& self, size_t offset) {
    const Data data = self.data_;
    Tasks without_tickets;
    for (Delivery& delivery : self.deliveries_) {
        if (Reference ticket; delivery.make_ticket(data, offset, ticket))
            co_await delivery.post(Fragment::of(Carrier::ticket, ticket, false));
        else
            without_tickets.add(Delivery::send_by_message(delivery, data.from(offset), true));
    }

    Array<Delivery*> hindmost(self.execution_.arena(), self.deliveries_.size());
    for (Plan plan;; co_await next_turn(hindmost[0]->peer())) {
        co_await Until([&](int& awaited) {
            const bool planned = self.plan_next(plan, hindmost);
            awaited = (plan.readers > 0 ? *hindmost[0] : self.deliveries_[0]).peer();
            return planned;
        });
        if (plan.step == Step::end) break;
        const size_t longest = plan.step == Step::cell    ? plan.load.reference.size
                               : plan.step == Step::offer ? longest_offer
                                                          : longest_fragment_by_message;
        const Range range{plan.offset, std::min(longest, data.size() - plan.offset)};
        // What is claimed is posted at once, since the reader cannot fetch it any more.
        if (plan.step == Step::cell) {
            for (Delivery* reader : hindmost.first(plan.readers)) {
                if (reader->ticket()->claim(range))
                    co_await reader->post(Fragment::of(Carrier::cell, plan.load.reference, false));
                else
                    plan.load.cell->release();
            }
        } else if (plan.step == Step::offer) {
            const InFlight offering(self.execution_.offers_in_flight);
            co_await next_turn(); // so that the offer knows of the call's other transfers
            if (hindmost[0]->ticket()->claim(range)) co_await Delivery::offer(*hindmost[0], data, range);
        } else if (hindmost[0]->ticket()->claim(range)) {
            co_await Delivery::send_by_message(*hindmost[0], data[range], false);
        }
    }
    co_await without_tickets;
}

} // namespace

Task pour(Execution& execution, std::span<const Link> links, Data data, size_t longest_fragment) {
    Array<Delivery> deliveries(execution.arena(), links.size());
    for (size_t i = 0; i < links.size(); ++i) deliveries[i].begin(execution, links[i]);
    Delivery& first = deliveries[0];
    co_await first.turn();

    const bool alone = deliveries.size() == 1, congested = alone && first.outbox().is_congested();
    if (alone && !congested && data.size() <= Slot::capacity) {
        co_await first.post(Fragment::of(data, true));
    } else if (congested || !first.outbox().reads_cells() || data.on_device()) {
        co_await Delivery::send_by_message(first, data, true, congested);
    } else {
        Stream stream(execution, deliveries, data, longest_fragment);
        size_t offset = 0;
        co_await Stream::pour_freely(stream, offset);
        if (offset == 0 && data.size() <= Cell::capacity[Cell::page]) {
            // The host sends so little without waiting for the reader.
            Tasks sent;
            for (Delivery& delivery : deliveries) sent.add(Delivery::send_by_message(delivery, data, true));
            co_await sent;
        } else if (offset < data.size()) {
            co_await Stream::pour_by_tickets(stream, offset);
        }
    }
    execution.counters().add(SIMX_SHARED_MESSAGES, std::ranges::count_if(deliveries, &Delivery::is_shared));
    for (Delivery& delivery : deliveries) co_await delivery.end();
}

} // namespace simx
