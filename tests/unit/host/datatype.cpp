#include "host/datatype.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "host/ledger.h"

namespace unit {
namespace {

constexpr uintptr_t device_offset = uintptr_t{1} << 54;

using Word [[gnu::aligned(1), gnu::may_alias]] = uint32_t;

template <class Copy>
void for_each_run(const simx_type& described, const void* base, size_t offset, size_t size, Copy copy) {
    const Datatype& type = *static_cast<const Datatype*>(described.handle);
    const uintptr_t start = uintptr_t(base) + type.lower_bound - (described.on_device ? device_offset : 0);
    if (type.extent == type.size) return copy(reinterpret_cast<char*>(start + offset), 0, size);
    for (size_t done = 0; done < size;) {
        const size_t element = (offset + done) / type.size, at = (offset + done) % type.size;
        const bool in_first = at < type.first_run;
        const size_t length = std::min(size - done, (in_first ? type.first_run : type.size) - at);
        copy(reinterpret_cast<char*>(start + element * type.extent + at + (in_first ? 0 : type.gap)), done, length);
        done += length;
    }
}

} // namespace

Datatype::Datatype(Kind own_kind, size_t own_size) : kind(own_kind), size(own_size), first_run(size), extent(size) {
    if (kind == shifted || kind == gapped) lower_bound = 12;
    if (kind == padded) extent += 4;
    if (kind == gapped) {
        first_run = (size + 2) / 3;
        gap = 5;
        extent += 8;
    }
}

simx_type Datatype::describe() {
    const simx_layout layout = kind <= shifted ? SIMX_DENSE : kind == padded ? SIMX_PADDED : SIMX_GAPPED;
    return {this,
            size,
            ptrdiff_t(extent),
            ptrdiff_t(lower_bound),
            ptrdiff_t(size + gap),
            layout,
            kind == device,
            {},
            {SIMX_DENSE, nullptr, nullptr}};
}

void* reach(void* address) {
    return reinterpret_cast<void*>(uintptr_t(address) & ~device_offset);
}

void* Datatype::address_of(void* base) const {
    return reinterpret_cast<void*>(uintptr_t(base) + (kind == device ? device_offset : 0));
}

// The sanitizers check these two through the copies around them, at a fraction of the cost.
[[gnu::no_sanitize("address", "undefined")]] void add(const void* left, void* right, size_t size) {
    for (size_t i = 0; i < size / 4; ++i) static_cast<Word*>(right)[i] += static_cast<const Word*>(left)[i];
}

[[gnu::no_sanitize("address", "undefined")]] void compose(const void* left, void* right, size_t size) {
    const Word* const first = static_cast<const Word*>(left);
    Word* const second = static_cast<Word*>(right);
    for (size_t i = 0; i < size / 4; i += 2) {
        const uint32_t factor = second[i] | 1; // an even one would erase the operands before it
        second[i] = (first[i] | 1) * factor;
        second[i + 1] += first[i + 1] * factor;
    }
}

} // namespace unit

using namespace unit;

void simx_host_pack(const simx_type* type, const void* base, size_t offset, size_t size, void* packed) {
    for_each_run(*type, base, offset, size, [&](const char* run, size_t at, size_t length) {
        if (length > 0) std::memcpy(static_cast<char*>(packed) + at, run, length);
    });
}

void simx_host_unpack(const simx_type* type, void* base, size_t offset, size_t size, const void* packed) {
    for_each_run(*type, base, offset, size, [&](char* run, size_t at, size_t length) {
        if (length > 0) std::memcpy(run, static_cast<const char*>(packed) + at, length);
    });
}

void simx_host_copy(const simx_type* type, void* to, const void* from, size_t offset, size_t size) {
    for_each_run(*type, from, offset, size, [&](const char* run, size_t /*at*/, size_t length) {
        if (length > 0)
            std::memcpy(reinterpret_cast<void*>(uintptr_t(run) - uintptr_t(from) + uintptr_t(to)), run, length);
    });
}

void simx_host_apply(void* operation, const simx_type* type, const void* left, void* right, size_t count) {
    const Charge nobody(nullptr);
    simx_type in_host = *type;
    in_host.on_device = false; // a user's function cannot reach a device
    const size_t size = count * type->size;
    std::string operands(2 * size, 0);
    simx_host_pack(&in_host, left, 0, size, operands.data());
    simx_host_pack(&in_host, right, 0, size, operands.data() + size);
    reinterpret_cast<Function*>(operation)(operands.data(), operands.data() + size, size);
    simx_host_unpack(&in_host, right, 0, size, operands.data() + size);
}
