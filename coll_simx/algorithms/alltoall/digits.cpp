// Two algorithms that number the blocks by digits, and in each round trade the blocks that differ in one digit.
#include "algorithms/alltoall/slices.h"
#include "algorithms/parts/exchange.h"
#include "topology/mesh.h"

namespace simx {
namespace {

// One digit of the blocks' numbers. The blocks with one value of it are runs, of which the last may be cut short.
struct Digit {
    size_t run;
    int base;

    template <class Visit>
    size_t for_each_run(const Data& vector, int value, Visit visit) const {
        size_t packed = 0;
        for (size_t offset = value * run; offset < vector.size(); offset += base * run) {
            const Data part = vector[{offset, run}];
            visit(part, packed);
            packed += part.size();
        }
        return packed;
    }
};

// Sends the blocks whose digit is `sent`, and replaces those whose digit is `received`.
struct Trade {
    int to, sent, from, received;
};

template <class TradeOfStep>
Task trade_by_digit(const Team& team, Data vector, Digit digit, TradeOfStep trade_of) {
    const Scratch outgoing = team.scratch(vector.size()), incoming = team.scratch(vector.size());
    const auto size_of = [&](int value) { return digit.for_each_run(vector, value, [](const Data&, size_t) {}); };
    Tasks transfers;
    Data unsent = outgoing.data(), unfilled = incoming.data();
    for (int first = 1; first < digit.base; first += widest_window) {
        const int end = std::min(first + widest_window, digit.base);
        const auto send = [&] {
            for (int step = first; step < end; ++step) {
                const Trade trade = trade_of(step);
                const size_t size = digit.for_each_run(
                    vector, trade.sent, [&](const Data& part, size_t at) { copy(unsent.from(at), part); });
                transfers.add(team.send(trade.to, unsent.first(size)));
                unsent = unsent.from(size);
            }
        };
        const auto receive = [&] {
            for (int step = first; step < end; ++step) {
                const Trade trade = trade_of(step);
                const size_t size = size_of(trade.received);
                transfers.add(team.receive(trade.from, unfilled.first(size)));
                unfilled = unfilled.from(size);
            }
        };
        post_exchange(team, send, receive);
        co_await transfers;
    }
    Data unread = incoming.data();
    for (int step = 1; step < digit.base; ++step)
        unread = unread.from(digit.for_each_run(vector, trade_of(step).received,
                                                [&](const Data& part, size_t at) { copy(part, unread.from(at)); }));
}

Task bruck(const Team& team, const Call& call, Data vector, size_t width) {
    const Ring ring = team.ring();
    const Scratch rotated = team.scratch(vector.size()); // block i has i ranks to travel
    copy(rotated.data(), vector.from(ring.position * width));
    copy(rotated.data().from((ring.size - ring.position) * width), vector);

    const int radix = balanced_radix(ring.size, call.radix);
    for (int64_t weight = 1; weight < ring.size; weight *= radix) {
        const Digit digit{weight * width, int(std::min<int64_t>(radix, divide_up<int64_t>(ring.size, weight)))};
        co_await trade_by_digit(team, rotated.data(), digit, [&](int value) {
            const int distance = int(value * weight);
            return Trade{ring.ahead(distance), value, ring.behind(distance), value};
        });
    }
    for (int distance = 0; distance < ring.size; ++distance)
        copy(vector.from(ring.behind(distance) * width), rotated[{distance * width, width}]);
}

// A block's number is its destination in the dimensions still to come, and its source in those that are done.
Task mesh(const Team& team, const Call& call, Data vector, size_t width) {
    const Mesh grid = Mesh::with_sides_up_to(team.size(), call.radix);
    for (int dimension = 0; dimension < grid.dimensions(); ++dimension) {
        const Ring line{grid.side(dimension), grid.coordinate(team.rank(), dimension)};
        const Digit digit{grid.stride(dimension) * width, line.size};
        co_await trade_by_digit(team, vector, digit, [&](int step) {
            return Trade{grid.moved(team.rank(), dimension, line.ahead(step)), line.ahead(step),
                         grid.moved(team.rank(), dimension, line.behind(step)), line.behind(step)};
        });
    }
}

} // namespace

// Bruck's alltoall with radix k: a block's distance is covered digit by digit.
// Cost: log_k P ((k - 1) a + Pm (1 - 1/k) b).
Task alltoall_bruck(const Team& team, const Call& call) {
    return in_slices(team, call, 3 * team.size(), bruck);
}

// An alltoall along each side d of a grid, with sides of at most k. Cost: the sum of (d - 1) a + Pm (1 - 1/d) b.
Task alltoall_mesh(const Team& team, const Call& call) {
    return in_slices(team, call, 2 * team.size(), mesh);
}

} // namespace simx
