// The core of one rank: a clock that the rank's code advances. It may run a little ahead of SimGrid's, and catches up
// before it touches what others can see. Instead of spinning, it sleeps until a line that it has polled changes.
#pragma once

#include <simgrid/forward.h>

#include <cmath>

#include "sim/node/node.hpp"

namespace simx::sim {

// A copy, or a reduction if it has two operands. The program's own work has no source, or no destination.
struct Move {
    const void *to = nullptr, *from = nullptr, *operand = nullptr;
    size_t size = 0;
    bool streams = false;
    int to_rank = -1, from_rank = -1; // of the node, for memory that is another's
};

class Processor {
  public:
    // The one whose code is running, if it is to be charged.
    static inline Processor* current = nullptr;
    // Basic blocks that have run since they were last charged.
    static inline uint64_t blocks = 0;

    Processor(Node& node, int rank, Seat seat);
    Processor(const Processor&) = delete;
    ~Processor();

    // Charges for what `work` does.
    void run(auto work) {
        active_at_ = clock_ = engine_time();
        current = this;
        blocks = 0;
        work();
        catch_up(0);
        current = nullptr;
    }
    // The same, as an MPI call, on whose way the binding and the component have work of their own.
    void run_call(auto work) {
        run([&] {
            execute(call_instructions);
            work();
        });
    }
    // Within `run`, for what SimGrid charges for.
    auto use_simgrid(auto work) {
        catch_up(0);
        const double before = clock_;
        const auto result = yield(work);
        active_at_ = clock_ = std::max(clock_, engine_time());
        slack_ += clock_ - before;
        return result;
    }

    // ---- What the code does ----

    void load(const void* address, size_t size);
    void store(const void* address, size_t size);
    void update(const void* address, size_t size); // atomically
    void prefetch(const void* line, Caches::Kind kind);
    void move(const Move& move);
    void move_in_kernel(const Move& move);
    double read_clock();
    // The network has written a message to memory.
    void receive(const void* address, size_t size, const Stamp& sent);

    // ---- Waiting ----

    // Ends a poll. It sleeps at least until `shortest_nap` is over, unless a polled line changes.
    void pause(double shortest_nap = 2000);
    // Ends a poll of a loop that counts them.
    void pause_briefly();
    bool has_polled_lines() const { return has_polled_; }
    void begin_poll();

    // ---- Counts ----

    Stamp stamp() const { return {clock_, path_}; }
    void reset_counts();
    double bytes_moved() const { return bytes_moved_; }
    // Grows with the time that simulating takes, and repeats exactly.
    uint64_t effort() const { return effort_; }

    Node& node;
    const int rank; // within the node
    const Seat seat;

  private:
    static constexpr uint64_t call_instructions = 200;

    static double engine_time();
    const Speeds& speeds() const { return node.hardware.speeds; }
    auto yield(auto work) {
        ++effort_;
        current = nullptr;
        const auto result = work();
        current = this;
        blocks = 0;
        return result;
    }

    void execute(uint64_t instructions);
    void charge_blocks();
    void catch_up(double lead);
    void wake_others();
    bool sleep(double until);
    void disturb(double time, Processor& by);
    // Takes over the path of what it has had to wait for. Returns whether it had to.
    bool depend_on(const Stamp& stamp, double needed_at);

    Caches::Cost serve(Caches::Kind kind, const void* address, size_t size, double time, int owner = -1);
    void disturb_pollers(double time);
    void start_prefetch();
    void await(const Caches::Cost& cost, double issue, bool overlaps);
    void write(const void* address, size_t size, Caches::Kind kind, int owner = -1);
    void move_piece(const Move& move, size_t offset, size_t size);

    double clock_ = 0;
    double drained_at_ = 0; // when its stores so far will be visible
    uint64_t instructions_ = 0, instructions_when_woken_ = 0;
    uintptr_t last_line_ = 0; // of a load or store, unless anything has happened since
    bool last_was_load_ = false;

    // The misses that are in flight together.
    struct Window {
        double opened_at = 0;
        uint64_t first_instruction = 0;
        int room = 0;
    } window_;
    // Prefetches of consecutive lines are served as one.
    struct Prefetch {
        Caches::Kind kind = Caches::read;
        const std::byte* start = nullptr;
        size_t size = 0;
    } prefetch_;

    simgrid::s4u::SemaphorePtr bell_;
    std::vector<Processor*> to_wake_;
    double news_at_ = INFINITY, active_at_ = 0;
    bool asleep_ = false, has_polled_ = false, has_waited_ = false;
    int prepaid_polls_ = 0;

    Path path_;
    double slack_ = 0; // how much earlier it would be here, but for waiting
    double bytes_moved_ = 0;
    uint64_t effort_ = 0;
};

} // namespace simx::sim
