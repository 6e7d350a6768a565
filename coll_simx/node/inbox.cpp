#include "node/inbox.h"

namespace simx {
namespace {

// Nothing else bounds how far a writer gets with calls that the reader has not begun, while it waits in another.
constexpr size_t congesting_fragments = 1024;
// A fragment that stays in the stash while so many others pass it may be a stray.
constexpr uint32_t misses_per_sweep = 64;

} // namespace

Inbox::Place::Place(Inbox& inbox, CallId awaited, Sleeper* own_sleeper) : inbox_(inbox) {
    own_call = awaited;
    sleeper = own_sleeper;
    const auto held = inbox_.lock_.hold();
    inbox_.stash_.enlist(*this);
    if (sleeper)
        inbox_.sleepers_.store(inbox_.sleepers_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

Inbox::Place::~Place() {
    const auto held = inbox_.lock_.hold();
    inbox_.stash_.delist(*this);
    if (sleeper)
        inbox_.sleepers_.store(inbox_.sleepers_.load(std::memory_order_relaxed) - 1, std::memory_order_relaxed);
}

bool Inbox::has_whole_at_once(Envelope envelope, size_t size) {
    const auto held = lock_.hold();
    const Slot* const slot = find(envelope.call());
    return slot && is_awaited(*slot, envelope, size);
}

bool Inbox::notice_opening() {
    if (pool_.head().writers[peer_.number].load(std::memory_order_acquire) < PoolHead::Writer::open) return false;
    channel_ = pool_.channel_from(peer_);
    pool_.note(Pool::channel_opened);
    return true;
}

Cell* Inbox::next_spill() const {
    return peer_.cell_at(size_t{channel_->spills[spills_ % Channel::most_spills]} * alignof(Cell));
}

const Slot* Inbox::spilled_front() const {
    const auto* const slot = reinterpret_cast<const Slot*>(next_spill()->data());
    return is_at_front(*slot) ? slot : nullptr;
}

const Slot* Inbox::find_beside_stash(CallId call) {
    if (stash_.first_wait(call)) return nullptr;
    if (const Stash::Kept* const kept = stash_.first_kept(call)) return &kept->slot;
    if (stash_.fragments() > 0 && ++misses_ % misses_per_sweep == 0) pool_.head().knock(peer_.number);
    return front();
}

void Inbox::remove_elsewhere(const Slot& slot) {
    // What is in the stash has passed the front already.
    if (slot.header.load(std::memory_order_relaxed).position != position_ + 1) {
        stash_.drop(slot.envelope.call());
        if (congested_) update_congestion();
        return;
    }
    const Carrier carrier = carrier_of(slot);
    next_spill()->release_as_sole_holder();
    ++spills_;
    pop(carrier);
}

void Inbox::stash(const Slot& slot) {
    stash_.keep(slot);
    remove(slot);
    if (stash_.fragments() % (congesting_fragments / 4) != 0) return;
    update_congestion();
    pool_.head().knock(peer_.number);
}

void Inbox::stash_all() {
    if (!front()) return;
    // A writer that keeps pace must not hold this process here.
    for (uint32_t left = Channel::most_spills; const Slot* const slot = left-- > 0 ? front() : nullptr;) stash(*slot);
    hand_back();
}

void Inbox::update_congestion() {
    const bool congested = stash_.fragments() >= stash_.waits() + congesting_fragments / (congested_ ? 2 : 1);
    if (std::exchange(congested_, congested) != congested)
        channel_->congested.store(congested, std::memory_order_relaxed);
}

Inbox::Search Inbox::search(const Place& place) {
    const auto held = lock_.hold();
    if (!place.is_first) return Search::nothing;
    const Slot* slot = first_for(place);
    for (; slot && slot->envelope.call() != place.own_call; slot = front()) {
        const bool overtaken = !place.sleeper && slot->envelope.sequence == place.own_call.sequence &&
                               int32_t(slot->envelope.number - place.own_call.number) > 0;
        if (overtaken) return Search::overtaken;
        stash(*slot);
    }
    if (slot) return Search::found;
    if (handed_back_ != position_) hand_back(); // the writer may be waiting for that
    return Search::nothing;
}

bool Inbox::is_next_in_cell(const Place& place, size_t size) {
    const auto held = lock_.hold();
    const Slot& slot = *first_for(place);
    return carrier_of(slot) == Carrier::cell && is_whole(slot, size);
}

Inbox::Arrival Inbox::take(const Place& place, const Data& room) {
    const auto held = lock_.hold();
    const Slot& slot = *first_for(place);
    SIMX_INVARIANT(slot.envelope.call() == place.own_call);
    const Header header = slot.header.load(std::memory_order_relaxed);
    Arrival arrival{header.carrier, header.last, slot.envelope.length, header.size, {}};
    if (header.carrier != Carrier::slot) {
        arrival.reference = slot.reference;
        arrival.size = slot.reference.size;
    } else if (const Data filled = room.first(header.size); !filled.empty()) {
        filled.unpack(slot.bytes);
    }
    remove(slot);
    return arrival;
}

void Inbox::unload(const Reference& reference, Data room) {
    const std::byte* const bytes = borrow(reference)->data();
    const Data filled = room.first(reference.size);
    const Stopwatch stopwatch(reference.advice.timed);
    if (reference.advice.method == Method::streamed_out && filled.contiguous() && !filled.empty())
        kernels_.stream(filled.address(), bytes, filled.size());
    else if (!filled.empty())
        filled.unpack(bytes);
    give_back(reference, stopwatch.nanoseconds());
}

void Inbox::give_back(const Reference& reference, uint32_t nanoseconds) {
    Cell* const cell = cell_of(reference);
    if (reference.may_keep)
        pool_.keep(peer_, Cell::for_data(reference.size), cell);
    else if (reference.sole_reader)
        cell->release_as_sole_holder();
    else
        cell->release();
    learn(reference, nanoseconds);
}

void Inbox::learn(const Reference& reference, uint32_t nanoseconds) {
    const auto held = lock_.hold();
    Advisor& advisor = advisors_[reference.size_class];
    if (!peer_.may_read.load(std::memory_order_relaxed)) advisor.rule_out_direct();
    if (reference.advice.timed)
        advisor.record(reference.advice.method, uint64_t{nanoseconds} + reference.nanoseconds, reference.size);
    if (advisor.count(reference.size_class))
        channel_->advice[reference.size_class].store(advisor.advice(), std::memory_order_relaxed);
}

bool Inbox::fetch(const Data& room, uintptr_t source) {
    const bool fetched = simx_host_read_peer(pool_.host(), peer_.number, room.address(), source, room.size());
    pool_.note(fetched ? Pool::copied_directly : Pool::direct_copy_refused);
    if (!fetched) peer_.may_read.store(false, std::memory_order_relaxed);
    return fetched;
}

void Inbox::acknowledge_ticket() {
    channel_->tickets_seen.fetch_add(1, std::memory_order_release);
}

void Inbox::wake_sleepers() {
    if (sleepers_.load(std::memory_order_relaxed) == 0) return;
    const auto held = lock_.hold();
    stash_all();
}

void Inbox::ask_for_sweep() {
    const auto held = lock_.hold();
    if (stash_.fragments() > 0) pool_.head().knock(peer_.number);
}

} // namespace simx
