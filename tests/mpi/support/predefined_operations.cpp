// The table of predefined operations and the types that they accept, in scalar code.
#include <array>
#include <cstring>
#include <limits>
#include <type_traits>

#include "operation.hpp"

namespace mpi_test {
namespace {

template <typename T>
T load(const Packed& values, size_t position) {
    T value;
    std::memcpy(&value, &values[position], sizeof value);
    return value;
}

// Replaces each value by change(value, its position).
template <typename T>
void update(Packed& values, auto change) {
    for (size_t position = 0; position < values.size(); position += sizeof(T)) {
        const T value = change(load<T>(values, position), position);
        std::memcpy(&values[position], &value, sizeof value);
    }
}

// A small power of two with either sign: sums and products of these are exact.
template <typename T>
T exact_value(uint8_t random) {
    return std::array<T, 4>{-2, -1, 1, 2}[random % 4];
}

// Each kind of value says how to make one from random bytes, how to combine two, and whether two are equal.

template <typename T>
struct Integer {
    T value;

    static Integer from(const uint8_t* random) {
        T bits;
        std::memcpy(&bits, random, sizeof bits);
        const T special[] = {0, 0, 1, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
        return {random[0] % 13 < 5 ? special[random[0] % 13] : bits};
    }

    Integer combined(MPI_Op op, Integer right) const { return {static_cast<T>(widened(op, value, right.value))}; }

    static uint64_t widened(MPI_Op op, T a, T b) {
        const auto wide = [](T narrow) { return static_cast<uint64_t>(static_cast<int64_t>(+narrow)); };
        if (op == MPI_SUM) return wide(a) + wide(b);
        if (op == MPI_PROD) return wide(a) * wide(b);
        if (op == MPI_MAX) return wide(a > b ? a : b);
        if (op == MPI_MIN) return wide(a < b ? a : b);
        if (op == MPI_LAND) return a != 0 && b != 0;
        if (op == MPI_LOR) return a != 0 || b != 0;
        if (op == MPI_LXOR) return (a != 0) != (b != 0);
        if (op == MPI_BAND) return wide(a) & wide(b);
        return op == MPI_BOR ? wide(a) | wide(b) : wide(a) ^ wide(b);
    }
};

template <typename T>
struct Logical {
    T value;

    static Logical from(const uint8_t* random) { return {static_cast<T>(random[0] & 1)}; }
    Logical combined(MPI_Op op, Logical right) const { return {Integer<T>{value}.combined(op, {right.value}).value}; }
};

template <typename T>
struct Real {
    T value;

    static Real from(const uint8_t* random) { return {exact_value<T>(random[0]) / (random[1] & 1 ? 1 : 4)}; }

    Real combined(MPI_Op op, Real right) const {
        if (op == MPI_SUM) return {value + right.value};
        if (op == MPI_PROD) return {value * right.value};
        return (op == MPI_MAX) == (value > right.value) ? *this : right;
    }
};

template <typename T>
struct Complex {
    T value;
    T imaginary;

    // Parts of one magnitude keep products exact on any number of ranks.
    static Complex from(const uint8_t* random) {
        const T real = exact_value<T>(random[0]);
        return {real, random[1] & 1 ? real : -real};
    }

    Complex combined(MPI_Op op, Complex right) const {
        if (op == MPI_SUM) return {value + right.value, imaginary + right.imaginary};
        return {value * right.value - imaginary * right.imaginary, value * right.imaginary + imaginary * right.value};
    }
};

// Four values only, so ties are common.
template <typename T, typename Index>
struct [[gnu::packed]] Pair {
    T value;
    Index index;

    static Pair from(const uint8_t* random) { return {exact_value<T>(random[0]), static_cast<Index>(random[1] - 99)}; }

    Pair combined(MPI_Op op, Pair right) const {
        if (value == right.value) return index < right.index ? *this : right;
        return (op == MPI_MAXLOC) == (value > right.value) ? *this : right;
    }
};

// Clears the sign of a zero, which depends on the grouping, and the unused bytes of an x87 long double.
template <typename T>
void normalise_number(uint8_t* bytes) {
    if constexpr (std::is_floating_point_v<T>) {
        T value;
        std::memcpy(&value, bytes, sizeof value);
        const size_t used = std::numeric_limits<T>::digits == 64 ? 10 : sizeof value;
        const size_t kept = value == 0 ? 0 : used;
        std::memset(bytes + kept, 0, sizeof value - kept);
    }
}

template <typename Kind>
Operation operation_on() {
    using Number = decltype(Kind::value);
    return {
        .tame = [](Packed& values) { update<Kind>(values, [&](Kind, size_t at) { return Kind::from(&values[at]); }); },
        .combine =
            [](MPI_Op op, const Packed& left, Packed& right) {
                update<Kind>(right, [&](Kind own, size_t at) { return load<Kind>(left, at).combined(op, own); });
            },
        .normalise =
            [](Packed& values) {
                for (size_t at = 0; at < values.size(); at += sizeof(Kind)) {
                    normalise_number<Number>(&values[at]);
                    if constexpr (std::is_same_v<Kind, Complex<Number>>)
                        normalise_number<Number>(&values[at + sizeof(Number)]);
                }
            }};
}

struct NamedOp {
    MPI_Op op;
    const char* name;
};
using Ops = std::vector<NamedOp>;

Ops operator+(Ops left, const Ops& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

struct Table {
    std::vector<Operation> rows;

    void add(Operation row, const Ops& ops, MPI_Datatype type, const Signature& signature) {
        int size = 0;
        MPI_Type_size(type, &size);
        if (size == 0) return; // a Fortran type in an Open MPI without Fortran
        char type_name[MPI_MAX_OBJECT_NAME];
        int length = 0;
        MPI_Type_get_name(type, type_name, &length);
        row.type = type;
        row.signature = signature;
        for (const auto [op, name] : ops) {
            row.predefined = op;
            row.name = std::string(name) + " on " + type_name;
            rows.push_back(row);
        }
    }

    template <typename Kind>
    void add(const Ops& ops, std::initializer_list<MPI_Datatype> types) {
        for (MPI_Datatype type : types) add(operation_on<Kind>(), ops, type, {type});
    }

    template <typename T, typename Index>
    void add_pair(MPI_Datatype type, MPI_Datatype value, MPI_Datatype index) {
        add(operation_on<Pair<T, Index>>(), {{MPI_MAXLOC, "maxloc"}, {MPI_MINLOC, "minloc"}}, type, {value, index});
    }
};

std::vector<Operation> make_table() {
    const Ops arithmetic{{MPI_SUM, "sum"}, {MPI_PROD, "prod"}};
    const Ops logical{{MPI_LAND, "land"}, {MPI_LOR, "lor"}, {MPI_LXOR, "lxor"}};
    const Ops bitwise{{MPI_BAND, "band"}, {MPI_BOR, "bor"}, {MPI_BXOR, "bxor"}};
    const Ops real = arithmetic + Ops{{MPI_MAX, "max"}, {MPI_MIN, "min"}};
    const Ops fortran_integer = real + bitwise;
    const Ops c_integer = fortran_integer + logical;

    Table table;
    table.add<Integer<int8_t>>(c_integer, {MPI_SIGNED_CHAR, MPI_INT8_T});
    table.add<Integer<uint8_t>>(c_integer, {MPI_UNSIGNED_CHAR, MPI_UINT8_T});
    table.add<Integer<int16_t>>(c_integer, {MPI_SHORT, MPI_INT16_T});
    table.add<Integer<uint16_t>>(c_integer, {MPI_UNSIGNED_SHORT, MPI_UINT16_T});
    table.add<Integer<int32_t>>(c_integer, {MPI_INT, MPI_INT32_T});
    table.add<Integer<uint32_t>>(c_integer, {MPI_UNSIGNED, MPI_UINT32_T});
    table.add<Integer<int64_t>>(c_integer, {MPI_LONG_LONG, MPI_INT64_T});
    table.add<Integer<uint64_t>>(c_integer, {MPI_UNSIGNED_LONG_LONG, MPI_UINT64_T});
    table.add<Integer<long>>(c_integer, {MPI_LONG});
    table.add<Integer<unsigned long>>(c_integer, {MPI_UNSIGNED_LONG});
    table.add<Integer<MPI_Aint>>(fortran_integer, {MPI_AINT});
    table.add<Integer<int64_t>>(fortran_integer, {MPI_OFFSET, MPI_COUNT});
    table.add<Integer<uint8_t>>(bitwise, {MPI_BYTE});
    table.add<Logical<uint8_t>>(logical, {MPI_C_BOOL, MPI_CXX_BOOL});
    table.add<Real<float>>(real, {MPI_FLOAT});
    table.add<Real<double>>(real, {MPI_DOUBLE});
    table.add<Real<long double>>(real, {MPI_LONG_DOUBLE});
    table.add<Complex<float>>(arithmetic, {MPI_C_FLOAT_COMPLEX, MPI_CXX_FLOAT_COMPLEX});
    table.add<Complex<double>>(arithmetic, {MPI_C_DOUBLE_COMPLEX, MPI_CXX_DOUBLE_COMPLEX});
    table.add<Complex<long double>>(arithmetic, {MPI_C_LONG_DOUBLE_COMPLEX, MPI_CXX_LONG_DOUBLE_COMPLEX});
    table.add_pair<short, int>(MPI_SHORT_INT, MPI_SHORT, MPI_INT);
    table.add_pair<int, int>(MPI_2INT, MPI_INT, MPI_INT);
    table.add_pair<long, int>(MPI_LONG_INT, MPI_LONG, MPI_INT);
    table.add_pair<float, int>(MPI_FLOAT_INT, MPI_FLOAT, MPI_INT);
    table.add_pair<double, int>(MPI_DOUBLE_INT, MPI_DOUBLE, MPI_INT);
    table.add_pair<long double, int>(MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE, MPI_INT);
#ifdef MPI_INTEGER1 // before version 6, only with Fortran
    table.add<Integer<int8_t>>(fortran_integer, {MPI_INTEGER1});
    table.add<Integer<int16_t>>(fortran_integer, {MPI_INTEGER2});
    table.add<Integer<int32_t>>(fortran_integer, {MPI_INTEGER, MPI_INTEGER4});
    table.add<Integer<int64_t>>(fortran_integer, {MPI_INTEGER8});
    table.add<Logical<int32_t>>(logical, {MPI_LOGICAL});
    table.add<Real<float>>(real, {MPI_REAL, MPI_REAL4});
    table.add<Real<double>>(real, {MPI_DOUBLE_PRECISION, MPI_REAL8});
    table.add<Complex<float>>(arithmetic, {MPI_COMPLEX, MPI_COMPLEX8});
    table.add<Complex<double>>(arithmetic, {MPI_DOUBLE_COMPLEX, MPI_COMPLEX16});
    table.add_pair<int, int>(MPI_2INTEGER, MPI_INTEGER, MPI_INTEGER);
    table.add_pair<float, float>(MPI_2REAL, MPI_REAL, MPI_REAL);
    table.add_pair<double, double>(MPI_2DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION);
#endif
    return table.rows;
}

} // namespace

const std::vector<Operation>& predefined_operations() {
    static const std::vector<Operation> table = make_table();
    return table;
}

} // namespace mpi_test
