#include "timing.hpp"

#include <algorithm>

#include "world.hpp"

namespace simx::bench {
namespace {

constexpr long warm_up_calls = 8;
constexpr size_t fewest_batches = 5;
constexpr int most_batches = 16;

struct Batch {
    double per_call;
    double elapsed; // with the untimed work
};

Batch run_batch(Subject& subject, long calls, bool aligned) {
    const Stopwatch whole;
    double timed = 0;
    for (long call = 0; call < calls; ++call) {
        subject.prepare();
        if (aligned) align_ranks();
        const Stopwatch span;
        subject.run();
        timed += span.seconds();
        subject.check();
    }
    return {world_maximum(timed / calls), world_maximum(whole.seconds())};
}

} // namespace

double time_per_call(Subject& subject, const Schedule& schedule) {
    auto calls = static_cast<long>(world_maximum(schedule.cycle));
    run_batch(subject, std::max(calls, warm_up_calls), schedule.aligned);

    double spent = 0;
    std::vector<double> times;
    while (times.size() < fewest_batches || spent < schedule.seconds) {
        const Batch batch = run_batch(subject, calls, schedule.aligned);
        spent += batch.elapsed;
        if (batch.elapsed < schedule.seconds / most_batches)
            calls *= 2;
        else
            times.push_back(batch.per_call);
    }
    return median(times);
}

} // namespace simx::bench
