#include "sim/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>

#include "bench/text.hpp"
#include "sim/child.hpp"
#include "sim/job.hpp"
#include "sim/node/loopback.hpp"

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

// Starts SimGrid, and returns the hosts in the order of their names, with n2 before n10.
std::vector<s4u::Host*> load(const Options& options, const Platform& platform, const std::string& contender) {
    std::vector<std::string> words{"simx-sim", "--log=root.thresh:error", "--log=root.fmt:%m%n",
                                   "--cfg=network/model:CM02", "--cfg=smpi/simulate-computation:no"};
    if (options.node) words.emplace_back("--cfg=smpi/test:0");
    if (contender != simx_itself && contender != flag_tree)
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
    hosts.resize(options.nodes());
    if (options.node && options.ranks_per_node > 1) model_loopback(options.node->hardware.speeds, hosts);
    return hosts;
}

// Without smpirun, MPI_COMM_WORLD stays a placeholder, on which the selectors' two-level algorithms crash.
void start_mpi() {
    MPI_Init(nullptr, nullptr);
    MPI_COMM_WORLD = s4u::Actor::self()->extension<simgrid::smpi::ActorExt>()->comm_world();
}

double rate_between(const s4u::Host& from, const s4u::Host& to) {
    std::vector<s4u::Link*> route;
    from.route_to(&to, route, nullptr);
    double rate = INFINITY;
    for (const s4u::Link* const link : route) rate = std::min(rate, link->get_bandwidth() * 1e-9);
    return rate;
}

} // namespace

std::string name_of(const Cell& cell) {
    return simx_collective_name(cell.collective) + (cell.bytes ? " of " + bench::format_size(cell.bytes) : "");
}

Simulator::Simulator(const Options& options) : options_(options), platform_(options.platform, options.nodes()) {
    const Ending ending = run_in_child([&](std::FILE* results) {
        const std::vector<s4u::Host*> hosts = load(options, platform_, simx_itself);
        const double rate = hosts.size() > 1 ? rate_between(*hosts[0], *hosts[1]) : INFINITY;
        std::fwrite(&rate, sizeof rate, 1, results);
    });
    if (!ending.clean)
        throw std::runtime_error("cannot simulate the platform " + options.platform + ": " + ending.complaints);
    std::memcpy(&network_rate_, ending.results.data(), sizeof network_rate_);
}

// Goes on from the first cell without a timing up to the first that crashes, and returns what was said about that one.
std::string Simulator::resume(std::span<const Cell> cells, const std::string& contender, std::vector<Timing>& timings) {
    const auto simulate = [&](std::FILE* results) {
        const std::vector<s4u::Host*> hosts = load(options_, platform_, contender);
        Job job(options_, cells.subspan(timings.size()), contender, results);
        SMPI_app_instance_register("job", nullptr, options_.ranks);
        for (int rank = 0; rank < options_.ranks; ++rank) {
            const s4u::ActorPtr actor = s4u::Actor::init(std::to_string(rank), hosts[rank / options_.ranks_per_node]);
            actor->set_property("instance_id", "job");
            actor->set_property("rank", std::to_string(rank));
            actor->start([&job, rank] {
                start_mpi();
                job.run_rank(rank);
                MPI_Finalize();
            });
        }
        s4u::Engine::get_instance()->run();
    };
    const auto show_progress = [&](size_t written) {
        const size_t cell = std::min(timings.size() + written / sizeof(Timing), cells.size() - 1);
        progress_.show(contender + ", " + name_of(cells[cell]) + " (cell " + std::to_string(cell + 1) + " of " +
                       std::to_string(cells.size()) + ")");
    };
    const Ending ending = run_in_child(simulate, show_progress);
    for (size_t at = 0; at + sizeof(Timing) <= ending.results.size(); at += sizeof(Timing))
        std::memcpy(&timings.emplace_back(), &ending.results[at], sizeof(Timing));
    return ending.complaints;
}

std::vector<Timing> Simulator::time_all(std::span<const Cell> cells, const std::string& contender) {
    std::vector<Timing> timings;
    const std::string complaints = cells.empty() ? "" : resume(cells, contender, timings);
    const auto call = [&](size_t cell) { return contender + "'s " + name_of(cells[cell]); };
    for (size_t i = 0; i < timings.size(); ++i)
        if (timings[i].status == Status::wrong) throw std::runtime_error(call(i) + " is wrong");
    if (timings.size() < cells.size())
        throw std::runtime_error(call(timings.size()) + " did not finish: " + complaints);
    return timings;
}

std::vector<Timing> Simulator::time_simx(std::span<const Cell> cells) {
    return time_all(cells, simx_itself);
}

std::vector<Timing> Simulator::time_flag_tree(std::span<const Cell> cells) {
    return time_all(cells, flag_tree);
}

std::vector<Timing> Simulator::time_selector(std::span<const Cell> cells, const std::string& selector) {
    std::vector<Timing> timings;
    while (timings.size() < cells.size()) {
        resume(cells, selector, timings);
        if (timings.size() < cells.size()) timings.push_back({Status::crashed});
    }
    return timings;
}

} // namespace simx::sim
