#include "checked_call.hpp"

#include <algorithm>
#include <numeric>

#include "harness.hpp"

namespace mpi_test {
namespace {

enum Purpose { for_operation, for_in_place, for_traffic, for_layout, for_send, for_receive, for_input };

// Reading through this faults.
template <typename Pointer>
Pointer wild() {
    return reinterpret_cast<Pointer>(uintptr_t{0x230});
}

Side garbage(void* buffer) {
#ifdef MPI_ABI_VERSION // Open MPI translates every array of datatypes, even one that the call ignores
    return {buffer, -7, MPI_DATATYPE_NULL, wild<int*>(), wild<int*>(), wild<MPI_Aint*>(), nullptr};
#else
    return {buffer, -7, wild<MPI_Datatype>(), wild<int*>(), wild<int*>(), wild<MPI_Aint*>(), wild<MPI_Datatype*>()};
#endif
}

Operation draw_operation(const Collective& collective, Dice dice) {
    if (collective.is_reduction() && dice.one_in(2))
        return predefined_operations()[dice.below(predefined_operations().size())];
    const auto signature = dice.pick<Signature>({{MPI_BYTE},
                                                 {MPI_SHORT},
                                                 {MPI_INT},
                                                 {MPI_DOUBLE},
                                                 {MPI_DOUBLE},
                                                 {MPI_INT, MPI_INT, MPI_INT},
                                                 {MPI_CHAR, MPI_DOUBLE},
                                                 {MPI_DOUBLE, MPI_SHORT, MPI_FLOAT, MPI_CHAR}});
    return user_operation(signature, dice.one_in(3));
}

bool draw_in_place(const Collective& collective, const Communicator& comm, Dice dice) {
    return dice.one_in(3) && !comm.is_inter && !collective.needs_topology() && collective.pattern > Pattern::bcast;
}

int sum(const std::vector<int>& units) {
    return std::accumulate(units.begin(), units.end(), 0);
}

} // namespace

CheckedCall::CheckedCall(const Recipe& recipe, const Communicator& comm)
    : collective_(recipe.collective),
      form_(recipe.form),
      comm_(comm),
      dice_(recipe.seed),
      operation_(recipe.operation ? *recipe.operation : draw_operation(collective_, dice_.fork(for_operation))),
      unit_bytes_(bytes_in(operation_.signature)),
      in_place_(draw_in_place(collective_, comm, dice_.fork(for_in_place))),
      traffic_(collective_, comm, std::max(0, static_cast<int>(recipe.bytes / unit_bytes_) + recipe.extra_units),
               in_place_, dice_.fork(for_traffic)),
      op_(operation_.predefined) {
    if (collective_.has_root() && !traffic_.is_root) in_place_ = false;
    if (collective_.is_reduction() && operation_.user_function)
        MPI_Op_create(operation_.user_function, operation_.commutes, &op_);
    make_buffers(dice_.fork(for_layout));
    mention("last set up: " + description());
    Arguments passed = arguments();
    if (recipe.bystanders_pass_zero && passed.root == MPI_PROC_NULL) passed.send.count = passed.receive.count = 0;
    call_ = std::make_unique<Call>(collective_, form_, passed);
}

void CheckedCall::make_buffers(const Dice& shared) {
    const Pattern pattern = collective_.pattern;
    const Signature& signature = operation_.signature;
    std::shared_ptr<Layout> layout;
    if (collective_.is_reduction()) {
        Dice dice = shared;
        layout = operation_.user_function ? draw_layout(signature, 1, sum(traffic_.send_units), dice)
                                          : std::make_shared<Layout>(operation_.type, signature);
    }

    const bool personal = pattern == Pattern::alltoall || pattern == Pattern::neighbor_alltoall;
    const Blocks send_blocks = personal || pattern == Pattern::scatter ? collective_.blocks : Blocks::regular;
    const Blocks receive_blocks = layout || pattern == Pattern::scatter ? Blocks::regular : collective_.blocks;
    const Dice own = shared.fork(comm_.side).fork(comm_.rank);
    send_ = std::make_unique<Buffer>(traffic_.send_units, send_blocks, signature, layout, own.fork(for_send));
    receive_ =
        std::make_unique<Buffer>(traffic_.receive_units, receive_blocks, signature, layout, own.fork(for_receive));

    // A root that keeps its data, and reduce_scatter in place, have one buffer, in the shape of their input.
    result_in_send_buffer_ = pattern == Pattern::bcast
                                 ? traffic_.is_root
                                 : in_place_ && (pattern == Pattern::scatter || pattern == Pattern::reduce_scatter);
    const bool input_in_receive_buffer = in_place_ && !result_in_send_buffer_;
    const bool gathers = pattern == Pattern::gather || pattern == Pattern::allgather;
    for (size_t block = 0; traffic_.sends && block < traffic_.send_units.size(); ++block)
        inputs_.push_back({input_in_receive_buffer ? receive_.get() : send_.get(),
                           input_in_receive_buffer && gathers ? comm_.rank : block, static_cast<int>(block)});
}

Arguments CheckedCall::arguments() {
    Side send = send_->arguments();
    Side receive = receive_->arguments();
    const Pattern pattern = collective_.pattern;

    if (pattern == Pattern::bcast) {
        if (traffic_.is_root) receive = send;
    } else if (collective_.is_reduction()) {
        receive.counts = traffic_.group_units.data();
        if (result_in_send_buffer_) receive.buffer = send.buffer;
        if (in_place_) send.buffer = MPI_IN_PLACE;
        if (!traffic_.sends) send.buffer = wild<void*>();
        if (!traffic_.receives) receive.buffer = wild<void*>();
    } else {
        if (in_place_) (pattern == Pattern::scatter ? receive : send) = garbage(MPI_IN_PLACE);
        if (!traffic_.sends) send = garbage(wild<void*>());
        if (!traffic_.receives) receive = garbage(wild<void*>());
    }
    return {send, receive, op_, traffic_.root, comm_.handle};
}

Packed CheckedCall::input(int side, Source source, int units) const {
    const Dice dice = dice_.fork(for_input).fork(round_).fork(side).fork(source.rank).fork(source.block);
    return operation_.draw_values(units * unit_bytes_, dice);
}

void CheckedCall::start() {
    ++round_;
    for (const auto [buffer, block, sent_as] : inputs_)
        buffer->put(block, input(comm_.side, {comm_.rank, sent_as}, traffic_.send_units[sent_as]));
    for (const Buffer* buffer : {send_.get(), receive_.get()}) buffer->twin().upload();
    call_->start();
}

void CheckedCall::finish() {
    call_->wait();
    for (const Buffer* buffer : {send_.get(), receive_.get()}) buffer->twin().download();
    const bool input_is_consumed = in_place_ && collective_.pattern != Pattern::scatter;
    if (traffic_.receives) check_results();
    for (const auto [buffer, block, sent_as] : inputs_) {
        Packed left = buffer->take(block);
        if (!input_is_consumed)
            check_block("input", block, std::move(left),
                        input(comm_.side, {comm_.rank, sent_as}, traffic_.send_units[sent_as]));
    }
    EXPECT(send_->is_blank(), "wrote outside the data of the send buffer\n  of %s", description().c_str());
    EXPECT(receive_->is_blank(), "wrote outside the data of the receive buffer\n  of %s", description().c_str());
}

void CheckedCall::check_results() {
    if (result_in_send_buffer_) {
        if (!collective_.is_reduction()) return;
        Packed whole; // the result lies at its start
        for (size_t block = 0; block < traffic_.send_units.size(); ++block) {
            const Packed part = send_->take(block);
            whole.insert(whole.end(), part.begin(), part.end());
        }
        whole.resize(traffic_.receive_units[0] * unit_bytes_);
        receive_->put(0, whole);
    }
    for (size_t block = 0; block < traffic_.sources.size(); ++block) {
        const std::vector<Source>& sources = traffic_.sources[block];
        const int units = traffic_.receive_units[block];
        if (sources.empty()) {
            // The first rank of an exscan in place keeps its input. Other blocks without a source stay blank.
            if (in_place_) check_block("input", block, receive_->take(block), input(comm_.side, {0, 0}, units));
            continue;
        }
        Packed expected = input(comm_.peer_side, sources.back(), units);
        for (size_t i = sources.size() - 1; i-- > 0;)
            operation_.combine(operation_.predefined, input(comm_.peer_side, sources[i], units), expected);
        check_block("result", block, receive_->take(block), std::move(expected));
    }
}

void CheckedCall::check_block(const char* which, size_t block, Packed actual, Packed expected) const {
    operation_.normalise(actual);
    operation_.normalise(expected);
    if (actual == expected) return;
    const size_t at = std::ranges::mismatch(actual, expected).in1 - actual.begin();
    fail("byte %zu of %zu in %s block %zu is 0x%02x, not 0x%02x\n  of %s", at, actual.size(), which, block, actual[at],
         expected[at], description().c_str());
}

void CheckedCall::run(int times) {
    for (; times > 0; --times) {
        start();
        finish();
    }
}

void CheckedCall::free_handles() {
    send_->free_handles();
    receive_->free_handles();
    if (op_ != operation_.predefined) MPI_Op_free(&op_);
}

std::string CheckedCall::description() const {
    std::string result = text("%s %s%s", name_of(form_), collective_.name, in_place_ ? " in place" : "");
    if (collective_.is_reduction()) result += ", " + operation_.name;
    if (collective_.has_root()) result += text(", root %d", traffic_.root);
    if (round_ > 0) result += text(", round %d", round_);
    return result + text(", %zu bytes a unit, as rank %d of %d in %s\n    send %s\n    receive %s", unit_bytes_,
                         comm_.rank, comm_.size, comm_.description.c_str(), send_->description().c_str(),
                         receive_->description().c_str());
}

} // namespace mpi_test
