#include "selection/rules_parser.h"

#include <cerrno>
#include <charconv>
#include <stdexcept>

#include "support/file.h"
#include "support/text.h"

namespace simx {
namespace {

constexpr size_t largest_file = 1 * MiB;

[[noreturn]] void refuse(const std::string& cause) {
    throw std::runtime_error(cause);
}

std::string quoted(std::string_view word) {
    constexpr size_t longest = 40;
    std::string text(word.substr(0, longest));
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
    return '"' + text + (word.size() > longest ? "...\"" : "\"");
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    std::string result;
    size_t done = 0;
    for (size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size())
        result.append(text, done, at - done).append(to);
    text = result.append(text, done);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;
         at += parts.back().size())
        parts.push_back(text.substr(at, text.find_first_of(separators, at) - at));
    return parts;
}

std::optional<uint64_t> unit_of(std::string_view suffix) {
    if (suffix.empty() || suffix == "b") return 1;
    const size_t power = std::string_view("kmgt").find(suffix[0]);
    suffix.remove_prefix(1);
    if (power == std::string_view::npos || !(suffix.empty() || suffix == "b" || suffix == "ib")) return std::nullopt;
    return uint64_t{1} << 10 * (power + 1);
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& c : result)
        if (c >= 'A' && c <= 'Z') c = char(c - 'A' + 'a');
    return result;
}

std::optional<uint64_t> size_of(std::string_view text) {
    const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::optional<uint64_t> unit =
        unit_of(text.substr(std::min(text.find_first_not_of(' ', digits), text.size())));
    const size_t point = std::min(text.find('.'), digits);
    const std::string_view whole = text.substr(0, point),
                           fraction = text.substr(0, digits).substr(std::min(point + 1, digits));
    if (!unit || whole.size() + fraction.size() == 0 || fraction.find('.') != std::string_view::npos)
        return std::nullopt;
    // "1.024" may be meant as a thousand, so a fraction needs a unit.
    if (*unit == 1 && point < digits) return std::nullopt;

    // In integers, as the program's floating-point flags are its own. The size must be whole after every digit.
    constexpr uint64_t largest = uint64_t{1} << 53;
    uint64_t size = 0, part = 0;
    for (const char digit : whole) {
        size = 10 * size + (digit - '0') * *unit;
        if (size > largest) return std::nullopt;
    }
    for (auto digit = fraction.rbegin(); digit != fraction.rend(); ++digit, part /= 10) {
        part += (*digit - '0') * *unit;
        if (part % 10 != 0) return std::nullopt;
    }
    return size + part <= largest ? std::optional(size + part) : std::nullopt;
}

// A line's words. Blanks around "=", "-" and ",", or before a unit, do not end a word.
std::vector<std::string> words_of(std::string_view line) {
    std::vector<std::string> words;
    for (const std::string_view part : split(line.substr(0, line.find('#')), " \t")) {
        const char before = words.empty() ? ' ' : words.back().back();
        const bool after_digit = before >= '0' && before <= '9';
        // After an open range, "3dmesh" is an algorithm and no size.
        if (before == '=' || before == ',' || (before == '-' && size_of(part)) ||
            (!words.empty() && (part[0] == '=' || part[0] == ',')) || (before != ' ' && part[0] == '-') ||
            (after_digit && unit_of(part.substr(0, part.find('-')))))
            words.back() += part;
        else
            words.emplace_back(part);
    }
    return words;
}

uint64_t parse_number(std::string_view key, std::string_view text, uint64_t most) {
    const std::optional<uint64_t> value = size_of(text);
    if (!value || *value == 0 || *value > most)
        refuse(std::string(key) + " is " + quoted(text) + "; give a whole number from 1 to " + size_text(most));
    return *value;
}

Interval parse_interval(std::string_view key, std::string_view text) {
    if (text == "*") return {};
    const size_t dash = text.find('-');
    const std::string_view from = text.substr(0, dash),
                           to = dash == std::string_view::npos ? from : text.substr(dash + 1);
    const std::optional<uint64_t> least = from.empty() && !to.empty() ? 0 : size_of(from);
    const std::optional<uint64_t> most = to.empty() ? UINT64_MAX : size_of(to);
    if (!least || !most)
        refuse(std::string(key) + " is " + quoted(text) +
               "; give a whole number or a range, such as 8, 2-16, -64k or 1MiB-");
    if (*least > *most)
        refuse("the range " + quoted(text) + " of " + std::string(key) + " is empty; put the smaller number first");
    return {*least, *most};
}

Interval parse_answer(std::string_view key, std::string_view text) {
    if (text != "yes" && text != "no") refuse(std::string(key) + " is " + quoted(text) + "; give yes or no");
    return {text == "yes", text == "yes"};
}

simx_collective parse_collective(std::string_view name) {
    std::string choices;
    for (int i = 0; i < SIMX_COLLECTIVE_COUNT; ++i) {
        const char* known = simx_collective_name(simx_collective(i));
        if (name.substr(name.starts_with("mpi_") ? 4 : 0) == known) return simx_collective(i);
        append_listed(choices, known);
    }
    refuse("unknown collective " + quoted(name) + "; the choices are " + choices);
}

const Entry& parse_algorithm(simx_collective collective, std::string_view name) {
    if (const Entry* entry = algorithm_named(collective, name)) return *entry;
    if (name == none_entry.name) return none_entry;
    std::string choices;
    for (int i = 0; const Entry* entry = algorithm_at(collective, i); ++i) append_listed(choices, entry->name);
    append_listed(choices, none_entry.name);
    refuse((name.empty() ? "the rule names no algorithm" : "unknown algorithm " + quoted(name)) + " for " +
           simx_collective_name(collective) + "; the choices are " + choices);
}

void set_field(Rule& rule, std::string_view key, std::string_view value) {
    if (key == "ranks")
        rule.ranks = parse_interval(key, value);
    else if (key == "nodes")
        rule.nodes = parse_interval(key, value);
    else if (key == "per_node")
        rule.per_node = parse_interval(key, value);
    else if (key == "crowded")
        rule.crowded = parse_answer(key, value);
    else if (key == "bytes")
        rule.bytes = parse_interval(key, value);
    else if (key == "segment")
        rule.segment = parse_number(key, value, SIMX_MAX_SEGMENT);
    else if (key == "radix")
        rule.radix = int(parse_number(key, value, SIMX_MAX_RADIX));
    else
        refuse("unknown field " + quoted(key) +
               "; the choices are ranks, nodes, per_node, crowded, bytes, segment, radix");
}

template <class Option>
void require_option(const Rule& rule, const char* name, Option Entry::* option) {
    if (rule.algorithm->*option) return;
    if (rule.leaves()) refuse(std::string("none leaves the call to another component, so it takes no ") + name);
    std::string choices;
    for (int i = 0; const Entry* entry = algorithm_at(rule.collective, i); ++i)
        if (entry->*option) append_listed(choices, entry->name);
    refuse(std::string(simx_collective_name(rule.collective)) + ' ' + rule.algorithm->name + " has no " + name +
           (choices.empty() ? ", nor has any other of its algorithms" : "; those with one are " + choices));
}

void parse_line(std::string_view line, int number, std::vector<Rule>& rules) {
    const std::vector<std::string> words = words_of(line);
    if (words.empty()) return;
    std::vector<simx_collective> collectives;
    for (const std::string_view name : split(words[0], ",")) collectives.push_back(parse_collective(name));
    if (collectives.empty()) parse_collective(words[0]);

    Rule rule;
    rule.line = number;
    std::string_view algorithm;
    std::vector<std::string_view> keys;
    for (const std::string_view word : std::span(words).subspan(1)) {
        const size_t equals = word.find('=');
        if (equals == std::string_view::npos) {
            if (!algorithm.empty())
                refuse("both " + quoted(algorithm) + " and " + quoted(word) +
                       " stand where one algorithm belongs; other fields have names, as in ranks=2-8");
            algorithm = word;
            continue;
        }
        const std::string_view key = word.substr(0, equals);
        if (std::ranges::find(keys, key) != keys.end()) refuse(quoted(key) + " is given twice");
        keys.push_back(key);
        set_field(rule, key, word.substr(equals + 1));
    }

    for (const simx_collective collective : collectives) {
        const std::string name = simx_collective_name(collective);
        rule.collective = collective;
        rule.algorithm = &parse_algorithm(collective, algorithm);
        if (!simx_has(collective, SIMX_COMMON_SIZE) && !rule.bytes.is_everything())
            refuse("not all ranks know the size of " + name + ", so its rules cannot have a range of bytes");
        if (rule.segment) require_option(rule, "segment size", &Entry::segment);
        if (rule.radix) require_option(rule, "radix", &Entry::radix);
        rules.push_back(rule);
    }
}

} // namespace

std::string read_rules_file(const std::string& path) {
    const std::optional<std::string> text = read_file(path.c_str(), largest_file + 1);
    if (!text) refuse(path + ": cannot read the rules file: " + std::strerror(errno));
    if (text->size() > largest_file) refuse(path + ": a rules file may have at most " + size_text(largest_file));
    return *text;
}

std::vector<Rule> parse_rules(std::string_view text, const std::string& source) {
    if (text.find('\0') != std::string_view::npos)
        refuse(source + ":1: this is not plain text; save the file as UTF-8");
    std::string plain = lower_case(text);
    // Line ends, and what editors put in unseen: a byte-order mark, a no-break space, an en dash.
    constexpr std::string_view spellings[][2] = {{"\r\n", "\n"},  {"\r", "\n"},    {"\ufeff", ""},
                                                 {"\u00a0", " "}, {"\u2013", "-"}, {"..", "-"}};
    for (const auto& [from, to] : spellings) replace_all(plain, from, to);

    std::vector<Rule> rules;
    int number = 1;
    try {
        for (size_t at = 0; at < plain.size(); ++number) {
            const size_t end = std::min(plain.find('\n', at), plain.size());
            parse_line(std::string_view(plain).substr(at, end - at), number, rules);
            at = end + 1;
        }
    } catch (const std::runtime_error& error) {
        refuse(source + ':' + std::to_string(number) + ": " + error.what());
    }
    return rules;
}

} // namespace simx

bool simx_parse_size(const char* text, uint64_t* value) try {
    const std::optional<uint64_t> size = simx::size_of(simx::lower_case(text));
    if (size) *value = *size;
    return size.has_value();
} catch (const std::bad_alloc&) {
    return false;
}
