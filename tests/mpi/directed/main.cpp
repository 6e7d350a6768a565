// Runs the tests and groups of tests that the command line names.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "directed.hpp"

namespace mpi_test {
namespace {

struct Test {
    const char* group;
    const char* name;
    void (*run)();
};

std::vector<Test>& known_tests() {
    static std::vector<Test> tests;
    return tests;
}

[[noreturn]] void refuse(const std::string& cause) {
    std::fprintf(stderr, "%s\nusage: directed-tests GROUP|TEST...\n", cause.c_str());
    for (const Test& test : known_tests()) std::fprintf(stderr, "  %-14s %s\n", test.group, test.name);
    std::exit(EXIT_FAILURE);
}

std::vector<Test> select(std::span<char*> names) {
    if (names.empty()) refuse("no test is named");
    std::vector<Test> tests;
    for (const std::string name : names) {
        const size_t before = tests.size();
        for (const Test& test : known_tests())
            if (name == test.group || name == test.name) tests.push_back(test);
        if (tests.size() == before) refuse("no test or group is called '" + name + "'");
    }
    return tests;
}

bool has_group(const std::vector<Test>& tests, std::string_view group) {
    return std::ranges::any_of(tests, [&](const Test& test) { return test.group == group; });
}

void run(const std::vector<Test>& tests) {
    if (has_group(tests, "sessions")) {
        EXPECT(tests.size() == 1, "the test of sessions runs alone, since it must do without MPI_Init");
        announce(tests[0].name);
        return tests[0].run();
    }
    start_mpi(has_group(tests, "threads") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE);
    for (const Test& test : tests) {
        announce(test.name);
        test.run();
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank_in(MPI_COMM_WORLD) == 0) std::printf("ok: %s\n", test.name);
        std::fflush(stdout);
    }
    MPI_Finalize();
}

} // namespace

bool add_test(const char* group, const char* name, void (*run)()) noexcept {
    known_tests().push_back({group, name, run});
    return true;
}

} // namespace mpi_test

int main(int argc, char** argv) {
    mpi_test::run(mpi_test::select(std::span(argv, argc).subspan(1)));
}
