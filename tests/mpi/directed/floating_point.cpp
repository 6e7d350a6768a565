// Only a user's reduction of floating-point numbers may raise a flag or a trap.
#include <unistd.h>

#include <cfenv>
#include <cstdlib>

#include "directed.hpp"
#include "plain_call.hpp"

namespace mpi_test {
namespace {

// Many repeats, so that whatever simx averages or compares has had time to go out of range.
void make_calls_without_arithmetic(const Communicator& comm) {
    for (const Collective& collective : collectives_without_topology())
        for (const Form form : all_forms)
            for (const auto& [count, times] : {std::pair{2, 100}, {256, 100}, {50'000, 4}})
                PlainCall(collective.name, form, count, comm).run(times);
    for (const char* name : {"bcast", "alltoall"}) PlainCall(name, Form::blocking, 100'000, comm).run(200);

    const Operation on_bytes = user_operation({MPI_DOUBLE, MPI_CHAR}, false);
    Dice dice(1);
    const auto topology = draw_topology(dice);
    for (Recipe recipe : every_call(all_forms, all_collectives())) {
        recipe.operation = &on_bytes;
        CheckedCall(recipe, recipe.collective.needs_topology() ? *topology : comm).run();
    }
}

void expect_no_flags() {
    EXPECT(std::fetestexcept(FE_ALL_EXCEPT) == 0, "the flags %#x are raised", std::fetestexcept(FE_ALL_EXCEPT));
}

// The traps stay on for the tests that follow, and for MPI_Finalize.
void trap_everything() {
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
    std::atexit(expect_no_flags);
}

TEST(floating_point, no_flag_is_raised) {
    std::feclearexcept(FE_ALL_EXCEPT);
    make_calls_without_arithmetic(*duplicate_world());
    expect_no_flags();
}

TEST(floating_point, no_trap_is_taken) {
    trap_everything();
    const int traps = fegetexcept(); // some processors have none
    make_calls_without_arithmetic(*duplicate_world());
    expect_no_flags();
    EXPECT(fegetexcept() == traps, "the traps are %#x, not %#x", fegetexcept(), traps);
}

// For coll_simx_timeout=1.
TEST(floating_point_timeout, no_trap_is_taken_in_a_long_wait) {
    trap_everything();
    if (rank_in(MPI_COMM_WORLD) == 0) usleep(1'400'000);
    MPI_Barrier(MPI_COMM_WORLD);
}

} // namespace
} // namespace mpi_test
