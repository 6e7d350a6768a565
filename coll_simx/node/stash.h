// Fragments that have been taken from a channel before their receive, and receives that wait for a fragment. Both are
// found by their call in constant time, and keep their order within it.
#pragma once

#include <memory>

#include "node/channel.h"
#include "support/arena.h"
#include "support/list.h"

namespace simx {

class Stash {
  public:
    // A copy of a slot. It ends where the slot's content does.
    struct Kept : Listed<> {
        CallId call() const { return slot.envelope.call(); }
        Slot slot;
    };
    // A receive's place in the line of its call.
    struct Wait : Listed<> {
        CallId call() const { return own_call; }
        CallId own_call;
        Sleeper* sleeper; // null for a blocking call, which polls
        bool is_first;
        Kept* kept; // the call's next fragment, if this is first
    };

    explicit Stash(Stockpile& memory) : memory_(memory) {}
    ~Stash();

    bool empty() const { return entries_ == 0; }
    size_t fragments() const { return fragments_; }
    size_t waits() const { return entries_ - fragments_; }
    // These two need it not to be empty.
    Kept* first_kept(CallId call) const { return first_in(bucket(call).kept, call); }
    Wait* first_wait(CallId call) const { return first_in(bucket(call).waits, call); }

    // Wakes the receive that it is for.
    void keep(const Slot& slot);
    // Drops the first fragment of a call.
    void drop(CallId call);
    void enlist(Wait& wait);
    void delist(Wait& wait);

    // Moves the fragments of the calls that are over to `strays`, for `release`.
    void take_strays(auto is_over, List<Kept>& strays) {
        for (size_t index = 0; fragments_ > 0 && index < bucket_count_; ++index) {
            List<Kept>& all = buckets_[index].kept;
            for (Kept *kept = all.front(), *next = nullptr; kept; kept = next) {
                next = all.after(*kept);
                if (first_wait(kept->call()) || !is_over(kept->call())) continue;
                kept->unlist();
                strays.push(*kept);
                --fragments_;
                --entries_;
            }
        }
    }
    // Any thread may do this.
    void release(Kept& kept) { memory_.put(&kept, size_for(kept.slot)); }

  private:
    struct Bucket {
        List<Kept> kept;
        List<Wait> waits;
    };

    template <class Entry>
    static Entry* first_in(const List<Entry>& entries, CallId call) {
        for (Entry& entry : entries)
            if (entry.call() == call) return &entry;
        return nullptr;
    }
    Bucket& bucket(CallId call) const {
        return buckets_[((call.sequence * 0x9e3779b97f4a7c15 >> 40) + call.number) & (bucket_count_ - 1)];
    }
    static size_t size_for(const Slot& slot) {
        return sizeof(Kept) - Slot::capacity + slot.header.load(std::memory_order_relaxed).size;
    }
    void make_room() {
        if (entries_ >= bucket_count_) grow();
    }
    void grow();
    void count_out();

    size_t entries_ = 0, fragments_ = 0, bucket_count_ = 0;
    std::unique_ptr<Bucket[]> buckets_;
    Stockpile& memory_;
};

} // namespace simx
