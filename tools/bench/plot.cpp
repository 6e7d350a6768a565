#include "plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <sstream>
#include <stdexcept>

#include "text.hpp"

namespace simx::bench {
namespace {

// In pixels. A panel is a frame with margins, above its legend.
constexpr int frame_width = 400;
constexpr int frame_height = 250;
constexpr int left_margin = 75;
constexpr int top_margin = 40;
constexpr int legend_top = frame_height + 58;
constexpr int legend_line = 17;
constexpr int panel_width = left_margin + frame_width + 35;
constexpr int most_size_ticks = 8;

using Curve = std::map<size_t, double>; // microseconds by bytes

struct Panel {
    std::string title;
    std::map<size_t, Curve> curves; // by series
};

// A logarithmic axis between whole powers of its base.
struct Axis {
    Axis(const std::set<double>& values, double base, double pixels)
        : base(base),
          pixels(pixels),
          first(std::floor(power(*values.begin()))),
          last(std::max<int>(first + 1, std::ceil(power(*values.rbegin())))) {}

    double power(double value) const { return std::log2(value) / std::log2(base); }
    double position(double value) const { return (power(value) - first) / (last - first) * pixels; }

    double base;
    double pixels;
    int first;
    int last;
};

std::vector<Panel> panels_of(const Grid& grid) {
    std::vector<Panel> panels;
    for (const auto& [cell, times] : grid.lines) {
        if (cell.bytes == 0) continue;
        const std::string title =
            cell.call() + ", " + std::to_string(cell.ranks) + (cell.ranks == 1 ? " rank" : " ranks");
        auto panel = std::ranges::find(panels, title, &Panel::title);
        if (panel == panels.end()) panel = panels.insert(panel, {title, {}});
        for (const auto& [series, time] : times) panel->curves[series][cell.bytes] = time;
    }
    return panels;
}

void draw_text(std::ostream& svg, double x, double y, std::string_view text, std::string_view attributes) {
    svg << "<text x='" << x << "' y='" << y << "' " << attributes << '>';
    for (const char c : text)
        if (c == '<' || c == '>' || c == '&')
            svg << "&#" << static_cast<int>(c) << ';';
        else
            svg << c;
    svg << "</text>\n";
}

void draw_rule(std::ostream& svg, double x1, double y1, double x2, double y2, std::string_view attributes) {
    svg << "<path d='M" << x1 << ' ' << y1 << 'L' << x2 << ' ' << y2 << "' " << attributes << "/>\n";
}

void draw_axes(std::ostream& svg, const Axis& sizes, const Axis& times) {
    constexpr std::string_view faint = "stroke='#ddd'";
    const int step = (sizes.last - sizes.first) / most_size_ticks + 1;
    for (int power = sizes.first; power <= std::min(sizes.last, 63); power += step) {
        const size_t bytes = size_t{1} << power;
        const double x = sizes.position(bytes);
        draw_rule(svg, x, 0, x, frame_height, faint);
        draw_text(svg, x, frame_height + 17, format_size(bytes), "text-anchor='middle'");
    }
    for (int power = times.first; power <= times.last; ++power) {
        const double time = std::pow(10, power);
        const double y = frame_height - times.position(time);
        draw_rule(svg, 0, y, frame_width, y, faint);
        draw_text(svg, -6, y + 4, format_fixed(time, std::max(0, -power)), "text-anchor='end'");
    }
    svg << "<rect width='" << frame_width << "' height='" << frame_height << "' fill='none' stroke='#666'/>\n";
    draw_text(svg, frame_width / 2.0, frame_height + 36, "block size", "text-anchor='middle'");
    draw_text(svg, -frame_height / 2.0, -56, "microseconds per call", "text-anchor='middle' transform='rotate(-90)'");
}

// A series looks the same in every panel. Dashes tell apart those that share a colour.
const char* color_of(size_t series) {
    constexpr std::array colors{"#c62828", "#1565c0", "#2e7d32", "#ef8f00", "#7b1fa2", "#00a3b4", "#6d4c41", "#777777"};
    return colors[series % colors.size()];
}

std::string stroke_of(size_t series) {
    constexpr std::array dashes{"none", "7 3", "2 3"};
    return std::string("fill='none' stroke-width='2' stroke='") + color_of(series) + "' stroke-dasharray='" +
           dashes[series / 8 % dashes.size()] + "'";
}

void draw_curve(std::ostream& svg, size_t series, const Curve& curve, const Axis& sizes, const Axis& times) {
    std::ostringstream points;
    for (const auto& [bytes, time] : curve) {
        const double x = sizes.position(bytes);
        const double y = frame_height - times.position(time);
        points << x << ',' << y << ' ';
        svg << "<circle cx='" << x << "' cy='" << y << "' r='2.5' fill='" << color_of(series) << "'/>\n";
    }
    svg << "<polyline points='" << points.str() << "' " << stroke_of(series) << "/>\n";
}

void draw_panel(std::ostream& svg, const Panel& panel, const std::vector<std::string>& names) {
    std::set<double> all_sizes;
    std::set<double> all_times;
    for (const auto& [series, curve] : panel.curves)
        for (const auto& [bytes, time] : curve) {
            all_sizes.insert(bytes);
            all_times.insert(time);
        }
    const Axis sizes(all_sizes, 2, frame_width);
    const Axis times(all_times, 10, frame_height);

    draw_text(svg, 0, -12, panel.title, "font-size='14' font-weight='bold'");
    draw_axes(svg, sizes, times);
    int y = legend_top;
    for (const auto& [series, curve] : panel.curves) {
        draw_curve(svg, series, curve, sizes, times);
        draw_rule(svg, 0, y - 4, 28, y - 4, stroke_of(series));
        draw_text(svg, 36, y, names[series], "");
        y += legend_line;
    }
}

} // namespace

std::string draw_svg(const Grid& grid) {
    const std::vector<Panel> panels = panels_of(grid);
    if (panels.empty()) throw std::runtime_error("no cell has a size to plot; barrier and init have none");
    size_t most_curves = 0;
    for (const Panel& panel : panels) most_curves = std::max(most_curves, panel.curves.size());
    const size_t panel_height = top_margin + legend_top + most_curves * legend_line;
    const size_t columns = std::min<size_t>(panels.size(), 2);
    const size_t width = columns * panel_width;
    const size_t height = (panels.size() + columns - 1) / columns * panel_height;

    std::ostringstream svg;
    svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height << "' viewBox='0 0 "
        << width << ' ' << height << "' font-family='sans-serif' font-size='12'>\n"
        << "<rect width='100%' height='100%' fill='white'/>\n";
    for (size_t i = 0; i < panels.size(); ++i) {
        svg << "<g transform='translate(" << i % columns * panel_width + left_margin << ' '
            << i / columns * panel_height + top_margin << ")'>\n";
        draw_panel(svg, panels[i], grid.series);
        svg << "</g>\n";
    }
    svg << "</svg>\n";
    return svg.str();
}

} // namespace simx::bench
