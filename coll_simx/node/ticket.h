// What the two ends of a long message share once its writer cannot simply pour it out. With a ticket the reader can
// fetch the rest from the writer's private memory while the writer is away, and the two can split a direct copy.
//
// The bytes go in order, and `claimed` says how far somebody has undertaken to move them. It lies in a note of the
// writer's pool that both hold.
#pragma once

#include <optional>

#include "node/cell.h"

namespace simx {

class Ticket {
  public:
    Ticket(const Data& message, size_t offset, bool may_fetch)
        : source_(message.contiguous() ? reinterpret_cast<uintptr_t>(message.address()) : 0),
          size_(message.size()),
          may_fetch_(may_fetch && message.contiguous()),
          claimed_(offset) {}
    static Ticket& in(Cell& cell) { return *reinterpret_cast<Ticket*>(cell.data()); }

    uintptr_t source() const { return source_; }
    size_t size() const { return size_; }
    bool may_fetch() const { return may_fetch_; }

    // ---- The writer ----

    // Where the writer's next bytes start, which is size() at the end. Nothing while the reader is fetching.
    // Acquire: the reader is done with the writer's buffer.
    std::optional<size_t> next() const {
        if (is_declined()) return size_;
        const uint64_t claimed = claimed_.load(std::memory_order_acquire);
        return claimed & fetching ? std::nullopt : std::optional<size_t>(claimed);
    }
    bool is_declined() const { return declined_.load(std::memory_order_acquire); }
    bool claim(Range range) { return swap(range.offset, range.offset + range.size); }
    void unclaim(Range range) { claimed_.store(range.offset, std::memory_order_release); }
    bool is_awaited() const { return awaited_.load(std::memory_order_relaxed) != nowhere; }
    bool is_awaited_at(size_t offset) const { return awaited_.load(std::memory_order_relaxed) == offset; }

    // ---- The reader ----

    void await(size_t offset) { awaited_.store(offset, std::memory_order_relaxed); }
    // Succeeds only if no bytes are under way.
    bool begin_fetch(size_t offset) { return swap(offset, offset | fetching); }
    void end_fetch(size_t offset) { claimed_.store(offset, std::memory_order_release); }
    void decline() { declined_.store(true, std::memory_order_release); }

    // ---- An offer. The writer clears both verdicts before it publishes one. ----

    enum class Verdict : uint8_t { none, done, failed };
    // Where the second half goes. Whoever exchanges it for zero copies that half. The reader releases it, being done
    // with what its buffer held before.
    std::atomic<uintptr_t> second_half = 0;
    // Each is released by the one who has copied, and acquired by the other.
    std::atomic<Verdict> writers_verdict = Verdict::none, readers_verdict = Verdict::none;
    uint32_t writers_nanoseconds = 0;

  private:
    static constexpr uint64_t fetching = uint64_t{1} << 63, nowhere = UINT64_MAX;

    bool swap(uint64_t expected, uint64_t desired) {
        return claimed_.compare_exchange_strong(expected, desired, std::memory_order_acquire);
    }

    const uintptr_t source_;
    const uint64_t size_;
    const bool may_fetch_;
    std::atomic<bool> declined_ = false;
    alignas(64) std::atomic<uint64_t> claimed_;
    alignas(64) std::atomic<uint64_t> awaited_ = nowhere; // a hint, which orders nothing
};
static_assert(sizeof(Ticket) <= Cell::capacity[Cell::note]);

} // namespace simx
