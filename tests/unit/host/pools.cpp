#include "host/pools.h"

#include <sys/mman.h>
#include <unistd.h>

#include "host/machine.h"
#include "support/harness.h"

namespace unit {

Pools::Pools(int processes) : accounts_(processes) {
    for (Account& account : accounts_) account.grains.resize(processes);
}

Pools::~Pools() {
    for (const auto& [pool, owner] : owners_) munmap(pool, accounts_[owner].size);
}

void* Pools::create(int owner, size_t size) {
    REQUIRE_THAT(size % SIMX_POOL_GRAIN, ==, 0);
    void* const pool = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pool != MAP_FAILED && mprotect(pool, SIMX_POOL_HEAD, PROT_READ | PROT_WRITE) == 0);
    Account& account = accounts_[owner];
    account.pool = static_cast<std::byte*>(pool);
    account.size = size;
    owners_[account.pool] = owner;
    return attach(owner, owner, &size);
}

void* Pools::attach(int process, int owner, size_t* size) {
    std::vector<bool>& grains = accounts_[process].grains[owner];
    REQUIRE(grains.empty(), "process ", process, " maps the pool of ", owner, " again");
    *size = accounts_[owner].size;
    grains.assign(*size / SIMX_POOL_GRAIN, true);
    accounts_[process].mapped.fetch_add(*size, std::memory_order_relaxed);
    return accounts_[owner].pool;
}

Pools::Place Pools::find_mapped(int process, void* address, size_t size) const {
    const auto found = owners_.lower_bound(static_cast<std::byte*>(address));
    REQUIRE(found != owners_.end(), "the address is in no pool");
    const Place place{found->second, size_t(static_cast<std::byte*>(address) - found->first)};
    const std::vector<bool>& grains = accounts_[process].grains[place.owner];
    for (size_t grain = place.offset / SIMX_POOL_GRAIN; grain * SIMX_POOL_GRAIN < place.offset + size; ++grain)
        REQUIRE(grain < grains.size() && grains[grain], "process ", process, " has not mapped grain ", grain);
    return place;
}

void Pools::reserve(int process, void* address, size_t size) {
    const auto [owner, offset] = find_mapped(process, address, size);
    const size_t before = offset % getpagesize();
    REQUIRE(mprotect(accounts_[owner].pool + offset - before, before + size, PROT_READ | PROT_WRITE) == 0);
    accounts_[owner].reserved.fetch_add(size, std::memory_order_relaxed);
}

void Pools::unmap(int process, void* address, size_t size) {
    const auto [owner, offset] = find_mapped(process, address, size);
    REQUIRE(offset % SIMX_POOL_GRAIN == 0 && size % SIMX_POOL_GRAIN == 0, size, " bytes at ", offset);
    std::fill_n(accounts_[process].grains[owner].begin() + ptrdiff_t(offset / SIMX_POOL_GRAIN), size / SIMX_POOL_GRAIN,
                false);
    accounts_[process].mapped.fetch_sub(size, std::memory_order_relaxed);
}

} // namespace unit

using namespace unit;

void* simx_host_pool_create(simx_host* host, size_t size) {
    const Charge nobody(nullptr);
    return host->may_create ? host->machine->pools.create(host->number, size) : nullptr;
}

void* simx_host_pool_attach(simx_host* host, int neighbor, size_t* size) {
    const Charge nobody(nullptr);
    const bool allowed = host->may_attach && (*host->machine)[neighbor].may_be_attached;
    return allowed ? host->machine->pools.attach(host->number, neighbor, size) : nullptr;
}

bool simx_host_pool_reserve(simx_host* host, void* address, size_t size) {
    if (host->may_reserve) host->machine->pools.reserve(host->number, address, size);
    return host->may_reserve;
}

void simx_host_pool_unmap(simx_host* host, void* address, size_t size) {
    host->machine->pools.unmap(host->number, address, size);
}

size_t simx_host_address_space_left(simx_host* host) {
    if (host->address_space == SIZE_MAX) return SIZE_MAX;
    return host->address_space - std::min(host->address_space, host->mapped());
}
