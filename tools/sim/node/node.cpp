#include "sim/node/node.hpp"

#include <sys/mman.h>

#include <system_error>

namespace simx::sim {
namespace {

std::byte* map_zeros(size_t size) {
    void* const memory =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        throw std::system_error(errno, std::generic_category(), "cannot map the shared memory of a node");
    return static_cast<std::byte*>(memory);
}

} // namespace

Node::Node(const Hardware& own_hardware, int ranks)
    : hardware(own_hardware),
      processors(hardware.cores.size()),
      pool_sizes(ranks),
      shared_size_(ranks * share),
      shared_(map_zeros(shared_size_)),
      pools_(ranks),
      private_(ranks) {}

Node::~Node() {
    munmap(shared_, shared_size_);
}

} // namespace simx::sim
