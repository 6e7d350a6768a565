// Results, as rows of output and as a grid of cells by series.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace simx::bench {

// What two runs must share for their times to be comparable.
struct CellName {
    std::string benchmark;
    std::string variant;
    size_t ranks;
    size_t bytes;

    auto operator<=>(const CellName&) const = default;

    // The benchmark and its variant.
    std::string call() const;
};

struct Row {
    std::string label;
    CellName cell;
    std::string algorithm;
    std::optional<double> microseconds; // if absent, the note says why
    std::string note;
};

// A series is a label, together with the algorithm where one was forced. Both axes are in order of first appearance.
struct Grid {
    struct Line {
        CellName cell;
        std::map<size_t, double> microseconds; // by position in `series`; the median if there were several rows
    };

    // Keeps the timed rows of `benchmarks`, or of every benchmark if that is empty. Throws if none is left.
    Grid(const std::vector<Row>& rows, const std::vector<std::string>& benchmarks);

    std::vector<std::string> series;
    std::vector<Line> lines;
};

} // namespace simx::bench
