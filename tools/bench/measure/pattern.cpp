#include "pattern.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace simx::bench {
namespace {

// Looks random, and every rank can work it out for every other.
Value draw(const Datatype& type, int rank, int position, int lowest, int highest) {
    uint64_t bits = (static_cast<uint64_t>(rank) << 32) + position + 1;
    for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 29)) * 0x9e3779b97f4a7c15;
    const auto in_range = [&](int shift) {
        return lowest + static_cast<uint16_t>(bits >> shift) % (highest - lowest + 1);
    };
    return {in_range(48), type.fields.size() > 1 ? in_range(32) : 0};
}

} // namespace

Pattern Pattern::plain(const Datatype& type, int filler) {
    return {type, filler, [&](int position) { return draw(type, 0, position, 0, type.classes == logical ? 1 : 127); }};
}

Pattern Pattern::reduced(const Datatype& type, int filler, const Operation& operation, int first, int last, int ranks) {
    const int spacing = (ranks + most_contributors - 1) / most_contributors;
    const auto contribution = [&](int rank, int position) {
        if ((rank + position) % spacing != 0) return operation.neutral;
        return draw(type, rank, position, operation.lowest, operation.highest);
    };
    return {type, filler, [&](int position) {
                Value result = contribution(first, position);
                for (int rank = first + 1; rank < last; ++rank)
                    result = operation.reference(result, contribution(rank, position));
                return result;
            }};
}

Pattern::Pattern(const Datatype& type, int filler, const std::function<Value(int)>& value_at)
    : extent_(type.extent), two_periods_(2 * period * extent_, static_cast<std::byte>(filler)) {
    for (size_t element = 0; element < 2 * period; ++element) {
        Value value = value_at(static_cast<int>(element % period));
        for (const Field& field : type.fields) {
            field.store(&two_periods_[element * extent_ + field.offset], value.first);
            std::swap(value.first, value.second);
        }
    }
    // The gaps of a derived type are the application's memory, which must come through untouched.
    constexpr std::byte every_bit{0xff};
    significant_.assign(extent_, type.construction == Construction::predefined ? std::byte{0} : every_bit);
    for (const Field& field : type.fields) std::fill_n(&significant_[field.offset], field.significant_bytes, every_bit);
}

void Pattern::write(std::byte* elements, size_t count, size_t phase) const {
    for (size_t done = 0; done < count; done += period)
        std::memcpy(elements + done * extent_, from(phase), std::min(period, count - done) * extent_);
}

std::optional<size_t> Pattern::find_mismatch(const std::byte* elements, size_t count, size_t phase) const {
    const std::byte* expected = from(phase);
    for (size_t done = 0; done < count; done += period) {
        const std::byte* actual = elements + done * extent_;
        const size_t bytes = std::min(period, count - done) * extent_;
        if (std::memcmp(actual, expected, bytes) == 0) continue;
        for (size_t start = 0; start < bytes; start += extent_)
            for (size_t i = 0; i < extent_; ++i)
                if (((actual[start + i] ^ expected[start + i]) & significant_[i]) != std::byte{0})
                    return done + start / extent_;
    }
    return std::nullopt;
}

} // namespace simx::bench
