// What the directed tests share.
#pragma once

#include <functional>
#include <vector>

#include "../support/checked_call.hpp"
#include "../support/harness.hpp"

namespace mpi_test {

// Defines a test. Naming it, or its group, on the command line runs it.
#define TEST(group, name)                                       \
    void name();                                                \
    const bool name##_is_known = add_test(#group, #name, name); \
    void name()

bool add_test(const char* group, const char* name, void (*run)()) noexcept;

// Enough calls for simx to reuse its buffers, and to try each way of moving data.
constexpr int warm_calls = 40;

// Gives the communicator a history of blocking and nonblocking calls.
void warm_up(const Communicator& comm);

// Runs the body on a communicator that has never been used, and on one that is warm.
void cold_and_warm(const std::function<void(const Communicator&)>& body);

// A short and a long call of each of the collectives, in each of the forms.
std::vector<Recipe> every_call(std::span<const Form> forms = all_forms,
                               std::span<const Collective> collectives = collectives_without_topology());

// Runs and checks them, leaving out those that the communicator does not allow.
void check_every_call(const Communicator& comm);

// Runs a call that may fail, with errors returned for its duration.
int error_class_of(const Collective& collective, Form form, const Arguments& arguments);

} // namespace mpi_test
