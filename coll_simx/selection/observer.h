// Follows one call for the report, and says what it waits for when that takes too long.
#pragma once

#include "selection/dispatcher.h"

namespace simx {

class Observer final : Watch {
  public:
    Observer(simx_process& process, const Team& team, const Call& call, uint64_t number);
    Observer(const Observer&) = delete;
    ~Observer() { team_.sequence().watch = nullptr; }

    // As in "call 12 on MPI_COMM_WORLD".
    std::string call_name() const;
    void finish(const Decision& decision);

  private:
    void polling() noexcept override;
    void polled(bool moved) noexcept override;
    void complain() const;

    simx_process& process_;
    const Team& team_;
    const Call& call_;
    uint64_t number_, bytes_before_;
    uint64_t began_at_ = 0, polled_at_ = 0, moved_at_ = 0, waited_ = 0;
    bool idle_ = false, complained_ = false;
};

} // namespace simx
