// User-level threads have small stacks. Binding a symbol takes much of one, so this test needs LD_BIND_NOW=1.
#include <ucontext.h>

#include <algorithm>

#include "directed.hpp"
#include "plain_call.hpp"

namespace mpi_test {
namespace {

// Runs the body on a painted stack. The test's own frames count too.
void expect_small_stack(const std::string& what, const std::function<void()>& body) {
    constexpr long limit = 8192;
    constexpr uint8_t paint = 0xa5;
    static const std::function<void()>* running;
    running = &body;
    Packed stack(16 * limit, paint);
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = {.ss_sp = stack.data(), .ss_flags = 0, .ss_size = stack.size()};
    callee.uc_link = &caller;
    makecontext(&callee, [] { (*running)(); }, 0);
    swapcontext(&caller, &callee);
    const long used = stack.end() - std::ranges::find_if(stack, [](uint8_t byte) { return byte != paint; });
    EXPECT(used <= limit, "%s takes %ld bytes of stack", what.c_str(), used);
}

// The first run of each is the first use of its communicator.
TEST(stack, calls_take_little_stack) {
    const Operation gapped = user_operation({MPI_DOUBLE, MPI_CHAR}, false);
    for (Recipe recipe : every_call(all_forms, all_collectives())) {
        const Collective& collective = recipe.collective;
        const std::string what = text("%s %s of %zu bytes", name_of(recipe.form), collective.name, recipe.bytes);
        Dice dice(recipe.seed);
        const auto comm = collective.needs_topology() ? draw_topology(dice) : duplicate_world();
        for (const Operation* operation : {&gapped, static_cast<const Operation*>(nullptr)}) {
            recipe.operation = operation;
            expect_small_stack(what, [&] { CheckedCall(recipe, *comm).run(2); });
        }
        if (collective.needs_topology()) continue;
        expect_small_stack("plain " + what,
                           [&] { PlainCall(collective.name, recipe.form, recipe.bytes, *comm).run(2); });
        if (collective.is_prefix()) continue;
        const auto inter = draw_intercommunicator(dice);
        expect_small_stack(what + " between groups", [&] { CheckedCall(recipe, *inter).run(); });
    }
}

// Finishing one call must not nest in finishing another.
TEST(stack, pending_calls_take_little_stack) {
    const auto comm = duplicate_world();
    expect_small_stack("a thousand pending calls", [&] {
        PlainCalls calls;
        while (calls.size() < 1000) calls.emplace_back("allreduce", Form::nonblocking, 1, *comm).start();
        for (PlainCall& call : calls) call.finish();
    });
}

// Calls that have long been idle probe for strays, all at about the same time, and a probe runs the progress loop.
TEST(stack, idle_calls_take_little_stack) {
    const auto comm = duplicate_world();
    PlainCalls calls;
    const auto start_all = [&] {
        while (calls.size() < 40) calls.emplace_back("allreduce", Form::nonblocking, 1, *comm).start();
    };
    if (comm->rank > 0) {
        start_all();
        expect_small_stack("testing idle calls", [&] {
            for (int tests = 0; tests < 100'000; ++tests) calls.back().test();
        });
    }
    MPI_Barrier(MPI_COMM_WORLD);
    start_all();
    for (PlainCall& call : calls) call.finish();
}

} // namespace
} // namespace mpi_test
