// Sums of floats, whose bits show how the arithmetic was grouped.
#include <cmath>
#include <cstring>

#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

constexpr simx_collective reductions[] = {simx_allreduce,      simx_reduce, simx_reduce_scatter_block,
                                          simx_reduce_scatter, simx_scan,   simx_exscan};
constexpr size_t period = 13 * sizeof(float);

// A member's floats, of many magnitudes. They repeat, so that equal operands meet at many positions.
std::string floats(int member, int /*block*/, size_t size) {
    Dice own(member);
    std::array<float, period / sizeof(float)> values{};
    for (float& value : values) value = std::ldexp(float(own.between(-1'000'000, 1'000'000)) / 3, own.below(6));
    std::string bytes(reinterpret_cast<const char*>(values.data()), period);
    while (bytes.size() < size) bytes += bytes;
    return bytes.substr(0, size);
}

// The result of each rank that has one. Whatever must not matter is random: schedule, form, transport and buffers.
std::vector<std::string> sums(Machine& machine, Communicator::Options options, Spec spec) {
    options.shared_memory = dice.one_in(2);
    Communicator communicator(machine, options);
    spec.unit = sizeof(float);
    spec.operation = Operation::float_sum;
    spec.in_place = dice.one_in(2);
    if (spec.count < 1000) spec.kinds = {Datatype::dense, Datatype::gapped, Datatype::device};
    const Form form = Form(dice.between(communicator.size() > 6 ? 1 : 0, 2));
    Trial trial(communicator, spec, form);
    trial.input = floats;
    trial.run();
    std::vector<std::string> results;
    for (int rank = spec.collective == simx_exscan ? 1 : 0; rank < communicator.size(); ++rank)
        if (spec.collective != simx_reduce || rank == spec.root) results.push_back(trial.result(rank));
    return results;
}

} // namespace

TESTS(floating_point, same_bits_in_every_run, int(std::size(reductions))) {
    const simx_collective collective = reductions[index];
    Machine machine(12);
    bind_to_domains(machine, 3);
    for (const int algorithm : algorithms_of(collective)) {
        for (const Spread how : {Spread::one_node, Spread::uneven}) {
            const int ranks = dice.between(4, 12);
            const Communicator::Options options{.nodes = spread(how, ranks), .forced = {algorithm, 0, 0}};
            const size_t count = dice.pick({13, 700, has_blocks(collective) ? 3000 : 20'000});
            const Spec spec{.collective = collective, .count = count, .root = dice.below(ranks)};
            const std::vector<std::string> first = sums(machine, options, spec);
            for (int again = 0; again < 3; ++again) REQUIRE(sums(machine, options, spec) == first);
            if (collective == simx_allreduce) REQUIRE_THAT(std::ranges::count(first, first[0]), ==, ranks);
        }
    }
}

// Otherwise the other tests here could not fail.
TEST(floating_point, grouping_shows_in_the_bits) {
    Machine machine(5);
    const auto by = [&](const char* algorithm) {
        return sums(machine, {.nodes = one_node(5), .forced = {algorithm_named(simx_allreduce, algorithm), 0, 0}},
                    {simx_allreduce, 13});
    };
    REQUIRE(by("lr") != by("flat"));
}

TESTS(floating_point, reproducible, int(std::size(reductions))) {
    const simx_collective collective = reductions[index];
    const std::vector<int> algorithms = algorithms_of(collective);
    Machine machine(21, {.reproducible = true});
    bind_to_domains(machine, 3);
    for (const int ranks : {3, dice.between(4, 16), dice.between(17, 21)}) {
        const std::vector<std::string> expected =
            sums(machine, {one_node(ranks)}, {collective, period / sizeof(float)});
        for (const size_t count : {1, 40, 1100, has_blocks(collective) ? 500 : 9000}) {
            const simx_forced tuning{algorithms[dice.below(int(algorithms.size()))], dice.pick({0, 2000}),
                                     dice.pick({0, 2, 3})};
            const std::vector<std::string> results =
                sums(machine, {.nodes = spread(Spread(dice.below(int(Spread::count))), ranks), .forced = tuning},
                     {.collective = collective, .count = count, .root = dice.below(ranks)});
            for (size_t rank = 0; rank < results.size(); ++rank)
                for (size_t at = 0; at < results[rank].size(); at += period)
                    REQUIRE(expected[rank].starts_with(std::string_view(results[rank]).substr(at, period)), "rank ",
                            rank, " differs from byte ", at);
        }
    }
}
