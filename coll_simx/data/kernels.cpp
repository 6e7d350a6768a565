#include "data/kernels.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "data/operators.h"

// Highway includes this file again for each instruction set. The loops are bound by memory, so the variants within a
// vector width are left out.
#if defined(__x86_64__)
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | (HWY_AVX3 - 1))
#elif defined(__aarch64__)
#include <sys/auxv.h>
#define HWY_DISABLED_TARGETS ((HWY_NEON - 1) & ~HWY_SVE)
#else
#define HWY_COMPILE_ONLY_STATIC
#endif
#define HWY_IS_DEBUG_BUILD 0
#define HWY_TARGET_INCLUDE "data/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace simx::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using namespace operators;

// The operators on whole vectors. Without an overload here, the scalar loop serves.

template <class D, class V>
V keep_left_nan(D /*lanes*/, V left, V result) {
    if constexpr (std::is_floating_point_v<hn::TFromD<D>>)
        return hn::IfThenElse(hn::Eq(left, left), result, left);
    else
        return result;
}

template <class D, class V>
V apply(Sum /*op*/, D lanes, V left, V right) {
    return keep_left_nan(lanes, left, hn::Add(left, right));
}

template <class D, class V>
    requires(sizeof(hn::TFromD<D>) == 2 || sizeof(hn::TFromD<D>) == 4 || std::is_same_v<hn::TFromD<D>, double>)
V apply(Product /*op*/, D lanes, V left, V right) {
    return keep_left_nan(lanes, left, hn::Mul(left, right));
}

// Only with AVX does the comparison itself raise no flag for a quiet NaN.
template <class D, class V>
auto is_less(D /*lanes*/, V left, V right) {
    if constexpr (std::is_floating_point_v<hn::TFromD<D>> && HWY_TARGET != HWY_AVX2 && HWY_TARGET != HWY_AVX3) {
        const auto numbers = hn::And(hn::Eq(left, left), hn::Eq(right, right));
        return hn::Lt(hn::IfThenElseZero(numbers, left), hn::IfThenElseZero(numbers, right));
    } else {
        return hn::Lt(left, right);
    }
}

template <bool Greatest, class D, class V>
V apply(Extreme<Greatest> /*op*/, D lanes, V left, V right) {
    return hn::IfThenElse(Greatest ? is_less(lanes, left, right) : is_less(lanes, right, left), right, left);
}

template <class D, class V>
V apply(BitAnd /*op*/, D /*lanes*/, V left, V right) {
    return hn::And(left, right);
}

template <class D, class V>
V apply(BitOr /*op*/, D /*lanes*/, V left, V right) {
    return hn::Or(left, right);
}

template <class D, class V>
V apply(BitXor /*op*/, D /*lanes*/, V left, V right) {
    return hn::Xor(left, right);
}

template <class Bitwise, class D, class V>
V apply(Logical<Bitwise> /*op*/, D lanes, V left, V right) {
    const V one = hn::Set(lanes, 1), zero = hn::Zero(lanes);
    return apply(Bitwise{}, lanes, hn::IfThenZeroElse(hn::Eq(left, zero), one),
                 hn::IfThenZeroElse(hn::Eq(right, zero), one));
}

template <class Op, class T>
concept Vectorizable = HWY_TARGET != HWY_SCALAR && std::is_arithmetic_v<T> && sizeof(T) <= 8 &&
                       requires(hn::ScalableTag<T> lanes) { apply(Op{}, lanes, hn::Zero(lanes), hn::Zero(lanes)); };

template <class Op, class T>
void reduce(std::byte* out, const std::byte* left, const std::byte* right, size_t size) {
    size_t at = 0;
    if constexpr (Vectorizable<Op, T>) {
        const hn::ScalableTag<T> lanes;
        const hn::Repartition<uint8_t, decltype(lanes)> bytes; // moved as bytes, which need no alignment
        for (const size_t step = hn::Lanes(bytes); at + step <= size; at += step) {
            const auto a = hn::BitCast(lanes, hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(left + at)));
            const auto b = hn::BitCast(lanes, hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(right + at)));
            hn::StoreU(hn::BitCast(bytes, apply(Op{}, lanes, a, b)), bytes, reinterpret_cast<uint8_t*>(out + at));
        }
    }
    struct [[gnu::packed, gnu::may_alias]] Unaligned {
        T value;
    };
    for (; at < size; at += sizeof(T)) {
        const T a = reinterpret_cast<const Unaligned*>(left + at)->value;
        const T b = reinterpret_cast<const Unaligned*>(right + at)->value;
        reinterpret_cast<Unaligned*>(out + at)->value = Op::apply(a, b);
    }
}

template <bool streams>
void copy(std::byte* to, const std::byte* from, size_t size) {
    const hn::ScalableTag<uint8_t> bytes;
    const size_t step = hn::Lanes(bytes);
    size_t at = std::min(size, -reinterpret_cast<uintptr_t>(to) % step);
    std::memcpy(to, from, at);
#pragma GCC unroll 4
    for (; at + step <= size; at += step) {
        const auto vector = hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(from + at));
        auto* const place = reinterpret_cast<uint8_t*>(to + at);
        streams ? hn::Stream(vector, bytes, place) : hn::Store(vector, bytes, place);
        asm(""); // or the compiler would call memcpy
    }
    std::memcpy(to + at, from + at, size - at);
    if (streams) hwy::FlushStream();
}

template <class T, class Unordered = T>
constexpr void add_number(Kernels& kernels, simx_element element) {
    kernels.reduce[SIMX_MAX][element] = reduce<Maximum, T>;
    kernels.reduce[SIMX_MIN][element] = reduce<Minimum, T>;
    kernels.reduce[SIMX_SUM][element] = reduce<Sum, Unordered>;
    kernels.reduce[SIMX_PROD][element] = reduce<Product, Unordered>;
}

// Only comparisons depend on the sign, so both types of a width share the other kernels.
template <class Unsigned>
constexpr void add_integers(Kernels& kernels, simx_element with_sign, simx_element without_sign) {
    add_number<std::make_signed_t<Unsigned>, Unsigned>(kernels, with_sign);
    add_number<Unsigned>(kernels, without_sign);
    for (const simx_element element : {with_sign, without_sign}) {
        kernels.reduce[SIMX_BAND][element] = reduce<BitAnd, uint8_t>;
        kernels.reduce[SIMX_BOR][element] = reduce<BitOr, uint8_t>;
        kernels.reduce[SIMX_BXOR][element] = reduce<BitXor, uint8_t>;
        kernels.reduce[SIMX_LAND][element] = reduce<Logical<BitAnd>, Unsigned>;
        kernels.reduce[SIMX_LOR][element] = reduce<Logical<BitOr>, Unsigned>;
        kernels.reduce[SIMX_LXOR][element] = reduce<Logical<BitXor>, Unsigned>;
    }
}

template <class T>
constexpr void add_floating(Kernels& kernels, simx_element real, simx_element complex) {
    add_number<T>(kernels, real);
    kernels.reduce[SIMX_SUM][complex] = reduce<Sum, T>;
    kernels.reduce[SIMX_PROD][complex] = reduce<Product, Complex<T>>;
}

template <class Value, class Index>
constexpr void add_pair(Kernels& kernels, simx_element element) {
    kernels.reduce[SIMX_MAXLOC][element] = reduce<Maximum, Located<Value, Index>>;
    kernels.reduce[SIMX_MINLOC][element] = reduce<Minimum, Located<Value, Index>>;
}

size_t vector_size() {
    return hn::Lanes(hn::ScalableTag<uint8_t>());
}

constexpr Kernels make_kernels() {
    Kernels kernels{.reduce = {}, .copy = copy<false>, .stream = copy<true>, .vector_size = vector_size};
    add_integers<uint8_t>(kernels, SIMX_INT8, SIMX_UINT8);
    add_integers<uint16_t>(kernels, SIMX_INT16, SIMX_UINT16);
    add_integers<uint32_t>(kernels, SIMX_INT32, SIMX_UINT32);
    add_integers<uint64_t>(kernels, SIMX_INT64, SIMX_UINT64);
    add_floating<float>(kernels, SIMX_FLOAT, SIMX_FLOAT_COMPLEX);
    add_floating<double>(kernels, SIMX_DOUBLE, SIMX_DOUBLE_COMPLEX);
    add_floating<long double>(kernels, SIMX_LONG_DOUBLE, SIMX_LONG_DOUBLE_COMPLEX);
    add_floating<Quad>(kernels, SIMX_QUAD, SIMX_QUAD_COMPLEX);
    add_pair<short, int>(kernels, SIMX_SHORT_INT);
    add_pair<int, int>(kernels, SIMX_INT_INT);
    add_pair<long, int>(kernels, SIMX_LONG_INT);
    add_pair<float, int>(kernels, SIMX_FLOAT_INT);
    add_pair<double, int>(kernels, SIMX_DOUBLE_INT);
    add_pair<long double, int>(kernels, SIMX_LONG_DOUBLE_INT);
    add_pair<float, float>(kernels, SIMX_FLOAT_FLOAT);
    add_pair<double, double>(kernels, SIMX_DOUBLE_DOUBLE);
    return kernels;
}

const Kernels* target_kernels() {
    static constexpr Kernels kernels = make_kernels();
    return &kernels;
}

} // namespace simx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace simx {

// Highway's own dispatch needs its shared library, whose loading would add milliseconds to every MPI_Init.
std::vector<const Kernels*> supported_kernels() {
    std::vector<const Kernels*> supported{HWY_STATIC_DISPATCH(target_kernels)()};
#if HWY_TARGETS & HWY_SSE4
    if (__builtin_cpu_supports("sse4.2")) supported.push_back(N_SSE4::target_kernels());
#endif
#if HWY_TARGETS & HWY_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma"))
        supported.push_back(N_AVX2::target_kernels());
#endif
#if HWY_TARGETS & HWY_AVX3
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        supported.push_back(N_AVX3::target_kernels());
#endif
#if HWY_TARGETS & HWY_SVE
    if (getauxval(AT_HWCAP) & HWCAP_SVE) supported.push_back(N_SVE::target_kernels());
#endif
    return supported;
}

} // namespace simx
#endif
