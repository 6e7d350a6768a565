#include "operations.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace simx::bench {
namespace {

constexpr int largest = 127;

constexpr auto larger = [](int left, int right) { return std::max(left, right); };
constexpr auto smaller = [](int left, int right) { return std::min(left, right); };
// Associative, but it tells the order of the ranks.
constexpr auto first_nonzero = [](auto left, auto right) { return left != 0 ? left : right; };

template <auto combine>
Value fieldwise(Value left, Value right) {
    return {combine(left.first, right.first), combine(left.second, right.second)};
}

Value product(Value left, Value right) {
    return {left.first * right.first - left.second * right.second,
            left.first * right.second + left.second * right.first};
}

template <auto beats>
Value with_location(Value left, Value right) {
    if (left.first == right.first) return {left.first, std::min(left.second, right.second)};
    return beats(left.first, right.first) ? left : right;
}

// This runs inside the timed span, so it is the plain loop that an application would write.
template <auto combine>
void combine_doubles(void* input, void* accumulated, int* count, MPI_Datatype* type) {
    const auto* left = static_cast<const double*>(input);
    auto* right = static_cast<double*>(accumulated);
    const auto combine_run = [=](size_t first, size_t length) {
        for (size_t i = first; i < first + length; ++i) right[i] = combine(left[i], right[i]);
    };
    MPI_Aint lower_bound = 0;
    MPI_Aint extent = 0;
    MPI_Type_get_extent(*type, &lower_bound, &extent);
    const size_t per_element = extent / sizeof(double);
    const size_t total = *count * per_element;
    if (per_element != gapped::extent) return combine_run(0, total);
    for (size_t element = 0; element < total; element += gapped::extent)
        for (int block = 0; block < gapped::blocks; ++block)
            combine_run(element + block * gapped::stride, gapped::block_length);
}

template <auto combine>
Operation user_operation(std::string_view name, bool commutes) {
    return {name, MPI_OP_NULL, doubles, 0, 7, {0, 0}, fieldwise<combine>, combine_doubles<combine>, commutes};
}

} // namespace

MPI_Op Operation::create(OwnedOp& owner) const {
    if (!user_function) return predefined;
    MPI_Op_create(user_function, commutes, owner.out());
    return owner.get();
}

std::span<const Operation> operations() {
    constexpr unsigned ordered = c_integer | other_integer | floating;
    constexpr unsigned arithmetic = ordered | complex_number;
    constexpr unsigned truth = c_integer | logical;
    constexpr unsigned bits = c_integer | other_integer | raw_byte;
    static const std::vector<Operation> all{
        {"sum", MPI_SUM, arithmetic, 1, largest / most_contributors, {0, 0}, fieldwise<std::plus{}>},
        {"prod", MPI_PROD, arithmetic, 1, 5, {1, 0}, product},
        {"max", MPI_MAX, ordered, 0, largest, {0, 0}, fieldwise<larger>},
        {"min", MPI_MIN, ordered, 0, largest, {largest, 0}, fieldwise<smaller>},
        {"lor", MPI_LOR, truth, 0, 1, {0, 0}, fieldwise<std::logical_or{}>},
        {"land", MPI_LAND, truth, 0, 1, {1, 0}, fieldwise<std::logical_and{}>},
        {"lxor", MPI_LXOR, truth, 0, 1, {0, 0}, fieldwise<std::not_equal_to{}>},
        {"bor", MPI_BOR, bits, 0, largest, {0, 0}, fieldwise<std::bit_or{}>},
        {"band", MPI_BAND, bits, 0, largest, {largest, 0}, fieldwise<std::bit_and{}>},
        {"bxor", MPI_BXOR, bits, 0, largest, {0, 0}, fieldwise<std::bit_xor{}>},
        {"maxloc", MPI_MAXLOC, located, 1, 9, {0, 0}, with_location<std::greater{}>},
        {"minloc", MPI_MINLOC, located, 1, 9, {largest, 0}, with_location<std::less{}>},
        user_operation<std::plus{}>("user", true),
        user_operation<first_nonzero>("user_ordered", false),
    };
    return all;
}

} // namespace simx::bench
