#include "sim/options.hpp"

#include <getopt.h>

#include <algorithm>
#include <climits>
#include <stdexcept>

#include "bench/text.hpp"
#include "sim/workload.hpp"

namespace simx::sim {
namespace {

using bench::parse_sizes;
using bench::split;
using Names = std::vector<std::string>;
using Text = const std::string&;

constexpr size_t most_ranks = 1 << 20;

std::vector<size_t> numbers_up_to(size_t most, Text list) {
    std::vector<size_t> numbers = parse_sizes(list);
    for (const size_t number : numbers)
        if (number > most) throw std::runtime_error(std::to_string(number) + " is above " + std::to_string(most));
    return numbers;
}

int positive_count(Text text) {
    uint64_t count = 0;
    if (!simx_parse_size(text.c_str(), &count) || count < 1 || count > most_ranks)
        throw std::runtime_error("'" + text + "' is not a number from 1 to " + std::to_string(most_ranks));
    return int(count);
}

// Where the `wanted` names are among the `known` ones.
std::vector<size_t> positions(const Names& wanted, const Names& known) {
    std::vector<size_t> found;
    for (Text name : wanted == Names{"all"} ? known : wanted) {
        found.push_back(std::ranges::find(known, name) - known.begin());
        if (found.back() == known.size())
            throw std::runtime_error("'" + name + "' is not one of " + bench::join(known, ", "));
    }
    return found;
}

void set_collectives(Options& options, Text list) {
    const std::vector<simx_collective> known = simulated_collectives();
    Names names(known.size());
    std::ranges::transform(known, names.begin(), simx_collective_name);
    options.collectives.clear();
    for (const size_t i : positions(split(list, ','), names)) options.collectives.push_back(known[i]);
}

void set_selectors(Options& options, Text list) {
    const Names known = Options().selectors;
    options.selectors.clear();
    if (list == "none") return;
    for (const size_t i : positions(split(list, ','), known)) options.selectors.push_back(known[i]);
}

Unit unit_named(Text name, const Names& known) {
    const std::vector<size_t> found = positions({name}, known);
    if (found.size() > 1) throw std::runtime_error("it takes only one of " + bench::join(known, ", "));
    return Unit(found[0]);
}

struct Option {
    const char *name, *argument, *help;
    void (*apply)(Options&, Text);
};

constexpr Option all_options[] = {
    {"ranks", "N", "how many ranks to simulate", [](Options& o, Text n) { o.ranks = positive_count(n); }},
    {"ranks-per-node", "N", "consecutive ranks on each host (1, or one for each core of --node)",
     [](Options& o, Text n) { o.ranks_per_node = positive_count(n); }},
    {"platform", "FILE", "a SimGrid platform, or the built-in fat-tree or tcp (fat-tree)",
     [](Options& o, Text name) { o.platform = name; }},
    {"node", "NODE", "model the inside of each node: epyc, xeon or an hwloc synthetic topology",
     [](Options& o, Text name) { o.node = {Hardware::named(name)}; }},
    {"map-by", "UNIT", "deal a node's ranks out by core, l3cache, numa or package (core)",
     [](Options& o, Text name) { o.map_by = unit_named(name, {"core", "l3cache", "numa", "package"}); }},
    {"bind-to", "UNIT", "bind each rank to its core, l3cache, numa or package, or to none (core)",
     [](Options& o, Text name) { o.bind_to = unit_named(name, {"core", "l3cache", "numa", "package", "none"}); }},
    {"warm-ups", "N", "calls on modelled nodes before the timed ones (up to 400, fewer if they are long)",
     [](Options& o, Text n) { o.warm_ups = positive_count(n); }},
    {"collectives", "LIST", "what to simulate (allreduce,bcast,allgather,alltoall, and barrier with --node)",
     set_collectives},
    {"sizes", "SIZES", "multiples of 8 bytes (8:2MiB:8 and with --node 8MiB, or 8:32k:8 for a block per rank)",
     [](Options& o, Text list) { o.sizes = parse_sizes(list); }},
    {"algorithm", "LIST", "simx algorithms to force (auto)",
     [](Options& o, Text list) { o.algorithms = split(list, ','); }},
    {"segment-size", "SIZES", "simx segment sizes to force",
     [](Options& o, Text list) { o.segment_sizes = numbers_up_to(SIMX_MAX_SEGMENT, list); }},
    {"radix", "SIZES", "simx radices to force",
     [](Options& o, Text list) { o.radices = numbers_up_to(SIMX_MAX_RADIX, list); }},
    {"rules", "FILE", "a simx rules file", [](Options& o, Text path) { o.rules_file = path; }},
    {"selectors", "LIST", "what to compare with, or none (ompi,mpich,mvapich2,impi)", set_selectors},
    {"no-check", "", "let all ranks share their buffers, and check no results",
     [](Options& o, Text) { o.check = false; }},
    {"trace", "PREFIX", "write Paje traces of all messages to PREFIX.simx, PREFIX.ompi, ...",
     [](Options& o, Text prefix) { o.trace_prefix = prefix; }},
    {"cfg", "NAME:VALUE", "a SimGrid setting; may be repeated",
     [](Options& o, Text setting) { o.simgrid_settings.push_back(setting); }},
    {"help", "", "print this text", [](Options& o, Text) { o.help = true; }},
    {"version", "", "print the version", [](Options& o, Text) { o.version = true; }},
};

std::vector<size_t> sizes_for(const Options& options, simx_collective collective) {
    if (collective == simx_barrier) return {0};
    const bool blocks = has_blocks(collective);
    const char* const usual = blocks ? "8:32k:8" : options.node ? "8:2MiB:8,8MiB" : "8:2MiB:8"; // beyond the caches
    auto sizes = options.sizes.empty() ? parse_sizes(usual) : options.sizes;
    for (const size_t size : sizes) {
        if (size % sizeof(double) != 0)
            throw std::runtime_error("--sizes: " + std::to_string(size) + " is not a multiple of 8");
        if (size > size_t(INT_MAX / (blocks ? options.ranks : 1)))
            throw std::runtime_error("--sizes: " + bench::format_size(size) + " makes a buffer of 2 GiB or more");
    }
    return sizes;
}

std::vector<simx_forced> variants_for(const Options& options, simx_collective collective) try {
    Names names{"auto"};
    while (const char* name = simx_algorithm_name(collective, int(names.size()))) names.emplace_back(name);
    std::vector<simx_forced> variants;
    for (const size_t position : positions(options.algorithms, names)) {
        const int algorithm = int(position);
        const auto values = [&](const std::vector<size_t>& given, auto has_option) {
            const bool counts = !given.empty() && (algorithm == SIMX_AUTO || has_option(collective, algorithm));
            return counts ? given : std::vector<size_t>{SIMX_AUTO};
        };
        for (const size_t segment : values(options.segment_sizes, simx_algorithm_has_segment_size))
            for (const size_t radix : values(options.radices, simx_algorithm_has_radix))
                variants.push_back({algorithm, int(segment), int(radix)});
    }
    return variants;
} catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string("--algorithm for ") + simx_collective_name(collective) + ": " + error.what());
}

void seat_on_node(Options& options, NodeModel& node) {
    const int cores = int(node.hardware.cores.size());
    if (options.ranks_per_node > cores)
        throw std::runtime_error("--ranks-per-node: " + std::to_string(options.ranks_per_node) + " is more than the " +
                                 std::to_string(cores) + " cores of " + node.hardware.name);
    options.ranks_per_node = std::min(options.ranks, options.ranks_per_node ? options.ranks_per_node : cores);
    node.seats = seat_ranks(node.hardware, options.ranks_per_node, options.map_by.value_or(Unit::core),
                            options.bind_to.value_or(Unit::core));
}

// Sets the defaults that depend on other options.
void complete(Options& options) {
    if (options.ranks == 0) throw std::runtime_error("--ranks is missing; see --help");
    if (options.collectives.empty()) {
        options.collectives = {simx_allreduce, simx_bcast, simx_allgather, simx_alltoall};
        if (options.node) options.collectives.insert(options.collectives.begin(), simx_barrier);
    }
    if (options.node) return seat_on_node(options, *options.node);
    if (options.map_by || options.bind_to || options.warm_ups)
        throw std::runtime_error("--map-by, --bind-to and --warm-ups need --node");
    options.ranks_per_node = std::max(options.ranks_per_node, 1);
}

} // namespace

std::vector<Cell> Options::cells() const {
    std::vector<Cell> all;
    for (const simx_collective collective : collectives)
        for (const size_t bytes : sizes_for(*this, collective))
            for (const simx_forced& forced : variants_for(*this, collective))
                all.push_back({collective, bytes, forced});
    return all;
}

Options parse_options(int argc, char** argv) {
    std::vector<option> table;
    for (const Option& entry : all_options) table.push_back({entry.name, *entry.argument != '\0', nullptr, 0});
    table.emplace_back();

    Options options;
    // Each option starts a word, since none is a letter and the first other word ends them.
    for (int word = optind, index = 0, code = 0; (code = getopt_long(argc, argv, "+:", table.data(), &index)) != -1;
         word = optind) {
        if (code == ':') throw std::runtime_error(std::string(argv[word]) + " needs a value; see --help");
        if (code == '?') throw std::runtime_error(std::string("unknown option '") + argv[word] + "'; see --help");
        try {
            all_options[index].apply(options, optarg ? optarg : "");
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(std::string("--") + all_options[index].name + ": " + error.what());
        }
    }
    if (optind < argc) throw std::runtime_error(std::string("unexpected argument '") + argv[optind] + "'; see --help");
    if (!options.help && !options.version) complete(options);
    return options;
}

std::string help_text() {
    std::string text =
        "Usage: simx-sim --ranks N [OPTION]...\n"
        "Simulate simx's collectives with SimGrid, beside its models of four MPI libraries.\n\n";
    for (const Option& entry : all_options) {
        std::string usage = std::string("  --") + entry.name + ' ' + entry.argument;
        usage.resize(24, ' ');
        text += usage + entry.help + '\n';
    }
    return text +
           "\nDefaults are in parentheses. Commas separate the names of a LIST, which may also be all, and the\n"
           "numbers (512, 64k, 1MiB) and ranges (FIRST:LAST[:FACTOR]) of SIZES.\n";
}

} // namespace simx::sim
