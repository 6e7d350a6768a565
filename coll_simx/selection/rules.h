// Which algorithm serves which call: the first rule that matches and whose algorithm applies.
#pragma once

#include <string>
#include <vector>

#include "selection/registry.h"

namespace simx {

struct Interval {
    uint64_t least = 0, most = UINT64_MAX;
    bool contains(uint64_t value) const { return least <= value && value <= most; }
    bool is_everything() const { return least == 0 && most == UINT64_MAX; }
};

// Stands in a rule that leaves calls to another component. It cannot run.
inline constexpr Entry none_entry{0, "none", nullptr};

struct Rule {
    simx_collective collective = simx_barrier;
    Interval ranks, nodes, bytes;
    const Entry* algorithm = nullptr;
    Interval crowded; // of 0 and 1
    size_t segment = SIMX_AUTO;
    int radix = SIMX_AUTO;
    int line = 0;                                  // in the user's file, or 0
    Interval per_node = {};                        // the ranks on the fullest node
    bool (*condition)(const Team& team) = nullptr; // of a built-in rule, beyond what a file can say

    bool leaves() const { return algorithm == &none_entry; }
};

// An algorithm with its options settled.
struct Choice {
    Choice() = default;
    Choice(const Entry& entry, const Team& team, const Rule* deciding_rule);

    // Takes the options that the rule names.
    void follow(const Rule& deciding_rule);

    Task run(const Team& team, Call& call) const {
        call.segment = segment;
        call.radix = radix;
        if (call.reduction.needs_workspace()) [[unlikely]]
            return with_workspace(team, call, algorithm->run);
        return algorithm->run(team, call);
    }

    const Entry* algorithm = nullptr;
    const Rule* rule = nullptr;
    size_t segment = 0;
    int radix = 0;
};

class Rules {
  public:
    // Throws std::runtime_error, with a message for the user, if their file cannot be used.
    explicit Rules(const simx_settings& settings);

    // With `only`, the options that the rules have for that algorithm, whatever its place among them. Rules that say
    // `none` are passed over: the call has already stayed with simx, or is a step of one that has.
    Choice choose(const Team& team, const Call& call, const Entry* only = nullptr) const;
    // The rule that decides a user's call, if it says `none`. Null too if that depends on nodes that are not known.
    const Rule* leaving_rule(const Team& team, const Call& call, bool knows_nodes) const;
    std::span<const Rule> of_user(simx_collective collective) const;
    // As in "site.rules:3".
    std::string place_of(const Rule& rule) const { return file_ + ':' + std::to_string(rule.line); }
    // Whether the choice is fixed so that results are reproducible.
    bool is_pinned(simx_collective collective) const { return reproducible_ && simx_has(collective, SIMX_REDUCES); }
    const std::string& file() const { return file_; }
    uint64_t fingerprint() const;

  private:
    std::string file_;
    bool reproducible_;
    std::vector<Rule> rules_[SIMX_COLLECTIVE_COUNT];
};

// The only kind of process that there is. The engine's part knows nothing of rules.
struct RuledProcess : Process {
    RuledProcess(simx_host* own_host, const simx_settings& own_settings)
        : RuledProcess(own_host, own_settings, Rules(own_settings)) {}
    // Bad rules stop the job before there is a pool.
    RuledProcess(simx_host* own_host, const simx_settings& own_settings, Rules&& own_rules)
        : Process(own_host, own_settings), rules(std::move(own_rules)) {}

    const Rules rules;
};

extern const std::string_view builtin_rules, reproducible_rules, device_rules, rules_for_shared_cores,
    rules_for_many_cores;

// Folds a value into a hash.
inline uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

} // namespace simx
