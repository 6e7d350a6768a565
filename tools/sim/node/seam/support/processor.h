// The seam between the core and the model of a node. The simulator's build of the core reads this header first, and in
// place of the core's own. The compiler's instrumentation reports the rest: see node/hooks.cpp.
#pragma once

#include <cstddef>

extern "C" void* memcpy(void* to, const void* from, size_t size) noexcept __asm__("simx_sim_memcpy");
#define supported_kernels charged_kernels

namespace simx {

void relax();
void relax_briefly();
void prefetch(const void* line);
void prefetch_for_writing(const void* line);

} // namespace simx
