// Calls that run one after another, in the same order on every rank: a communicator's blocking calls, its nonblocking
// calls, or the starts of one persistent request. A sequence has its own tags, channels and memory.
#pragma once

#include <hwy/cache_control.h>

#include "engine/link.h"
#include "engine/process.h"
#include "engine/task.h"

namespace simx {

// Is told how a call spends its time.
class Watch {
  public:
    virtual void polling() noexcept = 0;
    virtual void polled(bool moved) noexcept = 0;

  protected:
    ~Watch() = default;
};

class Sequence : public Executor {
  public:
    enum class Form { blocking, nonblocking, persistent };

    Sequence(Process& process, simx_network* network, int peers, int first_tag, Form form);
    ~Sequence();

    Process& process() const { return process_; }
    simx_network* network() const { return network_; }
    Form form() const { return form_; }
    Counters& counters() { return counters_; }
    int tag(int own_tag) const { return first_tag_ + own_tag; }

    Link& link(int peer) { return links_[peer] ? *links_[peer] : add_link(peer); }
    // A communicator that is hardly used is not worth a channel, while a persistent request is made to be used.
    bool is_time_for_channel(uint32_t ticket) const {
        return ticket % Turns::period == (form_ == Form::persistent ? 0 : 4);
    }

    // Polls `condition` in place for about the time that a cache line travels a few times, if there is nothing else to
    // do. That saves a short call from suspending.
    template <class Condition>
    bool linger(Condition condition) const {
        if (condition()) return true;
        if (has_waiters() || watch || *process_.settings.crowded) return false;
        for (int polls = lingering_; polls > 0; --polls) {
            hwy::LoadFence(); // stops the polls from piling up, as a pause would, in a fraction of its time
            if (condition()) return true;
        }
        return false;
    }

    bool poll() { return watch ? poll_watched() : Executor::poll(); }
    // Runs `task` to its end, or to a failure.
    void drive(const Task& task);
    // The outcome of the call that has just ended. Unlike a failure, an error that is noted leaves the ranks in step.
    int conclude() { return failure() ? failure() : std::exchange(noted_, SIMX_SUCCESS); }
    void note(int error) { noted_ = error; }

    Watch* watch = nullptr;
    int messages_in_flight = 0, pours_in_flight = 0, offers_in_flight = 0;

  private:
    bool poll_watched();
    Link& add_link(int peer);

    Process& process_;
    simx_network* network_;
    std::vector<std::unique_ptr<Link>> links_;
    Counters counters_;
    Tally::Entry tallied_;
    int first_tag_, lingering_;
    Form form_;
    int noted_ = SIMX_SUCCESS;
};

} // namespace simx
