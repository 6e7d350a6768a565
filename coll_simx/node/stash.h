// Fragments that have been taken from a channel before their receive, and receives that wait for a fragment, by call.
#pragma once

#include <unordered_map>

#include "node/channel.h"
#include "support/arena.h"
#include "support/list.h"

namespace simx {

class Stash {
  public:
    // A copy of a slot. It ends where the slot's content does.
    struct Kept : Listed<> {
        Slot slot;
    };
    // A receive's place in the line of its call.
    struct Wait : Listed<> {
        CallId call;
        Sleeper* sleeper; // null for a blocking call, which polls
        bool is_first;
    };
    struct Tray {
        List<Kept> kept;
        List<Wait> waits;
    };

    explicit Stash(Stockpile& memory) : memory_(memory), trays_(&memory) {}
    ~Stash();

    bool empty() const { return trays_.empty(); }
    size_t fragments() const { return fragments_; }
    Tray* find(const CallId& call) {
        const auto found = trays_.find(call);
        return found == trays_.end() ? nullptr : &found->second;
    }

    // Wakes the receive that it is for.
    void keep(const Slot& slot);
    // Drops the first fragment of a call.
    void drop(const CallId& call);
    void enlist(Wait& wait);
    void delist(Wait& wait);

    // Moves the fragments of the calls that are over to `strays`, for `release`.
    void take_strays(auto is_over, List<Kept>& strays) {
        std::erase_if(trays_, [&](auto& entry) {
            if (!entry.second.waits.empty() || !is_over(entry.first)) return false;
            for (List<Kept>& kept = const_cast<Tray&>(entry.second).kept; !kept.empty(); --fragments_)
                strays.push(*kept.pop());
            return true;
        });
    }
    void release(Kept& kept) { memory_.put(&kept, size_for(kept.slot)); }

  private:
    struct Hash {
        size_t operator()(const CallId& call) const noexcept { return call.sequence * 0x9e3779b1 + call.number; }
    };
    static size_t size_for(const Slot& slot) {
        return sizeof(Kept) - Slot::capacity + slot.header.load(std::memory_order_relaxed).size;
    }
    void erase_if_empty(const CallId& call, const Tray& tray);

    Stockpile& memory_;
    std::pmr::unordered_map<CallId, Tray, Hash> trays_;
    size_t fragments_ = 0;
};

} // namespace simx
