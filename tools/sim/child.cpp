#include "sim/child.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <system_error>

namespace simx::sim {
namespace {

std::string contents(const File& file) {
    std::string text;
    std::fseek(file.get(), 0, SEEK_SET);
    for (int byte = 0; (byte = std::fgetc(file.get())) != EOF;) text += char(byte);
    return text;
}

} // namespace

File temporary_file() {
    File file(std::tmpfile());
    if (!file) throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
    return file;
}

Ending run_in_child(const std::function<void(std::FILE*)>& work, const std::function<void(size_t)>& meanwhile) {
    const File results = temporary_file(), output = temporary_file();
    int life[2]; // a pipe that only the child's end closes
    if (pipe(life) != 0) throw std::system_error(errno, std::generic_category(), "cannot start a simulation");
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a simulation");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        const rlimit no_core_file{0, 0}; // some selectors are known to crash
        setrlimit(RLIMIT_CORE, &no_core_file);
        for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(fileno(output.get()), stream);
        std::setvbuf(results.get(), nullptr, _IONBF, 0);
        try {
            work(results.get());
        } catch (const std::exception& error) {
            std::fputs(error.what(), stderr);
            _exit(EXIT_FAILURE);
        }
        _exit(EXIT_SUCCESS);
    }
    close(life[1]);
    for (pollfd ended{life[0], POLLIN, 0}; poll(&ended, 1, 1000) == 0;)
        meanwhile(lseek(fileno(results.get()), 0, SEEK_CUR));
    close(life[0]);
    int status = 0;
    waitpid(child, &status, 0);
    std::string complaints = contents(output);
    complaints.resize(std::min(
        {complaints.size(), complaints.find("Backtrace"), complaints.find("Existing config keys"), size_t{1000}}));
    complaints.resize(complaints.find_last_not_of('\n') + 1);
    if (complaints.empty() && WIFSIGNALED(status)) complaints = strsignal(WTERMSIG(status));
    return {status == 0, contents(results), complaints};
}

} // namespace simx::sim
