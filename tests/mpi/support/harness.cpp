#include "harness.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "../devices/pml_watch.h"
#include "device.hpp"

namespace mpi_test {
namespace {

constexpr unsigned watchdog_seconds = 300;

int world_rank = -1;
std::string announcement;
thread_local std::string last_mention;
struct sigaction open_mpi_crash_handler;

std::string formatted(const char* format, va_list arguments) {
    char buffer[2048];
    std::vsnprintf(buffer, sizeof buffer, format, arguments);
    return buffer;
}

void print(std::string_view message) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
}

void on_hang(int) {
    print("FAILED: no progress\n");
    print(announcement);
    print(last_mention);
    _exit(EXIT_FAILURE);
}

// Returning faults again, and Open MPI then prints its backtrace.
void on_crash(int) {
    print(announcement);
    print(last_mention);
    sigaction(SIGSEGV, &open_mpi_crash_handler, nullptr);
}

void on_mpi_error(MPI_Comm*, int* error, ...) {
    char message[MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(*error, message, &length);
    fail("%s", message);
}

} // namespace

void start_mpi(int thread_level) {
    const bool has_device = Device::chosen() != nullptr;
    int provided = 0;
    if (thread_level == MPI_THREAD_SINGLE)
        MPI_Init(nullptr, nullptr); // which heeds OMPI_MPI_THREAD_LEVEL
    else
        MPI_Init_thread(nullptr, nullptr, thread_level, &provided);
    if (has_device) watch_pml([](const void* address) { return Device::chosen()->holds(address); });
    MPI_Query_thread(&provided);
    world_rank = rank_in(MPI_COMM_WORLD);
    EXPECT(provided >= thread_level, "MPI provides thread level %d, not %d", provided, thread_level);

    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(on_mpi_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);

    struct sigaction crash_handler{};
    crash_handler.sa_handler = on_crash;
    sigaction(SIGSEGV, &crash_handler, &open_mpi_crash_handler);
    std::signal(SIGALRM, on_hang);
}

void announce(const std::string& activity) {
    alarm(watchdog_seconds);
    announcement = "  in " + activity + "\n";
    last_mention.clear();
}

void mention(const std::string& detail) {
    alarm(watchdog_seconds);
    last_mention = "  " + detail + "\n";
}

void fail(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const std::string cause = formatted(format, arguments);
    va_end(arguments);
    print(text("FAILED on world rank %d: ", world_rank) + cause + "\n" + announcement + last_mention);
    _exit(EXIT_FAILURE);
}

std::string text(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    std::string result = formatted(format, arguments);
    va_end(arguments);
    return result;
}

int rank_in(MPI_Comm comm) {
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

int size_of(MPI_Comm comm) {
    int size = 0;
    MPI_Comm_size(comm, &size);
    return size;
}

} // namespace mpi_test
