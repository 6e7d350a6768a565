#include "sim/node/seating.hpp"

#include <random>

namespace simx::sim {
namespace {

// The cores of each unit.
std::vector<std::vector<int>> divide(const Hardware& hardware, Unit unit) {
    std::vector<std::vector<int>> units;
    for (int core = 0; core < std::ssize(hardware.cores); ++core) {
        const simx_domains domains = hardware.cores[core];
        const int numbers[] = {core, domains.cache, domains.numa, domains.package, 0};
        units.resize(numbers[int(unit)] + 1);
        units.back().push_back(core);
    }
    return units;
}

simx_domains common_domains(const Hardware& hardware, const std::vector<int>& cores) {
    const simx_domains first = hardware.cores[cores.front()], last = hardware.cores[cores.back()];
    const auto common = [](int16_t one, int16_t other) { return one == other ? one : int16_t(-1); };
    return {common(first.package, last.package), common(first.numa, last.numa), common(first.cache, last.cache)};
}

} // namespace

std::vector<Seat> seat_ranks(const Hardware& hardware, int ranks, Unit map_by, Unit bind_to) {
    // What becomes of a rank that is mapped to each core. std::shuffle would differ between libraries.
    std::vector<Seat> outcomes(hardware.cores.size());
    std::mt19937 dice;
    for (const std::vector<int>& cores : divide(hardware, bind_to)) {
        for (size_t i = 0; i < cores.size(); ++i) {
            outcomes[cores[i]] = {cores[i], common_domains(hardware, cores)};
            std::swap(outcomes[cores[i]], outcomes[cores[dice() % (i + 1)]]);
        }
    }

    std::vector<Seat> seats;
    const std::vector<std::vector<int>> units = divide(hardware, map_by);
    for (size_t turn = 0; std::ssize(seats) < ranks; ++turn)
        for (const std::vector<int>& cores : units)
            if (turn < cores.size() && std::ssize(seats) < ranks) seats.push_back(outcomes[cores[turn]]);
    return seats;
}

} // namespace simx::sim
