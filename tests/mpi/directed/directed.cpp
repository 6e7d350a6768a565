#include "directed.hpp"

namespace mpi_test {

void warm_up(const Communicator& comm) {
    for (const Form form : {Form::blocking, Form::nonblocking})
        CheckedCall({collective_named("allreduce"), form, 1, 64}, comm).run(warm_calls);
}

void cold_and_warm(const std::function<void(const Communicator&)>& body) {
    body(*duplicate_world());
    const auto warm = duplicate_world();
    warm_up(*warm);
    body(*warm);
}

std::vector<Recipe> every_call(std::span<const Form> forms) {
    std::vector<Recipe> recipes;
    for (const size_t bytes : {48, 70'000})
        for (const Collective& collective : collectives_without_topology())
            for (const Form form : forms) recipes.push_back({collective, form, recipes.size(), bytes});
    return recipes;
}

void check_every_call(const Communicator& comm) {
    for (const Recipe& recipe : every_call())
        if (!comm.is_inter || !recipe.collective.is_prefix()) CheckedCall(recipe, comm).run(2);
}

} // namespace mpi_test
