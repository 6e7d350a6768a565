// One call while it runs: its name, its coroutines and their memory, and what has gone wrong in it.
#pragma once

#include <array>

#include "engine/context.h"
#include "engine/task.h"

namespace simx {

// Counts that one thread writes at a time, and any may read.
class Counters {
  public:
    uint64_t operator[](simx_counter counter) const { return values_[counter].load(std::memory_order_relaxed); }
    void add(simx_counter counter, uint64_t amount = 1) {
        values_[counter].store((*this)[counter] + amount, std::memory_order_relaxed);
    }

  private:
    std::array<std::atomic<uint64_t>, SIMX_COUNTER_COUNT> values_{};
};

// Is told what a call does.
class Watch {
  public:
    virtual void polling() noexcept = 0;
    virtual void polled(bool moved) noexcept = 0;
    // Only for a call that takes detours.
    virtual void transferring(bool sends, int peer, size_t size, bool shared) = 0;

  protected:
    ~Watch() = default;
};

// What else is at stake when a rank is sent more than it asked for.
enum class Stake : uint8_t {
    nothing, // each block goes straight to its rank
    relays,  // the rank may pass on what it got, so it sends empty messages from then on, which are errors in turn
    cuts,    // the ranks may also cut the call into different messages, so it may have to tell all, and leave
    operands // as before, and being sent less is an error too, since the rest would be combined all the same
};

class Execution final : public Executor, public Listed<> {
  public:
    explicit Execution(Process& process);

    // A call with a `sleeper` is parked between its polls, and one without is driven.
    void begin(Context& context, Sequence& sequence, uint32_t number, Sleeper* sleeper) {
        SIMX_INVARIANT(!has_waiters() && !is_sending() && detours_ == 0 && messages_in_flight == 0);
        context_ = &context;
        sequence_ = &sequence;
        sleeper_ = sleeper;
        envelope_ = {context.address_of(sequence), number, 0};
        stake_ = Stake::nothing;
    }
    // `length` is that of the call, where it decides how the data is cut.
    void set_stake(Stake stake, size_t length) {
        stake_ = stake;
        envelope_.length = stake >= Stake::cuts ? uint32_t(std::min<size_t>(length, UINT32_MAX)) : 0;
    }
    // The call's outcome, once its task is gone.
    int conclude() { return failure() || noted_ ? conclude_with_error() : SIMX_SUCCESS; }

    Process& process() const { return process_; }
    Context& context() const { return *context_; }
    const Sequence& sequence() const { return *sequence_; }
    uint32_t number() const { return envelope_.number; }
    Envelope envelope(const Link& link) const {
        return {envelope_.sequence | link.generation, envelope_.number, envelope_.length};
    }
    int tag() const { return tag(Tags::variant(envelope_.length, stake_ == Stake::operands)); }
    Counters& counters() { return counters_; }

    // ---- Waiting ----

    // How often a receive polls in place, if there is nothing else to do: for about the time that a cache line travels
    // a few times. That saves a short call from suspending.
    int patience() const {
        if (has_waiters() || watch || crowded_) return 0;
        return !sleeper_ ? 1024 : pending_.load(std::memory_order_relaxed) == 0 ? 384 : 0;
    }
    bool poll();
    // The task that `start` returns, or none after a failure.
    Task launch(auto start) noexcept {
        try {
            return start();
        } catch (const std::bad_alloc&) {
            fail(SIMX_ERROR_MEMORY);
            return {};
        }
    }
    // Runs that task to its end, or to a failure.
    void run(auto start) noexcept {
        const Task task = launch(start);
        if (!task.done()) drive(task);
    }

    Sleeper* sleeper() const { return sleeper_; }
    // For a condition that nothing would wake the call for. Returns false, as the condition does.
    bool keep_polling() {
        restless_ = true;
        return false;
    }
    bool is_restless() const { return restless_; }

    // ---- Errors that leave the ranks in step ----

    void note(int error) { noted_ = noted_ ? noted_ : error; } // the first is the cause
    // The call has not got the data that it asked for.
    void mistrust(int error);
    // What is left of it must not be relayed, but this is no reason to leave the peers' sends waiting.
    void truncate_own_block() { stake_ == Stake::relays ? mistrust(SIMX_ERROR_TRUNCATED) : note(SIMX_ERROR_TRUNCATED); }
    bool is_tainted() const { return tainted_; }
    bool has_left() const { return left_; }
    // No data at all is how a peer says that it has none to give.
    bool is_wrong_length(size_t given, size_t asked) const {
        return given > asked || (given < asked && (given == 0 || stake_ == Stake::operands));
    }

    // While there are any, no transfer takes its shortcut.
    bool takes_detours() const { return detours_ > 0; }
    void add_detours(int count) { detours_ += count; }

    // Keeps a message's place among those that the call sends to one peer.
    struct Turn : Listed<> {
        ~Turn() { pass(); }
        void pass() {
            if (is_listed()) unlist();
        }
        int peer;
    };
    void draw(Turn& turn, int peer) {
        turn.peer = peer;
        turns_.push(turn);
    }
    bool is_sending() const { return !turns_.empty(); }
    // The oldest for that peer, or null.
    const Turn* turn_of(int peer) const;

    Watch* watch = nullptr;
    bool is_in_round = false;  // of progress, at whose end answers leave
    bool is_last_poll = false; // for now, though the call could go on
    bool follows_device_rules = false;
    int copy_failure = SIMX_SUCCESS; // of a copy with a device
    int messages_in_flight = 0, pours_in_flight = 0, offers_in_flight = 0;
    Execution* next_spare = nullptr;

  private:
    int tag(uint32_t variant) const { return context_->tags().of_call(sequence_->name, envelope_.number, variant); }
    void drive(const Task& task);
    int conclude_with_error();
    void knock();
    bool look_for_strays();
    bool leave_if_stuck();
    void leave();

    Context* context_ = nullptr;
    Sequence* sequence_ = nullptr;
    Sleeper* sleeper_ = nullptr;
    Envelope envelope_{};
    Stake stake_ = Stake::nothing;
    bool tainted_ = false, left_ = false, restless_ = false;
    int noted_ = SIMX_SUCCESS, detours_ = 0;
    uint32_t idle_polls_ = 0;
    uint64_t stuck_since_ = 0;
    List<Turn> turns_;
    Counters counters_;
    Process& process_;
    const bool& crowded_;
    const std::atomic<int>& pending_; // calls of the process
};

inline void count_send(Execution& execution, size_t size) {
    execution.counters().add(SIMX_MESSAGES);
    execution.counters().add(SIMX_BYTES_MOVED, size);
}

inline void count_receive(Execution& execution, size_t size) {
    execution.counters().add(SIMX_RECEIVES);
    execution.counters().add(SIMX_BYTES_MOVED, size);
}

} // namespace simx
