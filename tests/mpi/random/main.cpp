// Draws collectives and all their arguments from a seed, and checks each result.
#include <unistd.h>

#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <map>
#include <string_view>

#include "../support/checked_call.hpp"
#include "../support/harness.hpp"

namespace mpi_test {
namespace {

constexpr const char* usage =
    "usage: random-calls [--seed N] [--first N] [--cases N | --seconds N] [--collective NAME] [--tame] "
    "[--bytes N] [--delays]";

struct Options {
    uint64_t seed = 1;
    uint64_t first = 0;
    uint64_t cases = 200;
    uint64_t seconds = 0; // overrides `cases`
    uint64_t bytes = 0;   // of a typical block; drawn if 0
    const Collective* collective = nullptr;
    bool delays = false;
    bool tame = false; // leaves out reductions and odd bounds, which Open MPI's own components can get wrong
};

Options parse(std::span<char*> words) {
    Options options;
    const std::map<std::string_view, uint64_t*> numbers{{"--seed", &options.seed},
                                                        {"--first", &options.first},
                                                        {"--cases", &options.cases},
                                                        {"--bytes", &options.bytes},
                                                        {"--seconds", &options.seconds}};
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string_view option = words[i];
        if (option == "--delays") {
            options.delays = true;
            continue;
        }
        if (option == "--tame") {
            options.tame = true;
            continue;
        }
        EXPECT(option == "--collective" || numbers.contains(option), "unknown option %s\n%s", words[i], usage);
        EXPECT(i + 1 < words.size(), "%s needs a value\n%s", words[i], usage);
        const std::string_view value = words[++i];
        if (option == "--collective") {
            options.collective = &collective_named(words[i]);
        } else {
            const auto [end, error] = std::from_chars(value.begin(), value.end(), *numbers.at(option));
            EXPECT(error == std::errc{} && end == value.end(), "%s needs a number, not '%s'", words[i - 1], words[i]);
        }
    }
    return options;
}

// Hands out communicators. A few of each kind last for the whole run, and the others for one case.
class Communicators {
  public:
    explicit Communicators(uint64_t seed) : seed_(seed) {}

    const Communicator& draw(const Collective& collective, Dice& dice) {
        Kind kind = dice.pick({split, split, inter});
        if (collective.needs_topology()) {
            kind = topology;
        } else if (const int roll = dice.below(20); roll < 7) {
            return roll == 0 ? self_ : world_;
        } else if (collective.is_prefix() || world_.size == 1) {
            kind = split;
        }

        const bool fresh = dice.one_in(3);
        const uint64_t identity = fresh ? dice.next() : dice.below(kind == topology ? 6 : 2);
        Dice own = Dice(seed_).fork(identity);
        CommunicatorPointer& comm = fresh ? fresh_.emplace_back() : lasting_[{kind, identity}];
        if (!comm) comm = std::array{draw_split, draw_intercommunicator, draw_topology}[kind](own);
        return *comm;
    }

    void end_case() { fresh_.clear(); }

  private:
    enum Kind { split, inter, topology };

    uint64_t seed_;
    Communicator world_{MPI_COMM_WORLD, "MPI_COMM_WORLD"};
    Communicator self_{MPI_COMM_SELF, "MPI_COMM_SELF"};
    std::vector<CommunicatorPointer> fresh_;
    std::map<std::pair<Kind, uint64_t>, CommunicatorPointer> lasting_;
};

Recipe draw_recipe(const Collective& collective, int rounds, size_t bytes, Dice& dice) {
    Recipe recipe{collective, all_forms[dice.below(all_forms.size())], dice.next(), bytes};
    if (bytes > 0) return recipe;
    const int ranks = size_of(MPI_COMM_WORLD);
    const int roll = dice.below(20);
    if (roll < 4) {
        recipe.extra_units = roll == 0 ? 0 : dice.between(1, ranks);
        return recipe;
    }
    // Blocks shrink where all ranks together would check too much data in one case.
    const size_t copies = size_t{1} * rounds * ranks * (collective.has_root() ? 2 : ranks);
    const size_t affordable = (size_t{48} << 20) / copies;
    recipe.bytes = size_t{1} << (roll < 13   ? dice.between(2, 11)
                                 : roll < 18 ? dice.between(12, 16)
                                             : dice.between(17, 22));
    while (recipe.bytes > affordable) recipe.bytes /= 2;
    recipe.extra_units = dice.pick({0, 0, -1, 1, dice.below(100)});
    return recipe;
}

std::string how_to_repeat(const Options& options, uint64_t index) {
    const std::string same =
        text("-np %d random-calls --seed %" PRIu64 "%s%s%s%s", size_of(MPI_COMM_WORLD), options.seed,
             options.delays ? " --delays" : "", options.tame ? " --tame" : "",
             options.collective ? " --collective " : "", options.collective ? options.collective->name : "") +
        (options.bytes ? text(" --bytes %" PRIu64, options.bytes) : "");
    return text("case %" PRIu64 "\n  repeat it alone:          %s --first %" PRIu64
                " --cases 1\n  or after those before it: %s --first %" PRIu64 " --cases %" PRIu64,
                index, same.c_str(), index, same.c_str(), options.first, index - options.first + 1);
}

void run_case(const Options& options, uint64_t index, Communicators& communicators) {
    std::string description = how_to_repeat(options, index);
    announce(description);

    Dice dice = Dice(options.seed).fork(index);
    const int rounds = options.bytes > 0 ? 1 : dice.one_in(5) ? 40 : dice.between(2, 3);
    const int pending = dice.one_in(5) ? dice.between(2, 4) : 1;
    std::vector<std::unique_ptr<CheckedCall>> calls;
    for (int i = 0; i < pending; ++i) {
        size_t turn = i == 0 ? index % all_collectives().size() : dice.below(all_collectives().size());
        while (options.tame && all_collectives()[turn].is_reduction()) turn = dice.below(all_collectives().size());
        const Collective& collective = options.collective ? *options.collective : all_collectives()[turn];
        const Communicator& comm = communicators.draw(collective, dice);
        calls.push_back(std::make_unique<CheckedCall>(draw_recipe(collective, rounds, options.bytes, dice), comm));
        announce(description += "\n  " + calls.back()->description());
    }

    Dice own = dice.fork(rank_in(MPI_COMM_WORLD));
    const auto dawdle = [&] {
        if (options.delays && own.one_in(8)) usleep(own.below(500));
    };
    for (int round = 0; round < rounds; ++round) {
        for (const auto& call : calls) {
            dawdle();
            call->start();
        }
        for (const int i : own.permutation(calls.size())) {
            dawdle();
            for (const bool polls = own.one_in(4); polls && !calls[i]->test();) {
            }
            calls[i]->finish();
        }
    }
}

// Rank 0's clock decides, so that all ranks stop at the same case.
bool is_over(const Options& options, uint64_t done, double start) {
    if (options.seconds == 0) return done == options.cases;
    int over = MPI_Wtime() - start >= static_cast<double>(options.seconds);
    MPI_Bcast(&over, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return over != 0;
}

void run(const Options& options) {
    Layout::tame = options.tame;
    Communicators communicators(options.seed);
    const double start = MPI_Wtime();
    uint64_t done = 0;
    for (; !is_over(options, done, start); ++done) {
        run_case(options, options.first + done, communicators);
        communicators.end_case();
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank_in(MPI_COMM_WORLD) == 0) std::printf("ok: %" PRIu64 " cases of seed %" PRIu64 "\n", done, options.seed);
}

} // namespace
} // namespace mpi_test

int main(int argc, char** argv) {
    mpi_test::start_mpi();
    mpi_test::run(mpi_test::parse(std::span(argv, argc).subspan(1)));
    MPI_Finalize();
}
