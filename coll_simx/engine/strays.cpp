#include "engine/strays.h"

#include "node/ticket.h"

namespace simx {

Strays::~Strays() {
    // The host is gone, and a message that has not ended may still write.
    for (Orphan& orphan : orphans_)
        if (!orphan.bytes.empty()) (void)new (std::nothrow) std::vector(std::move(orphan.bytes));
}

void Strays::withdraw(const Context& context) {
    const auto held = contexts_lock_.hold();
    if (const auto found = contexts_.find(context.group().id); found != contexts_.end() && found->second == &context)
        contexts_.erase(found);
}

void Strays::adopt(std::list<Orphan>& orphans) {
    size_t received = 0;
    orphans.remove_if([&](const Orphan& orphan) {
        return !orphan.message || simx_host_test(orphan.message, &received) != SIMX_PENDING;
    });
    const auto held = orphans_lock_.hold();
    orphans_.splice(orphans_.end(), orphans);
    has_orphans_.store(!orphans_.empty(), std::memory_order_relaxed);
}

void Strays::discard(simx_network* network, int peer, int tag, size_t size) {
    std::list<Orphan> added(1);
    Orphan& orphan = added.front();
    orphan.bytes.resize(size); // the host could overrun less
    simx_host_receive(network, peer, tag, orphan.bytes.data(), size, nullptr, &orphan.message);
    adopt(added);
}

bool Strays::discard_all(simx_network* network, int tag) {
    bool found = false;
    int peer = 0;
    for (size_t size = 0; simx_host_probe(network, tag, &peer, &size); found = true) discard(network, peer, tag, size);
    return found;
}

bool Strays::discard_from_ended_calls(Context& context, uint32_t age) {
    const Tags& tags = context.tags();
    bool found = false;
    for (Sequence& sequence : context.sequences()) {
        const uint32_t oldest = sequence.oldest.load(std::memory_order_relaxed);
        const auto search = [&](uint32_t number) {
            if (!sequence.is_over(number) || oldest - number > std::min(oldest, tags.most_at_once())) return;
            for (uint32_t variant = 0; variant < Tags::variants; ++variant) {
                if (!discard_all(context.network(), tags.of_call(sequence.name, number, variant))) continue;
                sequence.after_stray.store(number + 1, std::memory_order_relaxed);
                found = true;
            }
        };
        search(oldest - 1 - age);
        // A peer that has been held up goes on from there. Calls aside share their number.
        if (const uint32_t next = sequence.after_stray.load(std::memory_order_relaxed))
            search(next - sequence.is_aside() + age);
    }
    if (const std::optional<int> tag = context.tag_of_ended_start(age)) found |= discard_all(context.network(), *tag);
    return found;
}

void Strays::send_empty(simx_network* network, int peer, int tag) {
    std::list<Orphan> added(1);
    simx_host_send(network, peer, tag, nullptr, 0, nullptr, SIMX_STRAY, &added.front().message);
    adopt(added);
}

void Strays::attend() noexcept {
    if (attending_.exchange(true, std::memory_order_acquire)) return; // the host may call back from within
    try {
        node_.for_each_knocker([&](Neighbor& neighbor) { sweep(neighbor); });
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the neighbour knocks again
    }
    std::list<Orphan> orphans;
    {
        const auto held = orphans_lock_.hold();
        orphans.swap(orphans_);
    }
    adopt(orphans);
    attending_.store(false, std::memory_order_release);
}

void Strays::sweep(Neighbor& neighbor) {
    const auto held = contexts_lock_.hold();
    neighbor.inbox.sweep([&](CallId call) { return is_over(call, neighbor.peer.number); },
                         [&](const Slot& stray) { dispose(neighbor, stray); });
}

// Null if the call's communicator is gone here, or still to come.
Context* Strays::context_of(CallId call, int neighbor) {
    const auto found = contexts_.find(Context::id_in(call));
    return found != contexts_.end() && Context::generation_in(call) == node_.generation(found->first, neighbor)
               ? found->second
               : nullptr;
}

bool Strays::is_over(CallId call, int neighbor) {
    if (Context* const context = context_of(call, neighbor)) return context->is_over(call);
    const uint32_t id = Context::id_in(call);
    return !(id & SIMX_UNIQUE_ID) && int8_t(Context::generation_in(call) - node_.generation(id, neighbor)) <= 0;
}

void Strays::dispose(Neighbor& neighbor, const Slot& stray) {
    const Reference& reference = stray.reference;
    switch (stray.header.load(std::memory_order_relaxed).carrier) {
        case Carrier::ticket: Ticket::in(*neighbor.inbox.cell_of(reference)).decline(); [[fallthrough]];
        case Carrier::cell: neighbor.inbox.cell_of(reference)->release(); break;
        case Carrier::message:
            if (Context* const context = context_of(stray.envelope.call(), neighbor.peer.number))
                for (int peer = 0; peer < context->peers(); ++peer)
                    if (simx_host_neighbor(context->network(), peer) == neighbor.peer.number)
                        discard(context->network(), peer, context->tags().of_fragment(reference.where), reference.size);
            break;
        default: break;
    }
}

} // namespace simx
