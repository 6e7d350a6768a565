// A table of long options, which both reads a command line and describes it.
#pragma once

#include <getopt.h>

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "text.hpp"

#ifndef PACKAGE_VERSION
#define PACKAGE_VERSION "unversioned"
#endif

namespace simx::bench {

template <class Options>
struct Option {
    const char* name;
    std::string_view argument;
    std::string_view help;
    void (*apply)(Options& options, const std::string& argument);
};

// Applies the options among the arguments and returns the other arguments. Throws on any that is wrong.
template <class Options>
std::vector<std::string> apply_options(std::span<const Option<Options>> table, std::vector<std::string> arguments,
                                       Options& options) {
    constexpr int first_code = 256; // clear of the characters that getopt_long returns for errors
    std::vector<option> known(table.size() + 1);
    for (int i = 0; const Option<Options>& entry : table) {
        known[i] = {entry.name, entry.argument.empty() ? no_argument : required_argument, nullptr, first_code + i};
        ++i;
    }
    arguments.emplace(arguments.begin(), "program");
    std::vector<char*> argv(arguments.size());
    std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });

    optind = 0; // start afresh
    for (int code = 0; (code = getopt_long(argv.size(), argv.data(), ":", known.data(), nullptr)) != -1;) {
        const bool is_letter = code == '?' && optopt > 0 && optopt < first_code;
        const std::string word = is_letter ? std::string{'-', static_cast<char>(optopt)} : argv[optind - 1];
        if (code == ':') throw std::runtime_error(word + " needs a value; see --help");
        if (code == '?') throw std::runtime_error("unknown option '" + word + "'; see --help");
        const Option<Options>& entry = table[code - first_code];
        try {
            entry.apply(options, optarg ? optarg : "");
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(std::string("--") + entry.name + ": " + error.what());
        }
    }
    return {argv.begin() + optind, argv.end()};
}

template <class Options>
std::string describe_options(std::span<const Option<Options>> table) {
    std::string text = "Options, with their defaults in parentheses:\n";
    for (const Option<Options>& entry : table) {
        std::string usage = "  --" + join({entry.name, std::string(entry.argument)}, " ");
        usage.resize(25, ' ');
        text.append(usage).append(entry.help).append("\n");
    }
    return text;
}

inline std::string version_text(const std::string& program) {
    return program + " (simx) " PACKAGE_VERSION "\n";
}

} // namespace simx::bench
