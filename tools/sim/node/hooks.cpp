// Where the simulator's build of the core reports to the running processor. That build is instrumented as if for the
// thread sanitizer and for coverage, and these functions stand in for both runtimes. All ranks share one thread, so an
// atomic operation is a plain one.
#include <cstring>
#include <utility>

#include "data/kernels.h"
#include "sim/node/processor.hpp"

namespace simx {
namespace {

using sim::Caches;
using sim::Processor;

// Single accesses to private memory are taken to hit the cache.
Processor* sharing(const void* address) {
    return Processor::current && Processor::current->node.is_shared(address) ? Processor::current : nullptr;
}

void load(const void* address, size_t size) {
    if (Processor* const processor = sharing(address)) processor->load(address, size);
}

void store(const void* address, size_t size) {
    if (Processor* const processor = sharing(address)) processor->store(address, size);
}

void move(const sim::Move& move) {
    if (Processor::current) Processor::current->move(move);
}

// Returns the old value.
template <class Word>
Word update(Word* word, auto change) {
    if (Processor::current) Processor::current->update(word, sizeof *word);
    return std::exchange(*word, Word(change(*word)));
}

template <class Word>
Word compare_exchange(Word* word, Word expected, Word desired) {
    return update(word, [&](Word old) { return old == expected ? desired : old; });
}

const Kernels& plain_kernels() {
    static const Kernels& kernels = *supported_kernels().back(); // best_kernels() may be the instrumented copy
    return kernels;
}

template <size_t... cases>
Kernels charge_for_kernels(std::index_sequence<cases...> /*of operator and element*/) {
    Kernels kernels = plain_kernels();
    const auto charge = [&]<size_t op, size_t element> {
        if (!kernels.reduce[op][element]) return;
        kernels.reduce[op][element] = [](std::byte* out, const std::byte* left, const std::byte* right, size_t size) {
            move({out, left, right, size});
            plain_kernels().reduce[op][element](out, left, right, size);
        };
    };
    (charge.template operator()<cases / SIMX_ELEMENT_COUNT, cases % SIMX_ELEMENT_COUNT>(), ...);
    kernels.copy = [](std::byte* to, const std::byte* from, size_t size) {
        move({.to = to, .from = from, .size = size});
        plain_kernels().copy(to, from, size);
    };
    kernels.stream = [](std::byte* to, const std::byte* from, size_t size) {
        move({.to = to, .from = from, .size = size, .streams = true});
        plain_kernels().stream(to, from, size);
    };
    return kernels;
}

} // namespace

// ---- The seam ----

std::vector<const Kernels*> charged_kernels() {
    static const Kernels kernels =
        charge_for_kernels(std::make_index_sequence<size_t{SIMX_OPERATOR_COUNT} * SIMX_ELEMENT_COUNT>());
    return {&kernels};
}

void relax() {
    if (Processor::current) Processor::current->pause();
}

void relax_briefly() {
    if (Processor::current) Processor::current->pause_briefly();
}

void prefetch(const void* line) {
    if (Processor* const processor = sharing(line)) processor->prefetch(line, Caches::read);
}

void prefetch_for_writing(const void* line) {
    if (Processor* const processor = sharing(line)) processor->prefetch(line, Caches::write);
}

extern "C" void* simx_sim_memcpy(void* to, const void* from, size_t size) {
    move({.to = to, .from = from, .size = size});
    return std::memcpy(to, from, size);
}

// ---- The instrumentation of GCC and Clang ----

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
// clang-format off
#define SIMX_ACCESSES(bytes) \
    void __tsan_read##bytes(void* address) { load(address, bytes); } \
    void __tsan_write##bytes(void* address) { store(address, bytes); } \
    void __tsan_unaligned_read##bytes(void* address) { load(address, bytes); } \
    void __tsan_unaligned_write##bytes(void* address) { store(address, bytes); }

#define SIMX_UPDATE(bits, name, result) \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t* word, uint##bits##_t value, int) { \
        return update(word, [&]([[maybe_unused]] uint##bits##_t old) { return result; }); \
    }

#define SIMX_COMPARE(bits, name) \
    int __tsan_atomic##bits##_##name(uint##bits##_t* word, uint##bits##_t* expected, uint##bits##_t desired, int, int) { \
        const uint##bits##_t wanted = *expected; \
        return (*expected = compare_exchange(word, wanted, desired)) == wanted; \
    }

#define SIMX_ATOMICS(bits, Word) \
    Word __tsan_atomic##bits##_load(const Word* word, int) { return load(word, sizeof *word), *word; } \
    void __tsan_atomic##bits##_store(Word* word, Word value, int) { store(word, sizeof *word), *word = value; } \
    Word __tsan_atomic##bits##_compare_exchange_val(Word* word, Word expected, Word desired, int, int) { \
        return compare_exchange(word, expected, desired); \
    } \
    SIMX_COMPARE(bits, compare_exchange_strong) SIMX_COMPARE(bits, compare_exchange_weak) \
    SIMX_UPDATE(bits, exchange, value) \
    SIMX_UPDATE(bits, fetch_add, old + value) SIMX_UPDATE(bits, fetch_sub, old - value) \
    SIMX_UPDATE(bits, fetch_and, old & value) SIMX_UPDATE(bits, fetch_or, old | value)

extern "C" {
SIMX_ACCESSES(1) SIMX_ACCESSES(2) SIMX_ACCESSES(4) SIMX_ACCESSES(8) SIMX_ACCESSES(16)
SIMX_ATOMICS(8, uint8_t) SIMX_ATOMICS(16, uint16_t) SIMX_ATOMICS(32, uint32_t) SIMX_ATOMICS(64, uint64_t)

void __sanitizer_cov_trace_pc() { ++Processor::blocks; }
void __tsan_read_range(void* address, size_t size) { load(address, size); }
void __tsan_write_range(void* address, size_t size) { store(address, size); }
void* __tsan_memcpy(void* to, const void* from, size_t size) { return load(from, size), store(to, size), std::memcpy(to, from, size); }
void* __tsan_memmove(void* to, const void* from, size_t size) { return load(from, size), store(to, size), std::memmove(to, from, size); }
void* __tsan_memset(void* to, int byte, size_t size) { return store(to, size), std::memset(to, byte, size); }

void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void**) {}
void __tsan_vptr_update(void**, void*) {}
void __tsan_atomic_thread_fence(int) {}
void __tsan_atomic_signal_fence(int) {}
}
// clang-format on
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

} // namespace simx
