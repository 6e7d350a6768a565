// Traff's circulant reduce-scatter with radix k, for operations that commute. Cost: log_k P a + (P - 1) m (b + g).
#include "algorithms/parts/circulant.h"
#include "algorithms/reduce_scatter/passes.h"

namespace simx {

Task reduce_scatter_circulant(const Team& team, const Call& call) {
    Passes passes(team, call, team.everyone());
    for (size_t pass = 0; pass < passes.count(); ++pass) {
        const Blocks blocks = passes.pack(pass);
        co_await circulant_fold(team, blocks, blocks, call.reduction, call.radix);
        copy(passes.result(pass), blocks[team.rank()]);
    }
}

} // namespace simx
