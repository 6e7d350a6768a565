// simx's MPI_T counters show how the data travelled.
#include <cstdio>

#include "directed.hpp"

namespace mpi_test {
namespace {

// How far one of simx's counters has risen since its start.
class Counter {
  public:
    explicit Counter(const char* name) {
        int provided = 0;
        MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
        int variables = 0;
        MPI_T_pvar_get_num(&variables);
        int index = 0;
        while (index < variables && name_at(index) != name) ++index;
        EXPECT(index < variables, "there is no performance variable %s", name);
        int values = 0;
        MPI_T_pvar_session_create(&session_);
        EXPECT(MPI_T_pvar_handle_alloc(session_, index, nullptr, &handle_, &values) == MPI_SUCCESS, "cannot open %s",
               name);
        restart();
    }
    Counter(const Counter&) = delete;
    Counter& operator=(const Counter&) = delete;

    ~Counter() {
        MPI_T_pvar_handle_free(session_, &handle_);
        MPI_T_pvar_session_free(&session_);
        MPI_T_finalize();
    }

    void restart() { start_ = read(); }
    unsigned long long rise() const { return read() - start_; }

  private:
    static std::string name_at(int index) {
        char name[256] = "";
        int length = sizeof name;
        MPI_T_pvar_get_info(index, name, &length, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                            nullptr, nullptr, nullptr);
        return name;
    }

    unsigned long long read() const {
        unsigned long long value = 0;
        EXPECT(MPI_T_pvar_read(session_, handle_, &value) == MPI_SUCCESS, "cannot read a counter");
        return value;
    }

    MPI_T_pvar_session session_{};
    MPI_T_pvar_handle handle_{};
    unsigned long long start_ = 0;
};

unsigned long long total(unsigned long long own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_UNSIGNED_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    return own;
}

// Arguments for any collective, with the same number of ints in every block.
class Uniform {
  public:
    Uniform(int count, const Communicator& comm)
        : input_(count * comm.size, 1),
          output_(input_.size()),
          counts_(comm.size, count),
          types_(comm.size, MPI_INT),
          comm_(comm.handle) {
        for (int rank = 0; rank < comm.size; ++rank) {
            displacements_.push_back(rank * count);
            byte_displacements_.push_back(rank * count * static_cast<int>(sizeof(int)));
        }
    }

    Arguments of(const Collective& collective) {
        const int* displacements = (collective.blocks == Blocks::w ? byte_displacements_ : displacements_).data();
        const auto side = [&](std::vector<int>& data) {
            return Side{data.data(), counts_[0], MPI_INT, counts_.data(), displacements, nullptr, types_.data()};
        };
        return {side(input_), side(output_), MPI_SUM, 0, comm_};
    }

  private:
    std::vector<int> input_, output_, counts_, displacements_, byte_displacements_;
    std::vector<MPI_Datatype> types_;
    MPI_Comm comm_;
};

// Each call gets a new communicator, and is counted once that has settled on a transport.
void check_transport(bool expects_shared_memory) {
    Counter messages("coll_simx_messages");
    Counter shared("coll_simx_shared_messages");
    for (const Collective& collective : collectives_without_topology()) {
        for (const Form form : all_forms) {
            const auto comm = duplicate_world();
            Uniform arguments(16, *comm);
            Call call(collective, form, arguments.of(collective));
            for (int round = 0; round < warm_calls; ++round) call.run();

            messages.restart();
            shared.restart();
            call.run();
            const std::array own{messages.rise(), shared.rise()};
            const auto sent = total(own[0]);
            const auto sent_shared = total(own[1]);
            EXPECT(sent > 0 && sent_shared == (expects_shared_memory ? sent : 0),
                   "%s %s sends %llu messages, %llu of them through shared memory", name_of(form), collective.name,
                   sent, sent_shared);
        }
    }
}

TEST(counters, shared_memory_is_used) {
    check_transport(true);
}

TEST(counters, shared_memory_is_not_used) {
    check_transport(false);
}

// For a pool with room for only a few channels.
TEST(counters, shared_memory_returns_once_there_is_room) {
    std::vector<CommunicatorPointer> others(64);
    for (auto& comm : others) warm_up(*(comm = duplicate_world()));
    const auto comm = duplicate_world();
    const auto shares_within = [&](int calls) {
        const Counter shared("coll_simx_shared_messages");
        CheckedCall({collective_named("allreduce"), Form::blocking, 1, 64}, *comm).run(calls);
        const auto own = shared.rise();
        return total(own) > 0;
    };
    EXPECT(!shares_within(warm_calls), "the other communicators have not used up the pool");
    others.clear();
    EXPECT(shares_within(3000), "the communicator stays on messages");
}

// Prints the number for the driver, which compares it between settings.
TEST(counters, messages_of_a_bcast_root) {
    const auto comm = duplicate_world();
    warm_up(*comm);
    Uniform arguments(1 << 16, *comm);
    const Collective& bcast = collective_named("bcast");
    const Counter messages("coll_simx_messages");
    const Counter fallbacks("coll_simx_fallbacks");
    Call(bcast, Form::blocking, arguments.of(bcast)).run();
    EXPECT(fallbacks.rise() == 0, "the forced algorithm did not run");
    if (comm->rank == 0) std::printf("messages %llu\n", messages.rise());
}

// For a forced allreduce algorithm that needs an operation that commutes.
TEST(counters, non_commutative_allreduce_falls_back) {
    const Operation operation = user_operation({MPI_INT}, false);
    const Communicator world(MPI_COMM_WORLD);
    Counter fallbacks("coll_simx_fallbacks");
    for (const Form form : all_forms) {
        fallbacks.restart();
        CheckedCall({collective_named("allreduce"), form, 1, 40'000, 0, &operation}, world).run(3);
        EXPECT(fallbacks.rise() > 0, "%s allreduce counts no fallback", name_of(form));
    }
}

// The driver looks for this many calls in the report.
TEST(counters, known_number_of_calls) {
    const Communicator world(MPI_COMM_WORLD);
    const Operation commuting = user_operation({MPI_INT}, true);
    CheckedCall({collective_named("allreduce"), Form::blocking, 1, 64, 0, &commuting}, world).run(1000);
}

} // namespace
} // namespace mpi_test
