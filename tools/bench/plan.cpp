#include "plan.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "measure/world.hpp"
#include "text.hpp"

namespace simx::bench {
namespace {

constexpr std::string_view default_collectives = "allreduce,bcast,allgather,alltoall";
constexpr std::string_view default_sizes = "8:16MiB:8";
constexpr std::string_view suite_sizes = "64,16k,1MiB";
constexpr std::string_view suite_lines[]{
    "--collectives init,pingpong,limits",
    "--collectives all --forms all",
    "--collectives all --buffers in_place",
    "--collectives allreduce --datatypes all",
    "--collectives allreduce --operations all",
    "--collectives allreduce,reduce --datatypes contiguous,vector --operations user,user_ordered",
    "--collectives bcast,allgather,alltoall --datatypes contiguous,vector",
    "--collectives alltoallw --datatypes subarray",
    "--collectives all --counts skewed,sparse",
    "--collectives allreduce,bcast,alltoall,barrier --communicators all",
};

template <class T>
void narrow(std::vector<T>& values, const std::vector<T>& wanted) {
    if (!wanted.empty()) std::erase_if(values, [&](const T& value) { return std::ranges::count(wanted, value) == 0; });
}

std::vector<Selection> selections_of(Options options) {
    Selection& selection = options.selection;
    if (selection.sizes.empty()) selection.sizes = parse_sizes(options.suite ? suite_sizes : default_sizes);
    if (!options.suite) {
        if (selection.benchmarks.empty()) selection.benchmarks = split(default_collectives, ',');
        return {selection};
    }
    std::vector<Selection> selections;
    for (const std::string_view line : suite_lines) {
        Selection& part = selections.emplace_back(parse_options(split(line, ' '), options).selection);
        narrow(part.benchmarks, selection.benchmarks);
        narrow(part.forms, selection.forms);
    }
    return selections;
}

// Replaces each cell with one for each value. No values leave the cells as they are.
template <class Values, class Set>
void vary(std::vector<Cell>& cells, const Values& values, Set set) {
    if (values.empty()) return;
    std::vector<Cell> varied;
    for (const Cell& cell : cells)
        for (const auto& value : values) set(varied.emplace_back(cell), value);
    cells = std::move(varied);
}

// Whichever of datatype and operation the user left open follows the other.
void match_type_and_operation(Cell& cell, const Selection& selection) {
    if (!cell.collective->reduces()) return;
    if (selection.datatypes.empty())
        cell.datatype =
            &*std::ranges::find_if(datatypes(), [&](const Datatype& type) { return cell.operation->takes(type); });
    const auto suited =
        std::ranges::find_if(operations(), [&](const Operation& op) { return op.takes(*cell.datatype); });
    if (selection.operations.empty() && suited != operations().end()) cell.operation = &*suited;
}

class Planner {
  public:
    Planner(const Options& options, const Controls* controls) : options_(options), controls_(controls) {}

    std::vector<Job> plan() {
        for (const Selection& selection : selections_of(options_))
            for (const std::string& name : selection.benchmarks)
                if (is_probe(name))
                    add_probes(name, selection.sizes);
                else
                    add_cells(*std::ranges::find(collectives(), name, &Collective::name), selection);
        for (const std::string& name : options_.selection.algorithms)
            if (name != "all" && !known_algorithms_.contains(name))
                throw std::runtime_error("--algorithm: '" + name + "' is not one of " +
                                         join({known_algorithms_.begin(), known_algorithms_.end()}, ", ") + ", all");
        if (jobs_.empty())
            throw std::runtime_error("no combination of these options is a legal call in this MPI library");
        return jobs_;
    }

  private:
    void add(const std::string& benchmark, const std::string& variant, size_t bytes, const std::string& algorithm,
             const std::variant<Cell, Probe>& work) {
        const CellName name{benchmark, join({variant, options_.thread_multiple ? "thread_multiple" : ""}, " "),
                            static_cast<size_t>(size_of(MPI_COMM_WORLD)), bytes};
        if (planned_.emplace(name, algorithm).second) jobs_.push_back({name, algorithm, work});
    }

    void add_probes(const std::string& name, const std::vector<size_t>& sizes) {
        const auto add_probe = [&](Probe::Kind kind, const char* variant, size_t bytes) {
            add(name, variant, bytes, "", Probe{kind, bytes});
        };
        if (name == "init") add_probe(Probe::init, "", 0);
        if (name == "limits") add_probe(Probe::cache_line, "cache_line", 0);
        for (const size_t bytes : sizes) {
            if (name == "pingpong") add_probe(Probe::pingpong, "", bytes);
            if (name == "limits") add_probe(Probe::memcpy, "memcpy", bytes);
        }
    }

    std::vector<std::string> algorithms_for(const Collective& collective, const std::vector<std::string>& wanted) {
        if (wanted.empty()) return {};
        std::vector<std::string> names = controls_->algorithms(collective);
        known_algorithms_.insert(names.begin(), names.end());
        if (std::ranges::count(wanted, "all") == 0) return wanted;
        // "none" hands the call to another component, so it is timed only by name.
        if (std::ranges::count(wanted, "none") == 0) std::erase(names, "none");
        return names;
    }

    // Otherwise the same call would be timed under several names.
    void drop_unused_options(Cell& cell) const {
        auto& [algorithm, segment_size, radix] = cell.choice;
        if (!algorithm || algorithm == "auto") return;
        if (!controls_->has_option(*cell.collective, *algorithm, "segment_size")) segment_size.reset();
        if (!controls_->has_option(*cell.collective, *algorithm, "radix")) radix.reset();
    }

    void add_cells(const Collective& collective, const Selection& selection) {
        std::vector<Cell> cells{{&collective, 0}};
        vary(cells, selection.forms, [](Cell& cell, Form form) { cell.form = form; });
        vary(cells, selection.buffers, [](Cell& cell, Buffers buffers) { cell.buffers = buffers; });
        vary(cells, selection.datatypes, [](Cell& cell, const Datatype* type) { cell.datatype = type; });
        vary(cells, selection.operations, [](Cell& cell, const Operation* op) { cell.operation = op; });
        vary(cells, selection.counts, [](Cell& cell, Counts counts) { cell.counts = counts; });
        vary(cells, selection.communicators, [](Cell& cell, Communicator kind) { cell.communicator = kind; });
        vary(cells, selection.sizes, [](Cell& cell, size_t bytes) { cell.bytes = bytes; });
        vary(cells, algorithms_for(collective, selection.algorithms),
             [](Cell& cell, const std::string& name) { cell.choice.algorithm = name; });
        vary(cells, selection.segment_sizes, [](Cell& cell, size_t bytes) { cell.choice.segment_size = bytes; });
        vary(cells, selection.radices, [](Cell& cell, size_t radix) { cell.choice.radix = radix; });
        for (Cell& cell : cells) {
            match_type_and_operation(cell, selection);
            cell = cell.normalized();
            drop_unused_options(cell);
            if (cell.is_legal() && (!controls_ || controls_->can_force(cell)))
                add(std::string(collective.name), cell.variant(), cell.bytes, cell.choice.description(), cell);
        }
    }

    const Options& options_;
    const Controls* controls_;
    std::vector<Job> jobs_;
    std::set<std::pair<CellName, std::string>> planned_;
    std::set<std::string> known_algorithms_;
};

} // namespace

std::vector<Job> plan_jobs(const Options& options, const Controls* controls) {
    return Planner(options, controls).plan();
}

} // namespace simx::bench
