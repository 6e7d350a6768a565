// A mutex for what calls share, which costs next to nothing in a program without threads.
#pragma once

#include <mutex>

namespace simx {

class OptionalLock {
  public:
    explicit OptionalLock(const bool& threads) : threads_(threads) {}

    class [[nodiscard]] Hold {
      public:
        explicit Hold(std::mutex* mutex) : mutex_(mutex) {
            if (mutex_) mutex_->lock();
        }
        Hold(const Hold&) = delete;
        ~Hold() { release(); }

        explicit operator bool() const { return mutex_ != nullptr; }
        void release() {
            if (mutex_) mutex_->unlock();
            mutex_ = nullptr;
        }

      private:
        std::mutex* mutex_;
    };
    bool is_needed() const { return threads_; }
    Hold hold() { return Hold(threads_ ? &mutex_ : nullptr); }

  private:
    const bool& threads_;
    std::mutex mutex_;
};

} // namespace simx
