// Hints to the processor. None of them orders memory: that is left to the atomics.
// simx-sim puts a header of its own in the place of this one.
#pragma once

namespace simx {

// Between the polls of a wait. It leaves the core to its other thread, and the polled line to its writer.
inline void relax() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb"); // `yield` does nothing on a core with one thread
#endif
}

// Stops polls from piling up, as a pause would, and on x86 in a fraction of its time.
inline void relax_briefly() {
#ifdef __x86_64__
    __builtin_ia32_lfence();
#else
    relax();
#endif
}

inline void prefetch(const void* line) {
    __builtin_prefetch(line);
}

inline void prefetch_for_writing(const void* line) {
#ifdef __x86_64__
    asm("prefetchw (%0)" : : "r"(line)); // GCC would ask only to read, unless told of a newer processor
#else
    __builtin_prefetch(line, 1);
#endif
}

} // namespace simx
