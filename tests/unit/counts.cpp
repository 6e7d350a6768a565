// How a rank's work grows with the ranks and the message under the built-in rules. These are counts, not timings.
#include <bit>
#include <cstdio>

#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

// The most that any rank spends on one call.
struct Cost {
    int64_t waits;    // for a message
    int64_t steps;    // until it ends, if every message takes one
    int64_t bytes;    // sent and received
    int64_t requests; // outstanding at once
    int64_t scratch;
};

// One node, whose ranks may be bound to caches of 8, NUMA domains of 16 and packages of 32; or a node for each rank.
enum Layout { unbound, bound, cluster };

// The rules do not depend on the transport, so without shared memory the host sees every message that a channel would
// carry. A send finishes at once, as into a channel, unless the requests are to be counted.
class Meter {
  public:
    Meter(int ranks, Layout layout, bool holds_sends = false)
        : machine_(ranks, {.never_shares = true}),
          communicator_(machine_, {.nodes = spread(layout == cluster ? Spread::node_each : Spread::one_node, ranks),
                                   .eager_percent = holds_sends ? 0 : 100}) {
        if (layout == bound) bind_to_domains(machine_, 8);
        machine_.lock_step = true;
        first_barrier = measure({simx_barrier});
    }

    Cost measure(const Spec& spec) {
        std::vector<Cost> before;
        for (int rank = 0; rank < machine_.size(); ++rank) {
            Process& process = machine_[rank];
            process.requests.peak = 0;
            process.ledger.bytes.peak = process.ledger.bytes.now.load();
            before.push_back(so_far(process));
        }
        run(communicator_, spec);
        const auto most = [&](int64_t Cost::* count) {
            return machine_.most(
                [&](Process& process) { return so_far(process).*count - before[process.number].*count; });
        };
        // The first round only starts the call.
        return {most(&Cost::waits), most(&Cost::steps) - 1, most(&Cost::bytes), most(&Cost::requests),
                most(&Cost::scratch)};
    }

    Cost first_barrier{}; // which includes the set-up

  private:
    Cost so_far(Process& process) const {
        return {int64_t(process.counter(SIMX_RECEIVES)), machine_.round, int64_t(process.counter(SIMX_BYTES_MOVED)),
                process.requests.peak, process.ledger.bytes.peak};
    }

    Machine machine_;
    Communicator communicator_;
};

void print_row(const std::vector<std::string>& cells) {
    for (const std::string& cell : cells) std::printf("| %-12s", cell.c_str());
    std::puts("|");
    std::fflush(stdout);
}

int64_t logarithm(int ranks) {
    return std::bit_width(unsigned(ranks - 1));
}

} // namespace

TESTS(counts, one_node, 2) {
    std::printf(
        "\nOne node, ranks %s. The busiest rank's waits / steps for 8 bytes; its bytes moved per byte of a long "
        "allreduce\n",
        index == bound ? "bound to caches of 8" : "unbound");
    print_row({"ranks", "set-up", "barrier", "bcast", "reduce", "allreduce", "bytes moved"});
    for (const int ranks : {2, 4, 8, 16, 32, 64, 100, 256}) {
        Meter meter(ranks, Layout(index));
        std::vector<Cost> costs{meter.first_barrier};
        for (const simx_collective collective : {simx_barrier, simx_bcast, simx_reduce, simx_allreduce})
            costs.push_back(meter.measure({.collective = collective, .root = ranks / 3}));
        costs[0].waits -= costs[1].waits;
        costs[0].steps -= costs[1].steps;
        constexpr size_t vector = 256 * KiB;
        const Cost long_allreduce = meter.measure({simx_allreduce, vector / 8});
        const double moved = double(long_allreduce.bytes) / vector;

        std::vector<std::string> row{text(ranks)};
        for (const Cost& cost : costs) row.push_back(text(cost.waits, " / ", cost.steps));
        row.push_back(text(moved).substr(0, 4));
        print_row(row);
        for (const Cost& cost : costs) {
            REQUIRE_THAT(cost.waits, <=, 3 * logarithm(ranks));
            REQUIRE_THAT(cost.steps, <=, 2 * logarithm(ranks));
        }
        // A reduce-scatter and an allgather each send and receive less than the vector.
        REQUIRE_THAT(moved, <, 4.01);
    }
}

TEST(counts, short_calls_between_nodes) {
    for (const int ranks : {5, 60, 300}) {
        Meter meter(ranks, cluster);
        REQUIRE_THAT(meter.first_barrier.steps, <=, 2 * logarithm(ranks));
        for (const simx_collective collective : {simx_barrier, simx_bcast, simx_reduce, simx_allreduce, simx_scan}) {
            const Cost cost = meter.measure({collective});
            REQUIRE_THAT(cost.steps, <=, logarithm(ranks));
            REQUIRE_THAT(std::max(cost.waits, cost.bytes / 16), <=, 4 * logarithm(ranks));
        }
    }
}

// Within a node, a flat algorithm may have a transfer with each of its ranks.
TEST(counts, outstanding_requests_are_bounded) {
    Meter many(80, cluster, true), few(3, cluster, true), near(3, unbound, true);
    for (const simx_collective collective : all_collectives()) {
        if (is_neighborhood(collective)) continue; // there the program chooses the peers
        REQUIRE_THAT(many.measure({collective, has_blocks(collective) ? 1U : 40U, 1000}).requests, <=, 70);
        for (Meter* meter : {&few, &near}) REQUIRE_THAT(meter->measure({collective, 500, KiB}).requests, <=, 16);
    }
}

#ifdef __SANITIZE_ADDRESS__ // otherwise blocks are kept, and what a call needs depends on those before it
// Elements with gaps, in place and with a user's operation need the most.
TESTS(counts, scratch_does_not_grow_with_the_message, 3) {
    const int ranks = std::array{2, 5, 20}[index];
    Meter meter(ranks, bound);
    for (const simx_collective collective : all_collectives()) {
        if (is_neighborhood(collective) || (ranks > 16 && has_blocks(collective))) continue;
        const auto scratch = [&](size_t bytes) {
            return meter
                .measure({.collective = collective,
                          .count = bytes / 8000 / (has_blocks(collective) ? ranks : 1),
                          .unit = 8000,
                          .in_place = collective != simx_bcast && collective != simx_barrier,
                          .operation = Operation::user_sum,
                          .kinds = {Datatype::gapped}})
                .scratch;
        };
        const int64_t shorter = scratch(2200 * KiB); // past the last change of algorithm
        REQUIRE_THAT(scratch(3500 * KiB), <=, shorter + 64 * KiB);
    }
}
#endif
