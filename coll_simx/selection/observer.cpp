#include "selection/observer.h"

#include "selection/text.h"

namespace simx {
namespace {

std::string seconds_text(uint64_t nanoseconds) {
    constexpr uint64_t second = 1'000'000'000;
    std::string fraction = std::to_string(second + nanoseconds % second).replace(0, 1, 1, '.');
    fraction.erase(fraction.find_last_not_of(".0") + 1);
    return std::to_string(nanoseconds / second) + fraction;
}

} // namespace

Observer::Observer(simx_process& process, const Team& team, const Call& call, uint64_t number)
    : process_(process),
      team_(team),
      call_(call),
      number_(number),
      bytes_before_(team.sequence().counters()[SIMX_BYTES_MOVED]) {
    if (!process.settings.report && process.settings.timeout == 0) return;
    began_at_ = simx_host_nanoseconds();
    team.sequence().watch = this;
}

std::string Observer::call_name() const {
    constexpr const char* forms[] = {"call ", "nonblocking call ", "persistent start "};
    char name[128];
    simx_host_communicator_name(team_.sequence().network(), name, sizeof name);
    return forms[int(team_.sequence().form())] + std::to_string(number_) + " on " + name;
}

// Time from a poll that found nothing to the start of the next is waiting.
void Observer::polling() noexcept {
    const uint64_t now = simx_host_nanoseconds();
    if (idle_)
        waited_ += now - polled_at_;
    else
        moved_at_ = now;
    polled_at_ = now;
}

void Observer::polled(bool moved) noexcept {
    idle_ = !moved;

    const uint64_t timeout = process_.settings.timeout;
    if (timeout == 0 || moved || polled_at_ - moved_at_ < timeout || std::exchange(complained_, true)) return;
    try {
        complain();
    } catch (const std::bad_alloc&) {
        complained_ = false;
    }
}

void Observer::complain() const {
    std::vector<int> peers[2]; // in the own group and the remote one
    team_.sequence().for_each_awaited_peer(
        [&](int peer) { peers[peer >= team_.size()].push_back(peer < team_.size() ? peer : peer - team_.size()); });
    std::string awaited;
    for (std::vector<int>& ranks : peers) {
        std::ranges::sort(ranks);
        ranks.erase(std::ranges::unique(ranks).begin(), ranks.end());
        if (!ranks.empty()) append_listed(awaited, (&ranks == peers ? "" : "remote ") + ranks_text(ranks));
    }
    const std::string seconds = seconds_text(process_.settings.timeout);
    simx_host_say(process_.host, ("simx: " + call_name() + ": rank " + std::to_string(team_.rank()) + " has waited " +
                                  seconds + " s in " + simx_collective_name(call_.collective) + " for " + awaited)
                                     .c_str());
}

void Observer::finish(const Decision& decision) {
    if (!process_.settings.report) return;
    const Rule* const rule = decision.choice.rule;
    std::string reason = decision.forced          ? "forced"
                         : rule && rule->line > 0 ? process_.rules.file() + ':' + std::to_string(rule->line)
                         : process_.rules.is_pinned(call_.collective) ? "reproducible"
                                                                      : "built-in rule";
    if (decision.obstacle) reason = std::string("fallback: ") + decision.obstacle;
    const uint64_t now = simx_host_nanoseconds();
    process_.own_report.record(call_.collective, decision.choice.algorithm->name, reason,
                               {.calls = 1,
                                .least = call_.bytes,
                                .most = call_.bytes,
                                .bytes = team_.sequence().counters()[SIMX_BYTES_MOVED] - bytes_before_,
                                .nanoseconds = now - began_at_,
                                .waiting = waited_});
}

} // namespace simx
