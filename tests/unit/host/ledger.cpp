#include "host/ledger.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

namespace unit {
namespace {

thread_local Ledger* current = nullptr;

void* allocate(size_t size, std::align_val_t alignment = std::align_val_t{16}) noexcept {
    void* block = nullptr;
    if ((current && current->allocations.fails()) ||
        posix_memalign(&block, std::max(size_t(alignment), sizeof block), size) != 0)
        return nullptr;
    if (!current) return block;
    current->bytes.add(int64_t(malloc_usable_size(block)));
    current->blocks.fetch_add(1, std::memory_order_relaxed);
    return block;
}

void* or_throw(void* block) {
    if (block) return block;
    throw std::bad_alloc();
}

void release(void* block) {
    if (current && block) current->bytes.add(-int64_t(malloc_usable_size(block)));
    std::free(block);
}

} // namespace

Charge::Charge(Ledger* ledger) : earlier_(std::exchange(current, ledger)) {}

Charge::~Charge() {
    current = earlier_;
}

} // namespace unit

// clang-format off
using std::align_val_t, std::nothrow_t, unit::allocate, unit::or_throw, unit::release;
void* operator new(size_t size) { return or_throw(allocate(size)); }
void* operator new(size_t size, align_val_t alignment) { return or_throw(allocate(size, alignment)); }
void* operator new(size_t size, const nothrow_t&) noexcept { return allocate(size); }
void* operator new(size_t size, align_val_t alignment, const nothrow_t&) noexcept { return allocate(size, alignment); }
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, size_t) noexcept { release(block); }
void operator delete(void* block, align_val_t) noexcept { release(block); }
void operator delete(void* block, size_t, align_val_t) noexcept { release(block); }
// clang-format on
