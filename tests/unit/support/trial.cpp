#include "support/trial.h"

#include <numeric>
#include <utility>

namespace unit {
namespace {

simx_op describe(Operation operation) {
    switch (operation) {
        case Operation::sum: return {nullptr, SIMX_SUM, SIMX_UINT32, true};
        case Operation::float_sum: return {nullptr, SIMX_SUM, SIMX_FLOAT, true};
        case Operation::user_sum: return {reinterpret_cast<void*>(add), SIMX_HOST_OPERATOR, SIMX_OTHER_ELEMENT, true};
        default: return {reinterpret_cast<void*>(compose), SIMX_HOST_OPERATOR, SIMX_OTHER_ELEMENT, false};
    }
}

std::string describe(const Communicator& communicator, const Spec& spec, Form form) {
    constexpr const char* forms[] = {"blocking", "nonblocking", "persistent"};
    const Communicator::Options& options = communicator.options;
    const char* const algorithm = simx_algorithm_name(spec.collective, options.forced.algorithm);
    std::string nodes;
    for (const int node : options.nodes) nodes += ' ' + std::to_string(node);
    return text(forms[int(form)], ' ', simx_collective_name(spec.collective), ' ', algorithm ? algorithm : "auto",
                " (segment ", options.forced.segment_size, ", radix ", options.forced.radix, "), ", communicator.size(),
                " ranks, count ", spec.count, " of ", spec.unit, " bytes, root ", spec.root, ", operation ",
                int(spec.operation), spec.in_place ? ", in place" : "", spec.skewed ? ", skewed" : "",
                options.shared_memory ? ", shared memory" : "", ", second group ", options.second_group, ", nodes",
                nodes.substr(0, 200));
}

void finish(Trial::Part& part, int outcome) {
    part.member->pending_calls.fetch_sub(1, std::memory_order_relaxed);
    part.outcome.store(outcome, std::memory_order_release);
}

} // namespace

Trial::Trial(Communicator& communicator, Spec spec, Form form)
    : communicator_(communicator),
      spec_(std::move(spec)),
      form_(form),
      roles_(plan(communicator, spec_)),
      parts_(communicator.size()),
      description_(describe(communicator, spec_, form)) {
    // All buffers of a reduction have one datatype.
    if (reduces(spec_.collective)) spec_.kinds = {spec_.kinds[dice.below(int(spec_.kinds.size()))]};
    for (int index = 0; index < communicator.size(); ++index) {
        Part& part = parts_[index];
        const Role& role = roles_[index];
        part.member = &communicator[index];

        std::vector<size_t> sent, received;
        const size_t missing = index == spec_.short_member ? spec_.missing * spec_.unit : 0;
        for (const size_t count : role.send_counts)
            sent.push_back(count * spec_.unit - (reduces(spec_.collective) ? missing : 0));
        for (const Source& source : role.sources) received.push_back(size_of(source, *part.member) - missing);
        // Elsewhere only the signatures must match, so an element may also be a part of the others'.
        const auto unit = [&] {
            return reduces(spec_.collective) || spec_.unit % 2 != 0 || dice.one_in(2) ? spec_.unit : spec_.unit / 2;
        };
        part.send = std::make_unique<Buffer>(role.send_shape, sent, unit(), spec_.kinds);
        part.receive = std::make_unique<Buffer>(role.receive_shape, received, unit(), spec_.kinds);
        describe_call(part, role);
    }
}

Trial::~Trial() {
    for (int member = 0; member < communicator_.size(); ++member) release(member);
}

size_t Trial::size_of(const Source& source, const Member& receiver) const {
    const Role& own = roles_[receiver.member];
    if (scatters_sum()) return own.send_counts[source.block] * spec_.unit;
    return (source.first == source.end ? spec_.count : roles_[source.first].send_counts[source.block]) * spec_.unit;
}

void Trial::describe_call(Part& part, const Role& role) {
    const Member &member = *part.member, &root = communicator_[spec_.root];
    const simx_collective collective = spec_.collective;
    simx_call& call = part.call;
    part.neighbors = {role.in_neighbors.data(), role.out_neighbors.data(), int(role.in_neighbors.size()),
                      int(role.out_neighbors.size()), role.cartesian};
    call = {collective, 0, false, part.send->described(), part.receive->described(), {}, &part.neighbors};
    if (reduces(collective)) call.op = describe(spec_.operation);
    if (is_rooted(collective))
        call.root = member.first_remote == root.first_local ? root.group.rank
                    : &member == &root                      ? SIMX_ROOT_HERE
                                                            : SIMX_BYSTANDER;
    call.in_place = spec_.in_place && (!is_rooted(collective) || &member == &root);
    part.output = call.in_place && scatters_sum() ? &*part.send : &*part.receive;
    if (call.in_place && scatters_sum()) call.receive = call.send;
    if (call.in_place && (collective == simx_scatter || collective == simx_scatterv))
        call.receive = {};
    else if (call.in_place || collective == simx_bcast)
        call.send = {};
}

void Trial::fill() {
    set_context(description_);
    std::vector<std::vector<std::string>> inputs(parts_.size());
    for (Part& part : parts_) {
        const int member = part.member->member;
        part.send->scramble();
        part.receive->scramble();
        for (int block = 0; block < int(part.send->blocks()); ++block) {
            if (input) part.send->write(block, input(member, block, part.send->size(block)));
            inputs[member].push_back(part.send->read(block));
        }
        if (part.call.send.shape != SIMX_UNUSED || part.output == &*part.send) continue;
        // The input is in the receive buffer: block for block, or the only one in the rank's own place.
        const bool has_place = inputs[member].size() < part.receive->blocks();
        for (int block = 0; block < int(inputs[member].size()); ++block)
            part.receive->write(has_place ? member : block, inputs[member][block]);
    }

    // Between groups, the vector is cut differently on each side.
    const auto operand = [&](int member, const Source& source, const Part& receiver) {
        if (!scatters_sum() || receiver.member->group.remote_size == 0) return inputs[member][source.block];
        size_t offset = 0;
        for (int block = 0; block < source.block; ++block) offset += receiver.send->size(block);
        return std::accumulate(inputs[member].begin(), inputs[member].end(), std::string())
            .substr(offset, receiver.send->size(source.block));
    };
    Source folded{-1, -1, -1};
    std::string sum;
    for (Part& part : parts_) {
        const std::vector<Source>& sources = roles_[part.member->member].sources;
        for (int block = 0; part.call.receive.shape != SIMX_UNUSED && block < int(sources.size()); ++block) {
            const Source& source = sources[block];
            if (source.first == source.end) continue;
            if (source.first != folded.first || source.block != folded.block || source.end < folded.end) {
                folded = {source.first, source.first + 1, source.block};
                sum = operand(source.first, source, part);
            }
            for (; folded.end < source.end; ++folded.end) {
                std::string next = operand(folded.end, source, part);
                next.resize(sum.size()); // for a short member
                (spec_.operation == Operation::user_composition ? compose : add)(sum.data(), next.data(), sum.size());
                sum = std::move(next);
            }
            part.receive->expect(block, sum);
        }
    }
}

void Trial::prepare(int member) {
    Part& part = parts_[member];
    const Charge charge(&part.member->process->ledger);
    if (!part.operation) part.operation = simx_operation_create(&part);
    part.outcome = !part.operation             ? SIMX_ERROR_MEMORY
                   : form_ == Form::persistent ? simx_prepare(part.operation, part.member->core, &part.call)
                                               : SIMX_SUCCESS;
    part.prepared = part.outcome == SIMX_SUCCESS;
}

void Trial::start(int member) {
    Part& part = parts_[member];
    if (!part.prepared) prepare(member);
    if (!part.prepared) return;
    part.outcome.store(SIMX_PENDING, std::memory_order_relaxed);
    part.member->pending_calls.fetch_add(1, std::memory_order_relaxed);
    const Charge charge(&part.member->process->ledger);
    const int outcome = form_ == Form::blocking      ? simx_run(part.member->core, &part.call)
                        : form_ == Form::nonblocking ? simx_issue(part.operation, part.member->core, &part.call)
                                                     : simx_start(part.operation);
    if (outcome != SIMX_PENDING) finish(part, outcome);
}

void Trial::wait(int member) {
    while (outcome(member) == SIMX_PENDING) simx_host_wait(parts_[member].member->process);
}

void Trial::release(int member) {
    Part& part = parts_[member];
    if (!part.operation) return;
    const Charge charge(&part.member->process->ledger);
    if (form_ == Form::persistent && part.prepared) simx_unprepare(part.operation);
    simx_operation_destroy(std::exchange(part.operation, nullptr));
    part.prepared = false;
}

bool Trial::finished() const {
    return std::ranges::none_of(parts_, [](const Part& part) { return part.outcome == SIMX_PENDING; });
}

void Trial::execute() {
    const int size = communicator_.size();
    if (form_ == Form::blocking) return communicator_.machine.on_threads(size, [&](int member) { start(member); });

    // Between groups, making a persistent request may wait for the other ranks.
    if (form_ == Form::persistent && communicator_.options.second_group > 0 && !parts_[0].prepared)
        communicator_.machine.on_threads(size, [&](int member) { prepare(member); });

    std::vector<char> started(size, false);
    int waiting = size;
    communicator_.settle(
        [&](int member) {
            if (std::exchange(started[member], true)) return false;
            start(member);
            --waiting;
            const bool is_barrier = spec_.collective == simx_barrier && communicator_.options.second_group == 0;
            for (int other = 0; is_barrier && waiting == 1 && other < size; ++other)
                REQUIRE(!started[other] || outcome(other) != SIMX_SUCCESS, "rank ", other, " left the barrier early");
            return true;
        },
        [&] { return waiting == 0 && finished(); });
}

void Trial::verify_bounds(int member) {
    Buffer& output = *parts_[member].output;
    for (int block = 0; block < int(output.blocks()); ++block) output.expect(block, output.read(block));
    REQUIRE(output.first_difference() < 0, "rank ", member, " wrote between its blocks");
}

void Trial::verify_buffers(int member) {
    Part& part = parts_[member];
    if (part.output == &*part.send) {
        // The result is at the front, and the rest is undefined.
        std::string vector;
        for (int block = 0; block < int(part.send->blocks()); ++block) vector += part.send->read(block);
        part.receive->overwrite(0, vector);
        verify_bounds(member);
    }
    if (spec_.operation == Operation::float_sum && part.receive->blocks() > 0) part.receive->expect(0, result(member));
    REQUIRE(part.send->first_difference() < 0, "rank ", member, " changed its input");
    REQUIRE(part.receive->first_difference() < 0, "rank ", member, " is wrong at byte ",
            part.receive->first_difference());
}

void Trial::verify() {
    set_context(description_);
    for (int member = 0; member < communicator_.size(); ++member) {
        REQUIRE(outcome(member) == SIMX_SUCCESS, "rank ", member, " got ", outcome(member));
        verify_buffers(member);
    }
}

void Trial::run(int times) {
    for (; times > 0; --times) {
        fill();
        execute();
        verify();
    }
}

Batch::Batch(Communicator& communicator, std::initializer_list<Spec> specs, int times) : communicator_(communicator) {
    for (; times > 0; --times)
        for (const Spec& spec : specs) emplace_back(communicator, spec).fill();
}

void Batch::start(int member) {
    for (Trial& trial : *this) trial.start(member);
}

bool Batch::has_ended(int member) const {
    return std::ranges::none_of(*this, [&](const Trial& trial) { return trial.outcome(member) == SIMX_PENDING; });
}

bool Batch::finish_alone(int member) {
    return communicator_.machine.settle({communicator_[member].process}, idle, [&] { return has_ended(member); });
}

void Batch::finish() {
    communicator_.settle(idle, [&] { return std::ranges::all_of(*this, &Trial::finished); });
    for (Trial& trial : *this) trial.verify();
}

Spec random_spec(Communicator& communicator, simx_collective collective, size_t bytes) {
    Spec spec{collective};
    spec.operation = dice.pick({Operation::sum, Operation::sum, Operation::user_sum, Operation::user_composition});
    spec.unit = bytes > 4000                                    ? dice.pick<size_t>({1000, 1024})
                : !reduces(collective)                          ? dice.pick<size_t>({1, 3, 8, 20})
                : spec.operation == Operation::user_composition ? dice.pick<size_t>({8, 24})
                                                                : dice.pick<size_t>({4, 12});
    spec.count = (bytes + spec.unit - 1) / spec.unit;
    spec.root = dice.below(communicator.size());
    spec.in_place = dice.one_in(3) && communicator.options.second_group == 0 && !is_neighborhood(collective) &&
                    collective != simx_bcast && collective != simx_barrier;
    spec.skewed = !dice.one_in(4);
    if (dice.one_in(2))
        spec.kinds = {Datatype::dense, Datatype::shifted, Datatype::padded, Datatype::gapped, Datatype::device};
    return spec;
}

void run_every_collective(Communicator& communicator, size_t bytes, Form form) {
    for (const simx_collective collective : all_collectives())
        run(communicator, random_spec(communicator, collective, bytes), form);
}

std::deque<Trial> random_trials(Communicator& communicator, size_t count, std::initializer_list<Form> forms) {
    std::deque<Trial> trials;
    while (trials.size() < count) {
        const auto collective = simx_collective(dice.below(SIMX_COLLECTIVE_COUNT));
        const size_t bytes = dice.one_in(10) ? 40 * KiB : dice.pick<size_t>({0, 8, 8, 100, 100, 1000, 5000});
        trials.emplace_back(communicator, random_spec(communicator, collective, bytes), dice.pick(forms));
    }
    return trials;
}

std::vector<int> algorithms_of(simx_collective collective) {
    std::vector<int> algorithms{SIMX_AUTO};
    while (simx_algorithm_name(collective, int(algorithms.size()))) algorithms.push_back(int(algorithms.size()));
    return algorithms;
}

int algorithm_named(simx_collective collective, std::string_view name) {
    for (int algorithm = 1; const char* const found = simx_algorithm_name(collective, algorithm); ++algorithm)
        if (found == name) return algorithm;
    fail(text(simx_collective_name(collective), " has no algorithm ", name));
}

} // namespace unit

void simx_host_finished(void* owner, int outcome) {
    unit::finish(*static_cast<unit::Trial::Part*>(owner), outcome);
}
