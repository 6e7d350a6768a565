// Makes the calls that its arguments list, such as allreduce:4096 for that many bytes, and checks their results.
// "idup" and "pair" go on with a duplicate of the communicator, or with its ranks in twos. "session" must come first.
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#if OMPI_MAJOR_VERSION < 5
#include <mpi-ext.h>
#define ALLREDUCE_INIT MPIX_Allreduce_init
#else
#define ALLREDUCE_INIT MPI_Allreduce_init
#endif

namespace {

MPI_Comm comm = MPI_COMM_WORLD;
std::vector<MPI_Comm> made;

void make_call(const std::string& name, int count) {
    int rank = 0, size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    std::vector<int> values(count, rank + 1);
    int* const data = values.data();
    const int sum = size * (size + 1) / 2;
    MPI_Request request = MPI_REQUEST_NULL;
    const auto start = [&] {
        ALLREDUCE_INIT(MPI_IN_PLACE, data, count, MPI_INT, MPI_SUM, comm, MPI_INFO_NULL, &request);
        MPI_Start(&request);
    };
    const auto duplicate = [&] { MPI_Comm_idup(comm, &made.emplace_back(), &request); };
    const auto split = [&] { MPI_Comm_split(comm, rank / 2, 0, &made.emplace_back()); };
    const std::map<std::string, std::pair<int, std::function<void()>>> calls{
        {"allreduce", {sum, [&] { MPI_Allreduce(MPI_IN_PLACE, data, count, MPI_INT, MPI_SUM, comm); }}},
        {"minimum", {1, [&] { MPI_Allreduce(MPI_IN_PLACE, data, count, MPI_INT, MPI_MIN, comm); }}},
        {"iallreduce", {sum, [&] { MPI_Iallreduce(MPI_IN_PLACE, data, count, MPI_INT, MPI_SUM, comm, &request); }}},
        {"iminimum", {1, [&] { MPI_Iallreduce(MPI_IN_PLACE, data, count, MPI_INT, MPI_MIN, comm, &request); }}},
        {"allreduce_init", {sum, start}},
        {"bcast", {size, [&] { MPI_Bcast(data, count, MPI_INT, size - 1, comm); }}},
        {"ibcast", {size, [&] { MPI_Ibcast(data, count, MPI_INT, size - 1, comm, &request); }}},
        {"scan", {(rank + 1) * (rank + 2) / 2, [&] { MPI_Scan(MPI_IN_PLACE, data, count, MPI_INT, MPI_SUM, comm); }}},
        {"idup", {0, duplicate}},
        {"pair", {0, split}}};
    const auto& [expected, call] = calls.at(name);
    call();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (request != MPI_REQUEST_NULL) MPI_Request_free(&request);
    if (std::ranges::count(values, expected) != count) {
        std::fprintf(stderr, "FAILED: %s is wrong on rank %d\n", name.c_str(), rank);
        MPI_Abort(comm, 1);
    }
    if (!made.empty()) comm = made.back();
}

void make_calls(std::span<char*> words) {
    for (const std::string word : words) {
        const size_t colon = word.find(':');
        make_call(word.substr(0, colon), colon == std::string::npos ? 0 : std::stoi(word.substr(colon + 1)) / 4);
    }
    for (MPI_Comm& own : made) MPI_Comm_free(&own);
}

} // namespace

int main(int argc, char** argv) {
    const std::span words = std::span(argv, argc).subspan(1);
#if OMPI_MAJOR_VERSION >= 5
    if (!words.empty() && words[0] == std::string("session")) {
        MPI_Session session = MPI_SESSION_NULL;
        MPI_Group all = MPI_GROUP_NULL;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
        MPI_Group_from_session_pset(session, "mpi://WORLD", &all);
        MPI_Comm_create_from_group(all, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
        MPI_Group_free(&all);
        made.push_back(comm);
        make_calls(words.subspan(1));
        return MPI_Session_finalize(&session);
    }
#endif
    MPI_Init(nullptr, nullptr);
    make_calls(words);
    return MPI_Finalize();
}
