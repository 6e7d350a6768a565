// The calls that other components serve or see, and why.
#pragma once

#include <map>
#include <string>

#include "simx/core.h"

namespace simx {

// How another component stands to simx.
struct Relation {
    simx_relation kind;
    std::string component, reason;
    auto operator<=>(const Relation&) const = default;

    const char* kind_text() const;
};

// What it has, over all communicators.
struct Share {
    uint32_t collectives[SIMX_FORM_COUNT] = {}; // as bits
    uint64_t calls = 0;                         // only those that a rule has left are counted
    bool on_world = false;

    // Adds another process's.
    void merge(const Share& other);
    // As in "allreduce, iallreduce, allreduce_init", with each between a pair of `quote`.
    std::string functions(const std::string& quote = "") const;
};

using Others = std::map<Relation, Share>;

// As in "left to tuned (coll_tuned_bcast_algorithm): bcast".
std::string describe(const Relation& relation, const Share& share);

} // namespace simx
