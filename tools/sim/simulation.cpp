#include "sim/simulation.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Barrier.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>

#include "bench/text.hpp"
#include "sim/child.hpp"
#include "sim/host.hpp"
#include "sim/workload.hpp"

// SimGrid exports a rank's state, but installs no header for it.
namespace simgrid::smpi {
class ActorExt {
  public:
    static xbt::Extension<s4u::Actor, ActorExt> EXTENSION_ID; // NOLINT(readability-identifier-naming)
    MPI_Comm comm_world() const;
};
} // namespace simgrid::smpi

namespace simx::sim {
namespace {

namespace s4u = simgrid::s4u;
using Status = Timing::Status;

const std::string simx_itself = "simx";

// Starts SimGrid, and returns the hosts in the order of their names, with n2 before n10.
std::vector<s4u::Host*> load(const Options& options, const Platform& platform, const std::string& contender) {
    std::vector<std::string> words{"simx-sim", "--log=root.thresh:error", "--log=root.fmt:%m%n",
                                   "--cfg=network/model:CM02", "--cfg=smpi/simulate-computation:no"};
    if (contender != simx_itself)
        words.insert(words.end(), {"--cfg=smpi/coll-selector:" + contender, "--cfg=tracing/smpi/internals:yes"});
    if (!options.trace_prefix.empty())
        words.insert(words.end(),
                     {"--cfg=tracing:yes", "--cfg=tracing/smpi:yes", "--cfg=tracing/smpi/display-sizes:yes",
                      "--cfg=tracing/precision:9", "--cfg=tracing/filename:" + options.trace_prefix + '.' + contender});
    for (const std::string& setting : options.simgrid_settings) words.push_back("--cfg=" + setting);
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    int argc = int(words.size());

    smpi_init_options();
    const auto* const engine = new s4u::Engine(&argc, argv.data()); // it lasts as long as the child
    SMPI_init();
    engine->load_platform(platform.path());
    std::vector<s4u::Host*> hosts = engine->get_all_hosts();
    if (std::ssize(hosts) < options.nodes())
        throw std::runtime_error("it has " + std::to_string(hosts.size()) + " hosts, and " +
                                 std::to_string(options.nodes()) + " are needed");
    std::ranges::sort(hosts, [](auto* a, auto* b) { return strverscmp(a->get_cname(), b->get_cname()) < 0; });
    return hosts;
}

// Without smpirun, MPI_COMM_WORLD stays a placeholder, on which the selectors' two-level algorithms crash.
void start_mpi() {
    MPI_Init(nullptr, nullptr);
    MPI_COMM_WORLD = s4u::Actor::self()->extension<simgrid::smpi::ActorExt>()->comm_world();
}

// What the ranks of a simulation share. They take turns on one thread.
struct Job {
    const Options& options;
    std::span<const Cell> cells;
    bool uses_simx;
    std::FILE* results;
    s4u::BarrierPtr barrier = s4u::Barrier::create(options.ranks); // takes no simulated time
    Workload::Buffers shared_buffers = {};
    Timing timing = {};

    void run_rank(int rank);
};

// A cell's time runs from an instant at which all ranks enter the call until the last one leaves it.
void Job::run_rank(int rank) {
    start_mpi();
    std::optional<Core> core;
    if (uses_simx) core.emplace(rank, options.ranks, options.ranks_per_node, options.rules_file);
    Workload::Buffers own_buffers;
    for (const Cell& cell : cells) {
        // Shared buffers must stop growing before anybody points into them, and the root's are the largest.
        const auto make_workload = [&] {
            return Workload(cell.collective, cell.bytes, rank, options.ranks,
                            options.check ? own_buffers : shared_buffers);
        };
        if (rank == 0) make_workload();
        barrier->wait();
        const Workload workload = make_workload();
        const auto call = [&] {
            if (!core)
                workload.call_mpi();
            else if (!core->run(workload.simx_form()))
                timing.status = Status::inapplicable;
        };
        if (core) core->make_communicator(cell.collective, cell.forced);
        // A selector may set up in its first call of any size. None does for alltoall, the slowest to simulate.
        if (!options.selectors.empty() && cell.collective != simx_alltoall) call();
        if (options.check) workload.fill();
        barrier->wait();
        const double start = s4u::Engine::get_clock();
        call();
        timing.seconds = std::max(timing.seconds, s4u::Engine::get_clock() - start);
        if (core && core->would_leave(workload.simx_form())) timing.status = Status::left;
        if (options.check && !workload.result_is_right()) timing.status = Status::wrong;
        barrier->wait();
        if (rank != 0) continue;
        std::fwrite(&timing, sizeof timing, 1, results);
        timing = {};
    }
    MPI_Finalize();
}

// Appends a timing for each cell before the first that crashes, and returns what was said about that one.
std::string simulate(const Options& options, const Platform& platform, std::span<const Cell> cells,
                     const std::string& contender, std::vector<Timing>& timings) {
    const Ending ending = run_in_child([&](std::FILE* results) {
        const std::vector<s4u::Host*> hosts = load(options, platform, contender);
        Job job{options, cells, contender == simx_itself, results};
        SMPI_app_instance_register("job", nullptr, options.ranks);
        for (int rank = 0; rank < options.ranks; ++rank) {
            const s4u::ActorPtr actor = s4u::Actor::init(std::to_string(rank), hosts[rank / options.ranks_per_node]);
            actor->set_property("instance_id", "job");
            actor->set_property("rank", std::to_string(rank));
            actor->start([&job, rank] { job.run_rank(rank); });
        }
        s4u::Engine::get_instance()->run();
    });
    for (size_t at = 0; at + sizeof(Timing) <= ending.results.size(); at += sizeof(Timing))
        std::memcpy(&timings.emplace_back(), &ending.results[at], sizeof(Timing));
    return ending.complaints;
}

} // namespace

std::string name_of(const Cell& cell) {
    return simx_collective_name(cell.collective) + (cell.bytes ? " of " + bench::format_size(cell.bytes) : "");
}

void check_platform(const Options& options, const Platform& platform) {
    const Ending ending = run_in_child([&](std::FILE*) { load(options, platform, simx_itself); });
    if (!ending.clean)
        throw std::runtime_error("cannot simulate the platform " + options.platform + ": " + ending.complaints);
}

std::vector<Timing> simulate_simx(const Options& options, const Platform& platform, std::span<const Cell> cells) {
    std::vector<Timing> timings;
    const std::string complaints = simulate(options, platform, cells, simx_itself, timings);
    for (size_t i = 0; i < timings.size(); ++i)
        if (timings[i].status == Status::wrong) throw std::runtime_error("simx's " + name_of(cells[i]) + " is wrong");
    if (timings.size() < cells.size())
        throw std::runtime_error("simx's " + name_of(cells[timings.size()]) + " did not finish: " + complaints);
    return timings;
}

std::vector<Timing> simulate_selector(const Options& options, const Platform& platform, std::span<const Cell> cells,
                                      const std::string& selector) {
    std::vector<Timing> timings;
    while (timings.size() < cells.size()) {
        simulate(options, platform, cells.subspan(timings.size()), selector, timings);
        if (timings.size() < cells.size()) timings.push_back({Status::crashed});
    }
    return timings;
}

} // namespace simx::sim
