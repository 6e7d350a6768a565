#include "sim/node/loopback.hpp"

#include <algorithm>
#include <map>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <xbt/config.hpp>

#include "bench/text.hpp"

namespace simx::sim {
namespace {

namespace s4u = simgrid::s4u;

constexpr double seconds_per_send_or_receive = 60e-9;

// A callback replaces the platform's setting, so it has to apply that between hosts. The setting's sections are
// SIZE:SECONDS:SECONDS_PER_BYTE, each for messages above its size.
SmpiOpCostCb overhead(const std::string& setting) {
    std::map<size_t, std::pair<double, double>, std::greater<>> sections;
    for (const std::string& section : bench::split(simgrid::config::get_value<std::string>(setting), ';')) {
        size_t size = 0;
        double fixed = 0, per_byte = 0;
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): SimGrid has checked it
        if (std::sscanf(section.c_str(), "%zu:%lf:%lf", &size, &fixed, &per_byte) > 1)
            sections[size] = {fixed, per_byte};
    }
    return [sections](size_t size, const s4u::Host* from, const s4u::Host* to) {
        if (from == to) return seconds_per_send_or_receive;
        if (sections.empty()) return 0.0;
        const auto section = sections.upper_bound(size);
        const auto [fixed, per_byte] = (section == sections.end() ? std::prev(section) : section)->second;
        return fixed + per_byte * double(size);
    };
}

} // namespace

void model_loopback(const Speeds& speeds, std::span<s4u::Host* const> hosts) {
    smpi_register_op_cost_callback(SmpiOperation::SEND, overhead("smpi/os"));
    smpi_register_op_cost_callback(SmpiOperation::ISEND, overhead("smpi/ois"));
    smpi_register_op_cost_callback(SmpiOperation::RECV, overhead("smpi/or"));
    for (const s4u::Host* const host : hosts) {
        std::vector<s4u::Link*> route;
        host->route_to(host, route, nullptr);
        if (route.size() != 1 || route[0]->get_sharing_policy() != s4u::Link::SharingPolicy::FATPIPE)
            throw std::runtime_error("--node needs a loopback link for each host; give the cluster a loopback_bw");
        route[0]->set_latency(2 * speeds.from[shared_cache].latency * 1e-9);
        route[0]->set_bandwidth(1e9 /
                                (1 / speeds.from[shared_cache].read_rate + 1 / speeds.from[own_cache].write_rate));
    }
}

MPI_Op make_timed_sum(const Speeds& speeds) {
    static double seconds_per_byte; // MPI gives the function no state
    const Speeds::Access own = speeds.from[own_cache];
    seconds_per_byte = (2 / own.read_rate + 1 / own.write_rate + 1 / speeds.sum_rate) * 1e-9;
    // NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
    const auto sum = [](void* left, void* right, int* count, MPI_Datatype* /*type*/) {
        const auto* const addends = static_cast<const double*>(left);
        auto* const sums = static_cast<double*>(right);
        std::transform(addends, addends + *count, sums, sums, std::plus<>());
        const double seconds = double(*count * sizeof(double)) * seconds_per_byte;
        if (seconds >= 1e-9) s4u::this_actor::sleep_for(seconds); // SimGrid's resolution
    };
    MPI_Op op = MPI_OP_NULL;
    MPI_Op_create(sum, true, &op);
    return op;
}

} // namespace simx::sim
