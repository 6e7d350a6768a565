// simx-bench: times MPI collectives, and compares and draws the results.
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "command_line.hpp"
#include "compare.hpp"
#include "csv.hpp"
#include "options.hpp"
#include "plot.hpp"
#include "run.hpp"

namespace simx::bench {
namespace {

void finish_writing(std::ostream& out, const std::string& name) {
    if (!out.flush()) throw std::runtime_error("cannot write " + name + ": " + std::strerror(errno));
}

void write_file(const std::string& path, const std::string& text) {
    std::ofstream file(path);
    finish_writing(file << text, path);
}

void perform(const Options& options) {
    const auto read_grid = [&] { return Grid(read_csv(options.files), options.selection.benchmarks); };
    switch (options.action) {
        case Action::measure: run_benchmarks(options); break;
        case Action::compare: print_comparison(std::cout, read_grid()); break;
        case Action::plot: write_file(options.plot_path, draw_svg(read_grid())); break;
        case Action::help: std::cout << help_text(); break;
        case Action::version: std::cout << version_text("simx-bench"); break;
    }
    finish_writing(std::cout, "the output");
}

} // namespace
} // namespace simx::bench

int main(int argc, char** argv) try {
    simx::bench::perform(simx::bench::parse_options({argv + 1, argv + argc}));
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    std::cerr << std::string("simx-bench: ") + error.what() + "\n";
    return EXIT_FAILURE;
}
