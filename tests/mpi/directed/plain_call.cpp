#include "plain_call.hpp"

#include <algorithm>

#include "../support/harness.hpp"

namespace mpi_test {
namespace {

constexpr int blank = -1;

int next_stamp() {
    static int calls = 0;
    return ++calls * 100;
}

int blocks_sent(Pattern pattern, const Communicator& comm) {
    if (pattern == Pattern::scatter) return comm.rank == 0 ? comm.size : 0;
    return pattern == Pattern::alltoall || pattern == Pattern::reduce_scatter ? comm.size : 1;
}

int blocks_received(Pattern pattern, const Communicator& comm) {
    if (pattern == Pattern::barrier) return 0;
    if (pattern == Pattern::gather) return comm.rank == 0 ? comm.size : 0;
    if (pattern == Pattern::reduce) return comm.rank == 0 ? 1 : 0;
    return pattern == Pattern::allgather || pattern == Pattern::alltoall ? comm.size : 1;
}

} // namespace

PlainCall::PlainCall(const char* collective, Form form, int count, const Communicator& comm, bool on_device)
    : collective_(collective_named(collective)),
      form_(form),
      count_(count),
      comm_(comm),
      stamp_(next_stamp()),
      input_(count * blocks_sent(collective_.pattern, comm)),
      output_(count * blocks_received(collective_.pattern, comm)),
      counts_(comm.size, count),
      displacements_(comm.size),
      types_(comm.size, MPI_INT),
      input_twin_(std::as_writable_bytes(std::span(input_)), on_device),
      output_twin_(std::as_writable_bytes(std::span(output_)), on_device),
      call_(collective_, form, arguments()) {}

Arguments PlainCall::arguments() {
    const int unit = collective_.blocks == Blocks::w ? sizeof(int) : 1;
    for (int rank = 0; rank < comm_.size; ++rank) displacements_[rank] = rank * count_ * unit;
    const auto side = [&](const Twin& data) {
        return Side{data.address(), count_, MPI_INT, counts_.data(), displacements_.data(), nullptr, types_.data()};
    };
    return {side(input_twin_), side(output_twin_), MPI_SUM, 0, comm_.handle};
}

int PlainCall::expected(int block) const {
    if (!collective_.is_reduction()) return input_of(block);
    const int terms = collective_.is_prefix() ? comm_.rank + (collective_.pattern == Pattern::scan) : comm_.size;
    int sum = 0;
    for (int rank = 0; rank < terms; ++rank) sum += input_of(rank);
    return terms > 0 ? sum : blank;
}

void PlainCall::start() {
    ++stamp_;
    std::ranges::fill(input_, input_of(comm_.rank));
    std::ranges::fill(output_, collective_.pattern == Pattern::bcast && comm_.rank == 0 ? input_of(0) : blank);
    input_twin_.upload();
    output_twin_.upload();
    call_.start();
}

bool PlainCall::has_result() const {
    for (int block = 0; block < blocks_received(collective_.pattern, comm_); ++block)
        if (std::ranges::count(std::span(output_).subspan(block * count_, count_), expected(block)) != count_)
            return false;
    return true;
}

void PlainCall::finish() {
    call_.wait();
    output_twin_.download();
    EXPECT(has_result(), "%s %s of %d ints is wrong", name_of(form_), collective_.name, count_);
}

void PlainCall::run(int times) {
    for (; times > 0; --times) {
        start();
        finish();
    }
}

} // namespace mpi_test
