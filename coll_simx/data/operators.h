// MPI's predefined operations on single elements: the definition that the vector kernels must agree with.
#pragma once

#include <type_traits>
#include <utility>

namespace simx::operators {

#ifdef __SIZEOF_FLOAT128__
using Quad = __float128; // Fortran's REAL*16
#else
using Quad = long double;
#endif

template <class Part>
struct Complex {
    Part real, imaginary;
};

// A value with its index, as it is packed.
template <class Value, class Index>
struct [[gnu::packed]] Located {
    Value value;
    Index index;
};

template <class T>
constexpr bool is_nan(T value) {
    return value != value; // NOLINT(misc-redundant-expression): std::isnan does not take every T
}

// Unlike `<`, it raises no flag for a quiet NaN.
template <class T>
constexpr bool is_less(T left, T right) {
    if constexpr (std::is_integral_v<T>)
        return left < right;
    else if constexpr (std::is_same_v<T, Quad>) // for which clang makes the builtin a plain comparison
        return !__builtin_isunordered(left, right) && left < right;
    else
        return __builtin_isless(left, right);
}

// C's product, which recovers infinities from NaNs. One copy serves all instruction sets, so that its NaNs are alike.
template <class T>
[[gnu::noinline, gnu::cold]] Complex<T> product_in_c(Complex<T> left, Complex<T> right) {
    using Native = decltype(T() * std::declval<__complex__ float>());
    const Native product = Native{left.real, left.imaginary} * Native{right.real, right.imaginary};
    return {__real__ product, __imag__ product};
}

// Integers wrap around. With two NaNs the hardware keeps the one that the compiler happened to put first, so the left
// one is taken explicitly.
template <class T, class Arithmetic>
constexpr T calculate(T left, T right, Arithmetic arithmetic) {
    if constexpr (std::is_integral_v<T>) {
        using Wrapping = std::common_type_t<unsigned, std::make_unsigned_t<T>>;
        return T(arithmetic(Wrapping(left), Wrapping(right)));
    } else {
        return is_nan(left) ? left : arithmetic(left, right);
    }
}

struct Sum {
    template <class T>
    static T apply(T left, T right) {
        return calculate(left, right, [](auto a, auto b) { return a + b; });
    }
};

struct Product {
    template <class T>
    static T apply(T left, T right) {
        return calculate(left, right, [](auto a, auto b) { return a * b; });
    }
    template <class T>
    static Complex<T> apply(Complex<T> left, Complex<T> right) {
        const T real = Sum::apply(apply(left.real, right.real), -apply(left.imaginary, right.imaginary));
        const T imaginary = Sum::apply(apply(left.real, right.imaginary), apply(left.imaginary, right.real));
        return is_nan(real) && is_nan(imaginary) ? product_in_c(left, right) : Complex<T>{real, imaginary};
    }
};

template <bool Greatest>
struct Extreme {
    template <class T>
    static bool beats(T challenger, T holder) {
        return Greatest ? is_less(holder, challenger) : is_less(challenger, holder);
    }
    template <class T>
    static T apply(T left, T right) {
        return beats(right, left) ? right : left;
    }
    template <class Value, class Index>
    static Located<Value, Index> apply(Located<Value, Index> left, Located<Value, Index> right) {
        const bool better = beats<Value>(right.value, left.value), earlier = is_less<Index>(right.index, left.index);
        const bool wins = better | ((right.value == left.value) & earlier);
        return {wins ? right.value : left.value, wins ? right.index : left.index};
    }
};
using Maximum = Extreme<true>;
using Minimum = Extreme<false>;

struct BitAnd {
    template <class T>
    static T apply(T left, T right) {
        return left & right;
    }
};

struct BitOr {
    template <class T>
    static T apply(T left, T right) {
        return left | right;
    }
};

struct BitXor {
    template <class T>
    static T apply(T left, T right) {
        return left ^ right;
    }
};

template <class Bitwise>
struct Logical {
    template <class T>
    static T apply(T left, T right) {
        return Bitwise::apply(T(left != 0), T(right != 0));
    }
};

} // namespace simx::operators
