#include "tune.hpp"

#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>
#include <stdexcept>

#include "../bench/measure/measure.hpp"
#include "../bench/measure/timing.hpp"
#include "../bench/measure/world.hpp"
#include "../bench/text.hpp"
#include "output.hpp"

namespace simx::tune {
namespace {

using namespace bench;

constexpr double search_share =
    0.95; // of the budget; the rest is in case the last measurement takes longer than expected
constexpr double longest_timing = 0.05;
constexpr size_t largest_buffer = 64 << 20;

// One collective on this job's ranks. Every rank gets the same answers, so all decide alike.
class Trial final : public Timer {
  public:
    Trial(const Collective& own_collective, const Controls& controls)
        : collective(own_collective), controls_(controls) {
        for (const std::string& name : controls.algorithms(collective))
            if (name != "auto" && name != "none")
                problem.algorithms.push_back({name, controls.has_option(collective, name, "segment_size"),
                                              controls.has_option(collective, name, "radix")});
        const Flow flow = collective.flow;
        const bool rooted_or_pairwise = flow == Flow::gather || flow == Flow::scatter || flow == Flow::alltoall;
        const bool has_blocks = rooted_or_pairwise || flow == Flow::allgather || flow == Flow::reduce_scatter;
        problem.ranks = size_of(MPI_COMM_WORLD);
        problem.has_common_size = flow != Flow::barrier && (collective.blocks == Blocks::equal || !rooted_or_pairwise);
        problem.sizes = flow == Flow::barrier
                            ? Sizes{0}
                            : parse_sizes(problem.has_common_size ? "8:2MiB:8,8MiB" : "8,512,32k,256k");
        if (has_blocks)
            std::erase_if(problem.sizes, [&](size_t bytes) { return bytes * problem.ranks > largest_buffer; });
    }

    void check_ready() {
        const auto parameter = controls_.overriding_parameter(collective);
        if (parameter)
            throw std::runtime_error(*parameter + " is set, which hides the built-in rules; tune without it");
        const auto before = controls_.messages();
        time({}, problem.sizes[0]);
        if (world_maximum(controls_.messages() != before) == 0)
            throw std::runtime_error("simx is loaded, but another component serves " + std::string(collective.name) +
                                     "; raise coll_simx_priority");
    }

    void run(double seconds) {
        // Most of the time goes on the longest sizes, where even the fewest calls exceed a timing's share.
        seconds_per_timing_ = std::min(longest_timing, seconds / 4 / expected_timings(problem));
        allow(seconds);
        findings = search(problem, *this);
    }
    void allow(double seconds) { deadline_ = clock_.seconds() + seconds; }

    std::optional<double> time(const Choice& choice, size_t bytes) override {
        const Stopwatch whole;
        const auto seconds = measure_forced({.collective = &collective, .bytes = bytes, .choice = choice},
                                            seconds_per_timing_, controls_);
        if (seconds) timing_costs_[bytes] = whole.seconds();
        return seconds;
    }
    bool is_out_of_time() override { return world_maximum(clock_.seconds() > deadline_) > 0; }

    double seconds_to_measure_afresh() const {
        double seconds = 0;
        for (const Rule& rule : findings.rules) seconds += 2 * rounds * timing_costs_.at(rule.typical_bytes());
        return seconds;
    }

    const Collective& collective;
    Problem problem{};
    Findings findings{};

  private:
    const Controls& controls_;
    Stopwatch clock_;
    std::map<size_t, double> timing_costs_; // by size
    double seconds_per_timing_ = 1e-5, deadline_ = 0;
};

Allocation this_allocation() {
    OwnedComm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, node.out());
    int nodes = rank_in(node.get()) == 0;
    MPI_Allreduce(MPI_IN_PLACE, &nodes, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return {static_cast<size_t>(size_of(MPI_COMM_WORLD)), static_cast<size_t>(nodes)};
}

// If `work` throws on the first rank, all ranks throw.
void on_first_rank(const std::function<void()>& work) {
    std::optional<std::string> fault;
    try {
        if (rank_in(MPI_COMM_WORLD) == 0) work();
    } catch (const std::runtime_error& error) {
        fault = error.what();
    }
    if (world_maximum(fault.has_value()) > 0) throw std::runtime_error(fault.value_or(""));
}

// Shares out the time by the work that is left, so what one collective saves goes to the others.
void search_all(std::vector<Trial>& trials, double seconds) {
    const Stopwatch clock;
    double work_left = 0;
    for (const Trial& trial : trials) work_left += expected_timings(trial.problem);
    for (size_t done = 0; Trial& trial : trials) {
        const double work = expected_timings(trial.problem);
        trial.run(std::max(seconds - world_maximum(clock.seconds()), 0.0) * work / work_left);
        work_left -= work;
        seconds -= world_maximum(trial.seconds_to_measure_afresh());
        print_once('[' + std::to_string(++done) + '/' + std::to_string(trials.size()) + ", " +
                   format_fixed(clock.seconds(), 0) + " s] " + std::string(trial.collective.name) + ": " +
                   summary(trial.findings));
    }
}

void print_row(std::string_view collective, const std::string& size, const std::string& built_in,
               const std::string& tuned, const std::string& gain, const std::string& choice) {
    std::ostringstream row;
    row << std::left << std::setw(21) << collective << std::right << std::setw(8) << size << std::setw(12) << built_in
        << std::setw(12) << tuned << std::setw(10) << gain << "  " << choice;
    print_once(row.str());
}

void print_verdict(std::string_view collective, const Verdict& verdict) {
    const std::string size = format_size(verdict.rule.typical_bytes()), choice = verdict.rule.choice.description();
    if (!verdict.times) return print_row(collective, size, "-", "-", "-", choice + " (time ran out)");
    const Comparison& times = *verdict.times;
    print_row(collective, size, format_fixed(times.built_in * 1e6, 2), format_fixed(times.chosen * 1e6, 2),
              format_fixed(times.built_in / times.chosen, 2) + 'x', choice + (times.is_gain() ? "" : " (dropped)"));
}

void measure_all_afresh(std::vector<Trial>& trials, double seconds) {
    if (std::ranges::all_of(trials, [](const Trial& trial) { return trial.findings.rules.empty(); }))
        return print_once("Nothing beat the built-in rules beyond the noise, so tuned and default are the same.");
    print_once("Measured afresh, in microseconds:");
    print_row("collective", "size", "default", "tuned", "speed-up", "rule");
    for (Trial& trial : trials) trial.allow(seconds);
    for (Trial& trial : trials)
        for (const Verdict& verdict : measure_afresh(trial.findings, trial))
            print_verdict(trial.collective.name, verdict);
}

} // namespace

std::vector<std::string> tunable_collectives() {
    std::vector<std::string> names;
    for (const Collective& collective : collectives())
        if (!collective.is_neighborhood()) names.emplace_back(collective.name);
    return names;
}

void tune(const Request& request) {
    const Stopwatch clock;
    on_first_rank([&] { check_writable(request.output); });
    const Allocation allocation = this_allocation();
    if (allocation.ranks == 1) throw std::runtime_error("one rank has nothing to tune; start several with mpirun");
    const Controls controls;
    std::vector<Trial> trials;
    for (const Collective& collective : collectives())
        if (std::ranges::count(request.collectives, collective.name) > 0)
            trials.emplace_back(collective, controls).check_ready();

    print_once("Tuning " + allocation.description() + " for up to " + format_fixed(request.budget, 0) + " s");
    search_all(trials, search_share * request.budget - world_maximum(clock.seconds()));
    measure_all_afresh(trials, request.budget - clock.seconds());
    std::string text = file_head(allocation);
    for (const Trial& trial : trials) text += file_section(trial.collective.name, trial.findings, allocation);
    on_first_rank([&] { replace_file(request.output, text); });
    print_once("Wrote " + request.output + "; use it with --mca coll_simx_rules_file " + request.output);
}

} // namespace simx::tune
