// What to force on simx. Whatever is absent stays as the job has it.
#pragma once

#include <optional>
#include <string>

namespace simx::bench {

struct Choice {
    std::optional<std::string> algorithm{};
    std::optional<size_t> segment_size{};
    std::optional<size_t> radix{};

    bool operator==(const Choice&) const = default;
    bool forces_anything() const { return algorithm || segment_size || radix; }

    // Such as "auto" or "lr segment=65536", which is also how a rule spells it.
    std::string description() const {
        std::string text = algorithm.value_or("auto");
        if (segment_size) text += " segment=" + std::to_string(*segment_size);
        if (radix) text += " radix=" + std::to_string(*radix);
        return text;
    }
};

} // namespace simx::bench
