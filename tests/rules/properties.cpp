#include "properties.hpp"

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace rules_test {
namespace {

std::string range(const char* key, simx::Interval interval) {
    if (interval.least == 0 && interval.most == UINT64_MAX) return "";
    return key + std::to_string(interval.least) + '-' +
           (interval.most == UINT64_MAX ? "" : std::to_string(interval.most));
}

void require(bool holds, const char* property, std::string_view text) {
    if (holds) return;
    std::fprintf(stderr, "it does not hold that %s, for:\n%.*s\n", property, int(text.size()), text.data());
    std::abort();
}

} // namespace

std::string spelled_out(const std::vector<simx::Rule>& rules) {
    std::string text;
    for (const simx::Rule& rule : rules)
        text += simx_collective_name(rule.collective) + range(" ranks=", rule.ranks) + range(" nodes=", rule.nodes) +
                range(" per_node=", rule.per_node) +
                (rule.crowded.least > 0   ? " crowded=yes"
                 : rule.crowded.most == 0 ? " crowded=no"
                                          : "") +
                range(" bytes=", rule.bytes) + ' ' + rule.algorithm->name +
                (rule.segment ? " segment=" + std::to_string(rule.segment) : "") +
                (rule.radix ? " radix=" + std::to_string(rule.radix) : "") + '\n';
    return text;
}

bool parses_soundly(std::string_view text) {
    std::vector<simx::Rule> rules;
    try {
        rules = simx::parse_rules(text, "f");
    } catch (const std::runtime_error& error) {
        const std::string_view message = error.what();
        require(message.starts_with("f:") && message[2] >= '1' && message[2] <= '9', "an error names its line", text);
        require(message.size() < 600 && std::ranges::none_of(message, [](unsigned char c) { return c < ' '; }),
                "an error is one short line", text);
        return false;
    }
    for (const simx::Rule& rule : rules) {
        require(rule.leaves() || rule.algorithm == simx::algorithm_named(rule.collective, rule.algorithm->name),
                "the algorithm is one of the collective's", text);
        require(rule.segment <= SIMX_MAX_SEGMENT && rule.radix >= 0 && rule.radix <= SIMX_MAX_RADIX,
                "options are in range", text);
    }
    const std::string plain = spelled_out(rules);
    require(spelled_out(simx::parse_rules(plain, "f")) == plain, "rules read back as they are written", text);
    return true;
}

} // namespace rules_test
