#include "topology/mesh.h"

#include <algorithm>

#include "topology/ring.h"

namespace simx {

Mesh Mesh::three_dimensional(int size) {
    Mesh mesh;
    mesh.dimensions_ = 3;
    const auto set = [&](int x, int y) {
        mesh.sides_[0] = x;
        mesh.sides_[1] = y;
        mesh.sides_[2] = size / x / y;
    };
    int cube_root = 1;
    while (size / (cube_root + 1) / (cube_root + 1) > cube_root) ++cube_root;
    for (int x = cube_root; x <= size / 3 && x <= size / x; ++x) {
        if (size % (x * x) != 0) continue;
        set(x, x);
        return mesh;
    }
    set(1, 1);
    for (int x = 1; x <= cube_root; ++x)
        for (int y = x; size % x == 0 && y <= size / x / y; ++y)
            if (size / x % y == 0 && x + y + size / x / y < mesh.side(0) + mesh.side(1) + mesh.side(2)) set(x, y);
    return mesh;
}

Mesh Mesh::with_sides_up_to(int size, int longest) {
    Mesh mesh;
    while (size > 1) {
        // The first divisor from the ideal side up to the limit, else the nearest below, else the least beyond.
        const int ideal = balanced_radix(size, longest);
        int side = ideal;
        while (side <= longest && size % side != 0) ++side;
        if (side > longest)
            for (side = ideal; size % side != 0;) --side;
        if (side == 1)
            for (side = ideal; size % side != 0;) ++side;
        mesh.sides_[mesh.dimensions_++] = side;
        size /= side;
    }
    return mesh;
}

} // namespace simx
