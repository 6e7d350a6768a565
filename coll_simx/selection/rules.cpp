#include "selection/rules.h"

#include "selection/rules_parser.h"

namespace simx {
namespace {

bool fits_call(const Rule& rule, const Team& team, const Call& call) {
    return rule.bytes.contains(call.bytes) && rule.ranks.contains(team.size()) &&
           (!rule.condition || rule.condition(team));
}

bool fits_nodes(const Rule& rule, const Team& team) {
    const Groups nodes = team.nodes();
    return rule.nodes.contains(nodes.count()) && rule.per_node.contains(nodes.largest()) &&
           rule.crowded.contains(team.is_crowded());
}

// Open MPI waits for its own calls one by one.
bool is_pending_on_shared_cores(const Team& team) {
    const Execution& execution = team.execution();
    return execution.sleeper() && execution.sequence().name != Sequence::for_host &&
           execution.context().on_one_node() && team.process().settings.oversubscribed;
}

bool depends_on_nodes(const Rule& rule) {
    return !rule.nodes.is_everything() || !rule.per_node.is_everything() || !rule.crowded.is_everything();
}

} // namespace

Choice::Choice(const Entry& entry, const Team& team, const Rule* deciding_rule)
    : algorithm(&entry), radix(entry.radix.value_or(0)) {
    if (entry.segment) segment = team.on_one_node() ? entry.segment->on_node : entry.segment->between_nodes;
    if (deciding_rule) follow(*deciding_rule);
}

void Choice::follow(const Rule& deciding_rule) {
    rule = &deciding_rule;
    if (rule->segment != SIMX_AUTO) segment = rule->segment;
    if (rule->radix != SIMX_AUTO) radix = rule->radix;
}

Rules::Rules(const simx_settings& settings)
    : file_(settings.rules_file ? settings.rules_file : ""), reproducible_(settings.reproducible) {
    if (!file_.empty())
        for (const Rule& rule : parse_rules(read_rules_file(file_), file_))
            if (!is_pinned(rule.collective)) rules_[rule.collective].push_back(rule);
    const auto add = [&](std::string_view text, decltype(Rule::condition) condition) {
        for (Rule rule : parse_rules(text, "built-in rules")) {
            rule.line = 0;
            rule.condition = condition;
            rules_[rule.collective].push_back(rule);
        }
    };
    if (reproducible_) add(reproducible_rules, nullptr);
    add(device_rules, [](const Team& team) { return team.execution().follows_device_rules; });
    add(rules_for_shared_cores, is_pending_on_shared_cores);
    add(rules_for_many_cores, [](const Team& team) { return !team.process().settings.oversubscribed; });
    add(builtin_rules, nullptr);
}

Choice Rules::choose(const Team& team, const Call& call, const Entry* only) const {
    if (call.reduction.has_huge_elements() && !only && !reproducible_) return {huge_elements_entry, team, nullptr};
    const unsigned unmet = unmet_needs(team, call);
    const auto first_match = [&](auto suits) -> const Rule* {
        for (const Rule& rule : rules_[call.collective])
            if (fits_call(rule, team, call) && fits_nodes(rule, team) && !rule.leaves() && suits(rule)) return &rule;
        return nullptr;
    };
    const Rule* const found = first_match(
        [&](const Rule& rule) { return only ? rule.algorithm == only : (rule.algorithm->needs & unmet) == 0; });
    // The built-in rules end with one that always applies, so there is an `only`.
    if (!found) return {*only, team, nullptr};
    if (found->line == 0) return {*found->algorithm, team, found};

    // Options that a user's rule leaves out are those of the forced algorithm, which is what simx-tune has timed.
    Choice choice(*found->algorithm, team,
                  first_match([&](const Rule& rule) { return rule.line == 0 && rule.algorithm == found->algorithm; }));
    choice.follow(*found);
    return choice;
}

const Rule* Rules::leaving_rule(const Team& team, const Call& call, bool knows_nodes) const {
    for (const Rule& rule : of_user(call.collective)) {
        if (!fits_call(rule, team, call)) continue;
        if (!knows_nodes && depends_on_nodes(rule)) return nullptr;
        if (!fits_nodes(rule, team)) continue;
        if (rule.leaves()) return &rule;
        if (!knows_nodes || (rule.algorithm->needs & unmet_needs(team, call)) == 0) return nullptr;
    }
    return nullptr;
}

std::span<const Rule> Rules::of_user(simx_collective collective) const {
    const std::vector<Rule>& rules = rules_[collective];
    return {rules.begin(), std::ranges::find(rules, 0, &Rule::line)};
}

uint64_t Rules::fingerprint() const {
    uint64_t hash = 0;
    for (const std::vector<Rule>& rules : rules_)
        for (const Rule& rule : rules)
            for (const uint64_t field :
                 {uint64_t(rule.collective), rule.ranks.least, rule.ranks.most, rule.nodes.least, rule.nodes.most,
                  rule.per_node.least, rule.per_node.most, rule.crowded.least, rule.crowded.most, rule.bytes.least,
                  rule.bytes.most, uint64_t{rule.segment}, uint64_t(rule.radix),
                  uint64_t{std::hash<std::string_view>()(rule.algorithm->name)}})
                hash = mix(hash, field);
    return hash;
}

} // namespace simx
