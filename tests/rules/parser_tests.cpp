#include <check.h>
#undef fail // an old macro of Check's, and a method of the engine

#include <filesystem>
#include <fstream>
#include <random>

#include "../run_suite.hpp"
#include "interface/process.h"
#include "properties.hpp"

#ifndef SAMPLE_RULES
#define SAMPLE_RULES "tests/rules/version-1.0.rules"
#endif

namespace rules_test {
namespace {

using namespace simx;
using namespace std::string_view_literals;

constexpr const char* plain_rule = "allreduce ranks=2-8 bytes=65536-1048576 lr segment=4096\n";

constexpr std::string_view spellings[]{
    plain_rule,
    "allreduce ranks=2-8 bytes=64k-1M lr segment=4k",
    "allreduce ranks=2-8 bytes=64KiB-1MiB lr segment=4096B",
    "allreduce ranks=2-8 bytes=64kB-1MB lr segment=4KB",
    "allreduce ranks=2-8 bytes=0.0625M-1024k lr segment=4k",
    "allreduce ranks = 2 - 8 bytes = 64 KiB - 1 MiB lr segment = 4 k",
    "allreduce ranks=2..8 bytes=64k\u20131M lr segment=4k",
    "ALLREDUCE Ranks=2-8 BYTES=64K-1mib LR Segment=4K",
    "MPI_Allreduce lr segment=4k bytes=64k-1M nodes=* ranks=2-8",
    "# before\n\n \t\nallreduce ranks=2-8 bytes=64k-1M lr segment=4k# after\n#bcast flat\n\n",
    "\tallreduce\tranks=2-8\t\tbytes=64k-1M\u00a0lr  segment=4k \t\n",
    "# Windows\r\n\r\nallreduce ranks=2-8 bytes=64k-1M lr segment=4k\r\n",
    "# an old Mac\rallreduce ranks=2-8 bytes=64k-1M lr segment=4k\r",
    "\ufeffallreduce ranks=2-8 bytes=64k-1M lr segment=4k",
    "# Latin-1: gr\xf6\xdfte\nallreduce ranks=2-8 bytes=64k-1M lr segment=4k",
};

START_TEST(spellings_mean_the_same) {
    const std::string rules = spelled_out(parse_rules(spellings[_i], "f"));
    ck_assert_str_eq(rules.c_str(), plain_rule);
}
END_TEST

constexpr const char* meanings[][2]{
    {"", ""},
    {"bcast bytes=-1k flat", "bcast bytes=0-1024 flat\n"},
    {"bcast nodes=4 bytes=2G- flat", "bcast nodes=4-4 bytes=2147483648- flat\n"},
    {"bcast Crowded=YES flat\nbcast crowded=no kary", "bcast crowded=yes flat\nbcast crowded=no kary\n"},
    {"allgather per_node=2- loosely_lr", "allgather per_node=2- loosely_lr\n"},
    {"alltoall ranks=8- 3dmesh", "alltoall ranks=8- 3dmesh\n"},
    {"gather, scatter knomial radix=2", "gather knomial radix=2\nscatter knomial radix=2\n"},
    {"barrier bytes=* tree", "barrier tree\n"},
    {"bcast,reduce nodes=8- None", "bcast nodes=8- none\nreduce nodes=8- none\n"},
};

START_TEST(ranges_and_lists) {
    const std::string rules = spelled_out(parse_rules(meanings[_i][0], "f"));
    ck_assert_str_eq(rules.c_str(), meanings[_i][1]);
}
END_TEST

// A text, and two parts of its error: the place with the cause, and the way out.
constexpr std::string_view errors[][3]{
    {"broadcast flat", "f:1: unknown collective \"broadcast\"", "bcast, "},
    {"# one\r\n\r\nbcast flat\r\nbcast quick", "f:4: unknown algorithm \"quick\" for bcast", "flat, knomial, "},
    {"bcast 3", "f:1: unknown algorithm \"3\"", "ompi_pipeline"},
    {"bcast lr", "f:1: unknown algorithm \"lr\" for bcast", "two_trees"},
    {"bcast ranks=2", "f:1: the rule names no algorithm", "flat, knomial, "},
    {"bcast crowded=2 flat", "f:1: crowded is \"2\"", "yes or no"},
    {"bcast size=8 flat", "f:1: unknown field \"size\"", "ranks, nodes, per_node, crowded, bytes, segment, radix"},
    {"bcast 2-8 flat", R"(f:1: both "2-8" and "flat")", "ranks=2-8"},
    {"bcast ranks=2 ranks=4 flat", "f:1: \"ranks\"", "given twice"},
    {"bcast bytes=4x flat", "f:1: bytes is \"4x\"", "-64k"},
    {"bcast bytes=1.024 flat", "f:1: bytes is \"1.024\"", "whole number"},
    {"bcast bytes=1,024 flat", "f:1: bytes is \"1,024\"", "whole number"},
    {"bcast bytes=99999999999999999999 flat", "f:1: bytes is", "whole number"},
    {"bcast ranks=8-2 flat", "f:1: the range \"8-2\" of ranks is empty", "smaller number first"},
    {"bcast knomial radix=0", "f:1: radix is \"0\"", "from 1 to 1024"},
    {"bcast knomial segment=65M", "f:1: segment is \"65m\"", "from 1 to 64MiB"},
    {"bcast flat radix=2", "f:1: bcast flat has no radix", "knomial, postal, kary, ompi_pipeline"},
    {"bcast flat segment=4k", "f:1: bcast flat has no segment size", "knomial, postal, kary, ompi_pipeline"},
    {"barrier tree segment=4k", "f:1: barrier tree has no segment size", "nor has any other"},
    {"bcast off", "f:1: unknown algorithm \"off\"", ", none"},
    {"bcast none segment=4k", "f:1: none leaves the call to another component", "no segment size"},
    {"alltoallv bytes=-1k none", "f:1: not all ranks know the size of alltoallv", "range of bytes"},
    {"alltoallv bytes=-1k direct", "f:1: not all ranks know the size of alltoallv", "range of bytes"},
    {"gather,gatherv bytes=1k- flat", "f:1: not all ranks know the size of gatherv", "range of bytes"},
    {"neighbor_alltoall bytes=8 direct", "f:1: not all ranks know the size of neighbor_alltoall", "range of bytes"},
    {"\xff\xfe#\0\n\0"sv, "f:1: this is not plain text", "UTF-8"},
    {"bcast \x1b[2j", "f:1: unknown algorithm \"?[2j\"", "flat"},
};

template <class Work>
void expect_error(Work work, std::string_view start, std::string_view advice) {
    std::string message = "no error";
    try {
        work();
    } catch (const std::runtime_error& error) {
        message = error.what();
    }
    ck_assert_msg(message.starts_with(start) && message.find(advice) != std::string::npos, "%s", message.c_str());
}

START_TEST(errors_name_place_cause_and_choices) {
    expect_error([&] { parse_rules(errors[_i][0], "f"); }, errors[_i][1], errors[_i][2]);
}
END_TEST

START_TEST(unreadable_files) {
    expect_error([] { read_rules_file("missing.rules"); }, "missing.rules: cannot read", "No such file");
    expect_error([] { read_rules_file("."); }, ".: cannot read", "directory");
}
END_TEST

START_TEST(size_limit) {
    const std::string path = "size-limit.rules";
    std::ofstream(path) << std::string(MiB, '#');
    ck_assert_uint_eq(read_rules_file(path).size(), MiB);
    std::ofstream(path, std::ios::app) << '\n';
    expect_error([&] { read_rules_file(path); }, path, "at most 1MiB");
    std::filesystem::remove(path);
}
END_TEST

struct Case {
    // The choice, and the line of the rule behind it.
    std::pair<Choice, int> choose(const char* rules_file, const Entry* forced = nullptr) const {
        const bool no = false;
        simx_settings settings{};
        settings.rules_file = rules_file;
        settings.threads = settings.crowded = &no;
        simx_process process(nullptr, settings);
        Execution execution(process);
        const Team team(execution, ranks, 0, one_node, nullptr);
        const Choice choice = process.rules.choose(team, {.collective = collective, .bytes = bytes}, forced);
        return {choice, choice.rule ? choice.rule->line : 0};
    }

    simx_collective collective;
    int ranks;
    bool one_node; // or a node for each rank
    size_t bytes;
};

constexpr struct {
    simx_collective collective;
    int ranks;
    bool one_node;
    size_t bytes;
    int line; // 0 for a built-in rule
    const char* algorithm = nullptr;
    size_t segment = 0; // this and the radix are 0 where the file leaves them open
    int radix = 0;
} choices[]{
    {simx_allreduce, 2, true, 4096, 3, "flat"},
    {simx_allreduce, 8, true, 4097, 4, "lr", 65536},
    {simx_allreduce, 8, true, MiB, 4, "lr", 65536},
    {simx_allreduce, 8, true, MiB + 1, 0},
    {simx_allreduce, 8, false, 8, 0},
    {simx_allreduce, 9, false, 8, 5, "tree", 0, 8},
    {simx_bcast, 2, false, 1536 * KiB, 6, "ompi_pipeline", 32768, 2},
    {simx_bcast, 2, true, 1536 * KiB, 0},
    {simx_gather, 16, true, 8, 7, "knomial", 0, 2},
    {simx_scatter, 16, false, 8, 7, "knomial", 0, 2},
    {simx_scatter, 16, false, MiB, 0}, // too long for knomial
    {simx_barrier, 100, false, 0, 8, "tree", 0, 3},
    {simx_alltoall, 27, false, 512, 9, "3dmesh"},
    {simx_alltoallv, 4, true, 0, 10, "padded", 4096, 4},
    {simx_scan, 4, true, 8, 0},
};

START_TEST(a_file_of_version_1_0_keeps_its_meaning) {
    const auto& expected = choices[_i];
    const auto [choice, line] =
        Case{expected.collective, expected.ranks, expected.one_node, expected.bytes}.choose(SAMPLE_RULES);
    ck_assert_int_eq(line, expected.line);
    if (expected.algorithm) ck_assert_str_eq(choice.algorithm->name, expected.algorithm);
    if (expected.segment) ck_assert_uint_eq(choice.segment, expected.segment);
    if (expected.radix) ck_assert_int_eq(choice.radix, expected.radix);
}
END_TEST

START_TEST(options_left_out_are_those_of_the_forced_algorithm) {
    const char* const path = "no-options.rules";
    int from_built_in_rules = 0;
    for (const char* name : {"knomial", "two_trees"}) {
        std::ofstream(path) << "bcast " << name;
        const Entry* const entry = algorithm_named(simx_bcast, name);
        for (const bool one_node : {true, false}) {
            const Case call{simx_bcast, 32, one_node, 64 * KiB};
            const auto [written, line] = call.choose(path);
            const Choice forced = call.choose(nullptr, entry).first;
            ck_assert_int_eq(line, 1);
            ck_assert_uint_eq(written.segment, forced.segment);
            ck_assert_int_eq(written.radix, forced.radix);
            from_built_in_rules += forced.radix != entry->radix.value_or(0) ||
                                   (forced.segment != entry->segment.value_or(SegmentSize{}).on_node &&
                                    forced.segment != entry->segment.value_or(SegmentSize{}).between_nodes);
        }
    }
    std::filesystem::remove(path);
    ck_assert_int_gt(from_built_in_rules, 0);
}
END_TEST

START_TEST(damaged_files) {
    constexpr std::string_view splinters[]{"",  " ", "\n", "\r", "#",          "=",    "-",   ",",
                                           ".", "*", "k",  "0",  "9999999999", "\xc2", "\0"sv};
    const std::string sample = read_rules_file(SAMPLE_RULES);
    std::mt19937 dice(1);
    constexpr int cases = 5000;
    int accepted = 0;
    for (int i = 0; i < cases; ++i) {
        std::string text = sample;
        for (int edits = 1 + i % 4; edits > 0; --edits) {
            const size_t at = dice() % text.size(), length = dice() % 4;
            text.replace(at, length, splinters[dice() % std::size(splinters)]);
        }
        accepted += parses_soundly(text);
    }
    ck_assert_int_gt(accepted, cases / 20);
    ck_assert_int_lt(accepted, cases / 2);
}
END_TEST

} // namespace
} // namespace rules_test

int main() {
    using namespace rules_test;
    TCase* const tests = tcase_create("parser");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, spellings_mean_the_same, 0, std::size(spellings));
    tcase_add_loop_test(tests, ranges_and_lists, 0, std::size(meanings));
    tcase_add_loop_test(tests, errors_name_place_cause_and_choices, 0, std::size(errors));
    tcase_add_test(tests, unreadable_files);
    tcase_add_test(tests, size_limit);
    tcase_add_loop_test(tests, a_file_of_version_1_0_keeps_its_meaning, 0, std::size(choices));
    tcase_add_test(tests, options_left_out_are_those_of_the_forced_algorithm);
    tcase_add_test(tests, damaged_files);
    return run_suite("rules", tests);
}
