// simx's settings and counters, through MPI_T.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cell.hpp"

namespace simx::bench {

// An MPI_T session. Opening one makes Open MPI load all its components, so do it only to force something.
class Controls {
  public:
    // Throws if the library has no simx.
    Controls();
    ~Controls();
    Controls(const Controls&) = delete;

    // The names that can be forced on a collective, "auto" among them.
    std::vector<std::string> algorithms(const Collective& collective) const;

    // Whether simx has the settings and the algorithm that the cell names.
    bool can_force(const Cell& cell) const;

    // Whether an algorithm has a "segment_size" or a "radix".
    bool has_option(const Collective& collective, const std::string& algorithm, const char* option) const;

    // The name of a parameter with which the job overrides the built-in rules for a collective.
    std::optional<std::string> overriding_parameter(const Collective& collective) const;

    // How often a forced choice could not apply on this rank, and how many messages simx has sent from it.
    unsigned long long fallbacks() const { return read(fallbacks_); }
    unsigned long long messages() const { return read(messages_); }

  private:
    bool open_counter(const char* name, MPI_T_pvar_handle& handle);
    unsigned long long read(MPI_T_pvar_handle counter) const;

    MPI_T_pvar_session session_{};
    MPI_T_pvar_handle fallbacks_{}, messages_{};
};

// While it lives, new communicators get the cell's choice. It needs open Controls that can force that choice.
class ForcedChoice {
  public:
    explicit ForcedChoice(const Cell& cell);
    ~ForcedChoice();
    ForcedChoice(const ForcedChoice&) = delete;

  private:
    void set(const std::string& name, size_t value);

    struct Previous {
        std::string name;
        size_t value;
    };
    std::vector<Previous> previous_;
};

} // namespace simx::bench
