// MPI_Comm_idup, for which Open MPI starts collectives of its own, at a different moment on each rank.
#include <unistd.h>

#include <list>

#include "directed.hpp"
#include "plain_call.hpp"

namespace mpi_test {
namespace {

class Duplicate {
  public:
    explicit Duplicate(const Communicator& parent) { MPI_Comm_idup(parent.handle, &handle_, &request_); }

    // Lets Open MPI get as far as it can without the other ranks.
    void advance() {
        for (int done = 0, tests = 0; tests < 10; ++tests) {
            MPI_Test(&request_, &done, MPI_STATUS_IGNORE);
            usleep(100);
        }
    }

    void wait() { MPI_Wait(&request_, MPI_STATUS_IGNORE); }

    // Checks and frees the new communicator.
    void use(int value) {
        const Communicator comm(handle_);
        for (const Form form : all_forms) {
            int sum = 0;
            Call("allreduce", form, {{&value}, {&sum, 1, MPI_INT}, MPI_SUM, 0, comm.handle}).run();
            EXPECT(sum == value * comm.peers, "%s allreduce on the duplicate gives %d", name_of(form), sum);
        }
    }

  private:
    MPI_Comm handle_ = MPI_COMM_NULL;
    MPI_Request request_ = MPI_REQUEST_NULL;
};

// Rank 0 has a communicator more, so the ranks need several rounds to agree on a number for the next.
void for_each_round(const std::function<void(const Communicator&, uint64_t)>& body, bool between_groups = false) {
    MPI_Comm handle = MPI_COMM_SELF;
    Dice dice(1);
    const auto parent = between_groups ? draw_intercommunicator(dice) : duplicate_world();
    if (rank_in(MPI_COMM_WORLD) == 0) MPI_Comm_dup(MPI_COMM_SELF, &handle);
    const Communicator extra(handle);
    for (uint64_t round = 0; round < 20; ++round) body(*parent, round);
}

bool is_ahead(uint64_t round) {
    return static_cast<int>(round % (size_of(MPI_COMM_WORLD) + 1)) == rank_in(MPI_COMM_WORLD);
}

TEST(duplicates, idup_beside_blocking_calls) {
    for_each_round([](const Communicator& parent, uint64_t round) {
        Duplicate duplicate(parent);
        PlainCall("allreduce", Form::blocking, 16, parent).run(3);
        duplicate.wait();
        duplicate.use(round);
        PlainCall("alltoall", Form::nonblocking, 16, parent).run();
    });
}

TEST(duplicates, several_idups_at_once) {
    for_each_round([](const Communicator& parent, uint64_t round) {
        std::list<Duplicate> duplicates;
        while (duplicates.size() < 2 + round % 3) {
            duplicates.emplace_back(parent);
            if (is_ahead(round)) usleep(500);
        }
        for (Duplicate& duplicate : duplicates) duplicate.wait();
        for (Duplicate& duplicate : duplicates) duplicate.use(round);
    });
}

// The user's calls include the very ones that Open MPI makes: the maximum or minimum of one int.
void check_beside_requests(const Communicator& parent, uint64_t round) {
    Duplicate duplicate(parent);
    if (is_ahead(round)) duplicate.advance();
    int value = 1000 + static_cast<int>(round), result = 0;
    Call alike("allreduce", Form::nonblocking,
               {{&value}, {&result, 1, MPI_INT}, round % 2 == 0 ? MPI_MAX : MPI_MIN, 0, parent.handle});
    alike.start();
    std::list<CheckedCall> calls;
    for (const char* name : {"allreduce", "bcast", "reduce", "allgather"}) {
        calls.emplace_back(Recipe{collective_named(name), Form::nonblocking, round, 64}, parent).start();
        if (is_ahead(round + calls.size())) duplicate.advance();
    }
    alike.wait();
    EXPECT(result == value, "an iallreduce of %d gives %d", value, result);
    for (CheckedCall& call : calls) call.finish();
    duplicate.wait();
    duplicate.use(round);
}

TEST(duplicates, idup_beside_requests) {
    for_each_round(check_beside_requests);
}

TEST(duplicates, idup_beside_requests_between_groups) {
    if (size_of(MPI_COMM_WORLD) > 1) for_each_round(check_beside_requests, true);
}

} // namespace
} // namespace mpi_test
