#include "support/file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>

namespace simx {
namespace {

// Moves bytes until `transfer` has no more, and closes the file. Returns how many, or -1.
ssize_t transfer_all(int file, size_t size, auto transfer) {
    if (file < 0) return -1;
    size_t done = 0;
    ssize_t moved = 1;
    while (done < size && (moved = TEMP_FAILURE_RETRY(transfer(file, done))) > 0) done += moved;
    return close(file) != 0 || moved < 0 ? -1 : ssize_t(done);
}

} // namespace

int open_descriptor(const char* path, int flags, unsigned mode) {
    // A plug fills a gap among them. Like a closed descriptor, it can be neither read nor written.
    const int plug = open("/", O_PATH | O_CLOEXEC);
    if (plug < 0) return -1;
    if (plug > STDERR_FILENO) {
        close(plug);
        return open(path, flags | O_CLOEXEC, mode);
    }
    const int descriptor = open_descriptor(path, flags, mode);
    close(plug);
    return descriptor;
}

std::optional<std::string> read_file(const char* path, size_t most) {
    std::string text(most, '\0');
    const ssize_t size = transfer_all(open_descriptor(path, O_RDONLY), most,
                                      [&](int file, size_t done) { return read(file, &text[done], most - done); });
    if (size < 0) return std::nullopt;
    text.resize(size);
    return text;
}

bool write_file(const char* path, std::string_view text) {
    if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < text.size()) {
        errno = EFBIG; // and no SIGXFSZ
        return false;
    }
    return transfer_all(open_descriptor(path, O_WRONLY | O_CREAT | O_TRUNC, 0666), text.size(),
                        [&](int file, size_t done) { return write(file, &text[done], text.size() - done); }) ==
           ssize_t(text.size());
}

} // namespace simx
