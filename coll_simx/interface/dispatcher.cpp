#include "interface/dispatcher.h"

#include "devices/devices.h"
#include "diagnostics/check.h"
#include "diagnostics/observer.h"

namespace simx {

Dispatcher::Dispatcher(Membership& membership, const bool& threads, const Dispatcher* earlier)
    : membership_(membership), observed_(simx_observes_calls(&membership.process.settings)), lock_(threads) {
    Context& context = membership.context;
    const auto held = membership.lock.hold();
    if (!membership.placement && needs_placement(context) && membership.knows_world)
        if (std::optional<Locations> locations = look_up_locations(context, membership.process.world))
            membership.placement = place(context, std::move(*locations));
    if (context.group().remote_size > 0 && membership.knows_world)
        learn_of_devices(context, look_up_locations(context, membership.process.world).value_or(Locations()));

    if (!needs_placement(context) || membership.placement)
        adopt(membership.placement.value_or(nullptr));
    else if (earlier && earlier->is_placed())
        adopt(earlier->placement_);
}

void Dispatcher::adopt(std::shared_ptr<const Placement> placement) {
    placement_ = std::move(placement);
    careful_ = observed_ || membership_.process.devices != SIMX_NO_DEVICES || membership_.context.has_devices();
    placed_.store(true, std::memory_order_release);
}

bool Dispatcher::needs_care(const Call& call) const {
    return observed_ || concerns_devices(membership_.context, call);
}

// The first call asks, and those that are issued meanwhile wait for it.
Task Dispatcher::find_placement(Execution& execution, Dispatcher& self) {
    if (self.placing_.exchange(true, std::memory_order_relaxed)) {
        co_await Until([&] {
            if (const int failure = execution.sequence().failure.load(std::memory_order_relaxed))
                execution.fail(failure);
            return self.is_placed() || execution.keep_polling();
        });
        co_return;
    }
    const Team team = self.team_of(execution, nullptr);
    Locations locations;
    co_await exchange_locations(team, locations);
    self.adopt(place(self.membership_.context, std::move(locations)));
}

Task Dispatcher::prepare_and_run(Execution& execution, Dispatcher& self, Call& call) {
    simx_process& process = self.membership_.process;
    // Not every rank enters every neighbourhood call either.
    const bool all_are_here = !simx_has(call.collective, SIMX_NEIGHBORHOOD) && call.remote_size == 0;
    Observer observer(execution, call);
    if (!self.is_placed() && all_are_here) co_await find_placement(execution, self);
    const Team team = self.team_of(execution, self.is_placed() ? self.placement_.get() : nullptr);
    if (process.settings.check && all_are_here) {
        bool consistent = true;
        co_await compare_calls(team, call, observer.call_name(), consistent);
        if (!consistent) co_return;
    }
    if (self.rehearsing) co_return;
    std::optional<DeviceCall> with_devices;
    if (concerns_devices(execution.context(), call)) with_devices.emplace(team, call);
    const Decision decision = self.decide(team, call);
    set_stake(team, call);
    const Task running = with_devices ? with_devices->run(decision.choice) : decision.choice.run(team, call);
    co_await running;
    observer.finish(process.own_report, process.rules, decision);
}

const Dispatcher::Remembered& Dispatcher::remember(size_t key, const Team& team, const Call& call) {
    simx_process& process = membership_.process;
    const simx_forced& forced = membership_.forced[call.collective];
    const Decision decision = simx::decide(process.rules, forced, team, call);
    if (decision.obstacle && team.rank() == 0 && process.should_explain_fallback(call.collective))
        simx_host_say(process.host, (std::string("simx: ") + simx_collective_name(call.collective) + ' ' +
                                     simx_algorithm_name(call.collective, forced.algorithm) + " cannot apply because " +
                                     decision.obstacle + "; " + decision.choice.algorithm->name + " runs instead")
                                        .c_str());
    std::unique_ptr<Remembered>& last = remembered_[call.collective];
    if (!last) last = std::make_unique<Remembered>();
    return *last = {key, decision};
}

} // namespace simx
