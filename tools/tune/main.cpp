// simx-tune: finds the fastest algorithms for an allocation and writes them as a rules file.
#include <cstdlib>
#include <iostream>

#include "../bench/command_line.hpp"
#include "../bench/measure/world.hpp"
#include "tune.hpp"

namespace simx::tune {
namespace {

using namespace bench;
using Text = const std::string&;

struct Options : Request {
    bool help = false, version = false;
};

constexpr Option<Options> all_options[]{
    {"output", "FILE", "the rules file to write", [](Options& o, Text path) { o.output = path; }},
    {"budget", "SECONDS", "the time to spend at most (100)",
     [](Options& o, Text text) { o.budget = parse_seconds(text); }},
    {"collectives", "LIST", "collectives by name, with commas between them (all)",
     [](Options& o, Text list) {
         const auto names = tunable_collectives();
         o.collectives.clear();
         for (const size_t position : pick(list, names, names.size())) o.collectives.push_back(names[position]);
     }},
    {"help", "", "print this text", [](Options& o, Text) { o.help = true; }},
    {"version", "", "print the version", [](Options& o, Text) { o.version = true; }},
};

void perform(const std::vector<std::string>& arguments) {
    Options options;
    options.collectives = tunable_collectives();
    const auto others = apply_options<Options>(all_options, arguments, options);
    if (options.help) {
        std::cout
            << "Usage: mpirun simx-tune --output FILE [OPTION]...\n"
               "Time simx's algorithms on these ranks, and write a rule wherever one beats the built-in rules.\n\n"
            << describe_options<Options>(all_options)
            << "\nStart it with the ranks, nodes and binding of the real job. Then give that job\n"
               "--mca coll_simx_rules_file FILE.\n";
    } else if (options.version) {
        std::cout << version_text("simx-tune");
    } else {
        if (!others.empty()) throw std::runtime_error("unexpected argument '" + others[0] + "'; see --help");
        if (options.output.empty()) throw std::runtime_error("name the rules file to write with --output FILE");
        MPI_Init(nullptr, nullptr);
        run_and_finalize([&] { tune(options); });
    }
}

} // namespace
} // namespace simx::tune

int main(int argc, char** argv) try {
    simx::tune::perform({argv + 1, argv + argc});
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    std::cerr << std::string("simx-tune: ") + error.what() + "\n";
    return EXIT_FAILURE;
}
