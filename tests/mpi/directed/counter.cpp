#include "counter.hpp"

#include "../support/harness.hpp"

namespace mpi_test {
namespace {

std::string name_at(int index) {
    char name[256] = "";
    int length = sizeof name;
    MPI_T_pvar_get_info(index, name, &length, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                        nullptr, nullptr);
    return name;
}

} // namespace

Counter::Counter(const char* name) {
    int provided = 0;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    int variables = 0;
    MPI_T_pvar_get_num(&variables);
    int index = 0;
    while (index < variables && name_at(index) != name) ++index;
    EXPECT(index < variables, "there is no performance variable %s", name);
    int values = 0;
    MPI_T_pvar_session_create(&session_);
    EXPECT(MPI_T_pvar_handle_alloc(session_, index, nullptr, &handle_, &values) == MPI_SUCCESS, "cannot open %s", name);
    restart();
}

Counter::~Counter() {
    MPI_T_pvar_handle_free(session_, &handle_);
    MPI_T_pvar_session_free(&session_);
    MPI_T_finalize();
}

unsigned long long Counter::read() const {
    unsigned long long value = 0;
    EXPECT(MPI_T_pvar_read(session_, handle_, &value) == MPI_SUCCESS, "cannot read a counter");
    return value;
}

void TransportCheck::run(const std::string& what, const std::function<void()>& body) {
    messages_.restart();
    shared_.restart();
    body();
    unsigned long long totals[] = {messages_.rise(), shared_.rise()};
    MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_UNSIGNED_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    const auto [sent, shared] = totals;
    EXPECT(sent > 0 && shared == (expected_ == Transport::shared_memory ? sent : 0),
           "%s sends %llu messages, %llu of them through shared memory", what.c_str(), sent, shared);
}

} // namespace mpi_test
