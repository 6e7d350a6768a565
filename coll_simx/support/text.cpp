#include "support/text.h"

namespace simx {

std::string size_text(uint64_t size) {
    constexpr const char* units[] = {"", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (; size > 1024 && size % 1024 == 0 && unit + 1 < std::size(units); ++unit) size /= 1024;
    if (size == 1024 && unit > 0 && unit + 1 < std::size(units)) return std::string("1") + units[unit + 1];
    return std::to_string(size) + units[unit];
}

std::string decimal_text(uint64_t count, uint64_t unit, int places) {
    uint64_t scale = 1;
    for (int place = 0; place < places; ++place) scale *= 10;
    __extension__ const auto scaled = uint64_t((static_cast<unsigned __int128>(count) * scale + unit / 2) / unit);
    return std::to_string(scaled / scale) +
           (places ? std::to_string(scale + scaled % scale).replace(0, 1, 1, '.') : "");
}

std::string ranks_text(std::span<const int> ranks) {
    constexpr size_t longest = 200;
    std::string list;
    for (size_t first = 0, last = 0; first < ranks.size(); first = ++last) {
        if (list.size() > longest) {
            list += " and " + std::to_string(ranks.size() - first) + " more";
            break;
        }
        while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) ++last;
        append_listed(list, std::to_string(ranks[first]) + (last > first ? '-' + std::to_string(ranks[last]) : ""));
    }
    return (ranks.size() == 1 ? "rank " : "ranks ") + list;
}

} // namespace simx
