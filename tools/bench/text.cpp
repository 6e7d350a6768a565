#include "text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <iomanip>
#include <locale>
#include <map>
#include <sstream>
#include <stdexcept>

namespace simx::bench {
namespace {

constexpr size_t largest_size = size_t{1} << 30; // so that a count fits an int

size_t parse_size(const std::string& text) {
    static const std::map<std::string, int> shifts{{"", 0},     {"b", 0},   {"k", 10},  {"kb", 10},
                                                   {"kib", 10}, {"m", 20},  {"mb", 20}, {"mib", 20},
                                                   {"g", 30},   {"gb", 30}, {"gib", 30}};
    size_t number = 0;
    const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    std::string unit = rest;
    std::ranges::transform(unit, unit.begin(), [](unsigned char c) { return std::tolower(c); });
    const auto shift = shifts.find(unit);
    if (error == std::errc::invalid_argument || shift == shifts.end())
        throw std::runtime_error("'" + text + "' is not a whole number such as 512, 64k or 1MiB");
    if (number == 0 || number > largest_size >> shift->second)
        throw std::runtime_error("'" + text + "' is not between 1 and " + format_size(largest_size));
    return number << shift->second;
}

} // namespace

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (const char c : text)
        if (c == separator)
            parts.emplace_back();
        else
            parts.back() += c;
    return parts;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
    std::string text;
    for (const std::string& word : words)
        if (!word.empty()) text.append(text.empty() ? "" : separator).append(word);
    return text;
}

std::vector<size_t> pick(const std::string& list, const std::vector<std::string>& names, size_t in_all) {
    std::vector<size_t> positions;
    for (const std::string& word : split(list, ',')) {
        const auto found = std::ranges::find(names, word);
        if (found != names.end())
            positions.push_back(found - names.begin());
        else if (word == "all")
            for (size_t position = 0; position < in_all; ++position) positions.push_back(position);
        else
            throw std::runtime_error("'" + word + "' is not one of " + join(names, ", ") + ", all");
    }
    return positions;
}

std::optional<double> parse_positive(std::string_view text) {
    double value = 0;
    const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (rest != text.data() + text.size() || !std::isfinite(value) || value <= 0) return std::nullopt;
    return value;
}

double parse_seconds(const std::string& text) {
    const auto seconds = parse_positive(text);
    if (!seconds) throw std::runtime_error("'" + text + "' is not a number above 0");
    return *seconds;
}

std::vector<size_t> parse_sizes(std::string_view text) {
    std::vector<size_t> sizes;
    for (const std::string& item : split(text, ',')) {
        const auto parts = split(item, ':');
        const size_t first = parse_size(parts[0]);
        const size_t last = parts.size() > 1 ? parse_size(parts[1]) : first;
        const size_t factor = parts.size() > 2 ? parse_size(parts[2]) : 2;
        if (parts.size() > 3 || last < first || factor < 2)
            throw std::runtime_error("'" + item + "' is not a rising range FIRST:LAST or FIRST:LAST:FACTOR");
        for (size_t size = first; size <= last; size *= factor) sizes.push_back(size);
    }
    return sizes;
}

std::string format_size(size_t bytes) {
    constexpr std::array units{" B", " KiB", " MiB", " GiB"};
    size_t unit = 0;
    for (; bytes != 0 && bytes % 1024 == 0 && unit + 1 < units.size(); ++unit) bytes /= 1024;
    return std::to_string(bytes) + units[unit];
}

std::string format_fixed(double value, int decimals) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(decimals) << value;
    return text.str();
}

bool is_printable(std::string_view text) {
    const std::u8string bytes(text.begin(), text.end());
    const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
    std::mbstate_t state{};
    const size_t valid = utf8.length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size());
    return valid == bytes.size() && std::ranges::none_of(bytes, [](char8_t c) { return std::iscntrl(c); });
}

} // namespace simx::bench
