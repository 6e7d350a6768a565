#include "probes.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <thread>

#include "handles.hpp"
#include "timing.hpp"
#include "world.hpp"

namespace simx::bench {
namespace {

// These steps can be shorter than a reading of the clock, so one timed span holds many.
template <class Step>
double time_per_step(size_t bytes, double budget, Step step) {
    struct Steps final : Subject {
        Steps(Step step, size_t count) : step(step), count(count) {}
        void run() override {
            for (size_t i = 0; i < count; ++i) step();
        }
        Step step;
        size_t count;
    } steps(step, std::clamp<size_t>(65536 / bytes, 1, 64));
    return time_per_call(steps, {budget}) / steps.count;
}

void await_value(const std::atomic_ref<uint64_t>& word, uint64_t value) {
    constexpr int spins_before_yielding = 10000; // the peer may need this core
    for (int spins = 0; word.load(std::memory_order_acquire) != value;)
        if (spins < spins_before_yielding)
            ++spins;
        else
            std::this_thread::yield();
}

} // namespace

std::optional<double> measure_pingpong(size_t bytes, double budget) {
    if (size_of(MPI_COMM_WORLD) < 2) return std::nullopt;
    constexpr int tag = 1;
    const int rank = rank_in(MPI_COMM_WORLD);
    const auto count = static_cast<int>(bytes);
    const Buffer message(bytes, 0);
    const double round_trip = time_per_step(bytes, budget, [&] {
        if (rank > 1) return;
        if (rank == 0) MPI_Send(message.data(), count, MPI_BYTE, 1, tag, MPI_COMM_WORLD);
        MPI_Recv(message.data(), count, MPI_BYTE, 1 - rank, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 1) MPI_Send(message.data(), count, MPI_BYTE, 0, tag, MPI_COMM_WORLD);
    });
    return round_trip / 2;
}

std::optional<double> measure_cache_line(double budget) {
    OwnedComm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, node.out());
    if (world_maximum(size_of(node.get())) < 2) return std::nullopt;
    const int rank = rank_in(node.get());
    const bool plays = rank < 2 && size_of(node.get()) >= 2;

    // The word lies in the middle, so that its line holds nothing of the library's.
    constexpr size_t words = 64;
    OwnedWindow window;
    uint64_t* memory = nullptr;
    MPI_Aint bytes = rank == 0 ? words * sizeof(uint64_t) : 0;
    int unit = 1;
    MPI_Win_allocate_shared(bytes, unit, MPI_INFO_NULL, node.get(), &memory, window.out());
    MPI_Win_shared_query(window.get(), 0, &bytes, &unit, &memory);
    const std::atomic_ref word(memory[words / 2]);
    if (rank == 0) word.store(0);
    align_ranks();

    uint64_t awaited = rank;
    return time_per_step(sizeof(uint64_t), budget, [&] {
        if (!plays) return;
        await_value(word, awaited);
        word.store(awaited + 1, std::memory_order_release);
        awaited += 2;
    });
}

double measure_memcpy(size_t bytes, double budget) {
    const Buffer source(bytes, 1);
    const Buffer target(bytes, 0);
    std::byte* volatile opaque_target = target.data(); // or the compiler would drop copies that nothing reads
    return time_per_step(bytes, budget, [&] { std::memcpy(opaque_target, source.data(), bytes); });
}

} // namespace simx::bench
