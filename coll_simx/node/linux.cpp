// The part of the host interface that Linux provides: pools, other processes' memory, the clock and the binding.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

#include "simx/host.h"

namespace {

void* map(int descriptor, size_t size) {
    void* mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return mapping == MAP_FAILED ? nullptr : mapping;
}

template <class SystemCall>
bool copy_across(SystemCall system_call, pid_t process, const void* here, uintptr_t there, size_t size) {
    for (size_t done = 0; done < size;) {
        const iovec local{static_cast<char*>(const_cast<void*>(here)) + done, size - done};
        const iovec remote{reinterpret_cast<void*>(there + done), size - done};
        const ssize_t moved = system_call(process, &local, 1, &remote, 1, 0);
        if (moved <= 0) return false;
        done += moved;
    }
    return true;
}

} // namespace

// A memfd has no name in any file system: it needs no room in /dev/shm, and a crash leaves nothing behind.
void* simx_host_pool_create(simx_host* /*host*/, size_t size, simx_pool_id* id) {
    rlimit file_size{};
    if (getrlimit(RLIMIT_FSIZE, &file_size) != 0 || file_size.rlim_cur < size) return nullptr; // or SIGXFSZ would kill
    const int descriptor = memfd_create("simx", MFD_CLOEXEC);
    if (descriptor < 0) return nullptr;
    struct stat status{};
    void* mapping = nullptr;
    if (fchmod(descriptor, S_IRUSR | S_IWUSR) == 0 && ftruncate(descriptor, off_t(size)) == 0 &&
        fstat(descriptor, &status) == 0)
        mapping = map(descriptor, size);
    if (mapping)
        *id = {getpid(), descriptor, status.st_ino, size};
    else
        close(descriptor);
    return mapping;
}

void* simx_host_pool_attach(simx_host* /*host*/, const simx_pool_id* id) {
    char path[64];
    std::snprintf(path, sizeof path, "/proc/%d/fd/%d", id->process, id->descriptor);
    // In another PID namespace the number names some other process. The inode proves that it is the pool's owner.
    struct stat status{};
    if (stat(path, &status) != 0 || status.st_ino != id->inode || uint64_t(status.st_size) != id->size) return nullptr;
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0) return nullptr;
    void* mapping = map(descriptor, id->size);
    close(descriptor);
    return mapping;
}

bool simx_host_pool_reserve(simx_host* /*host*/, const simx_pool_id* id, size_t offset, size_t size) {
    return posix_fallocate(id->descriptor, off_t(offset), off_t(size)) == 0;
}

void simx_host_pool_detach(const simx_pool_id* id, void* mapping, bool owned) {
    munmap(mapping, id->size);
    if (owned) close(id->descriptor);
}

bool simx_host_read_peer(simx_host* /*host*/, const simx_pool_id* peer, void* here, uintptr_t there, size_t size) {
    return copy_across(process_vm_readv, peer->process, here, there, size);
}

bool simx_host_write_peer(simx_host* /*host*/, const simx_pool_id* peer, const void* here, uintptr_t there,
                          size_t size) {
    return copy_across(process_vm_writev, peer->process, here, there, size);
}

uint64_t simx_host_nanoseconds() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}
