// Whole collectives on a team, for algorithms that are built from others. Each picks its algorithm by the rules.
// Blocks may differ in size, but every rank knows all sizes. A rank's own block may already be in its place.
#pragma once

#include "data/blocks.h"
#include "data/reduction.h"
#include "engine/team.h"

namespace simx::collective {

Task barrier(const Team& team);
Task bcast(const Team& team, const Data& data, int root);
Task gather(const Team& team, const Data& in, const Blocks& out, int root);
Task scatter(const Team& team, const Blocks& in, const Data& out, int root);
Task allgather(const Team& team, const Data& in, const Blocks& out);
Task alltoall_in_place(const Team& team, const Blocks& blocks);
Task reduce(const Team& team, const Data& in, const Data& out, const Reduction& reduction, int root);
Task allreduce(const Team& team, const Data& in, const Data& out, const Reduction& reduction);
Task reduce_scatter(const Team& team, const Blocks& in, const Data& out, const Reduction& reduction);

} // namespace simx::collective
