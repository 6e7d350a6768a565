// simx-sim: simx's own algorithms on a network that SimGrid simulates, and on a model of the nodes.
#include <algorithm>
#include <functional>
#include <iostream>
#include <stdexcept>

#include "sim/host.hpp"
#include "sim/references/bandwidth_bound.hpp"
#include "sim/references/flag_tree.hpp"
#include "sim/table.hpp"

namespace simx::sim {
namespace {

bool is_same_call(const Cell& one, const Cell& other) {
    return one.collective == other.collective && one.bytes == other.bytes;
}

// What is forced means nothing to simx's rivals, so they make each call once.
std::vector<Cell> distinct_calls(std::vector<Cell> cells) {
    cells.erase(std::ranges::unique(cells, is_same_call).begin(), cells.end());
    return cells;
}

const Timing& timing_for(const Row& row, const std::vector<Cell>& calls, const std::vector<Timing>& timings) {
    return timings[std::ranges::find_if(calls, [&](const Cell& call) { return is_same_call(call, row.cell); }) -
                   calls.begin()];
}

void add_references(const Options& options, const NodeModel& node, Simulator& simulator, std::vector<Row>& rows) {
    const auto has_tree = [](const Cell& cell) { return FlagTree::serves(cell.collective, cell.bytes); };
    std::vector<Cell> calls = distinct_calls(options.cells());
    std::erase_if(calls, std::not_fn(has_tree));
    const std::vector<Timing> timings = simulator.time_flag_tree(calls);
    for (Row& row : rows) {
        if (has_tree(row.cell)) row.flag_tree = timing_for(row, calls, timings).seconds;
        row.bound = bandwidth_bound(node, options.ranks, simulator.network_rate(), row.cell.collective, row.cell.bytes);
    }
}

std::vector<Row> measure(const Options& options) {
    const std::vector<Cell> cells = options.cells(), calls = distinct_calls(cells);
    const Core rules_are_usable(0, 1, 1, options.rules_file);
    Simulator simulator(options);
    print_heading(std::cout, options);

    std::vector<Row> rows;
    for (const Timing& timing : simulator.time_simx(cells)) rows.push_back({cells[rows.size()], timing});
    if (options.node) add_references(options, *options.node, simulator, rows);
    for (const std::string& selector : options.selectors) {
        const std::vector<Timing> timings = simulator.time_selector(calls, selector);
        for (Row& row : rows) {
            Timing& timing = row.selectors.emplace_back(timing_for(row, calls, timings));
            timing.seconds = std::max(timing.seconds, row.bound); // its messages do not compete for a node's links
        }
    }
    return rows;
}

} // namespace
} // namespace simx::sim

int main(int argc, char** argv) try {
    const simx::sim::Options options = simx::sim::parse_options(argc, argv);
    if (options.help)
        std::cout << simx::sim::help_text();
    else if (options.version)
        std::cout << "simx-sim (simx) " PACKAGE_VERSION "\n";
    else
        print_table(std::cout, options, simx::sim::measure(options));
    if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    std::cerr << "simx-sim: " << error.what() << '\n';
    return EXIT_FAILURE;
}
