// Times against sizes, as a picture.
#pragma once

#include <string>

#include "results.hpp"

namespace simx::bench {

// An SVG document with a log-log panel per call and a line per series. Throws if no cell has a size.
std::string draw_svg(const Grid& grid);

} // namespace simx::bench
