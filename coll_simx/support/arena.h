// Private memory for coroutine frames and scratch. Blocks are recycled, so a repeated call allocates nothing.
#pragma once

#include <bit>
#include <memory>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

#include "data/data.h"
#include "support/allowance.h"

namespace simx {

// Free blocks by size, in powers of two from 64 bytes.
class FreeLists {
  public:
    static constexpr size_t largest = 16 * MiB;

    FreeLists() = default;
    FreeLists(const FreeLists&) = delete;
    ~FreeLists();

    void* take(size_t size) {
        Block*& head = heads_[shelf(size)];
        return head ? std::exchange(head, head->next) : nullptr;
    }
    void put(void* block, size_t size) {
        Block*& head = heads_[shelf(size)];
        head = new (block) Block{head};
    }
    static size_t capacity(size_t size) { return size_t{64} << shelf(size); }

  private:
    struct Block {
        Block* next;
    };
    static constexpr int shelf(size_t size) { return std::bit_width((size - 1) | 63) - 6; }

    Block* heads_[std::bit_width(largest) - 6] = {};
};

// A process's large blocks, and those that outlive a call.
class Stockpile final : public std::pmr::memory_resource {
  public:
    Stockpile(Allowance& allowance, const bool& threads) : allowance_(allowance), lock_(threads) {}
    ~Stockpile() override;

    void* take(size_t size);
    void put(void* block, size_t size);
    // Sets aside for good a block that an abandoned message may still use.
    void quarantine(void* block) noexcept;

  private:
    bool may_keep(size_t bytes);

    void* do_allocate(size_t size, size_t /*alignment*/) override { return take(size); }
    void do_deallocate(void* block, size_t size, size_t /*alignment*/) override { put(block, size); }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    Allowance& allowance_;
    OptionalLock lock_;
    FreeLists free_;
    size_t free_bytes_ = 0, allowed_bytes_ = 32 * KiB;
    std::vector<void*> quarantined_;
};

// The memory of one call at a time. Every block is aligned to a cache line.
class Arena final : public std::pmr::memory_resource {
  public:
    explicit Arena(Stockpile& stockpile) : stockpile_(stockpile) {}

    void* take(size_t size) {
        void* block = is_small(size) ? free_.take(size) : nullptr;
        return block ? block : take_slowly(size);
    }
    void put(void* block, size_t size) {
        if (is_small(size))
            free_.put(block, size);
        else
            stockpile_.put(block, size);
    }
    // For blocks that messages use.
    void put_buffer(void* block, size_t size) {
        if (failed_)
            stockpile_.quarantine(block);
        else
            put(block, size);
    }
    void fail() { failed_ = true; }

#ifdef __SANITIZE_ADDRESS__
    static inline bool recycles = false; // it would hide use after free, so only tests of it turn it on
#else
    static constexpr bool recycles = true;
#endif

  private:
    static bool is_small(size_t size) { return recycles && size - 1 < 4 * KiB; }
    void* take_slowly(size_t size);

    void* do_allocate(size_t size, size_t /*alignment*/) override { return take(size); }
    void do_deallocate(void* block, size_t size, size_t /*alignment*/) override { put(block, size); }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    FreeLists free_;
    Stockpile& stockpile_;
    bool failed_ = false;
};

// Uninitialised bytes from an arena.
class Scratch {
  public:
    Scratch() = default;
    Scratch(Arena& arena, size_t size) : arena_(&arena), bytes_(size ? arena.take(size) : nullptr), size_(size) {}
    Scratch(Scratch&& other) noexcept
        : arena_(other.arena_), bytes_(std::exchange(other.bytes_, nullptr)), size_(other.size_) {}
    Scratch& operator=(Scratch&& other) noexcept {
        std::swap(arena_, other.arena_);
        std::swap(bytes_, other.bytes_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~Scratch() {
        if (bytes_) arena_->put_buffer(bytes_, size_);
    }

    Data data() const { return {bytes_, size_}; }
    Data first(size_t size) const { return data().first(size); }
    Data operator[](Range range) const { return data()[range]; }
    template <class T>
    T* as() const {
        return static_cast<T*>(bytes_);
    }

  private:
    Arena* arena_ = nullptr;
    void* bytes_ = nullptr;
    size_t size_ = 0;
};

// A fixed number of default-initialised objects from an arena.
template <class T>
class Array : public std::span<T> {
  public:
    Array(Arena& arena, size_t count) : storage_(arena, count * sizeof(T)) {
        std::uninitialized_default_construct_n(storage_.as<T>(), count);
        std::span<T>::operator=({storage_.as<T>(), count});
    }
    Array(const Array&) = delete;
    ~Array() { std::destroy(this->begin(), this->end()); }

  private:
    Scratch storage_;
};

} // namespace simx
