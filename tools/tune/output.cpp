#include "output.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "../bench/text.hpp"

namespace simx::tune {
namespace {

namespace fs = std::filesystem;

std::string counted(size_t count, const std::string& noun) {
    return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string size_word(size_t bytes) {
    std::string word = bench::format_size(bytes);
    std::erase(word, ' ');
    return word;
}

// Writes a file beside `path`, which then either takes its place or goes.
void write_beside(const std::string& path, const std::string& text, bool replaces) {
    const auto refusal = [&](const std::string& cause) {
        return std::runtime_error("cannot write " + path + ": " + cause);
    };
    std::error_code error;
    const fs::path target = fs::weakly_canonical(path, error); // so that a symbolic link stays one
    if (error) throw refusal(error.message());
    if (fs::exists(target) && !fs::is_regular_file(target)) throw refusal("it is not a regular file");
    if (fs::exists(target) && access(target.c_str(), W_OK) != 0) throw refusal(std::strerror(errno));

    const std::string draft = target.string() + '.' + std::to_string(getpid()) + ".tmp";
    std::ofstream file(draft);
    if (file << text) file.close();
    const bool done = file && (!replaces || std::rename(draft.c_str(), target.c_str()) == 0);
    const int cause = errno;
    fs::remove(draft, error);
    if (!done) throw refusal(std::strerror(cause));
}

} // namespace

std::string Allocation::description() const {
    return counted(ranks, "rank") + " on " + counted(nodes, "node");
}

std::string file_head(const Allocation& allocation) {
    return "# Written by simx-tune for " + allocation.description() +
           ". Use it with --mca coll_simx_rules_file FILE.\n"
           "# Each rule beat the built-in ones beyond the noise. They serve whatever is left out here.\n";
}

std::string file_section(std::string_view collective, const Findings& findings, const Allocation& allocation) {
    if (findings.rules.empty() && findings.complete) return "";
    std::string text = "\n# " + std::string(collective) + ": " + summary(findings) + '\n';
    for (const Rule& rule : findings.rules) {
        text += std::string(collective) + " ranks=" + std::to_string(allocation.ranks) +
                " nodes=" + std::to_string(allocation.nodes);
        if (rule.most_bytes) text += " bytes=" + size_word(rule.least_bytes) + '-' + size_word(*rule.most_bytes);
        text += ' ' + rule.choice.description() + '\n';
    }
    return text;
}

std::string summary(const Findings& findings) {
    return (findings.rules.empty() ? "no rule" : counted(findings.rules.size(), "rule")) +
           (findings.complete ? "" : "; time ran out, so a larger --budget may find more");
}

void check_writable(const std::string& path) {
    write_beside(path, "\n", false);
}

void replace_file(const std::string& path, const std::string& text) {
    write_beside(path, text, true);
}

} // namespace simx::tune
