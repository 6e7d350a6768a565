// Ranks on a grid, read as mixed-radix numbers with the first side varying fastest.
#pragma once

namespace simx {

class Mesh {
  public:
    // X x X x Z with the least X from the cube root up, as SimGrid's 3dmesh has it. Where no such X exists, the three
    // rising sides with the least sum.
    static Mesh three_dimensional(int size);
    // As few sides of at most `longest` ranks as the prime factors allow, about equally long.
    static Mesh with_sides_up_to(int size, int longest);

    int dimensions() const { return dimensions_; }
    int side(int dimension) const { return sides_[dimension]; }
    // The distance between the ranks of neighbours in one dimension.
    int stride(int dimension) const { return dimension == 0 ? 1 : stride(dimension - 1) * side(dimension - 1); }
    int coordinate(int rank, int dimension) const { return rank / stride(dimension) % side(dimension); }
    // The rank that differs from `rank` only by having this coordinate.
    int moved(int rank, int dimension, int to) const {
        return rank + (to - coordinate(rank, dimension)) * stride(dimension);
    }

  private:
    int dimensions_ = 0;
    int sides_[31] = {};
};

} // namespace simx
