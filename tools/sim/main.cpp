// simx-sim: simx's own algorithms on a network that SimGrid simulates.
#include <iostream>
#include <stdexcept>

#include "sim/host.hpp"
#include "sim/table.hpp"

namespace simx::sim {
namespace {

void compare(const Options& options) {
    const std::vector<Cell> cells = options.cells();
    const Core rules_are_usable(0, 1, 1, options.rules_file);
    const Platform platform(options.platform, options.nodes());
    check_platform(options, platform);
    print_heading(std::cout, options);

    // What is forced means nothing to a selector, which runs each call once.
    std::vector<Cell> calls;
    std::vector<size_t> call_of_cell;
    for (const Cell& cell : cells) {
        if (calls.empty() || calls.back().collective != cell.collective || calls.back().bytes != cell.bytes)
            calls.push_back(cell);
        call_of_cell.push_back(calls.size() - 1);
    }
    std::vector<Row> rows;
    for (const Timing& timing : simulate_simx(options, platform, cells))
        rows.push_back({cells[rows.size()], timing, {}});
    for (const std::string& selector : options.selectors) {
        const std::vector<Timing> timings = simulate_selector(options, platform, calls, selector);
        for (size_t i = 0; i < rows.size(); ++i) rows[i].selectors.push_back(timings[call_of_cell[i]]);
    }
    print_table(std::cout, options, rows);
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
        simx::sim::compare(options);
    if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    std::cerr << "simx-sim: " << error.what() << '\n';
    return EXIT_FAILURE;
}
