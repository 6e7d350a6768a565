#include "diagnostics/check.h"

#include <functional>
#include <map>

#include "algorithms/parts/circulant.h"
#include "selection/rules.h"
#include "support/text.h"

namespace simx {
namespace {

struct Signature {
    int32_t collective, root, operation, element, in_place, commutes;
    uint64_t bytes;   // that the rank expects: of the vector, of a block, or of all blocks
    uint64_t offered; // what it sends in their place
    uint64_t counts;  // a hash of counts that all ranks give
    uint64_t balance; // of hashes of the blocks sent and received; zero over all ranks if they match
};

Signature signature_of(const Team& team, const Call& call) {
    const simx_collective collective = call.collective;
    const int rank = team.rank();
    const auto pair = [](int from, int to, const Data& block) { return mix(mix(mix(0, from), to), block.size()); };
    Signature signature{collective, call.root, 0, 0, 0, call.reduction.commutes(), call.bytes, call.bytes, 0, 0};
    if (simx_has(collective, SIMX_REDUCES)) {
        signature.operation = call.reduction.kind();
        signature.element = call.reduction.kind() == SIMX_HOST_OPERATOR ? -int(call.reduction.unit() % INT32_MAX)
                                                                        : call.reduction.element();
    }
    switch (collective) {
        case simx_gather:
        case simx_allgather: signature.offered = call.in.whole().size(); break;
        case simx_scatter: signature.offered = call.out.whole().size(); break;
        case simx_alltoall: signature.offered = call.in[0].size(); break;
        case simx_allgatherv:
        case simx_reduce_scatter:
            signature.bytes = 0;
            for (int i = 0; i < team.size(); ++i) {
                const size_t size = (collective == simx_allgatherv ? call.out : call.in)[i].size();
                signature.bytes += size;
                signature.counts = mix(signature.counts, size);
            }
            signature.offered = signature.bytes;
            if (collective == simx_allgatherv)
                signature.balance = pair(rank, rank, call.in.whole()) - pair(rank, rank, call.out[rank]);
            break;
        case simx_gatherv:
            signature.balance = pair(rank, call.root, call.in.whole());
            for (int i = 0; rank == call.root && i < team.size(); ++i) signature.balance -= pair(i, rank, call.out[i]);
            break;
        case simx_scatterv:
            signature.balance = -pair(call.root, rank, call.out.whole());
            for (int i = 0; rank == call.root && i < team.size(); ++i) signature.balance += pair(rank, i, call.in[i]);
            break;
        case simx_alltoallv:
        case simx_alltoallw:
            for (int i = 0; i < team.size(); ++i)
                signature.balance += pair(rank, i, call.in[i]) - pair(i, rank, call.out[i]);
            break;
        default: break;
    }
    signature.in_place = call.in_place && simx_has(collective, SIMX_COMMON_IN_PLACE);
    return signature;
}

std::string operation_text(const Signature& signature) {
    constexpr const char* names[] = {"",     "MAX",  "MIN", "SUM",  "PROD",   "LAND",  "LOR",
                                     "LXOR", "BAND", "BOR", "BXOR", "MAXLOC", "MINLOC"};
    if (signature.operation != SIMX_HOST_OPERATOR) return std::string("MPI_") + names[signature.operation];
    return signature.commutes ? "a user operation that commutes" : "a user operation that does not commute";
}

// The first aspect in which inconsistent calls differ.
std::string difference(std::span<const Signature> signatures) {
    const std::string name = simx_collective_name(simx_collective(signatures[0].collective));
    std::vector<std::pair<uint64_t, int>> seen; // values that have no name get a letter
    const auto letter = [&](uint64_t value) {
        const auto found = std::ranges::find(seen, value, &std::pair<uint64_t, int>::first);
        return std::string(
            1, char('A' + (found != seen.end() ? *found : seen.emplace_back(value, seen.size())).second % 26));
    };
    const std::function<std::string(const Signature&)> aspects[] = {
        [](const Signature& s) { return std::string(simx_collective_name(simx_collective(s.collective))); },
        [&](const Signature& s) { return name + " with root " + std::to_string(s.root); },
        [&](const Signature& s) { return name + " with " + operation_text(s); },
        [&](const Signature& s) {
            return name + " of " + std::to_string(s.bytes) + " bytes" +
                   (s.offered == s.bytes ? "" : " with an own block of " + std::to_string(s.offered));
        },
        [&](const Signature& s) { return name + (s.in_place ? " with" : " without") + " MPI_IN_PLACE"; },
        [&](const Signature& s) { return name + " with datatype " + letter(s.element); },
        [&](const Signature& s) { return name + " with counts " + letter(s.counts); }};

    for (const auto& aspect : aspects) {
        seen.clear();
        std::map<std::string, size_t> order;
        std::vector<std::pair<std::string, std::vector<int>>> camps;
        for (size_t rank = 0; rank < signatures.size(); ++rank) {
            const auto [place, is_new] = order.emplace(aspect(signatures[rank]), camps.size());
            if (is_new) camps.emplace_back(place->first, std::vector<int>());
            camps[place->second].second.push_back(int(rank));
        }
        if (camps.size() == 1) continue;
        constexpr size_t most_named = 8;
        std::string text;
        for (const auto& [what, ranks] : std::span(camps).first(std::min(camps.size(), most_named)))
            append_listed(text, ranks_text(ranks) + (ranks.size() == 1 ? " is in " : " are in ") + what);
        return camps.size() > most_named ? text + ", and so on" : text;
    }
    return "in " + name + ", a block is sent with another size than it is received with";
}

bool are_consistent(std::span<const Signature> signatures) {
    uint64_t balance = 0;
    for (const Signature& signature : signatures) {
        if (std::memcmp(&signature, signatures.data(), offsetof(Signature, balance)) != 0 ||
            signature.offered != signature.bytes)
            return false;
        balance += signature.balance;
    }
    return balance == 0;
}

} // namespace

Task compare_calls(const Team& team, const Call& call, std::string call_name, bool& consistent) {
    Array<Signature> signatures(team.arena(), team.size());
    signatures[team.rank()] = signature_of(team, call);
    co_await circulant_allgather(team, Blocks(Data(signatures.data(), signatures.size_bytes()), sizeof(Signature)), 4);
    consistent = are_consistent(signatures);
    if (consistent) co_return;

    if (team.rank() == 0)
        simx_host_say(team.process().host, ("simx: " + call_name + ": " + difference(signatures)).c_str());
    // The error may end the job, so nobody returns it before the message is out.
    const Call barrier{.collective = simx_barrier, .radix = 4};
    co_await barrier_dissemination(team, barrier);
    team.execution().note(SIMX_ERROR_MISMATCH);
}

} // namespace simx
