#include "sim/table.hpp"

#include <cmath>
#include <iomanip>

#include "bench/text.hpp"

#include "support/text.h"

namespace simx::sim {
namespace {

using Status = Timing::Status;

constexpr int number_width = 11;

std::string times(double ratio) {
    return bench::format_fixed(ratio, 2) + 'x';
}

std::string percent(double ratio) {
    return bench::format_fixed(100 * ratio, 0) + '%';
}

// The speed-ups of simx over one rival, in the cells where both have a time.
class SpeedUps {
  public:
    explicit SpeedUps(std::string (*format)(double) = times) : format_(format) {}

    // Returns the cell's speed-up as text.
    std::string add(const Row& row, const Timing& rival) {
        if (row.simx.status != Status::timed || rival.status != Status::timed || row.simx.seconds == 0 ||
            rival.seconds == 0)
            return "-";
        const double ratio = rival.seconds / row.simx.seconds;
        if (count_++ == 0 || ratio < worst_) {
            worst_ = ratio;
            worst_cell_ = row.cell;
        }
        logarithms_ += std::log(ratio);
        return format_(ratio);
    }
    size_t count() const { return count_; }
    std::string mean() const { return count_ ? format_(std::exp(logarithms_ / double(count_))) : "-"; }
    std::string worst() const { return count_ ? format_(worst_) + ", " + name_of(worst_cell_) : "-"; }

  private:
    std::string (*format_)(double);
    size_t count_ = 0;
    double logarithms_ = 0, worst_ = 0;
    Cell worst_cell_{};
};

std::string text_of(const Timing& timing) {
    constexpr const char* failures[] = {"", "n/a", "wrong", "crashed", "none"};
    return timing.status == Status::timed ? bench::format_fixed(timing.seconds * 1e6, 2) : failures[int(timing.status)];
}

std::string forced_text(const Cell& cell) {
    const auto [algorithm, segment_size, radix] = cell.forced;
    return (algorithm ? simx_algorithm_name(cell.collective, algorithm) : "auto") +
           (segment_size ? " segment=" + size_text(segment_size) : "") +
           (radix ? " radix=" + std::to_string(radix) : "");
}

// The columns that modelled nodes add.
class NodeColumns {
  public:
    static constexpr const char* titles[] = {"reference", "against it", "transfers", "instr.",
                                             "top rank",  "top link",   "link kind"};

    void add(const Row& row, std::vector<std::string>& columns) {
        constexpr const char* link_kinds[link_kind_count] = {"cache", "cache-in", "cache-out", "memory", "package"};
        const Timing reference{Status::timed, std::max(row.flag_tree, row.bound)};
        const Counts& counts = row.simx.counts;
        columns.push_back(reference.seconds > 0 ? text_of(reference) : "-");
        columns.push_back((row.bound > 0 ? of_bound_ : over_flag_tree_).add(row, reference));
        if (row.simx.status != Status::timed) return columns.resize(columns.size() + std::size(titles) - 2, "-");
        columns.insert(columns.end(),
                       {std::to_string(counts.critical_path.transfers),
                        std::to_string(counts.critical_path.instructions), times(counts.ranks.ratio()),
                        times(counts.links.ratio()), counts.links.sum > 0 ? link_kinds[counts.link_kind] : "-"});
    }
    std::string means() const {
        return "over the flag tree: " + over_flag_tree_.mean() + "\nof the bandwidth bound: " + of_bound_.mean() + '\n';
    }

  private:
    SpeedUps over_flag_tree_, of_bound_{percent};
};

void print_line(std::ostream& out, const std::string& collective, const std::vector<std::string>& numbers,
                const std::string& algorithm) {
    out << std::left << std::setw(20) << collective << std::right;
    for (const std::string& number : numbers) out << ' ' << std::setw(number_width - 1) << number;
    out << "  " << algorithm << '\n';
}

} // namespace

void print_heading(std::ostream& out, const Options& options) {
    out << "Simulated times in microseconds: " << options.ranks << " ranks on " << options.nodes() << " nodes of "
        << options.platform << ".\n";
    if (options.node)
        out << "Each node is a model of " << options.node->hardware.name << ", with ranks on " << options.ranks_per_node
            << " of its " << options.node->hardware.cores.size() << " cores.";
    else
        out << "Arithmetic and copies take no time.";
    out << " Results are " << (options.check ? "checked" : "not checked") << ".\n";
    if (!options.node && options.ranks_per_node > 1)
        out << "Within a node, messages over the host's loopback link stand in for shared memory.\n";
    if (options.node && !options.selectors.empty())
        out << "Within a node, the selectors are not charged for distance, contention or memory, so their times are "
               "low.\n";
    out << '\n' << std::flush;
}

void print_table(std::ostream& out, const Options& options, const std::vector<Row>& rows) {
    const std::vector<std::string>& selectors = options.selectors;
    std::vector<std::string> titles{"size", "simx"};
    titles.insert(titles.end(), selectors.begin(), selectors.end());
    if (!selectors.empty()) titles.emplace_back("over best");
    if (options.node) titles.insert(titles.end(), std::begin(NodeColumns::titles), std::end(NodeColumns::titles));
    print_line(out, "collective", titles, "algorithm");

    std::vector<SpeedUps> over(selectors.size());
    SpeedUps over_best;
    NodeColumns node_columns;
    for (const Row& row : rows) {
        std::vector<std::string> numbers{bench::format_size(row.cell.bytes), text_of(row.simx)};
        Timing best{Status::crashed, INFINITY};
        for (size_t i = 0; i < selectors.size(); ++i) {
            const Timing& rival = row.selectors[i];
            numbers.push_back(text_of(rival));
            over[i].add(row, rival);
            if (rival.status == Status::timed && rival.seconds < best.seconds) best = rival;
        }
        if (!selectors.empty()) numbers.push_back(over_best.add(row, best));
        if (options.node) node_columns.add(row, numbers);
        print_line(out, simx_collective_name(row.cell.collective), numbers, forced_text(row.cell));
    }
    if (selectors.empty() && !options.node) return;

    out << "\nSimulated speed-ups of simx, as geometric means over the cells:\n";
    for (size_t i = 0; i < selectors.size(); ++i) {
        out << "over " << selectors[i] << ": " << over[i].mean();
        if (over[i].count() < rows.size()) out << " (in " << over[i].count() << " of " << rows.size() << " cells)";
        out << '\n';
    }
    if (!selectors.empty()) out << "worst cell: " << over_best.worst() << '\n';
    if (options.node) out << node_columns.means();
    if (!selectors.empty()) out << "over the best selector: " << over_best.mean() << '\n';
}

} // namespace simx::sim
