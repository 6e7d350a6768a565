#include "engine/send.h"

#include "engine/handshake.h"
#include "engine/message.h"

namespace simx {
namespace {

// Nothing else bounds how far a sender runs ahead of a receiver that never answers.
constexpr uint32_t messages_per_synchronous_send = 32;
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

// A rank's long messages share one channel's worth of cells, so that those stay in the cache.
uint32_t lead_allowed(const Sequence& sequence) {
    return std::max(Channel::length / sequence.pours_in_flight, 2U);
}

Task copy_directly(Sequence& sequence, Link& link, Data piece, size_t total, bool last, bool& arrived) {
    const InFlight offering(sequence.offers_in_flight);
    // A writer with no other transfer has time to copy half.
    co_await next_turn();
    Outbox::Offer offer = link.outbox.offer(piece, total, !sequence.awaits_peers());
    co_await Until(
        [&] {
            const bool answered = link.outbox.answered();
            link.outbox.help(offer);
            return answered && link.outbox.has_room();
        },
        link.peer);
    arrived = link.outbox.conclude(offer, last);
}

// Writes a message to channels whose turn it is, a fragment at a time.
Task pour(Sequence& sequence, std::span<Link* const> links, Data data, size_t longest_fragment) {
    Array<Outbox*> outboxes(sequence.arena(), links.size());
    std::ranges::transform(links, outboxes.begin(), [](Link* link) { return &link->outbox; });
    sequence.counters().add(SIMX_SHARED_MESSAGES, links.size());

    bool may_offer = links.size() == 1 && data.contiguous();
    const InFlight pouring(sequence.pours_in_flight);
    for (Data rest = data;;) {
        const uint32_t lead = rest.size() == data.size() ? Channel::length : lead_allowed(sequence);
        for (Link* link : links) co_await Until([&] { return link->outbox.has_room(lead); }, link->peer);

        Data piece;
        const auto put = [&](size_t size) {
            piece = rest.first(size);
            return Outbox::put(outboxes, piece, data.size(), piece.size() == rest.size());
        };
        const size_t fragment = std::min(longest_fragment, fragment_among(sequence.pours_in_flight));
        if (may_offer && rest.size() > fragment && outboxes[0]->should_offer(data.size()) &&
            sequence.offers_in_flight < most_offers) {
            piece = rest.first(longest_offer);
            co_await copy_directly(sequence, *links[0], piece, data.size(), piece.size() == rest.size(), may_offer);
            if (!may_offer) continue;
        } else if (!put(fragment) && (piece.size() <= short_fragment || !put(short_fragment))) {
            piece = rest.first(longest_fragment_by_message);
            Tasks sent;
            for (Link* link : links) {
                sent.add(send_message(sequence, link->peer, tags::fragment(link->outbox.position()), piece, false));
                link->outbox.announce_message(piece.size(), piece.size() == rest.size());
            }
            co_await sent;
        }
        rest = rest.from(piece.size());
        if (rest.empty()) break;
        co_await next_turn(links[0]->peer);
    }
    for (Link* link : links) link->sends.pass();
}

} // namespace

Task send_in_turn(Sequence& sequence, Link& link, Data data) {
    const uint32_t ticket = link.sends.draw();
    co_await Until([&] { return link.sends.is_turn_of(ticket); });
    if (link.may_share && !link.outbox.is_open() && sequence.is_time_for_channel(ticket))
        co_await open_channel(sequence, link, true);

    if (link.outbox.is_open()) {
        Link* const only = &link;
        co_await pour(sequence, {&only, 1}, data, long_fragment);
    } else {
        const bool synchronous = ++link.unanswered % messages_per_synchronous_send == 0;
        const Task sent = send_message(sequence, link.peer, tags::message(ticket), data, synchronous);
        link.sends.pass();
        co_await sent;
    }
}

Task multicast(Sequence& sequence, std::span<Link* const> links, Data data, size_t longest_fragment) {
    Array<Link*> sharing(sequence.arena(), links.size());
    size_t count = 0;
    Tasks sent;
    for (Link* link : links) {
        if (link->outbox.is_open() && link->sends.idle()) {
            link->sends.draw();
            sharing[count++] = link;
        } else {
            sent.add(send(sequence, *link, data));
        }
    }
    if (count > 0) {
        sequence.counters().add(SIMX_MESSAGES, count);
        sequence.counters().add(SIMX_BYTES_MOVED, data.size());
        co_await pour(sequence, sharing.first(count), data, longest_fragment);
    }
    co_await sent;
}

} // namespace simx
