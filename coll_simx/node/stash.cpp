#include "node/stash.h"

namespace simx {
namespace {

constexpr size_t fewest_buckets = 16, most_buckets_kept = 1024;

} // namespace

Stash::~Stash() {
    for (size_t index = 0; index < bucket_count_; ++index)
        while (Kept* const kept = buckets_[index].kept.pop()) release(*kept);
}

void Stash::grow() {
    const size_t count = std::max(4 * bucket_count_, fewest_buckets);
    const std::unique_ptr<Bucket[]> old = std::exchange(buckets_, std::make_unique<Bucket[]>(count));
    for (Bucket& from : std::span(old.get(), std::exchange(bucket_count_, count))) {
        while (Kept* const kept = from.kept.pop()) bucket(kept->call()).kept.push(*kept);
        while (Wait* const wait = from.waits.pop()) bucket(wait->call()).waits.push(*wait);
    }
}

void Stash::count_out() {
    if (--entries_ > 0 || bucket_count_ <= most_buckets_kept) return;
    buckets_.reset();
    bucket_count_ = 0;
}

void Stash::keep(const Slot& slot) {
    make_room();
    const Header header = slot.header.load(std::memory_order_relaxed);
    Kept& kept = *new (memory_.take(size_for(slot))) Kept;
    kept.slot.header.store(header, std::memory_order_relaxed);
    kept.slot.envelope = slot.envelope;
    std::memcpy(kept.slot.bytes, slot.bytes, header.size);
    bucket(kept.call()).kept.push(kept);
    ++fragments_;
    ++entries_;

    Wait* const wait = first_wait(kept.call());
    if (!wait || wait->kept) return;
    wait->kept = &kept;
    if (wait->sleeper) wait->sleeper->wake();
}

void Stash::drop(CallId call) {
    Kept& kept = *first_kept(call);
    kept.unlist();
    release(kept);
    --fragments_;
    if (Wait* const wait = first_wait(call)) wait->kept = first_kept(call);
    count_out();
}

void Stash::enlist(Wait& wait) {
    make_room();
    wait.is_first = !first_wait(wait.call());
    wait.kept = wait.is_first ? first_kept(wait.call()) : nullptr;
    bucket(wait.call()).waits.push(wait);
    ++entries_;
}

void Stash::delist(Wait& wait) {
    wait.unlist();
    if (Wait* const next = wait.is_first ? first_wait(wait.call()) : nullptr) {
        next->is_first = true;
        next->kept = wait.kept;
    }
    count_out();
}

} // namespace simx
