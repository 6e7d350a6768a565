// One collective call on all ranks of a communicator, checked against its plan.
#pragma once

#include <memory>

#include "support/buffer.h"
#include "support/plan.h"

namespace unit {

enum class Form { blocking, nonblocking, persistent };

class Trial {
  public:
    Trial(Communicator& communicator, Spec spec, Form form = Form::nonblocking);
    Trial(const Trial&) = delete;
    ~Trial();

    // All of the below, on all members.
    void run(int times = 1);

    // New inputs, and the results to expect.
    void fill();
    // Starts the call on all members at random moments, and advances them until none can go on.
    void execute();
    // Requires success and the right bytes everywhere. Floating-point results are left to the caller.
    void verify();

    // One member's part. A persistent call is prepared, in the same order by all, unless its first start does that.
    void prepare(int member);
    void start(int member);
    void wait(int member);
    void release(int member);
    int outcome(int member) const { return parts_[member].outcome; }
    bool finished() const;

    std::string result(int member) { return parts_[member].receive->read(0); }
    // Requires that the member's buffers hold what they should.
    void verify_buffers(int member);
    // Requires that nothing but the member's receive blocks has changed.
    void verify_bounds(int member);

    // Gives a member's input for a block, instead of noise.
    using Input = std::function<std::string(int member, int block, size_t size)>;
    Input input;

    struct Part {
        Member* member = nullptr;
        std::unique_ptr<Buffer> send, receive;
        Buffer* output = nullptr; // `send`, for a reduce_scatter in place
        simx_neighbors neighbors{};
        simx_call call{};
        simx_operation* operation = nullptr;
        bool prepared = false;
        std::atomic<int> outcome = SIMX_SUCCESS;
    };

  private:
    void describe_call(Part& part, const Role& role);
    size_t size_of(const Source& source, const Member& receiver) const;
    bool scatters_sum() const {
        return spec_.collective == simx_reduce_scatter || spec_.collective == simx_reduce_scatter_block;
    }

    Communicator& communicator_;
    Spec spec_;
    Form form_;
    std::vector<Role> roles_;
    std::deque<Part> parts_;
    std::string description_;
};

inline void run(Communicator& communicator, const Spec& spec, Form form = Form::nonblocking, int times = 1) {
    Trial(communicator, spec, form).run(times);
}

// Several calls that are pending together.
class Batch : public std::deque<Trial> {
  public:
    // Nonblocking calls that go through `specs` so many times, with their inputs filled in.
    Batch(Communicator& communicator, std::initializer_list<Spec> specs, int times = 1);

    void start(int member);
    bool has_ended(int member) const;
    // Advances this member alone until its calls have ended. Returns false if they cannot.
    bool finish_alone(int member);
    // Advances all members until all calls have ended, and verifies them.
    void finish();

  private:
    Communicator& communicator_;
};

// A call with random arguments, of about `bytes` for the vector or a block.
Spec random_spec(Communicator& communicator, simx_collective collective, size_t bytes);
// One such call of every collective.
void run_every_collective(Communicator& communicator, size_t bytes, Form form = Form::nonblocking);
// Calls of any collective in any of `forms`, most of them short.
std::deque<Trial> random_trials(Communicator& communicator, size_t count, std::initializer_list<Form> forms);
// SIMX_AUTO, and the number of each entry that the registry has for a collective.
std::vector<int> algorithms_of(simx_collective collective);
// The number of an algorithm, for forcing it.
int algorithm_named(simx_collective collective, std::string_view name);

} // namespace unit
