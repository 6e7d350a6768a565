// Buffers in a device, which is the mock or a GPU of NVIDIA's.
#pragma once

#include <cstddef>
#include <span>

namespace mpi_test {

class Device {
  public:
    // The one that TEST_DEVICE names, "mock" or "cuda", or null. The first call comes before MPI starts.
    static Device* chosen();
    // TEST_DEVICE_IS_UNKNOWN says that Open MPI does not know it, and so can only pass on its plain bytes.
    static bool is_unknown();

    virtual void* allocate(size_t size) = 0;
    virtual void release(void* address) = 0;
    virtual void copy(void* to, const void* from, size_t size) = 0;
    virtual bool holds(const void* address) = 0;
    // How many copies MPI has made so far. On a GPU that includes the PML's, and is 0 without CUPTI.
    virtual size_t copies() = 0;

  protected:
    ~Device() = default;
};

// What MPI gets in place of some host memory: a copy in the device if that is wanted, and otherwise the memory itself.
class Twin {
  public:
    Twin(std::span<std::byte> host, bool on_device);
    Twin(const Twin&) = delete;
    ~Twin();

    void* address() const { return address_; }
    bool is_on_device() const { return address_ != host_.data(); }
    void upload() const;
    void download() const;

  private:
    std::span<std::byte> host_;
    void* address_;
};

} // namespace mpi_test
