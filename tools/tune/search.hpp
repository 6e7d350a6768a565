// Decides which rules one collective should get. It sees only timings, and knows nothing of MPI.
#pragma once

#include <vector>

#include "../bench/measure/choice.hpp"

namespace simx::tune {

using bench::Choice;
using Sizes = std::vector<size_t>;

// Of two equal choices, a given one wins all of five rounds against all five of the other once in 252 times.
constexpr int rounds = 5;

class Timer {
  public:
    virtual ~Timer() = default;
    // Seconds per call, or nothing if the choice does not apply. An empty choice stands for the built-in rules.
    virtual std::optional<double> time(const Choice& choice, size_t bytes) = 0;
    virtual bool is_out_of_time() = 0;
};

struct Algorithm {
    std::string name;
    bool has_segment_size = false, has_radix = false;
};

struct Problem {
    std::vector<Algorithm> algorithms;
    Sizes sizes;          // rising powers of two
    bool has_common_size; // otherwise one choice must serve all sizes
    size_t ranks;
};

struct Rule {
    Choice choice;
    Sizes sizes; // at which it won
    size_t least_bytes = 0;
    std::optional<size_t> most_bytes{};

    size_t typical_bytes() const { return sizes[sizes.size() / 2]; }
};

struct Findings {
    std::vector<Rule> rules;
    bool complete; // false if time ran out first
};

Findings search(const Problem& problem, Timer& timer);

// About how many timings a search takes.
size_t expected_timings(const Problem& problem);

struct Comparison {
    double built_in, chosen; // median seconds
    bool always_faster;      // every timing of the choice beat every one of the built-in rules

    bool is_gain() const;
};

// Times both in turns, so that a machine's drift hits them alike. Nothing if the choice does not apply or time runs
// out.
std::optional<Comparison> compare(const Choice& choice, size_t bytes, Timer& timer);

struct Verdict {
    Rule rule;
    std::optional<Comparison> times; // nothing if time ran out; the rule then stays
};

// Compares each rule once more, and drops those that no longer gain: noise can last through a whole comparison.
std::vector<Verdict> measure_afresh(Findings& findings, Timer& timer);

} // namespace simx::tune
