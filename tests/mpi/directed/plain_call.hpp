// A call on ints without gaps, for tests in which the datatype must not decide how the data travels.
#pragma once

#include <deque>
#include <vector>

#include "../support/call.hpp"
#include "../support/communicator.hpp"
#include "../support/device.hpp"

namespace mpi_test {

// Every block has the same count, the root is rank 0, and reductions add. All ranks make these calls in one order.
class PlainCall {
  public:
    PlainCall(const char* collective, Form form, int count, const Communicator& comm, bool on_device = false);

    // Writes new input and starts the call.
    void start();

    // Waits for the result and checks it.
    void finish();

    void run(int times = 1);
    // Runs it on whatever the buffers hold, and returns its outcome.
    int repeat() { return call_.run(); }
    bool test() { return call_.test(); }

    // Looks at the buffer alone, and makes no MPI call.
    bool has_result() const;

  private:
    Arguments arguments();
    int input_of(int rank) const { return stamp_ + rank; }
    int expected(int block) const;

    const Collective& collective_;
    Form form_;
    int count_;
    const Communicator& comm_;
    int stamp_; // tells this call's data from that of other calls and starts
    std::vector<int> input_, output_, counts_, displacements_;
    std::vector<MPI_Datatype> types_;
    Twin input_twin_, output_twin_;
    Call call_;
};

using PlainCalls = std::deque<PlainCall>;

} // namespace mpi_test
