// The reduction and copy kernels of every instruction set that this processor has, against plain loops.
#include "data/kernels.h"

#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <optional>
#include <span>

#include "data/operators.h"
#include "simx/core.h"
#include "support/harness.h"

using namespace unit;
using simx::operators::Complex, simx::operators::Located, simx::operators::Quad;

namespace {

const simx::Kernels* under_test = nullptr;

// Floating-point numbers are small integers, so that the order of the arithmetic does not matter.
template <class T>
T any_number() {
    if (std::is_integral_v<T> && dice.one_in(2)) return T(dice.bits());
    return T(dice.between(-2, 3));
}

template <class T>
struct Number {
    using Type = T;
    static T any() { return any_number<T>(); }
    static bool same(T a, T b) { return a == b; }
    static std::optional<T> apply(simx_operator op, T a, T b) {
        using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
        if (op == SIMX_MAX) return std::max(a, b);
        if (op == SIMX_MIN) return std::min(a, b);
        if (op == SIMX_SUM) return T(Wide(a) + Wide(b));
        if (op == SIMX_PROD) return T(Wide(a) * Wide(b));
        if constexpr (std::is_integral_v<T>) {
            if (op == SIMX_LAND) return a != 0 && b != 0;
            if (op == SIMX_LOR) return a != 0 || b != 0;
            if (op == SIMX_LXOR) return (a != 0) != (b != 0);
            if (op == SIMX_BAND) return a & b;
            if (op == SIMX_BOR) return a | b;
            if (op == SIMX_BXOR) return a ^ b;
        }
        return {};
    }
};

template <class Part>
struct ComplexNumber {
    using Type = Complex<Part>;
    static Type any() { return {any_number<Part>(), any_number<Part>()}; }
    static bool same(Type a, Type b) { return a.real == b.real && a.imaginary == b.imaginary; }
    static std::optional<Type> apply(simx_operator op, Type a, Type b) {
        if (op == SIMX_SUM) return Type{a.real + b.real, a.imaginary + b.imaginary};
        if (op != SIMX_PROD) return {};
        return Type{a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
    }
};

template <class Value, class Index>
struct Pair {
    using Type = Located<Value, Index>;
    static Type any() { return {any_number<Value>(), any_number<Index>()}; }
    static bool same(Type a, Type b) { return a.value == b.value && a.index == b.index; }
    static std::optional<Type> apply(simx_operator op, Type a, Type b) {
        if (op != SIMX_MAXLOC && op != SIMX_MINLOC) return {};
        if (a.value == b.value) return a.index < b.index ? a : b;
        return (a.value > b.value) == (op == SIMX_MAXLOC) ? a : b;
    }
};

// Bytes at any alignment, which end where their allocation does.
class Misaligned {
  public:
    Misaligned(const void* bytes, size_t size) : shift_(dice.below(64)), storage_(shift_ + size + (size == 0)) {
        if (size > 0) std::memcpy(data(), bytes, size);
    }
    std::byte* data() { return storage_.data() + shift_; }

  private:
    size_t shift_;
    std::vector<std::byte> storage_;
};

// The result goes to a third buffer or over either operand.
void reduce(simx::Kernel kernel, void* out, const void* left, const void* right, size_t size) {
    Misaligned buffers[] = {{left, size}, {right, size}, {out, size}};
    std::byte* const result = buffers[dice.below(3)].data();
    kernel(result, buffers[0].data(), buffers[1].data(), size);
    std::memcpy(out, result, size);
}

template <class Reference>
void compare(simx_element element) {
    constexpr int longest = 150;
    typename Reference::Type left[longest], right[longest], out[longest] = {};
    for (int index = 0; index < SIMX_OPERATOR_COUNT; ++index) {
        const auto op = simx_operator(index);
        set_context(text("operator ", op, ", element ", element));
        const simx::Kernel kernel = under_test->reduce[op][element];
        REQUIRE_THAT(kernel != nullptr, ==, Reference::apply(op, Reference::any(), Reference::any()).has_value());
        for (const int count : {1, 3, 64, dice.between(65, longest)}) {
            for (int i = 0; i < count; ++i) {
                left[i] = Reference::any();
                right[i] = Reference::any();
            }
            if (kernel) reduce(kernel, out, left, right, count * sizeof *out);
            for (int i = 0; i < count; ++i)
                if (const auto expected = Reference::apply(op, left[i], right[i]))
                    REQUIRE(Reference::same(out[i], *expected), "at ", i, " of ", count);
        }
    }
}

// Requires the bits that one element gets alone, also where the hardware has a choice.
template <class T>
void compare_positions(simx_element element) {
    using Limits = std::numeric_limits<T>;
    const T odd[] = {T(0.0),
                     T(-0.0),
                     T(0.1),
                     Limits::infinity(),
                     -Limits::infinity(),
                     Limits::denorm_min(),
                     Limits::max(),
                     T(std::nanf("1")),
                     -T(std::nanf("2"))};
    constexpr size_t kinds = std::size(odd), count = kinds * kinds + 16;
    T left[count], right[count], out[count] = {};
    for (size_t i = 0; i < count; ++i) {
        left[i] = odd[i % kinds];
        right[i] = odd[i / kinds % kinds];
    }
    for (const simx_operator op : {SIMX_MAX, SIMX_MIN, SIMX_SUM, SIMX_PROD}) {
        const simx::Kernel kernel = under_test->reduce[op][element];
        reduce(kernel, out, left, right, sizeof out);
        for (size_t i = 0; i < count; ++i) {
            T alone = 0;
            reduce(kernel, &alone, &left[i], &right[i], sizeof alone);
            using Bits = std::array<char, sizeof(T)>;
            REQUIRE(std::bit_cast<Bits>(alone) == std::bit_cast<Bits>(out[i]), "operator ", op, " on ", left[i],
                    " and ", right[i]);
        }
    }
}

template <class T>
std::array<T, 7> special_numbers() {
    return {T(0.0), T(-0.0), T(1.0), T(-2.5), T(HUGE_VAL), T(-HUGE_VAL), T(std::nan(""))};
}

template <class T>
bool alike(T a, T b) {
    using simx::operators::is_nan;
    return is_nan(a) ? is_nan(b) : a == b && std::signbit(double(a)) == std::signbit(double(b));
}

int flags_raised_by(const auto& work) {
    std::feclearexcept(FE_ALL_EXCEPT);
    work();
    return std::fetestexcept(FE_ALL_EXCEPT);
}

template <class T>
void compare_products_with_c(simx_element element) {
    using Native = decltype(T() * std::declval<__complex__ float>());
    std::vector<Native> numbers;
    for (const T real : special_numbers<T>())
        for (const T imaginary : special_numbers<T>()) numbers.push_back(Native{real, imaginary});
    for (const Native& left : numbers) {
        for (const Native& right : numbers) {
            Native expected{}, actual{};
            const int allowed = flags_raised_by([&] { expected = left * right; });
            const int raised = flags_raised_by(
                [&] { reduce(under_test->reduce[SIMX_PROD][element], &actual, &left, &right, sizeof actual); });
            REQUIRE(alike<T>(__real__ actual, __real__ expected) && alike<T>(__imag__ actual, __imag__ expected) &&
                        (raised & ~allowed) == 0,
                    "element ", element, ", numbers ", &left - numbers.data(), " and ", &right - numbers.data());
        }
    }
}

// No operation on a quiet NaN and a number is inexact or invalid. Signalling NaNs lie just past the end.
template <class T>
void require_no_flags(simx_element element, T number, T quiet_nan) {
    constexpr size_t longest = 40;
    const auto signalling = std::bit_cast<std::array<std::byte, 8>>(0x7ff000007f800001);
    for (size_t count = 1; count <= longest; ++count) {
        std::vector<std::byte> operands[2];
        for (int side = 0; side < 2; ++side) {
            for (size_t i = 0; i < count; ++i) {
                const auto bytes = std::as_bytes(std::span(i >> side & 1 ? &number : &quiet_nan, 1));
                operands[side].insert(operands[side].end(), bytes.begin(), bytes.end());
            }
            for (int i = 0; i < 8; ++i)
                operands[side].insert(operands[side].end(), signalling.begin(), signalling.end());
        }
        std::vector<std::byte> out(count * sizeof(T));
        for (int op = 0; op < SIMX_OPERATOR_COUNT; ++op)
            if (const simx::Kernel kernel = under_test->reduce[op][element])
                REQUIRE(flags_raised_by(
                            [&] { kernel(out.data(), operands[0].data(), operands[1].data(), out.size()); }) == 0,
                        "operator ", op, " on ", count, " of element ", element);
    }
}

void on_every_instruction_set(void (*test)()) {
    for (const simx::Kernels* kernels : simx::supported_kernels()) {
        under_test = kernels;
        test();
    }
    // Under an emulator, this shows that the kernels for its processor have run.
    if (const char* size = std::getenv("SIMX_TEST_VECTOR_SIZE"))
        REQUIRE_THAT(under_test->vector_size(), ==, std::stoul(size));
}

} // namespace

TEST(kernels, reductions) {
    on_every_instruction_set([] {
        compare<Number<int8_t>>(SIMX_INT8);
        compare<Number<int16_t>>(SIMX_INT16);
        compare<Number<int32_t>>(SIMX_INT32);
        compare<Number<int64_t>>(SIMX_INT64);
        compare<Number<uint8_t>>(SIMX_UINT8);
        compare<Number<uint16_t>>(SIMX_UINT16);
        compare<Number<uint32_t>>(SIMX_UINT32);
        compare<Number<uint64_t>>(SIMX_UINT64);
        compare<Number<float>>(SIMX_FLOAT);
        compare<Number<double>>(SIMX_DOUBLE);
        compare<Number<long double>>(SIMX_LONG_DOUBLE);
        compare<Number<Quad>>(SIMX_QUAD);
        compare<ComplexNumber<float>>(SIMX_FLOAT_COMPLEX);
        compare<ComplexNumber<double>>(SIMX_DOUBLE_COMPLEX);
        compare<ComplexNumber<long double>>(SIMX_LONG_DOUBLE_COMPLEX);
        compare<ComplexNumber<Quad>>(SIMX_QUAD_COMPLEX);
        compare<Pair<short, int>>(SIMX_SHORT_INT);
        compare<Pair<int, int>>(SIMX_INT_INT);
        compare<Pair<long, int>>(SIMX_LONG_INT);
        compare<Pair<float, int>>(SIMX_FLOAT_INT);
        compare<Pair<double, int>>(SIMX_DOUBLE_INT);
        compare<Pair<long double, int>>(SIMX_LONG_DOUBLE_INT);
        compare<Pair<float, float>>(SIMX_FLOAT_FLOAT);
        compare<Pair<double, double>>(SIMX_DOUBLE_DOUBLE);
    });
}

TEST(kernels, odd_numbers_at_any_position) {
    on_every_instruction_set([] {
        compare_positions<float>(SIMX_FLOAT);
        compare_positions<double>(SIMX_DOUBLE);
    });
}

TEST(kernels, complex_products_are_those_of_c) {
    on_every_instruction_set([] {
        compare_products_with_c<float>(SIMX_FLOAT_COMPLEX);
        compare_products_with_c<double>(SIMX_DOUBLE_COMPLEX);
        compare_products_with_c<long double>(SIMX_LONG_DOUBLE_COMPLEX);
        compare_products_with_c<Quad>(SIMX_QUAD_COMPLEX);
    });
}

TEST(kernels, quiet_nans_raise_no_flags) {
    on_every_instruction_set([] {
        require_no_flags<float>(SIMX_FLOAT, 2, NAN);
        require_no_flags<double>(SIMX_DOUBLE, 2, NAN);
        require_no_flags<long double>(SIMX_LONG_DOUBLE, 2, NAN);
        require_no_flags<Quad>(SIMX_QUAD, 2, NAN);
        require_no_flags<Complex<double>>(SIMX_DOUBLE_COMPLEX, {2, 2}, {NAN, NAN});
        require_no_flags<Located<float, int>>(SIMX_FLOAT_INT, {2, 1}, {NAN, 0});
        require_no_flags<Located<double, int>>(SIMX_DOUBLE_INT, {2, 1}, {NAN, 0});
        require_no_flags<Located<long double, int>>(SIMX_LONG_DOUBLE_INT, {2, 1}, {NAN, 0});
        require_no_flags<Located<float, float>>(SIMX_FLOAT_FLOAT, {2, 1}, {NAN, NAN});
        require_no_flags<Located<double, double>>(SIMX_DOUBLE_DOUBLE, {2, 1}, {NAN, NAN});
    });
}

TEST(kernels, copy) {
    on_every_instruction_set([] {
        for (size_t turn = 0; turn < 1200; ++turn) {
            const size_t size = turn / 2;
            const auto copy = turn % 2 == 0 ? under_test->copy : under_test->stream;
            std::string from(size, 0), to(size + 128, '.'), expected = to;
            dice.fill(from.data(), size);
            const int at = dice.below(64);
            copy(reinterpret_cast<std::byte*>(&to[at]), Misaligned(from.data(), size).data(), size);
            REQUIRE(to == expected.replace(at, size, from), size, " bytes at ", at);
        }
    });
}

TEST(kernels, strided_copy) {
    for (int length = 1; length <= 70; ++length) {
        const int count = dice.between(0, 9), to_stride = length + dice.below(3), from_stride = length + dice.below(3);
        std::string from(count * from_stride, 0), to(count * to_stride + 64, '.'), expected = to;
        dice.fill(from.data(), from.size());
        for (int run = 0; run < count; ++run)
            expected.replace(run * to_stride, length, from, run * from_stride, length);
        simx_copy_runs(to.data(), to_stride, from.data(), from_stride, length, count);
        REQUIRE(to == expected, count, " runs of ", length);
    }
}
