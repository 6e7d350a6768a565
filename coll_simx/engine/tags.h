// Names a call in the host's messages, which have only a tag for that. Half of the tags are for persistent requests.
// The rest are eight equal slices: one for each other sequence, and one for fragments and answers.
#pragma once

#include <algorithm>
#include <bit>

#include "data/data.h"
#include "engine/sequence.h"
#include "simx/core.h"

namespace simx {

class Tags {
  public:
    // Ranks that disagree on a long call's length could cut it into equal segments and never notice. So each call has
    // several tags, and its length picks one. Short calls differ only if they must be `exact`, and then at the powers
    // of two, where algorithms change.
    static constexpr uint32_t variants = 8;
    static uint32_t variant(uint32_t length, bool exact) {
        if (length > 32 * KiB) return 1 + (length - 1) / (4 * KiB) % (variants - 1);
        return exact ? std::bit_width(length - 1) % variants : 0;
    }

    explicit Tags(const simx_group& group)
        : slice_(std::bit_floor(unsigned(group.tags)) / 16), between_groups_(group.remote_size > 0) {}

    int of_call(uint32_t sequence, uint32_t number, uint32_t variant) const {
        // Calls aside share their number, so another length is no error. Their variants serve instead to keep an
        // intercommunicator apart from the host's hidden communicator for its group.
        if (Sequence::is_aside(sequence)) variant = between_groups_;
        if (sequence < Sequence::first_request) return int(sequence * slice_ + (number * variants + variant) % slice_);
        return int(8 * slice_ + (sequence - Sequence::first_request) * per_request() + number % per_request());
    }
    int of_fragment(uint32_t number) const { return int(7 * slice_ + number % (slice_ - 1)); }
    int of_answers() const { return int(8 * slice_ - 1); }

    // How many calls of a sequence may be under way, well before their tags come round.
    uint32_t most_at_once() const { return slice_ / variants / 2; }
    int requests() const { return int(8 * slice_ / per_request()); }
    // Successive starts differ in their tags as far as that leaves enough for a million requests.
    uint32_t per_request() const { return std::clamp(slice_ >> 17, 1U, 64U); }

  private:
    uint32_t slice_;
    bool between_groups_;
};

} // namespace simx
