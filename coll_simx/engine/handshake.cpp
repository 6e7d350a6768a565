#include "engine/handshake.h"

#include "engine/message.h"

namespace simx {
namespace {

struct Proposal {
    simx_pool_id pool;
    uint64_t channel; // the offset of the writer's cell
    uint64_t willing;
};

Task swap_proposals(Sequence& sequence, int peer, bool as_writer, int round, Array<Proposal>& proposals) {
    const Task sent = send_message(sequence, peer, tags::handshake(as_writer, round), Data::of(proposals[0]), false);
    co_await receive_message(sequence, peer, tags::handshake(!as_writer, round), Data::of(proposals[1]));
    co_await sent;
}

} // namespace

Task open_channel(Sequence& sequence, Link& link, bool as_writer) {
    Pool& pool = sequence.process().pool;
    Array<Proposal> proposals(sequence.arena(), 2);
    Proposal &own = proposals[0], &theirs = proposals[1];

    const simx_pool_id* const id = pool.open();
    Cell* cell = id && as_writer ? Outbox::make_channel(pool) : nullptr;
    own = {id ? *id : simx_pool_id{}, cell ? uint64_t(reinterpret_cast<std::byte*>(cell) - pool.base()) : 0,
           id && (cell || !as_writer)};
    co_await swap_proposals(sequence, link.peer, as_writer, 0, proposals);

    Peer* peer = nullptr;
    if (own.willing && theirs.willing) {
        peer = pool.attach(theirs.pool);
        own.willing = peer != nullptr;
        co_await swap_proposals(sequence, link.peer, as_writer, 1, proposals);
    }

    if (!peer || !theirs.willing) {
        if (cell) cell->release_as_sole_holder();
    } else if (cell) {
        link.outbox.open(pool, *peer, *cell, sequence.process().kernels);
    } else {
        link.inbox.open(pool, *peer, *reinterpret_cast<Cell*>(peer->base + theirs.channel), sequence.process().kernels);
    }
}

} // namespace simx
