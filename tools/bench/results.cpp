#include "results.hpp"

#include <algorithm>
#include <stdexcept>

#include "measure/timing.hpp"
#include "text.hpp"

namespace simx::bench {

std::string CellName::call() const {
    return join({benchmark, variant}, " ");
}

Grid::Grid(const std::vector<Row>& rows, const std::vector<std::string>& benchmarks) {
    std::map<CellName, std::map<size_t, std::vector<double>>> samples;
    for (const Row& row : rows) {
        if (!row.microseconds || (!benchmarks.empty() && std::ranges::count(benchmarks, row.cell.benchmark) == 0))
            continue;
        const std::string name = join({row.label, row.algorithm == "auto" ? "" : row.algorithm}, "/");
        const size_t position = std::ranges::find(series, name) - series.begin();
        if (position == series.size()) series.push_back(name);
        if (!samples.contains(row.cell)) lines.push_back({row.cell, {}});
        samples[row.cell][position].push_back(*row.microseconds);
    }
    if (lines.empty()) throw std::runtime_error(join({"the files hold no times", join(benchmarks, ", ")}, " for "));
    for (Line& line : lines)
        for (const auto& [position, times] : samples[line.cell]) line.microseconds[position] = median(times);
}

} // namespace simx::bench
