// A pool is a System V segment that is marked for removal at once. Linux still lets the user's processes attach it, in
// any user or PID namespace; it needs no room in /dev/shm, and a crash leaves nothing. Only ranks that each have an IPC
// namespace cannot share one, so in a container with a roomy /dev/shm the pool is a file there, as Open MPI's own are.
#include "linux/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "support/file.h"

namespace {

constexpr uint64_t first_ipc_namespace = 0xefffffff; // PROC_IPC_INIT_INO
constexpr int populate_write = 23;                   // MADV_POPULATE_WRITE, since Linux 5.14

struct Prefix {
    uint64_t secret;
    std::atomic<int> still_to_attach;
};
static_assert(sizeof(Prefix) <= SIMX_POOL_PREFIX);

class KeptErrno {
  public:
    KeptErrno() = default;
    KeptErrno(const KeptErrno&) = delete;
    ~KeptErrno() { errno = kept_; }

  private:
    int kept_ = errno;
};

uint64_t own_ipc_namespace() {
    struct stat status{};
    return stat("/proc/self/ns/ipc", &status) == 0 ? status.st_ino : first_ipc_namespace;
}

bool has_room_for_files(size_t size, int processes) {
    struct statvfs room{};
    rlimit file_size{};
    return statvfs("/dev/shm", &room) == 0 && room.f_bavail * room.f_frsize / 2 / processes >= size &&
           getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur >= size; // or SIGXFSZ would kill
}

void* map_file(const simx_pool_id& id, bool creates) {
    char path[SIMX_PATH_SIZE];
    simx_pool_path(&id, path);
    const int file = simx::open_descriptor(path, O_RDWR | O_NOFOLLOW | (creates ? O_CREAT | O_EXCL : 0), 0600);
    if (file < 0) return nullptr;
    const bool is_whole =
        !creates || (ftruncate(file, off_t(id.size)) == 0 && posix_fallocate(file, 0, SIMX_POOL_HEAD) == 0);
    void* const mapping = is_whole ? mmap(nullptr, id.size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    if (mapping == MAP_FAILED && creates) unlink(path);
    return mapping == MAP_FAILED ? nullptr : mapping;
}

void* map_segment(const simx_pool_id& id) {
    shmid_ds status{};
    if (shmctl(id.segment, IPC_STAT, &status) != 0 || status.shm_segsz != id.size) return nullptr;
    void* const mapping = shmat(id.segment, nullptr, 0);
    return mapping == MAP_FAILED ? nullptr : mapping;
}

void keep_to_this_process(void* mapping, size_t size) {
    madvise(mapping, size, MADV_DONTDUMP);
    madvise(mapping, size, MADV_DONTFORK);
}

template <class SystemCall>
bool copy_across(SystemCall system_call, pid_t process, const void* here, uintptr_t there, size_t size) {
    const KeptErrno kept;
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

void simx_pool_path(const simx_pool_id* id, char path[SIMX_PATH_SIZE]) {
    std::snprintf(path, SIMX_PATH_SIZE, "/dev/shm/simx-%016" PRIx64, id->secret);
}

void* simx_create_pool(size_t size, int processes, simx_pool_id* id) {
    const KeptErrno kept;
    *id = {0, reinterpret_cast<uintptr_t>(&id->secret), size, own_ipc_namespace(), getpid(), -1};
    if (getrandom(&id->secret, sizeof id->secret, 0) != sizeof id->secret) return nullptr;

    const bool may_be_file = has_room_for_files(size, processes);
    void* mapping = nullptr;
    if (id->ipc_namespace == first_ipc_namespace || !may_be_file) id->segment = shmget(IPC_PRIVATE, size, 0600);
    if (id->segment >= 0) {
        mapping = map_segment(*id);
        shmctl(id->segment, IPC_RMID, nullptr);
    } else if (may_be_file) {
        mapping = map_file(*id, true);
    }
    if (!mapping) return nullptr;
    keep_to_this_process(mapping, size);
    new (mapping) Prefix{id->secret, processes - 1};
    return mapping;
}

void* simx_attach_pool(const simx_pool_id* id) {
    const KeptErrno kept;
    void* const mapping = id->segment < 0                            ? map_file(*id, false)
                          : id->ipc_namespace == own_ipc_namespace() ? map_segment(*id)
                                                                     : nullptr;
    if (!mapping) return nullptr;
    auto& prefix = *static_cast<Prefix*>(mapping);
    if (prefix.secret != id->secret) { // the segment's number has been given out again
        munmap(mapping, id->size);
        return nullptr;
    }
    keep_to_this_process(mapping, id->size);
    if (prefix.still_to_attach.fetch_sub(1, std::memory_order_relaxed) == 1) simx_unlink_pool(id);
    return mapping;
}

void simx_unlink_pool(const simx_pool_id* id) {
    const KeptErrno kept;
    char path[SIMX_PATH_SIZE];
    simx_pool_path(id, path);
    if (id->segment < 0) unlink(path);
}

// Where the kernel does not know the request, pages come when they are touched. A segment's are promised already.
bool simx_host_pool_reserve(simx_host* /*host*/, void* address, size_t size) {
    const KeptErrno kept;
    const size_t before = reinterpret_cast<uintptr_t>(address) % getpagesize();
    return madvise(static_cast<char*>(address) - before, before + size, populate_write) == 0 || errno == EINVAL;
}

void simx_host_pool_unmap(simx_host* /*host*/, void* address, size_t size) {
    munmap(address, size);
}

bool simx_can_reach_owner(const simx_pool_id* id) {
    uint64_t secret = 0;
    return simx_read_process(id->process, &secret, id->secret_address, sizeof secret) && secret == id->secret;
}

bool simx_read_process(int process, void* here, uintptr_t there, size_t size) {
    return copy_across(process_vm_readv, process, here, there, size);
}

bool simx_write_process(int process, const void* here, uintptr_t there, size_t size) {
    return copy_across(process_vm_writev, process, here, there, size);
}

size_t simx_host_address_space_left(simx_host* /*host*/) try {
    const KeptErrno kept;
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return SIZE_MAX;
    const std::optional<std::string> pages = simx::read_file("/proc/self/statm", 15);
    const size_t used = pages ? std::strtoull(pages->c_str(), nullptr, 10) * getpagesize() : SIZE_MAX;
    return used < limit.rlim_cur ? limit.rlim_cur - used : 0;
} catch (const std::bad_alloc&) {
    return 0;
}

uint64_t simx_host_nanoseconds() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}
