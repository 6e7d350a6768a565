// Follows one call for the report and the trace, and says what it waits for when that takes too long.
#pragma once

#include "diagnostics/report.h"
#include "selection/decision.h"

namespace simx {

class Observer final : Watch {
  public:
    Observer(Execution& execution, const Call& call);
    Observer(const Observer&) = delete;
    ~Observer();

    // As in "call 12 on MPI_COMM_WORLD".
    std::string call_name() const;
    void finish(Report& report, const Rules& rules, const Decision& decision);

  private:
    void polling() noexcept override;
    void polled(bool moved) noexcept override;
    void transferring(bool sends, int peer, size_t size, bool shared) override;
    void complain() const;
    void say(const std::string& deed) const;

    Execution& execution_;
    const simx_settings& settings_;
    const Call& call_;
    uint64_t bytes_before_;
    uint64_t began_at_ = 0, polled_at_ = 0, moved_at_ = 0, waited_ = 0;
    bool idle_ = false, complained_ = false;
};

} // namespace simx
