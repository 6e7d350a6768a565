// The links of one node. Each serves its bytes in the order of their coming, at a fixed rate.
#pragma once

#include "sim/node/counts.hpp"

namespace simx::sim {

// The number of the link of a kind that serves a core.
int link_of(LinkKind kind, simx_domains core);

class Links {
  public:
    // The model moves long data in pieces, where hardware takes turns line by line. So that a line need not wait for a
    // whole piece, each has a queue of its own.
    enum Queue { lines, pieces };

    explicit Links(const Hardware& hardware);

    // Returns when the last byte is through.
    double carry(LinkKind kind, int number, Queue queue, size_t bytes, double now);
    double bytes_through(LinkKind kind, int number) const { return links_[kind][number].bytes; }
    void reset();

  private:
    struct Link {
        double rate, bytes = 0;
        double free_at[2] = {};
    };

    std::array<std::vector<Link>, link_kind_count> links_;
};

} // namespace simx::sim
