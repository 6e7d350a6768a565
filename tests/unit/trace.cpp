// The trace of messages.
#include "support/trial.h"

using namespace unit;

TESTS(trace, names_call_peer_size_and_carrier, 3) {
    for (const bool near : {true, false}) {
        Machine machine(2, {.trace = true});
        Communicator communicator(machine, {{0, near ? 0 : 1}});
        Trial trial(communicator, {.collective = simx_bcast, .count = 3, .root = 1}, Form(index));
        trial.run();
        for (const int rank : {0, 1}) machine[rank].said.clear();
        trial.run();
        const std::string call = text("simx: ", std::array{"call", "nonblocking call", "persistent start"}[index],
                                      " 2 on the test's communicator: ");
        const char* const carrier = near ? " by channel\n" : " by message\n";
        REQUIRE_THAT(machine[1].said, ==, text(call, "rank 1 sends 24 bytes in bcast to rank 0", carrier));
        REQUIRE_THAT(machine[0].said, ==, text(call, "rank 0 expects 24 bytes in bcast from rank 1", carrier));
    }
}
