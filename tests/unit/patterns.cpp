// The five algorithms from SimGrid send what the originals send, to the same peers and in the same order.
#include "support/placements.h"
#include "support/trial.h"

using namespace unit;

namespace {

constexpr size_t block = 8; // bytes, in the default element

// Records the second call on a communicator, since the first also finds the placement.
class Recording {
  public:
    Recording(const Spec& spec, std::string_view algorithm, const std::vector<int>& nodes, simx_forced forced = {},
              const Trial::Input& input = {}) {
        Machine machine(int(nodes.size()));
        forced.algorithm = algorithm_named(spec.collective, algorithm);
        Communicator communicator(machine, {.nodes = nodes, .shared_memory = false, .forced = forced});
        Trial trial(communicator, spec);
        trial.input = input;
        trial.run();
        communicator.recording = true;
        trial.run();
        REQUIRE_THAT(machine.total(SIMX_FALLBACKS), ==, 0);
        sent = std::move(communicator.record);
    }

    // A rank's sends in order, such as "16 to 2, 8 to 1", with sizes in units.
    std::string sizes(int rank, size_t unit = block) const {
        return list(rank, [&](const std::string& bytes) { return double(bytes.size()) / double(unit); });
    }
    // The same with the marks that the messages bear.
    std::string marks(int rank) const {
        return list(rank, [](const std::string& bytes) { return double(bytes.find_first_not_of('\0')); });
    }
    size_t bytes_between(const std::vector<int>& nodes) const {
        size_t sum = 0;
        for (const auto& [from, to, bytes] : sent) sum += nodes[from] == nodes[to] ? 0 : bytes.size();
        return sum;
    }

    std::vector<Communicator::Sent> sent;

  private:
    std::string list(int rank, const std::function<double(const std::string&)>& describe) const {
        std::string all;
        for (const auto& [from, to, bytes] : sent)
            if (from == rank) all += text(all.empty() ? "" : ", ", describe(bytes), " to ", to);
        return all;
    }
};

// A block whose only byte that is not zero is at `mark`, which a sum preserves.
std::string marked(int mark) {
    std::string bytes(block, 0);
    bytes[mark] = 1;
    return bytes;
}

std::vector<int> node_each(int ranks) {
    return spread(Spread::node_each, ranks);
}

} // namespace

TEST(patterns, loosely_lr) {
    const Recording rings({simx_allgather}, "loosely_lr", spread(Spread::even, 6, 2), {},
                          [](int member, int, size_t) { return marked(member); });
    REQUIRE_THAT(rings.marks(0), ==, "0 to 2, 0 to 1, 4 to 2, 4 to 1, 2 to 1");
    REQUIRE_THAT(rings.marks(1), ==, "1 to 0, 1 to 3, 5 to 0, 5 to 3, 3 to 0");
    REQUIRE_THAT(rings.marks(2), ==, "2 to 4, 2 to 3, 0 to 4, 0 to 3, 4 to 3");
    REQUIRE_THAT(rings.sizes(5), ==, "1 to 4, 1 to 1, 1 to 4, 1 to 1, 1 to 4");
}

TEST(patterns, three_dimensional_mesh) {
    const Recording cube({simx_alltoall}, "3dmesh", node_each(8));
    REQUIRE_THAT(cube.sizes(0), ==, "8 to 1, 16 to 2, 4 to 4");
    REQUIRE_THAT(cube.sizes(5), ==, "8 to 4, 16 to 7, 4 to 1");
    REQUIRE_THAT(Recording({simx_alltoall}, "3dmesh", node_each(12)).sizes(6), ==, "12 to 7, 24 to 4, 4 to 10, 4 to 2");
    REQUIRE_THAT(Recording({simx_alltoall}, "3dmesh", node_each(9)).sizes(4), ==, "9 to 3, 9 to 5, 27 to 1, 27 to 7");
    REQUIRE_THAT(Recording({simx_alltoall}, "3dmesh", node_each(5)).sizes(3), ==, "1 to 4, 1 to 0, 1 to 1, 1 to 2");
}

TEST(patterns, rdb) {
    const Recording doubling({simx_alltoall}, "rdb", node_each(6));
    constexpr const char* vectors[] = {"1 to 1, 2 to 2, 4 to 4, 2 to 2",
                                       "1 to 0, 2 to 3, 4 to 5, 2 to 3",
                                       "1 to 3, 2 to 0",
                                       "1 to 2, 2 to 1",
                                       "1 to 5, 2 to 0",
                                       "1 to 4, 2 to 1"};
    for (int rank = 0; rank < 6; ++rank) REQUIRE_THAT(doubling.sizes(rank, 6 * block), ==, vectors[rank]);
}

TEST(patterns, lr) {
    const Recording ring({simx_allreduce, 4}, "lr", node_each(4), {},
                         [](int, int, size_t) { return marked(0) + marked(1) + marked(2) + marked(3); });
    REQUIRE_THAT(ring.marks(0), ==, "3 to 1, 2 to 1, 1 to 1, 0 to 1, 3 to 1, 2 to 1");
    REQUIRE_THAT(ring.marks(1), ==, "0 to 2, 3 to 2, 2 to 2, 1 to 2, 0 to 2, 3 to 2");
    REQUIRE_THAT(ring.marks(2), ==, "1 to 3, 0 to 3, 3 to 3, 2 to 3, 1 to 3, 0 to 3");
    REQUIRE_THAT(ring.marks(3), ==, "2 to 0, 1 to 0, 0 to 0, 3 to 0, 2 to 0, 1 to 0");
    REQUIRE_THAT(Recording({simx_allreduce, 40'000}, "lr", node_each(4)).sizes(3, 10'000 * block), ==,
                 "1 to 0, 1 to 0, 1 to 0, 1 to 0, 1 to 0, 1 to 0");
    // The first chunks take the remainder.
    REQUIRE_THAT(Recording({simx_allreduce, 7}, "lr", node_each(3)).sizes(0), ==, "2 to 1, 2 to 1, 3 to 1, 2 to 1");
}

TEST(patterns, ompi_pipeline) {
    const Recording chain({.collective = simx_bcast, .count = 25'000, .root = 1}, "ompi_pipeline", node_each(4));
    for (const int rank : {1, 2, 3}) {
        std::string segments;
        for (int segment = 0; segment < 12; ++segment) segments += text("16384 to ", (rank + 1) % 4, ", ");
        REQUIRE_THAT(chain.sizes(rank, 1), ==, text(segments, "3392 to ", (rank + 1) % 4));
    }
    REQUIRE(chain.sizes(0).empty(), chain.sizes(0));

    const Recording chains({simx_bcast, 3}, "ompi_pipeline", node_each(6),
                           {.algorithm = 0, .segment_size = 16, .radix = 2});
    REQUIRE_THAT(chains.sizes(0), ==, "2 to 1, 2 to 4, 1 to 1, 1 to 4");
    REQUIRE(chains.sizes(3).empty(), chains.sizes(3));
}

TEST(patterns, ompi_pipeline_segment_size) {
    struct Row {
        int ranks;
        size_t kilobytes, segment;
    };
    for (const Row row : {Row{2, 200, 128},
                          {4, 1160, 16},
                          {4, 1180, 128},
                          {8, 2870, 16},
                          {8, 2890, 64},
                          {8, 3660, 128},
                          {9, 200, 16},
                          {10, 200, 128}}) {
        const Recording chain({simx_bcast, row.kilobytes, 1000}, "ompi_pipeline", node_each(row.ranks));
        REQUIRE_THAT(chain.sent.front().bytes.size(), ==, row.segment * KiB);
    }
}

// However the ranks are dealt, no more bytes cross the network than if each node had a run of them.
TEST(patterns, placement_is_followed) {
    for (const std::vector<int>& nodes : {std::vector{0, 1, 2, 0, 1, 2}, {2, 0, 0, 1, 2, 0}}) {
        REQUIRE_THAT(Recording({simx_allgather}, "loosely_lr", nodes).bytes_between(nodes), ==, 2 * 6 * block);
        REQUIRE_THAT(Recording({simx_allreduce, 6}, "lr", nodes).bytes_between(nodes), ==, 3 * 10 * block);
        REQUIRE_THAT(Recording({.collective = simx_bcast, .root = 4}, "ompi_pipeline", nodes).bytes_between(nodes), ==,
                     2 * block);
        size_t distant_pairs = 0;
        for (const int node : nodes) distant_pairs += nodes.size() - std::ranges::count(nodes, node);
        REQUIRE_THAT(Recording({simx_alltoall}, "3dmesh", nodes).bytes_between(nodes), ==, distant_pairs * block);
    }
}

#ifdef __SANITIZE_ADDRESS__ // otherwise blocks are rounded up and kept
static int64_t scratch_of(const Spec& spec, std::string_view algorithm, int ranks) {
    Machine machine(ranks);
    Communicator communicator(
        machine, {.nodes = node_each(ranks), .forced = {algorithm_named(spec.collective, algorithm), 0, 0}});
    run(communicator, spec);
    return machine.most([](Process& process) { return process.ledger.bytes.peak - process.idle_bytes; });
}

// The originals of the two alltoalls would take 32 and 27 MiB here.
TEST(patterns, bounded_scratch) {
    REQUIRE_THAT(scratch_of({simx_alltoall, 2 * KiB, KiB}, "rdb", 4), <, 17 * MiB);
    REQUIRE_THAT(scratch_of({simx_alltoall, 768, KiB}, "3dmesh", 8), <, 17 * MiB);
    const auto gapped = [](simx_collective collective, bool in_place) {
        return Spec{
            .collective = collective, .count = 4000, .unit = 1000, .in_place = in_place, .kinds = {Datatype::gapped}};
    };
    REQUIRE_THAT(scratch_of(gapped(simx_allreduce, true), "lr", 3), <, 600 * KiB);
    // Three segments of at most 128 KiB come in while three go out.
    REQUIRE_THAT(scratch_of(gapped(simx_bcast, false), "ompi_pipeline", 3), <, 800 * KiB);
    REQUIRE_THAT(scratch_of(gapped(simx_allgather, true), "loosely_lr", 2), <, 64 * KiB);
}
#endif

TEST(patterns, lr_says_once_that_it_cannot_apply) {
    Machine machine(5);
    Communicator communicator(machine,
                              {.nodes = node_each(5), .forced = {algorithm_named(simx_allreduce, "lr"), 0, 0}});
    run(communicator, {simx_allreduce, 100});
    REQUIRE(machine[0].said.empty(), machine[0].said);
    for (const size_t count : {100, 7})
        run(communicator, {.collective = simx_allreduce, .count = count, .operation = Operation::user_composition});

    std::string said;
    for (int rank = 0; rank < 5; ++rank) {
        REQUIRE_THAT(machine[rank].counter(SIMX_FALLBACKS), ==, 2);
        said += machine[rank].said;
    }
    REQUIRE(said.starts_with("simx: allreduce lr cannot apply because the operation does not commute; "), said);
    REQUIRE(said.ends_with(" runs instead\n") && std::ranges::count(said, '\n') == 1, said);
}
