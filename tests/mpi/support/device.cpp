#include "device.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "../devices/mock.h"
#include "harness.hpp"

namespace mpi_test {
namespace {

class Mock final : public Device {
  public:
    void* allocate(size_t size) override {
        const auto in_host = reinterpret_cast<uintptr_t>(std::malloc(size));
        return reinterpret_cast<void*>(in_host + MOCK_DISTANCE);
    }
    void release(void* address) override { std::free(mock_reach(address)); }
    void copy(void* to, const void* from, size_t size) override { std::memcpy(mock_reach(to), mock_reach(from), size); }
    bool holds(const void* address) override { return mock_holds(address); }
    size_t copies() override {
        const auto* const log = static_cast<mock_log*>(dlsym(RTLD_DEFAULT, "mock_copies"));
        return log ? log->count : 0;
    }
};

// Needs neither CUDA's headers nor its libraries to build. Ranks take the node's GPUs in turn.
class Cuda final : public Device {
  public:
    Cuda() {
        EXPECT(driver_, "cannot load CUDA's driver: %s", dlerror());
        const char* const local_rank = std::getenv("OMPI_COMM_WORLD_LOCAL_RANK");
        int count = 0, device = 0;
        void* context = nullptr;
        call("cuInit", 0U);
        call("cuDeviceGetCount", &count);
        call("cuDeviceGet", &device, local_rank ? std::stoi(local_rank) % count : 0);
        call("cuDevicePrimaryCtxRetain", &context, device);
        call("cuCtxSetCurrent", context);
        count_copies();
    }

    void* allocate(size_t size) override {
        void* address = nullptr;
        call("cuMemAlloc_v2", &address, size);
        return address;
    }
    void release(void* address) override { call("cuMemFree_v2", address); }
    void copy(void* to, const void* from, size_t size) override {
        call("cuMemcpy", to, from, size);
        call("cuCtxSynchronize");
    }
    bool holds(const void* address) override {
        constexpr int memory_type = 2, device_memory = 2;
        int type = 0;
        return attempt(driver_, "cuPointerGetAttribute", &type, memory_type, address) == 0 && type == device_memory;
    }
    size_t copies() override { return copies_; }

  private:
    template <class... Arguments>
    static int attempt(void* library, const char* name, Arguments... arguments) {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
        return function ? function(arguments...) : -1;
    }
    void call(const char* name, auto... arguments) {
        const int error = attempt(driver_, name, arguments...);
        EXPECT(error == 0, "%s fails with %d", name, error);
    }

    // The start of CUpti_CallbackData.
    struct DriverCall {
        int is_exit;
        const char* name;
    };
    static void notice(Cuda* self, int /*domain*/, unsigned /*id*/, const DriverCall* call) {
        if (!call->is_exit && std::string_view(call->name).starts_with("cuMemcpy")) ++self->copies_;
    }
    void count_copies() {
        constexpr int driver_calls = 1;
        void *const cupti = dlopen("libcupti.so", RTLD_NOW), *subscriber = nullptr;
        if (cupti && attempt(cupti, "cuptiSubscribe", &subscriber, &notice, this) == 0)
            attempt(cupti, "cuptiEnableDomain", 1U, subscriber, driver_calls);
    }

    void* driver_ = dlopen("libcuda.so.1", RTLD_NOW);
    std::atomic<size_t> copies_ = 0;
};

} // namespace

Device* Device::chosen() {
    static const char* const name = std::getenv("TEST_DEVICE");
    static Mock mock;
    if (!name) return nullptr;
    if (std::string_view(name) == "mock") return &mock;
    EXPECT(std::string_view(name) == "cuda", "TEST_DEVICE is %s, and not mock or cuda", name);
    static Cuda cuda;
    return &cuda;
}

bool Device::is_unknown() {
    return std::getenv("TEST_DEVICE_IS_UNKNOWN") != nullptr;
}

Twin::Twin(std::span<std::byte> host, bool on_device)
    : host_(host), address_(on_device && !host.empty() ? Device::chosen()->allocate(host.size()) : host.data()) {}

Twin::~Twin() {
    if (is_on_device()) Device::chosen()->release(address_);
}

void Twin::upload() const {
    if (is_on_device()) Device::chosen()->copy(address_, host_.data(), host_.size());
}

void Twin::download() const {
    if (is_on_device()) Device::chosen()->copy(host_.data(), address_, host_.size());
}

} // namespace mpi_test
