#include "csv.hpp"

#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include "text.hpp"

namespace simx::bench {
namespace {

// A spreadsheet takes a field that starts with one of these for a formula, unless an apostrophe comes first.
// The apostrophe is among them so that reading can undo this.
bool needs_apostrophe(std::string_view text) {
    return text.find_first_of("=+-@'") == 0;
}

std::string encode(std::string text) {
    if (needs_apostrophe(text)) text = '\'' + text;
    if (text.find_first_of(",;\"") == std::string::npos) return text;
    std::string quoted = "\"";
    for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

std::vector<std::string> decode(std::string_view line) {
    std::vector<std::string> fields(1);
    bool quoted = false;
    char previous = ',';
    for (const char c : line) {
        if (c == '"') quoted = !quoted;
        if (c == ',' && !quoted)
            fields.emplace_back();
        else if (c != '"' || (quoted && previous == '"'))
            fields.back() += c;
        previous = c;
    }
    if (quoted) throw std::runtime_error("a quotation mark is not closed");
    for (std::string& field : fields)
        if (field.starts_with('\'') && needs_apostrophe(field.substr(1))) field.erase(0, 1);
    return fields;
}

size_t parse_count(const std::string& text) {
    size_t value = 0;
    const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || *rest != '\0') throw std::runtime_error("'" + text + "' is not a whole number");
    return value;
}

Row parse_row(const std::vector<std::string>& fields) {
    if (fields.size() != split(csv_header, ',').size())
        throw std::runtime_error("expected the columns " + std::string(csv_header));
    const auto microseconds = parse_positive(fields[6]);
    if (!microseconds && !fields[6].empty()) throw std::runtime_error("'" + fields[6] + "' is not a time above 0");
    return {fields[0],
            {fields[1], fields[2], parse_count(fields[4]), parse_count(fields[5])},
            fields[3],
            microseconds,
            fields[7]};
}

void read_line(std::string_view line, std::vector<Row>& rows) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (!is_printable(line)) throw std::runtime_error("this is not UTF-8 text without control characters");
    const auto fields = decode(line);
    if (!line.empty() && fields != split(csv_header, ',')) rows.push_back(parse_row(fields));
}

} // namespace

std::string csv_line(const Row& row) {
    return encode(row.label) + ',' + row.cell.benchmark + ',' + row.cell.variant + ',' + encode(row.algorithm) + ',' +
           std::to_string(row.cell.ranks) + ',' + std::to_string(row.cell.bytes) + ',' +
           (row.microseconds ? format_fixed(*row.microseconds, 4) : "") + ',' + encode(row.note);
}

std::vector<Row> read_csv(const std::vector<std::string>& paths) {
    std::vector<Row> rows;
    for (const std::string& path : paths) {
        std::ifstream file(path);
        size_t number = 1;
        try {
            for (std::string line; std::getline(file, line); ++number) read_line(line, rows);
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(path + ":" + std::to_string(number) + ": " + error.what());
        }
        if (!file.eof()) throw std::runtime_error("cannot read " + path + ": " + std::strerror(errno));
    }
    return rows;
}

} // namespace simx::bench
