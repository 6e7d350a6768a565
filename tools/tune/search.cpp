#include "search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "../bench/measure/timing.hpp"

namespace simx::tune {
namespace {

// Times within this factor count as equal.
constexpr double margin = 1.05;

using Options = std::vector<std::optional<size_t>>;

Options radices_of(const Algorithm& algorithm, size_t ranks) {
    if (!algorithm.has_radix) return {std::nullopt};
    Options radices;
    for (size_t radix = 1; radix < 2 * ranks && radix <= 32; radix *= 2) radices.emplace_back(radix);
    return radices;
}

Options segment_sizes_of(const Algorithm& algorithm, size_t bytes) {
    Options sizes;
    for (size_t size = 4 << 10; algorithm.has_segment_size && size <= std::min<size_t>(bytes, 1 << 20); size *= 4)
        sizes.emplace_back(size);
    return sizes;
}

struct Timed {
    Choice choice{};
    double seconds = INFINITY;
};

class Search {
  public:
    Search(const Problem& problem, Timer& timer) : problem_(problem), timer_(timer) {}

    Findings for_all_sizes() {
        const Choice winner = confirmed(fastest(problem_.sizes).choice, problem_.sizes);
        if (!winner.forces_anything()) return {{}, has_time()};
        return {{{winner, {last_win_}}}, complete_};
    }

    Findings by_size() {
        Choice previous;
        for (const size_t bytes : problem_.sizes) {
            if (!has_time()) break;
            const Timed best = fastest({bytes});
            // Staying with a choice that is as good keeps the file short.
            const bool stays = previous.forces_anything() && timed(previous, {bytes}).seconds <= margin * best.seconds;
            previous = winners_[bytes] = confirmed(stays ? previous : best.choice, {bytes});
        }
        find_crossovers();
        return {rules(), has_time()};
    }

  private:
    bool has_time() { return complete_ = complete_ && !timer_.is_out_of_time(); }

    // The geometric mean over the sizes.
    Timed timed(const Choice& choice, const Sizes& sizes) {
        double product = 1;
        for (const size_t bytes : sizes) {
            const auto seconds = has_time() ? timer_.time(choice, bytes) : std::nullopt;
            if (!seconds) return {};
            product *= *seconds;
        }
        return {choice, std::pow(product, 1.0 / sizes.size())};
    }

    static void keep_faster(Timed& best, const Timed& other) {
        if (other.seconds < best.seconds) best = other;
    }

    // Each algorithm tries its radices, and then its segment sizes with the best of them.
    Timed fastest(const Sizes& sizes) {
        Timed overall;
        for (const Algorithm& algorithm : problem_.algorithms) {
            Timed best;
            for (const auto radix : radices_of(algorithm, problem_.ranks))
                keep_faster(best, timed({algorithm.name, std::nullopt, radix}, sizes));
            if (!best.choice.forces_anything()) continue;
            for (const auto segment_size : segment_sizes_of(algorithm, sizes.back()))
                keep_faster(best, timed({algorithm.name, segment_size, best.choice.radix}, sizes));
            keep_faster(overall, best);
        }
        return overall;
    }

    // The fastest of many timings is partly luck, so only new ones count. The choice must win clearly at one size and
    // lose at none; otherwise the result is empty.
    Choice confirmed(const Choice& choice, const Sizes& sizes) {
        bool wins = false;
        for (const size_t bytes : sizes) {
            const auto times = choice.forces_anything() ? compare(choice, bytes, timer_) : std::nullopt;
            if (!times || times->chosen > margin * times->built_in) return {};
            if (!times->always_faster || !times->is_gain()) continue;
            wins = true;
            last_win_ = bytes;
        }
        return wins ? choice : Choice{};
    }

    // Where neighbouring sizes have different winners, the two compete at each power of two between them.
    void find_crossovers() {
        for (size_t i = 1; i < problem_.sizes.size() && has_time(); ++i) {
            const Choice below = winners_[problem_.sizes[i - 1]], above = winners_[problem_.sizes[i]];
            for (size_t bytes = 2 * problem_.sizes[i - 1]; below != above && bytes < problem_.sizes[i]; bytes *= 2) {
                Timed best;
                for (const Choice& choice : {below, above})
                    if (choice.forces_anything()) keep_faster(best, timed(choice, {bytes}));
                winners_[bytes] = confirmed(best.choice, {bytes});
            }
        }
    }

    // A run of sizes with one winner is a rule, which reaches halfway to the next power of two on each side.
    std::vector<Rule> rules() const {
        std::vector<Rule> rules;
        for (const auto& [bytes, choice] : winners_) {
            if (rules.empty() || rules.back().choice != choice)
                rules.push_back({choice, {}, rules.empty() ? 0 : bytes / 4 * 3});
            rules.back().sizes.push_back(bytes);
            rules.back().most_bytes = bytes / 2 * 3;
        }
        std::erase_if(rules, [](const Rule& rule) { return !rule.choice.forces_anything(); });
        return rules;
    }

    const Problem& problem_;
    Timer& timer_;
    std::map<size_t, Choice> winners_;
    size_t last_win_ = 0;
    bool complete_ = true;
};

} // namespace

Findings search(const Problem& problem, Timer& timer) {
    return problem.has_common_size ? Search(problem, timer).by_size() : Search(problem, timer).for_all_sizes();
}

size_t expected_timings(const Problem& problem) {
    size_t count = 0;
    for (const size_t bytes : problem.sizes) {
        count += 4 * rounds; // to confirm the winner, and for a crossover
        for (const Algorithm& algorithm : problem.algorithms)
            count += radices_of(algorithm, problem.ranks).size() + segment_sizes_of(algorithm, bytes).size();
    }
    return count;
}

bool Comparison::is_gain() const {
    return margin * chosen < built_in;
}

std::optional<Comparison> compare(const Choice& choice, size_t bytes, Timer& timer) {
    std::vector<double> built_in, chosen;
    for (int round = 0; round < rounds; ++round) {
        if (timer.is_out_of_time()) return std::nullopt;
        const auto usual = timer.time({}, bytes), other = timer.time(choice, bytes);
        if (!usual || !other) return std::nullopt;
        built_in.push_back(*usual);
        chosen.push_back(*other);
    }
    return Comparison{bench::median(built_in), bench::median(chosen),
                      std::ranges::max(chosen) < std::ranges::min(built_in)};
}

std::vector<Verdict> measure_afresh(Findings& findings, Timer& timer) {
    std::vector<Verdict> verdicts;
    for (const Rule& rule : std::exchange(findings.rules, {})) {
        const auto times = compare(rule.choice, rule.typical_bytes(), timer);
        verdicts.push_back({rule, times});
        if (!times || times->is_gain()) findings.rules.push_back(rule);
    }
    return verdicts;
}

} // namespace simx::tune
