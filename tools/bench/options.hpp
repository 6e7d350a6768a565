// The command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/cell.hpp"

namespace simx::bench {

// Which cells to time: every combination of these lists. An empty list stands for the default.
struct Selection {
    std::vector<std::string> benchmarks{}; // collectives and probes
    std::vector<size_t> sizes{};
    std::vector<Form> forms{};
    std::vector<Buffers> buffers{};
    std::vector<const Datatype*> datatypes{};   // if empty, the first that suits the operation
    std::vector<const Operation*> operations{}; // if empty, the first that suits the datatype
    std::vector<Counts> counts{};
    std::vector<Communicator> communicators{};
    std::vector<std::string> algorithms{};
    std::vector<size_t> segment_sizes{};
    std::vector<size_t> radices{};

    bool forces_anything() const { return !algorithms.empty() || !segment_sizes.empty() || !radices.empty(); }
};

enum class Action { measure, compare, plot, help, version };

struct Options {
    Action action = Action::measure;
    Selection selection;
    bool suite = false;
    bool thread_multiple = false;
    double seconds = 0.05;
    bool csv = false;
    std::optional<std::string> label;
    std::string plot_path;
    std::vector<std::string> files;
};

// Applies the arguments on top of `options`. Throws on any that is wrong.
Options parse_options(std::vector<std::string> arguments, Options options = {});

std::string help_text();

// Whether the name is that of a pseudo-benchmark, which times no collective.
bool is_probe(const std::string& name);

} // namespace simx::bench
