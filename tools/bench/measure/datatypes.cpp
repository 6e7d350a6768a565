#include "datatypes.hpp"

#include <cstdint>
#include <cstring>
#include <limits>

namespace simx::bench {
namespace {

template <class T>
Field field(size_t offset) {
    constexpr bool is_x87 = !std::numeric_limits<T>::is_integer && std::numeric_limits<T>::digits == 64;
    constexpr size_t significant = is_x87 ? 10 : sizeof(T);
    return {offset, sizeof(T), significant, [](std::byte* where, int value) {
                const auto number = static_cast<T>(value);
                std::memcpy(where, &number, significant);
            }};
}

template <class T>
Datatype scalar(std::string_view name, MPI_Datatype handle, unsigned classes) {
    return {name, handle, classes, sizeof(T), {field<T>(0)}};
}

template <class First, class Second = First>
Datatype pair(std::string_view name, MPI_Datatype handle, unsigned classes) {
    struct Element {
        First first;
        Second second;
    };
    return {name, handle, classes, sizeof(Element), {field<First>(0), field<Second>(offsetof(Element, second))}};
}

Datatype constructed(Construction construction, Datatype type) {
    type.construction = construction;
    return type;
}

Datatype gapped_vector() {
    Datatype type{"vector", MPI_DOUBLE, doubles, gapped::extent * sizeof(double), {}, Construction::vector};
    for (int block = 0; block < gapped::blocks; ++block)
        for (int i = 0; i < gapped::block_length; ++i)
            type.fields.push_back(field<double>((block * gapped::stride + i) * sizeof(double)));
    return type;
}

} // namespace

size_t Datatype::bytes() const {
    size_t sum = 0;
    for (const Field& field : fields) sum += field.bytes;
    return sum;
}

bool Datatype::is_available() const {
    if (construction != Construction::predefined) return true;
    int size = 0;
    if (base != MPI_DATATYPE_NULL) MPI_Type_size(base, &size);
    return static_cast<size_t>(size) == bytes();
}

MPI_Datatype Datatype::commit(OwnedType& owner) const {
    // A subarray describes a whole block of doubles, so the layout of the blocks makes it.
    if (construction == Construction::predefined || construction == Construction::subarray) return base;
    MPI_Datatype* type = owner.out();
    if (construction == Construction::contiguous)
        MPI_Type_contiguous(static_cast<int>(fields.size()), base, type);
    else
        MPI_Type_vector(gapped::blocks, gapped::block_length, gapped::stride, base, type);
    MPI_Type_commit(type);
    return *type;
}

std::span<const Datatype> datatypes() {
    static const std::vector<Datatype> all{
        scalar<double>("double", MPI_DOUBLE, floating | doubles),
        scalar<float>("float", MPI_FLOAT, floating),
        scalar<long double>("long_double", MPI_LONG_DOUBLE, floating),
        scalar<int>("int", MPI_INT, c_integer),
        scalar<unsigned>("unsigned", MPI_UNSIGNED, c_integer),
        scalar<signed char>("signed_char", MPI_SIGNED_CHAR, c_integer),
        scalar<unsigned char>("unsigned_char", MPI_UNSIGNED_CHAR, c_integer),
        scalar<short>("short", MPI_SHORT, c_integer),
        scalar<unsigned short>("unsigned_short", MPI_UNSIGNED_SHORT, c_integer),
        scalar<long>("long", MPI_LONG, c_integer),
        scalar<unsigned long>("unsigned_long", MPI_UNSIGNED_LONG, c_integer),
        scalar<long long>("long_long", MPI_LONG_LONG, c_integer),
        scalar<unsigned long long>("unsigned_long_long", MPI_UNSIGNED_LONG_LONG, c_integer),
        scalar<int8_t>("int8_t", MPI_INT8_T, c_integer),
        scalar<uint8_t>("uint8_t", MPI_UINT8_T, c_integer),
        scalar<int16_t>("int16_t", MPI_INT16_T, c_integer),
        scalar<uint16_t>("uint16_t", MPI_UINT16_T, c_integer),
        scalar<int32_t>("int32_t", MPI_INT32_T, c_integer),
        scalar<uint32_t>("uint32_t", MPI_UINT32_T, c_integer),
        scalar<int64_t>("int64_t", MPI_INT64_T, c_integer),
        scalar<uint64_t>("uint64_t", MPI_UINT64_T, c_integer),
        scalar<MPI_Aint>("aint", MPI_AINT, other_integer),
        scalar<MPI_Offset>("offset", MPI_OFFSET, other_integer),
        scalar<MPI_Count>("count", MPI_COUNT, other_integer),
        scalar<bool>("c_bool", MPI_C_BOOL, logical),
        scalar<bool>("cxx_bool", MPI_CXX_BOOL, logical),
        scalar<unsigned char>("byte", MPI_BYTE, raw_byte),
        scalar<unsigned char>("packed", MPI_PACKED, irreducible),
        scalar<char>("char", MPI_CHAR, irreducible),
        scalar<wchar_t>("wchar", MPI_WCHAR, irreducible),
        pair<float>("c_float_complex", MPI_C_FLOAT_COMPLEX, complex_number),
        pair<double>("c_double_complex", MPI_C_DOUBLE_COMPLEX, complex_number),
        pair<long double>("c_long_double_complex", MPI_C_LONG_DOUBLE_COMPLEX, complex_number),
        pair<float>("cxx_float_complex", MPI_CXX_FLOAT_COMPLEX, complex_number),
        pair<double>("cxx_double_complex", MPI_CXX_DOUBLE_COMPLEX, complex_number),
        pair<long double>("cxx_long_double_complex", MPI_CXX_LONG_DOUBLE_COMPLEX, complex_number),
        pair<double, int>("double_int", MPI_DOUBLE_INT, located),
        pair<float, int>("float_int", MPI_FLOAT_INT, located),
        pair<long double, int>("long_double_int", MPI_LONG_DOUBLE_INT, located),
        pair<short, int>("short_int", MPI_SHORT_INT, located),
        pair<long, int>("long_int", MPI_LONG_INT, located),
        pair<int>("2int", MPI_2INT, located),
        scalar<MPI_Fint>("integer", MPI_INTEGER, other_integer),
        scalar<float>("real", MPI_REAL, floating),
        scalar<double>("double_precision", MPI_DOUBLE_PRECISION, floating | doubles),
        scalar<MPI_Fint>("logical", MPI_LOGICAL, logical),
        scalar<char>("character", MPI_CHARACTER, irreducible),
        pair<float>("complex", MPI_COMPLEX, complex_number),
        pair<double>("double_complex", MPI_DOUBLE_COMPLEX, complex_number | doubles),
        pair<MPI_Fint>("2integer", MPI_2INTEGER, located),
        pair<float>("2real", MPI_2REAL, located),
        pair<double>("2double_precision", MPI_2DOUBLE_PRECISION, located),
#ifdef MPI_INTEGER1 // before version 6, Open MPI names these only with Fortran
        scalar<int8_t>("integer1", MPI_INTEGER1, other_integer),
        scalar<int16_t>("integer2", MPI_INTEGER2, other_integer),
        scalar<int32_t>("integer4", MPI_INTEGER4, other_integer),
        scalar<int64_t>("integer8", MPI_INTEGER8, other_integer),
        scalar<float>("real4", MPI_REAL4, floating),
        scalar<double>("real8", MPI_REAL8, floating | doubles),
        pair<float>("complex8", MPI_COMPLEX8, complex_number),
        pair<double>("complex16", MPI_COMPLEX16, complex_number | doubles),
#endif
        constructed(Construction::contiguous, pair<double>("contiguous", MPI_DOUBLE, doubles)),
        gapped_vector(),
        constructed(Construction::subarray, scalar<double>("subarray", MPI_DOUBLE, irreducible)),
    };
    return all;
}

} // namespace simx::bench
