// What must always hold. Test builds check it; the product pays nothing.
#pragma once

#ifdef SIMX_CHECK_INVARIANTS
#include <cassert>
#define SIMX_INVARIANT(condition) assert(condition)
#else
#define SIMX_INVARIANT(condition) void(sizeof(bool(condition)))
#endif
