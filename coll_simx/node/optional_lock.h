// A mutex for what communicators share, which costs nothing in a program without threads.
#pragma once

#include <mutex>

namespace simx {

class OptionalLock {
  public:
    explicit OptionalLock(const bool& threads) : threads_(threads) {}

    [[nodiscard]] std::unique_lock<std::mutex> hold() {
        return threads_ ? std::unique_lock(mutex_) : std::unique_lock<std::mutex>();
    }

  private:
    const bool& threads_;
    std::mutex mutex_;
};

} // namespace simx
