#include "run.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "csv.hpp"
#include "measure/measure.hpp"
#include "measure/probes.hpp"
#include "measure/timing.hpp"
#include "measure/world.hpp"
#include "plan.hpp"
#include "text.hpp"

namespace simx::bench {
namespace {

struct Outcome {
    std::optional<double> seconds;
    std::string note{};
};

Outcome time_or_note(std::optional<double> seconds, const char* note) {
    return {seconds, seconds ? "" : note};
}

struct Runner {
    Outcome operator()(const Cell& cell) const {
        if (!cell.displacements_fit()) return {std::nullopt, "too large for int displacements"};
        if (!cell.choice.forces_anything()) return {measure(cell, budget)};
        return time_or_note(measure_forced(cell, budget, *controls), "does not apply");
    }

    Outcome operator()(const Probe& probe) const {
        if (probe.kind == Probe::init) return {world_maximum(init_seconds)};
        if (probe.kind == Probe::pingpong)
            return time_or_note(measure_pingpong(probe.bytes, budget), "needs two ranks");
        if (probe.kind == Probe::cache_line)
            return time_or_note(measure_cache_line(budget), "needs two ranks on a node");
        const double seconds = measure_memcpy(probe.bytes, budget);
        return {seconds, format_fixed(probe.bytes / seconds / 1e9, 1) + " GB/s"};
    }

    double budget;
    double init_seconds;
    const Controls* controls;
};

// Rows appear as they are measured, so the widths come from the plan.
class Table {
  public:
    explicit Table(const std::vector<Job>& jobs) {
        for (const Job& job : jobs) {
            call_width_ = std::max<int>(call_width_, job.name.call().size());
            algorithm_width_ = std::max<int>(algorithm_width_, job.algorithm.size());
        }
    }

    std::string header(const std::string& label, size_t ranks) const {
        return label + ", " + std::to_string(ranks) + (ranks == 1 ? " rank\n" : " ranks\n") +
               columns("collective", "algorithm", "size", "microseconds");
    }

    std::string line(const Row& row) const {
        const std::string time = row.microseconds ? format_fixed(*row.microseconds, 3) : "-";
        return join({columns(row.cell.call(), row.algorithm, format_size(row.cell.bytes), time), row.note}, "  ");
    }

  private:
    std::string columns(const std::string& call, const std::string& algorithm, const std::string& size,
                        const std::string& time) const {
        std::ostringstream text;
        text << std::left << std::setw(call_width_ + 2) << call << std::setw(algorithm_width_) << algorithm
             << std::right << std::setw(12) << size << std::setw(14) << time;
        return text.str();
    }

    int call_width_ = 10;
    int algorithm_width_ = 9;
};

// The head of the library's version text, such as "Open MPI v4.1.4".
std::string library_name() {
    std::vector<char> version(MPI_MAX_LIBRARY_VERSION_STRING + 1);
    int length = 0;
    MPI_Get_library_version(version.data(), &length);
    std::string name = version.data();
    name = name.substr(0, name.find_first_of(",\n"));
    std::ranges::replace(name, '\t', ' ');
    return join(split(name, ' '), " ");
}

void run_jobs(const Options& options, double init_seconds) {
    const auto controls = options.selection.forces_anything() ? std::make_unique<Controls>() : nullptr;
    const std::vector<Job> jobs = plan_jobs(options, controls.get());
    const Runner runner{options.seconds, init_seconds, controls.get()};
    const Table table(jobs);
    const std::string label = options.label.value_or(library_name());

    print_once(options.csv ? std::string(csv_header) : table.header(label, jobs[0].name.ranks));
    for (const Job& job : jobs) {
        const auto [seconds, note] = std::visit(runner, job.work);
        const Row row{label, job.name, job.algorithm, seconds ? std::optional(*seconds * 1e6) : std::nullopt, note};
        print_once(options.csv ? csv_line(row) : table.line(row));
    }
}

} // namespace

void run_benchmarks(const Options& options) {
    const int wanted = options.thread_multiple ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    int provided = 0;
    const Stopwatch start;
    MPI_Init_thread(nullptr, nullptr, wanted, &provided);
    const double init_seconds = start.seconds();

    run_and_finalize([&] {
        if (provided < wanted) throw std::runtime_error("this MPI library does not provide MPI_THREAD_MULTIPLE");
        run_jobs(options, init_seconds);
    });
}

} // namespace simx::bench
