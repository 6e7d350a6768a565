// Ranks in a circle.
#pragma once

namespace simx {

struct Ring {
    int size, position;

    // Positions at a distance of at most `size` from the own one.
    int ahead(int steps) const { return position + steps < size ? position + steps : position + steps - size; }
    int behind(int steps) const { return ahead(size - steps); }
    int next() const { return ahead(1); }
    int previous() const { return behind(1); }
    // The partner in one of `size` rounds that pair everybody with everybody: the partner's partner is this position.
    int partner(int round) const { return round >= position ? round - position : round - position + size; }
};

// The least radix that reaches `size` ranks in as few rounds as `limit` does.
int balanced_radix(int size, int limit);

// The rounds of a circulant exchange. Before a round each rank has a run of `held` consecutive blocks; it then gets
// further runs from the ranks `held`, 2 `held`, ... ahead, until it has `reached` blocks. The last round reaches all.
// Radix 2 is the halving sequence of Traff's "Optimal, Non-pipelined Reduce-scatter and Allreduce Algorithms".
class Circulant {
  public:
    struct Round {
        int held, reached;
        // How many blocks come from the rank at `distance`.
        int run(int distance) const { return reached - distance < held ? reached - distance : held; }
    };

    Circulant(int size, int radix);
    int rounds() const { return rounds_; }
    Round operator[](int round) const { return {reach_[rounds_ - round], reach_[rounds_ - round - 1]}; }

  private:
    int rounds_ = 0;
    int reach_[33];
};

} // namespace simx
