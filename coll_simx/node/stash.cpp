#include "node/stash.h"

namespace simx {

Stash::~Stash() {
    for (auto& [call, tray] : trays_)
        while (Kept* const kept = tray.kept.pop()) release(*kept);
}

void Stash::keep(const Slot& slot) {
    Tray& tray = trays_[slot.envelope.call()];
    const Header header = slot.header.load(std::memory_order_relaxed);
    Kept& kept = *new (memory_.take(size_for(slot))) Kept;
    kept.slot.header.store(header, std::memory_order_relaxed);
    kept.slot.envelope = slot.envelope;
    std::memcpy(kept.slot.bytes, slot.bytes, header.size);
    tray.kept.push(kept);
    ++fragments_;
    if (const Wait* const first = tray.waits.front(); first && first->sleeper) first->sleeper->wake();
}

void Stash::drop(const CallId& call) {
    Tray& tray = *find(call);
    release(*tray.kept.pop());
    --fragments_;
    erase_if_empty(call, tray);
}

void Stash::enlist(Wait& wait) {
    List<Wait>& waits = trays_[wait.call].waits;
    wait.is_first = waits.empty();
    waits.push(wait);
}

void Stash::delist(Wait& wait) {
    Tray& tray = *find(wait.call);
    wait.unlist();
    if (!tray.waits.empty()) tray.waits.front()->is_first = true;
    erase_if_empty(wait.call, tray);
}

void Stash::erase_if_empty(const CallId& call, const Tray& tray) {
    if (tray.kept.empty() && tray.waits.empty()) trays_.erase(call);
}

} // namespace simx
