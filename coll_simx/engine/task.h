// The coroutine type of every algorithm and transfer.
#pragma once

#include "engine/executor.h"

// Calling costs a short collective more than its work does. So a function on its way takes in all that it calls, except
// what only long or late calls reach.
#define SIMX_SHORT_PATH [[gnu::flatten]]
#define SIMX_LONG_PATH [[gnu::noinline]]

namespace simx {

// Work that has started and may have finished. It starts when its function is called, so two tasks run side by side
// until they are awaited. A coroutine's first argument converts to its executor. Whatever it takes by reference must
// outlive it.
class [[nodiscard]] Task {
  public:
    struct promise_type {
        // GCC 11 would not convert the first argument to an `Executor&` parameter.
        explicit promise_type(auto&& first, const auto&... /*others*/) : executor(first) {}

        // A frame is followed by the address of its arena.
        static void* operator new(size_t size, auto&& first, const auto&... /*others*/) {
            Executor& owner = first;
            void* frame = owner.arena().take(size + sizeof(Arena*));
            arena_of(frame, size) = &owner.arena();
            return frame;
        }
        static void operator delete(void* frame, size_t size) {
            arena_of(frame, size)->put(frame, size + sizeof(Arena*));
        }
        static Arena*& arena_of(void* frame, size_t size) {
            return *reinterpret_cast<Arena**>(static_cast<std::byte*>(frame) + size);
        }

        Task get_return_object() { return Task(this); }
        std::suspend_never initial_suspend() noexcept { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() { finished = true; }
        // Only allocation throws.
        void unhandled_exception() { executor.fail(SIMX_ERROR_MEMORY); }

        Executor& executor;
        promise_type* next = nullptr; // in a queue
        bool finished = false;
    };

    // A task that has finished, and needed no frame.
    Task() = default;
    Task(Task&& other) noexcept : promise_(std::exchange(other.promise_, nullptr)) {}
    Task& operator=(Task&& other) noexcept {
        std::swap(promise_, other.promise_);
        return *this;
    }
    ~Task() {
        if (promise_) std::coroutine_handle<promise_type>::from_promise(*promise_).destroy();
    }

    bool done() const { return !promise_ || promise_->finished; }

    struct IsDone {
        const Task* task;
        bool operator()() const { return task->done(); }
    };
    Until<IsDone> operator co_await() const { return Until<IsDone>({this}); }

  private:
    friend class Tasks;
    explicit Task(promise_type* promise) : promise_(promise) {}

    promise_type* promise_ = nullptr;
};

// Any number of tasks, which retire oldest first.
class Tasks {
  public:
    Tasks() = default;
    Tasks(Tasks&& other) noexcept
        : oldest_(std::exchange(other.oldest_, nullptr)),
          newest_(other.newest_),
          count_(std::exchange(other.count_, 0)) {}
    ~Tasks() {
        while (oldest_) retire();
    }

    void add(Task task) {
        if (task.done()) return;
        Task::promise_type* const promise = std::exchange(task.promise_, nullptr);
        (oldest_ ? newest_->next : oldest_) = promise;
        newest_ = promise;
        ++count_;
    }

    struct AtMost {
        Tasks* tasks;
        int limit;
        bool operator()() const {
            while (tasks->oldest_ && tasks->oldest_->finished) tasks->retire();
            return tasks->count_ <= limit;
        }
    };
    // Bounds what is outstanding. Which tasks have finished by then is not defined.
    Until<AtMost> at_most(int limit) { return Until<AtMost>({this, limit}); }
    Until<AtMost> operator co_await() { return at_most(0); }

    bool empty() const { return !oldest_; }
    // Hands all of them over as one task. A function that ends with this need not be a coroutine.
    Task join(Executor& executor) {
        if (count_ > 1) return await_all(executor, std::move(*this));
        count_ = 0;
        return Task(std::exchange(oldest_, nullptr));
    }

  private:
    SIMX_LONG_PATH static Task await_all(Executor& /*executor*/, Tasks tasks) { co_await tasks; }
    void retire() {
        const Task retired(std::exchange(oldest_, oldest_->next));
        --count_;
    }

    Task::promise_type *oldest_ = nullptr, *newest_ = nullptr;
    int count_ = 0;
};

} // namespace simx
