#include "sim/node/processor.hpp"

#include <algorithm>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Semaphore.hpp>
#include <stdexcept>
#include <utility>

namespace simx::sim {
namespace {

namespace s4u = simgrid::s4u;

// docs/simulation.md gives the source of each.
constexpr uint64_t instructions_per_block = 6;
constexpr uint64_t instructions_in_flight = 256;
constexpr int misses_in_flight = 12;
constexpr double pause_time = 20, brief_poll_time = 3, clock_time = 25, atomic_time = 6;
constexpr double system_call_time = 1500, page_pinning_time = 250;

// No line travels faster, so a rank that is this far ahead of the others misses nothing.
constexpr double harmless_lead = 20;
// Ranks take turns on the links in pieces of this size.
constexpr size_t piece = 32 * 1024;
// Less private data than this is taken to be in the first-level cache.
constexpr size_t shortest_private = 256;
constexpr double time_until_stuck = 1e12;

uintptr_t line_of(const void* address) {
    return uintptr_t(address) / line_size;
}

} // namespace

Processor::Processor(Node& own_node, int own_rank, Seat own_seat)
    : node(own_node), rank(own_rank), seat(own_seat), bell_(s4u::Semaphore::create(0)) {
    node.processors[seat.core] = this;
}

Processor::~Processor() = default;

double Processor::engine_time() {
    return s4u::Engine::get_clock() * 1e9;
}

void Processor::execute(uint64_t instructions) {
    instructions_ += instructions;
    path_.instructions += instructions;
    clock_ += double(instructions) * speeds().instruction;
}

void Processor::charge_blocks() {
    execute(std::exchange(blocks, 0) * instructions_per_block);
    prepaid_polls_ = 0;
    start_prefetch();
}

void Processor::catch_up(double lead) {
    charge_blocks();
    last_line_ = 0;
    const double ahead = clock_ - engine_time();
    if (ahead < lead) return;
    wake_others();
    if (ahead >= 1) yield([&] { return s4u::this_actor::sleep_for(ahead * 1e-9), true; }); // SimGrid's resolution
}

double Processor::read_clock() {
    charge_blocks();
    return clock_ += clock_time;
}

// ---- Memory ----

Caches::Cost Processor::serve(Caches::Kind kind, const void* address, size_t size, double time, int owner) {
    return node.caches.serve(node.directory(owner < 0 ? rank : owner, address),
                             {kind, seat.core, uintptr_t(address), size, time});
}

void Processor::await(const Caches::Cost& cost, double issue, bool overlaps) {
    const bool waited = cost.latency > 0 && depend_on(cost.written, issue);
    if (cost.latency > 0 && (waited || !overlaps)) ++path_.transfers;
    clock_ = std::max({clock_, std::max(issue, cost.written.time) + cost.latency, cost.not_before});
    disturb_pollers(clock_);
}

// A miss stalls the core, but those that follow it closely were issued meanwhile. The one that ends a wait has none
// beside it, as the processor expected the loop to go on.
void Processor::load(const void* address, size_t size) {
    if (line_of(address) == last_line_ && last_was_load_) return;
    line_of(address) == last_line_ ? charge_blocks() : catch_up(harmless_lead);
    const uint64_t since_first = instructions_ - window_.first_instruction;
    const bool overlaps = window_.room > 0 && since_first < instructions_in_flight;
    const double issue = overlaps ? window_.opened_at + double(since_first) * speeds().instruction : clock_;
    const Caches::Cost cost = serve(Caches::read, address, size, issue);
    if (cost.latency > 0 && overlaps)
        --window_.room;
    else if (cost.latency > 0)
        window_ = {issue, instructions_, std::exchange(has_waited_, false) ? 0 : misses_in_flight - 1};
    await(cost, issue, overlaps);
    has_polled_ = last_was_load_ = true;
    last_line_ = line_of(address);
}

// Stores fetch their lines side by side while the core goes on, and become visible in order.
void Processor::write(const void* address, size_t size, Caches::Kind kind, int owner) {
    const Caches::Access access{kind, seat.core, uintptr_t(address), size, std::min(clock_, engine_time())};
    Directory& directory = node.directory(owner < 0 ? rank : owner, address);
    const Caches::Cost cost = node.caches.serve(directory, access);
    const double buffered_work = cost.latency > 0 && size > line_size && size <= Caches::short_access ? cost.work : 0;
    if (size > Caches::short_access) clock_ = std::max(clock_ + cost.work, cost.not_before);
    drained_at_ =
        std::max({drained_at_, std::max(clock_, cost.written.time) + cost.latency + buffered_work, cost.not_before});
    Caches::stamp(directory, access, {drained_at_, {path_.transfers + (drained_at_ > clock_), path_.instructions}});
    disturb_pollers(drained_at_);
    active_at_ = clock_;
}

void Processor::store(const void* address, size_t size) {
    line_of(address) == last_line_ ? charge_blocks() : catch_up(harmless_lead);
    write(address, size, Caches::write);
    last_was_load_ = false;
    last_line_ = line_of(address);
}

void Processor::update(const void* address, size_t size) {
    node.is_shared(address) ? store(address, size) : charge_blocks();
    path_.transfers += drained_at_ > clock_;
    clock_ = std::max(clock_, drained_at_) + atomic_time;
    window_ = {};
}

void Processor::prefetch(const void* line, Caches::Kind kind) {
    const size_t offset = uintptr_t(line) - uintptr_t(prefetch_.start);
    if (kind == prefetch_.kind && offset <= prefetch_.size) {
        prefetch_.size = std::max(prefetch_.size, offset + line_size);
        return;
    }
    if (prefetch_.size > 0) charge_blocks();
    prefetch_ = {kind, static_cast<const std::byte*>(line), line_size};
}

void Processor::start_prefetch() {
    if (prefetch_.size == 0) return;
    const Prefetch lines = std::exchange(prefetch_, {});
    const Caches::Cost cost = serve(lines.kind, lines.start, lines.size - uintptr_t(lines.start) % line_size, clock_);
    disturb_pollers(clock_ + cost.latency);
}

void Processor::move(const Move& move) {
    bytes_moved_ += double(move.size);
    for (size_t offset = 0; offset < move.size; offset += piece)
        move_piece(move, offset, std::min(piece, move.size - offset));
}

void Processor::move_piece(const Move& move, size_t offset, size_t size) {
    const auto modelled = [&](const void* base) -> const void* {
        const bool counts = base && (move.size >= shortest_private || node.is_shared(base));
        return counts ? static_cast<const std::byte*>(base) + offset : nullptr;
    };
    const void *const to = modelled(move.to), *const sources[] = {modelled(move.from), modelled(move.operand)};
    if (!to && !sources[0] && !sources[1]) return;
    if (size <= line_size) {
        for (const void* const from : sources)
            if (from && node.is_shared(from)) load(from, size), load(static_cast<const std::byte*>(from) + size - 1, 1);
        if (to && node.is_shared(to)) store(to, size);
        return;
    }

    catch_up(harmless_lead);
    effort_ += size / (piece / 2);
    const double start = clock_;
    double work = move.operand ? double(size) / speeds().sum_rate : 0, supplied_at = 0;
    for (const void* const from : sources) {
        if (!from) continue;
        Caches::Cost cost = serve(Caches::read, from, size, start, move.from_rank);
        work += cost.work;
        supplied_at = std::max(supplied_at, std::exchange(cost.not_before, 0));
        if (offset == 0) await(cost, start, false);
        // The hardware prefetcher overshoots. For long copies, that is in the rates.
        if (size <= Caches::short_access && cost.latency > 0 && node.is_shared(from))
            serve(Caches::read, static_cast<const std::byte*>(from) + size, size, clock_);
    }
    clock_ += work;
    if (to) write(to, size, move.streams ? Caches::stream : Caches::write, move.to_rank);
    clock_ = std::max(clock_, supplied_at);
    drained_at_ = std::max(drained_at_, clock_);
    if (move.streams && offset + size == move.size) clock_ = drained_at_; // the fence
    window_ = {};
    disturb_pollers(clock_);
}

void Processor::move_in_kernel(const Move& direct) {
    clock_ += system_call_time + page_pinning_time * std::ceil(double(direct.size) / 4096);
    move(direct);
}

void Processor::receive(const void* address, size_t size, const Stamp& sent) {
    instructions_when_woken_ = instructions_;
    if (depend_on(sent, clock_)) slack_ = 0;
    if (size < shortest_private) return;
    for (size_t offset = 0; offset < size; offset += piece)
        serve(Caches::stream, static_cast<const std::byte*>(address) + offset, std::min(piece, size - offset), clock_);
    disturb_pollers(clock_);
}

// ---- Waiting ----

void Processor::disturb_pollers(double time) {
    for (const int core : node.caches.disturbed()) node.processors[core]->disturb(time, *this);
    node.caches.disturbed().clear();
}

// Ringing would let other ranks run before the store is made, so it is left until this rank lets time pass.
void Processor::disturb(double time, Processor& by) {
    if (time >= news_at_) return;
    news_at_ = time;
    if (std::exchange(asleep_, false)) by.to_wake_.push_back(this);
}

void Processor::wake_others() {
    for (Processor* const other : std::exchange(to_wake_, {})) yield([&] { return other->bell_->release(), true; });
}

// Returns whether a polled line has changed.
bool Processor::sleep(double until) {
    wake_others();
    while (std::min(until, news_at_) - engine_time() > harmless_lead) {
        asleep_ = true;
        yield([&] { return bell_->acquire_timeout((std::min(until, news_at_) - engine_time()) * 1e-9); });
        asleep_ = false;
    }
    const double woken_at = std::max(clock_, std::min(until, news_at_));
    slack_ += woken_at - clock_;
    clock_ = woken_at;
    window_ = {};
    has_waited_ = true;
    instructions_when_woken_ = instructions_;
    return news_at_ < INFINITY;
}

void Processor::begin_poll() {
    node.caches.begin_poll(seat.core);
    news_at_ = INFINITY;
    has_polled_ = false;
    last_line_ = 0;
}

// The naps grow, so that what a rank does after long waits still happens, and costs few polls.
void Processor::pause(double shortest_nap) {
    charge_blocks();
    const double idle = clock_ - active_at_;
    if (idle > time_until_stuck) throw std::runtime_error("its ranks wait for each other");
    slack_ += pause_time;
    clock_ += pause_time;
    sleep(clock_ + std::max(shortest_nap, idle / 16));
    begin_poll();
}

// The polls that a nap stands for must still be made, as the loop counts them. They take no further time.
void Processor::pause_briefly() {
    constexpr int polls_per_nap = 256;
    if (prepaid_polls_ > 0) {
        --prepaid_polls_;
        blocks = 0;
        return;
    }
    charge_blocks();
    if (sleep(clock_ + polls_per_nap * brief_poll_time))
        begin_poll();
    else
        prepaid_polls_ = polls_per_nap - 1;
}

// ---- Counts ----

bool Processor::depend_on(const Stamp& stamp, double needed_at) {
    if (stamp.time <= needed_at - slack_) return false;
    slack_ = std::max(needed_at - stamp.time, 0.0);
    const uint64_t since_waking =
        std::min(instructions_ - instructions_when_woken_, uint64_t(slack_ / speeds().instruction));
    path_ = {stamp.path.transfers, stamp.path.instructions + since_waking};
    return true;
}

void Processor::reset_counts() {
    path_ = {};
    slack_ = bytes_moved_ = 0;
    has_waited_ = false;
    window_ = {};
}

} // namespace simx::sim
