#include "compare.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <stdexcept>

#include "options.hpp"
#include "text.hpp"

namespace simx::bench {
namespace {

// The first series' speed-up over one rival or, if none is named, over the fastest.
std::optional<double> speed_up(const Grid::Line& line, std::optional<size_t> rival = std::nullopt) {
    std::vector<double> rivals;
    for (const auto& [series, time] : line.microseconds)
        if (series != 0 && series == rival.value_or(series)) rivals.push_back(time);
    if (rivals.empty() || !line.microseconds.contains(0)) return std::nullopt;
    return std::ranges::min(rivals) / line.microseconds.at(0);
}

std::string format_ratio(double ratio) {
    return format_fixed(ratio, 2) + "x";
}

void print_cells(std::ostream& out, const Grid& grid) {
    std::vector<std::vector<std::string>> table{{"microseconds per call", "ranks", "size"}};
    table[0].insert(table[0].end(), grid.series.begin(), grid.series.end());
    table[0].emplace_back("speed-up");
    for (const Grid::Line& line : grid.lines) {
        auto& row = table.emplace_back(
            std::vector{line.cell.call(), std::to_string(line.cell.ranks), format_size(line.cell.bytes)});
        for (size_t series = 0; series < grid.series.size(); ++series)
            row.push_back(line.microseconds.contains(series) ? format_fixed(line.microseconds.at(series), 3) : "-");
        const auto ratio = speed_up(line);
        row.push_back(ratio ? format_ratio(*ratio) : "-");
    }

    std::vector<int> widths(table[0].size());
    for (const auto& row : table)
        for (size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max<int>(widths[column], row[column].size());
    for (const auto& row : table) {
        out << std::left << std::setw(widths[0]) << row[0] << std::right;
        for (size_t column = 1; column < row.size(); ++column) out << std::setw(widths[column] + 2) << row[column];
        out << '\n';
    }
}

// The probes say what the machine can do, and would only dilute the collectives' mean.
void print_summary(std::ostream& out, const Grid& grid, std::optional<size_t> rival) {
    std::vector<std::pair<double, CellName>> ratios;
    for (const Grid::Line& line : grid.lines)
        if (const auto ratio = speed_up(line, rival); ratio && !is_probe(line.cell.benchmark))
            ratios.emplace_back(*ratio, line.cell);
    if (ratios.empty()) return;

    double log_sum = 0;
    for (const auto& [ratio, cell] : ratios) log_sum += std::log(ratio);
    const auto [worst, cell] = std::ranges::min(ratios);
    out << grid.series[0] << " over " << (rival ? grid.series[*rival] : "the fastest other") << ": geometric mean "
        << format_ratio(std::exp(log_sum / ratios.size())) << " of " << ratios.size() << " cells; worst "
        << format_ratio(worst) << " in " << cell.call() << ", " << cell.ranks << " ranks, " << format_size(cell.bytes)
        << '\n';
}

} // namespace

void print_comparison(std::ostream& out, const Grid& grid) {
    if (std::ranges::none_of(grid.lines, [](const Grid::Line& line) { return speed_up(line).has_value(); }))
        throw std::runtime_error("'" + grid.series[0] +
                                 "' shares no cell with another label; give each run its own --label");
    print_cells(out, grid);
    out << '\n';
    for (size_t rival = 1; rival < grid.series.size(); ++rival) print_summary(out, grid, rival);
    if (grid.series.size() > 2) print_summary(out, grid, std::nullopt);
}

} // namespace simx::bench
