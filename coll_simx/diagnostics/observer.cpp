#include "diagnostics/observer.h"

#include "support/text.h"

namespace simx {
namespace {

std::string seconds_text(uint64_t nanoseconds) {
    std::string text = decimal_text(nanoseconds, 1'000'000'000, 9);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
    return text;
}

const char* form_of(const Sequence& sequence) {
    switch (sequence.name) {
        case Sequence::blocking:
        case Sequence::blocking_between_groups:
        case Sequence::blocking_aside: return "call ";
        case Sequence::for_host: return "Open MPI's own call ";
        default: return sequence.name < Sequence::first_request ? "nonblocking call " : "persistent start ";
    }
}

} // namespace

Observer::Observer(Execution& execution, const Call& call)
    : execution_(execution),
      settings_(execution.process().settings),
      call_(call),
      bytes_before_(execution.counters()[SIMX_BYTES_MOVED]) {
    if (!settings_.report && !settings_.trace && settings_.timeout == 0) return;
    began_at_ = moved_at_ = simx_host_nanoseconds();
    execution.watch = this;
    execution.add_detours(settings_.trace);
}

Observer::~Observer() {
    execution_.watch = nullptr;
    execution_.add_detours(-settings_.trace);
}

std::string Observer::call_name() const {
    char name[128];
    simx_host_communicator_name(execution_.context().network(), name, sizeof name);
    const Sequence& sequence = execution_.sequence();
    const uint64_t number = execution_.number() / (sequence.is_aside() ? 2 : 1);
    return form_of(sequence) + std::to_string(number + 1) + " on " + name;
}

void Observer::say(const std::string& deed) const {
    simx_host_say(
        execution_.process().host,
        ("simx: " + call_name() + ": rank " + std::to_string(execution_.context().group().rank) + ' ' + deed).c_str());
}

void Observer::transferring(bool sends, int peer, size_t size, bool shared) {
    if (!settings_.trace) return;
    const int local_size = execution_.context().group().size;
    say((sends ? "sends " : "expects ") + std::to_string(size) + " bytes in " + simx_collective_name(call_.collective) +
        (sends ? " to " : " from ") + (peer < local_size ? "rank " : "remote rank ") +
        std::to_string(peer < local_size ? peer : peer - local_size) + (shared ? " by channel" : " by message"));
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

    const uint64_t timeout = settings_.timeout;
    if (timeout == 0 || moved || polled_at_ - moved_at_ < timeout || std::exchange(complained_, true)) return;
    try {
        complain();
    } catch (const std::bad_alloc&) {
        complained_ = false;
    }
}

void Observer::complain() const {
    const int size = execution_.context().group().size;
    std::vector<int> peers[2]; // in the own group and the remote one
    execution_.for_each_awaited_peer(
        [&](int peer) { peers[peer >= size].push_back(peer < size ? peer : peer - size); });
    std::string awaited;
    for (std::vector<int>& ranks : peers) {
        std::ranges::sort(ranks);
        ranks.erase(std::ranges::unique(ranks).begin(), ranks.end());
        if (!ranks.empty()) append_listed(awaited, (&ranks == peers ? "" : "remote ") + ranks_text(ranks));
    }
    say("has waited " + seconds_text(settings_.timeout) + " s in " + simx_collective_name(call_.collective) + " for " +
        awaited);
}

void Observer::finish(Report& report, const Rules& rules, const Decision& decision) {
    if (!settings_.report) return;
    const Rule* const rule = decision.choice.rule;
    std::string reason = decision.forced                     ? "forced"
                         : rule && rule->line > 0            ? rules.place_of(*rule)
                         : rules.is_pinned(call_.collective) ? "reproducible"
                                                             : "built-in rule";
    if (decision.obstacle) reason = std::string("fallback: ") + decision.obstacle;
    const uint64_t now = simx_host_nanoseconds();
    report.record(call_.collective, decision.choice.algorithm->name, reason,
                  {.calls = 1,
                   .least = call_.bytes,
                   .most = call_.bytes,
                   .bytes = execution_.counters()[SIMX_BYTES_MOVED] - bytes_before_,
                   .nanoseconds = now - began_at_,
                   .waiting = waited_});
}

} // namespace simx
