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

std::vector<Recipe> every_call(std::span<const Form> forms, std::span<const Collective> collectives) {
    std::vector<Recipe> recipes;
    for (const size_t bytes : {48, 70'000})
        for (const Collective& collective : collectives)
            for (const Form form : forms) recipes.push_back({collective, form, recipes.size(), bytes});
    return recipes;
}

void check_every_call(const Communicator& comm) {
    for (const Recipe& recipe : every_call())
        if (!comm.is_inter || !recipe.collective.is_prefix()) CheckedCall(recipe, comm).run(2);
}

int error_class_of(const Collective& collective, Form form, const Arguments& arguments) {
    const MPI_Comm comms[] = {arguments.comm, MPI_COMM_WORLD}; // Open MPI 4 reports a failed request on the world
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    for (MPI_Comm comm : comms) MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    int error = Call(collective, form, arguments).run();
    for (MPI_Comm comm : comms) MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
    MPI_Error_class(error, &error);
    return error;
}

} // namespace mpi_test
