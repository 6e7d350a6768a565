// A collective with drawn arguments, which makes its own input and checks its own result.
#pragma once

#include <memory>

#include "buffer.hpp"
#include "operation.hpp"
#include "traffic.hpp"

namespace mpi_test {

// All ranks pass the same recipe. What it leaves open is drawn from the seed.
struct Recipe {
    const Collective& collective;
    Form form;
    uint64_t seed;
    size_t bytes = 0;                     // a typical block holds this many bytes, in whole units,
    int extra_units = 0;                  // and this many units more
    const Operation* operation = nullptr; // also gives the signature of a collective that only moves data
    bool bystanders_pass_zero = false;    // as the count, where the root argument is MPI_PROC_NULL
};

class CheckedCall {
  public:
    CheckedCall(const Recipe& recipe, const Communicator& comm);
    ~CheckedCall() { free_handles(); }

    // Writes new input and starts the call.
    void start();

    // Waits for the result and checks it.
    void finish();

    void run(int times = 1);
    bool test() { return call_->test(); }

    // Frees the datatypes and the operation. After that, only a persistent call can start again.
    void free_handles();

    std::string description() const;

  private:
    // Where a block of input lies.
    struct Input {
        Buffer* buffer;
        size_t block;
        int sent_as;
    };

    void make_buffers(const Dice& shared);
    Arguments arguments();
    Packed input(int side, Source source, int units) const;
    void check_block(const char* which, size_t block, Packed actual, Packed expected) const;
    void check_results();

    const Collective& collective_;
    Form form_;
    const Communicator& comm_;
    Dice dice_;
    Operation operation_;
    size_t unit_bytes_;
    bool in_place_;
    Traffic traffic_;
    MPI_Op op_;
    std::unique_ptr<Buffer> send_;
    std::unique_ptr<Buffer> receive_;
    std::vector<Input> inputs_;
    bool result_in_send_buffer_ = false;
    std::unique_ptr<Call> call_;
    int round_ = 0;
};

} // namespace mpi_test
