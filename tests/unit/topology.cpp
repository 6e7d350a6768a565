// Trees, chains, meshes and rings, and the groups that a machine's levels make.
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include "simx/core.h"
#include "support/harness.h"
#include "topology/mesh.h"
#include "topology/ring.h"
#include "topology/tree.h"

using namespace unit;
using simx::Groups, simx::Location, simx::Mesh, simx::Placement, simx::Tree;

namespace {

std::pmr::memory_resource& memory = *std::pmr::new_delete_resource();

template <class Numbers>
std::string listed(const Numbers& numbers) {
    std::string all;
    for (const int number : numbers) all += text(all.empty() ? "" : " ", number);
    return all;
}

// All ranks' views of a tree, which must agree with each other and reach every rank once.
struct Forest {
    Forest(int size, int root, const std::function<Tree(int rank)>& view) {
        set_context(text(size, " ranks, root ", root));
        for (int rank = 0; rank < size; ++rank) views.push_back(view(rank));
        REQUIRE_THAT(views[root].parent, ==, -1);
        REQUIRE_THAT(descend(root, 0), ==, size);
    }

    int descend(int rank, int level) {
        REQUIRE(level < int(views.size()), "there is a cycle");
        depth = std::max(depth, level);
        int reached = 1;
        for (const int child : views[rank].children) {
            REQUIRE_THAT(views[child].parent, ==, rank);
            reached += descend(child, level + 1);
        }
        return reached;
    }

    std::vector<Tree> views;
    int depth = 0;
};

int ceil_log(int size, int radix) {
    return size == 1 ? 0 : 1 + ceil_log((size + radix - 1) / radix, radix);
}

std::string sides(const Mesh& mesh) {
    std::vector<int> all(mesh.dimensions());
    for (int dimension = 0; dimension < mesh.dimensions(); ++dimension) all[dimension] = mesh.side(dimension);
    return listed(all);
}

std::unique_ptr<const Placement> place(const std::vector<Location>& locations, int rank) {
    std::vector<int> members(locations.size());
    std::iota(members.begin(), members.end(), 0);
    return Placement::of(members, rank, locations);
}

std::vector<Location> on_nodes(std::initializer_list<int> nodes) {
    std::vector<Location> locations;
    for (const int node : nodes) locations.push_back({node, {-1, -1, -1}});
    return locations;
}

std::string domains(const char* locality) {
    const simx_domains found = simx_parse_locality(locality);
    return text(found.package, ' ', found.numa, ' ', found.cache);
}

// The groups at each level around `rank`, such as "2x8 4x2", if rank r is bound to core `where(r)` of a machine with
// 4 cores to a cache, 16 to a NUMA domain and 32 to a package.
std::string levels(int ranks, int rank, int (*where)(int)) {
    std::vector<Location> locations(ranks);
    for (int each = 0; each < ranks; ++each) {
        const int core = where(each);
        locations[each].domains =
            simx_parse_locality(text("SK", core / 32, ":L3", core / 4, ":CR", core, ":NM", core / 16).c_str());
    }
    const auto top = place(locations, rank);
    std::string all;
    for (const Placement* level = top.get(); level; level = level->within.get())
        all += text(all.empty() ? "" : " ", Groups(*level).count(), 'x', level->largest);
    return all;
}

} // namespace

TEST(topology, chains) {
    for (int size = 1; size <= 40; ++size) {
        for (const int fanout : {0, 1, 2, 3, 7, 33, 100}) {
            const int root = dice.below(size), chains = std::min(std::max(fanout, 1), size - 1);
            const Forest forest(size, root,
                                [&](int rank) { return Tree::chain(Groups(size, 1), rank, root, fanout, memory); });
            REQUIRE_THAT(forest.views[root].children.size(), ==, chains);
            REQUIRE_THAT(forest.depth, ==, size == 1 ? 0 : (size - 2) / chains + 1);
            for (int rank = 0; rank < size; ++rank)
                for (const int child : forest.views[rank].children) REQUIRE(rank == root || child == (rank + 1) % size);
        }
    }
    // The first chains are the longer ones.
    REQUIRE_THAT(listed(Tree::chain(Groups(9, 1), 7, 7, 3, memory).children), ==, "8 2 5");
}

TEST(topology, kary_and_postal_trees_span_the_ranks_from_any_root) {
    for (int size = 1; size <= 70; ++size) {
        for (const int radix : {2, 3, 5, 100}) {
            const int root = dice.below(size);
            const Forest kary(size, root, [&](int rank) { return Tree::kary(size, rank, root, radix, memory); });
            REQUIRE_THAT(kary.depth, <=, ceil_log(size, radix));
            for (const Tree& view : kary.views) REQUIRE_THAT(view.children.size(), <=, radix);
            const Forest postal(size, root, [&](int rank) { return Tree::postal(size, rank, root, radix, memory); });
            REQUIRE_THAT(postal.depth, <=, ceil_log(size, 2));
        }
    }
}

TEST(topology, a_chain_visits_node_after_node) {
    const auto placement = place(on_nodes({0, 1, 2, 1, 0, 1, 2}), 0);
    std::vector<int> order{3};
    while (order.size() < 7)
        order.push_back(Tree::chain(Groups(*placement), order.back(), 3, 1, memory).children.at(0));
    REQUIRE_THAT(listed(order), ==, "3 5 1 2 6 0 4");
}

TEST(topology, knomial_trees) {
    for (int size = 1; size <= 70; ++size) {
        for (const int radix : {2, 3, 4, 40}) {
            const int root = dice.below(size);
            Forest forest(size, root, [&](int rank) { return Tree::knomial(size, rank, root, radix, memory); });
            REQUIRE_THAT(forest.depth, <=, ceil_log(size, radix));
            for (const Tree& view : forest.views) {
                REQUIRE_THAT(view.children.size(), <=, (radix - 1) * ceil_log(size, radix));
                // A subtree is a run of ranks, which reductions that do not commute rely on.
                for (size_t i = 0; i < view.children.size(); ++i) {
                    const auto [first, count] = view.below[i];
                    REQUIRE_THAT(forest.descend(view.children[i], 0), ==, count);
                    REQUIRE(view.children[i] >= first && view.children[i] < first + count);
                    REQUIRE(first >= view.own.first && first + count <= view.own.first + view.own.count);
                }
            }
        }
    }
}

TEST(topology, twin_trees) {
    for (int size = 1; size <= 70; ++size) {
        const int root = dice.below(size);
        const auto twin = [&](bool second) {
            return Forest(size, root, [&](int rank) { return Tree::twin(size, rank, root, second, memory); });
        };
        const Forest first = twin(false), second = twin(true);
        REQUIRE_THAT(std::max(first.depth, second.depth), <=, ceil_log(size, 2));
        for (int rank = 0; rank < size; ++rank)
            REQUIRE_THAT(first.views[rank].children.size() + second.views[rank].children.size(), <=, 2);
    }
}

TEST(topology, three_dimensional_meshes) {
    const std::map<int, std::vector<int>> original{{1, {3, 4, 5, 6, 7}},
                                                   {2, {8, 12, 16, 20, 24}},
                                                   {3, {9, 18, 27, 36, 45, 54, 63}},
                                                   {4, {32, 48, 64, 80, 96, 112}},
                                                   {5, {25, 50, 75, 100, 125}},
                                                   {6, {72, 108}},
                                                   {7, {49, 98}},
                                                   {8, {128}},
                                                   {9, {81}},
                                                   {11, {121}}};
    for (const auto& [side, sizes] : original)
        for (const int size : sizes)
            REQUIRE_THAT(sides(Mesh::three_dimensional(size)), ==, text(side, ' ', side, ' ', size / side / side));
    // Counts that the original refuses.
    for (const auto& [size, expected] :
         {std::pair{1, "1 1 1"}, {2, "1 1 2"}, {10, "1 2 5"}, {13, "1 1 13"}, {30, "2 3 5"}})
        REQUIRE_THAT(sides(Mesh::three_dimensional(size)), ==, expected);
}

TEST(topology, meshes) {
    REQUIRE_THAT(sides(Mesh::with_sides_up_to(64, 4)), ==, "4 4 4");
    REQUIRE_THAT(sides(Mesh::with_sides_up_to(36, 16)), ==, "6 6");
    REQUIRE_THAT(sides(Mesh::with_sides_up_to(26, 8)), ==, "2 13");
    for (int size = 2; size <= 200; ++size) {
        const Mesh mesh = Mesh::with_sides_up_to(size, dice.between(2, 9));
        REQUIRE_THAT(mesh.stride(mesh.dimensions()), ==, size);
        const int target = dice.below(size);
        int rank = dice.below(size);
        for (int dimension = 0; dimension < mesh.dimensions(); ++dimension)
            rank = mesh.moved(rank, dimension, mesh.coordinate(target, dimension));
        REQUIRE_THAT(rank, ==, target);
    }
}

TEST(topology, rings) {
    for (int size = 1; size <= 12; ++size) {
        for (int position = 0; position < size; ++position) {
            const simx::Ring ring{size, position};
            std::set<int> partners;
            for (int steps = 0; steps < size; ++steps) {
                REQUIRE_THAT(ring.ahead(steps), ==, (position + steps) % size);
                REQUIRE_THAT((ring.behind(steps) + steps) % size, ==, position);
                REQUIRE_THAT((simx::Ring{size, ring.partner(steps)}.partner(steps)), ==, position);
                partners.insert(ring.partner(steps));
            }
            REQUIRE_THAT(partners.size(), ==, size);
        }
    }
}

TEST(topology, circulant_rounds) {
    for (int size = 1; size <= 300; ++size) {
        for (const int radix : {2, 3, 8}) {
            const simx::Circulant rounds(size, radix);
            REQUIRE_THAT(rounds.rounds(), ==, ceil_log(size, radix));
            int held = 1;
            for (int round = 0; round < rounds.rounds(); held = rounds[round++].reached)
                REQUIRE(rounds[round].held == held && rounds[round].reached <= radix * held, size, " ranks");
            REQUIRE_THAT(held, ==, size);
        }
    }
}

TEST(topology, nodes) {
    const auto placement = place(on_nodes({0, 1, 0, 3, 1, 0}), 4);
    const Groups groups(*placement);
    REQUIRE_THAT(listed(placement->ranks), ==, "0 2 5 1 4 3");
    REQUIRE(groups.count() == 3 && groups.smallest() == 1 && groups.largest() == 3 && !groups.in_rank_order());
    REQUIRE(groups.group_of(4) == 1 && groups.index_of(4) == 1 && groups.member(1, 2) == 1);
    REQUIRE(place(on_nodes({0, 0, 2}), 0)->in_rank_order);
    REQUIRE(!place(on_nodes({0, 0, 0}), 0));
}

TEST(topology, locality_strings) {
    REQUIRE_THAT(domains("SK1:L313:L253:L153:CR53:HT106-107:NM3"), ==, "1 3 13");
    REQUIRE_THAT(domains("NM3:SK1:L33:CR53"), ==, "1 3 3");
    REQUIRE_THAT(domains("SK0:L34-7:L216-31:L116-31:CR16-31:HT16-31:NM1"), ==, "0 1 -1"); // bound to a NUMA domain
    REQUIRE_THAT(domains("SK0-1:L30,8:CR0,32:NM0,2"), ==, "-1 -1 -1");
    REQUIRE_THAT(domains("SK1:L31:CR60:NM2-3"), ==, "1 2 1"); // with a second kind of memory
    REQUIRE_THAT(domains("SK0:L22:CR2:NM0"), ==, "0 0 -1");
    for (const char* useless : {"", ":", "SK:L3:NM", "SKx:L3?:NM0-", "SK40000", "other"})
        REQUIRE_THAT(domains(useless), ==, "-1 -1 -1");
}

TEST(topology, levels_within_a_node) {
    const auto in_order = [](int rank) { return rank; };
    REQUIRE_THAT(levels(64, 37, in_order), ==, "2x32 2x16 4x4");
    REQUIRE_THAT(levels(12, 0, in_order), ==, "3x4");
    REQUIRE_THAT(levels(16, 3, [](int rank) { return rank % 2 * 32 + rank / 2; }), ==, "2x8 2x4");
    REQUIRE_THAT(levels(16, 0, [](int rank) { return 4 * rank; }), ==, "2x8 2x4"); // a cache each is no level
    REQUIRE(levels(4, 0, in_order).empty(), levels(4, 0, in_order));
}
