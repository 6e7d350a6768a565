#include "sim/node/directory.hpp"

#include <algorithm>

namespace simx::sim {

Run::Copy* Run::copy_in(const Cache& cache) {
    const auto found = std::ranges::find(copies, &cache, &Copy::cache);
    return found == copies.end() ? nullptr : &*found;
}

Run::Copy& Run::keep_in(Cache& cache) {
    if (Copy* const copy = copy_in(cache)) {
        cache.by_age.splice(cache.by_age.end(), cache.by_age, copy->age);
        return *copy;
    }
    cache.used += size();
    copies.push_back({&cache, cache.by_age.insert(cache.by_age.end(), this)});
    return copies.back();
}

void Run::drop(Copy& copy) {
    copy.cache->used -= size();
    copy.cache->by_age.erase(copy.age);
    copy = copies.back();
    copies.pop_back();
}

Run& Directory::first_run(uintptr_t start, uintptr_t end) {
    const auto next = runs_.upper_bound(start);
    Run* run = next == runs_.begin() ? nullptr : &std::prev(next)->second;
    if (!run || run->end <= start) {
        const Run untouched{start, next == runs_.end() ? end : std::min(end, next->first)};
        return runs_.emplace_hint(next, start, untouched)->second;
    }
    if (run->start < start) run = &split(*run, start);
    if (run->end > end) split(*run, end);
    return *run;
}

Run& Directory::split(Run& run, uintptr_t at) {
    Run& rest = runs_.emplace(at, run).first->second;
    run.end = rest.start = at;
    for (Run::Copy& copy : rest.copies) copy.age = copy.cache->by_age.insert(std::next(copy.age), &rest);
    return rest;
}

void Directory::join(Run& before, Run& run) {
    for (const Run::Copy& copy : run.copies) copy.cache->by_age.erase(copy.age);
    before.end = run.end;
    runs_.erase(runs_.find(run.start));
}

} // namespace simx::sim
