#include "options.hpp"

#include <algorithm>
#include <stdexcept>

#include "command_line.hpp"
#include "text.hpp"

namespace simx::bench {
namespace {

using Names = std::vector<std::string>;
using Text = const std::string&;

const Names& probe_names() {
    static const Names names{"pingpong", "init", "limits"};
    return names;
}

template <class Entry>
Names names_of(std::span<const Entry> table) {
    Names names;
    for (const Entry& entry : table) names.emplace_back(entry.name);
    return names;
}

template <class Enum>
void pick_enumerators(std::vector<Enum>& picked, Text list, std::span<const std::string_view> names) {
    picked.clear();
    for (const size_t position : pick(list, {names.begin(), names.end()}, names.size()))
        picked.push_back(static_cast<Enum>(position));
}

template <class Entry>
std::vector<const Entry*> pick_entries(Text list, std::span<const Entry> table) {
    std::vector<const Entry*> picked;
    for (const size_t position : pick(list, names_of(table), table.size())) picked.push_back(&table[position]);
    return picked;
}

Names pick_benchmarks(Text list) {
    Names names = names_of(collectives());
    names.insert(names.end(), probe_names().begin(), probe_names().end());
    Names picked;
    for (const size_t position : pick(list, names, collectives().size())) picked.push_back(names[position]);
    return picked;
}

void set_action(Options& options, Action action) {
    if (options.action == Action::compare || options.action == Action::plot)
        if (action == Action::compare || action == Action::plot)
            throw std::runtime_error("give only one of --compare and --plot");
    options.action = std::max(options.action, action);
}

constexpr Option<Options> all_options[]{
    {"collectives", "LIST", "collectives by name, or pingpong, init, limits (allreduce,bcast,allgather,alltoall)",
     [](Options& o, Text list) { o.selection.benchmarks = pick_benchmarks(list); }},
    {"sizes", "SIZES", "bytes per block (8:16MiB:8)",
     [](Options& o, Text list) { o.selection.sizes = parse_sizes(list); }},
    {"forms", "LIST", "blocking, nonblocking, persistent (blocking)",
     [](Options& o, Text list) { pick_enumerators(o.selection.forms, list, form_names); }},
    {"buffers", "LIST", "separate, in_place (separate)",
     [](Options& o, Text list) { pick_enumerators(o.selection.buffers, list, buffers_names); }},
    {"datatypes", "LIST", "int, real8, double_int and so on, or contiguous, vector, subarray (double)",
     [](Options& o, Text list) { o.selection.datatypes = pick_entries(list, datatypes()); }},
    {"operations", "LIST", "sum, max, maxloc and so on, or user, user_ordered (sum)",
     [](Options& o, Text list) { o.selection.operations = pick_entries(list, operations()); }},
    {"counts", "LIST", "even, skewed, sparse, for the v and w calls (even)",
     [](Options& o, Text list) { pick_enumerators(o.selection.counts, list, counts_names); }},
    {"communicators", "LIST", "world, split, self, fresh (world)",
     [](Options& o, Text list) { pick_enumerators(o.selection.communicators, list, communicator_names); }},
    {"thread-multiple", "", "start MPI with MPI_THREAD_MULTIPLE", [](Options& o, Text) { o.thread_multiple = true; }},
    {"algorithm", "LIST", "simx algorithms to force",
     [](Options& o, Text list) { o.selection.algorithms = split(list, ','); }},
    {"segment-size", "SIZES", "simx segment sizes to force",
     [](Options& o, Text list) { o.selection.segment_sizes = parse_sizes(list); }},
    {"radix", "SIZES", "simx radices to force", [](Options& o, Text list) { o.selection.radices = parse_sizes(list); }},
    {"suite", "variants", "a fixed selection of all variants, at three sizes",
     [](Options& o, Text name) {
         if (name != "variants") throw std::runtime_error("'" + name + "' is not a suite; there is only variants");
         o.suite = true;
     }},
    {"seconds", "S", "time to spend on a cell (0.05)",
     [](Options& o, Text number) { o.seconds = parse_seconds(number); }},
    {"csv", "", "print CSV instead of a table", [](Options& o, Text) { o.csv = true; }},
    {"label", "TEXT", "the name of this run (the MPI library's name)",
     [](Options& o, Text label) {
         if (label.empty() || !is_printable(label)) throw std::runtime_error("a label is one line of UTF-8 text");
         o.label = label;
     }},
    {"compare", "", "print CSV files side by side, with the first label's speed-ups",
     [](Options& o, Text) { set_action(o, Action::compare); }},
    {"plot", "OUT.svg", "draw CSV files",
     [](Options& o, Text path) {
         // Otherwise a forgotten name would have the first CSV file overwritten.
         if (!path.ends_with(".svg")) throw std::runtime_error("'" + path + "' does not end in .svg");
         set_action(o, Action::plot);
         o.plot_path = path;
     }},
    {"help", "", "print this text", [](Options& o, Text) { set_action(o, Action::help); }},
    {"version", "", "print the version", [](Options& o, Text) { set_action(o, Action::version); }},
};

void check_files(const Options& options) {
    if (options.action == Action::measure && !options.files.empty())
        throw std::runtime_error("unexpected argument '" + options.files[0] + "'; see --help");
    if ((options.action == Action::compare || options.action == Action::plot) && options.files.empty())
        throw std::runtime_error("name at least one CSV file");
}

} // namespace

Options parse_options(std::vector<std::string> arguments, Options options) {
    options.files = apply_options<Options>(all_options, std::move(arguments), options);
    check_files(options);
    return options;
}

std::string help_text() {
    return "Usage: mpirun simx-bench [OPTION]...\n"
           "  or:  simx-bench --compare [--collectives LIST] FILE.csv...\n"
           "  or:  simx-bench --plot OUT.svg [--collectives LIST] FILE.csv...\n"
           "Time MPI collectives and verify their results.\n\n" +
           describe_options<Options>(all_options) +
           "\nA LIST is names with commas between them, or all. SIZES are numbers such as 512, 64k or 1MiB and ranges\n"
           "FIRST:LAST[:FACTOR], with commas between them. Every combination that is legal MPI is timed.\n";
}

bool is_probe(const std::string& name) {
    return std::ranges::count(probe_names(), name) != 0;
}

} // namespace simx::bench
