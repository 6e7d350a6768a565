// A message costs a network microseconds, however short it is. So the short answers that pending calls give to one peer
// in a round of progress travel together. A rank awaits an answer before it asks, so none arrives unexpected.
#pragma once

#include "engine/execution.h"

namespace simx {

class Answers {
  public:
    static constexpr size_t longest = 8 * KiB;

    Answers(Stockpile& memory, const bool& threads) : memory_(memory), lock_(threads) {}

    // A call has one answer at a time under way to a peer.
    static Task give(Execution& execution, int peer, Data data);
    static Task await(Execution& execution, int peer, Data room);

    // Sends what has been gathered.
    void flush() noexcept;

  private:
    struct Bundle;
    class Share;
    class Wait;

    void release(Bundle& bundle);

    Stockpile& memory_;
    OptionalLock lock_;
    List<Bundle> open_;
    List<Wait> waits_; // oldest first
};

} // namespace simx
