#include "support/arena.h"

namespace simx {
namespace {

constexpr std::align_val_t cache_line{64};
constexpr size_t most_kept = 32 * MiB;

bool is_kept(size_t size) {
    return Arena::recycles && size - 1 < FreeLists::largest;
}

} // namespace

FreeLists::~FreeLists() {
    for (Block* head : heads_)
        while (head) operator delete(std::exchange(head, head->next), cache_line);
}

Stockpile::~Stockpile() {
    for (void* block : quarantined_) operator delete(block, cache_line);
}

void* Stockpile::take(size_t size) {
    if (!is_kept(size)) return operator new(size, cache_line);
    const auto held = lock_.hold();
    void* block = free_.take(size);
    if (!block) return operator new(FreeLists::capacity(size), cache_line);
    free_bytes_ -= FreeLists::capacity(size);
    return block;
}

void Stockpile::put(void* block, size_t size) {
    const auto held = lock_.hold();
    if (!is_kept(size) || !may_keep(free_bytes_ + FreeLists::capacity(size))) return operator delete(block, cache_line);
    free_.put(block, size);
    free_bytes_ += FreeLists::capacity(size);
}

bool Stockpile::may_keep(size_t bytes) {
    if (const size_t wanted = std::bit_ceil(bytes);
        wanted > allowed_bytes_ && wanted <= most_kept && allowance_.take(wanted - allowed_bytes_))
        allowed_bytes_ = wanted;
    return bytes <= allowed_bytes_;
}

void Stockpile::quarantine(void* block) noexcept {
    const auto held = lock_.hold();
    try {
        quarantined_.push_back(block);
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): then the block is never freed, which is safe
    }
}

void* Arena::take_slowly(size_t size) {
    try {
        return stockpile_.take(size);
    } catch (const std::bad_alloc&) {
        fail(); // before unwinding returns buffers whose messages are in flight
        throw;
    }
}

} // namespace simx
