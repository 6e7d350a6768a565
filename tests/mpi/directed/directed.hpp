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

// simx moves a communicator, or a persistent request, to shared memory within this many calls.
constexpr int warm_calls = 40;

// Uses the communicator until its blocking and its nonblocking calls have settled on a transport.
void warm_up(const Communicator& comm);

// Runs the body on a communicator that has never been used, and on one that is warm.
void cold_and_warm(const std::function<void(const Communicator&)>& body);

// A short and a long call of each collective that needs no topology, in each of the forms.
std::vector<Recipe> every_call(std::span<const Form> forms = all_forms);

// Runs and checks them, leaving out those that the communicator does not allow.
void check_every_call(const Communicator& comm);

} // namespace mpi_test
