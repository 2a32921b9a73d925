// GoogleTest for collective kernels. The body runs once on each PE, in a process of its own,
// between init and finalize and with the checker on:
//
//   SHMSIM_TEST(Ring, PassesABlockOn, pes({2, 3, 8}).seeds(10)) {
//     auto outbox = pe.symmetric<int>(256, pe.id());
//     auto inbox = pe.symmetric<int>(256);
//     ring_put<<<1, nullptr, pe.stream()>>>(inbox.data(), outbox.data(), 256);
//     pe.wait_all();
//     EXPECT_EQ(inbox.read(), std::vector<int>(256, pe.left()));
//   }
//
// A failed expectation, an error of shmsim's, a crash or a hang on any PE fails that test alone.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "acl/acl.h"
#include "shmem.h"

// Calls made in these are reported at the line of the test.
#define SHMSIM_TESTING_IN_PLACE __attribute__((always_inline))

namespace shmsim::testing {

// Unless the call has succeeded, throws, which fails the test at the caller's line.
void require(bool success, const char* call);

// Elements in device memory. The Pe that made it frees it after the test's body.
template <typename T>
class Buffer {
 public:
  Buffer(T* data, std::size_t size) : data_(data), size_(size) {}

  T* data() const { return data_; }
  std::size_t size() const { return size_; }

  SHMSIM_TESTING_IN_PLACE std::vector<T> read() const {
    std::vector<T> values(size_);
    require(size_ == 0 || aclrtMemcpy(values.data(), size_ * sizeof(T), data_, size_ * sizeof(T),
                                      ACL_MEMCPY_DEVICE_TO_HOST) == ACL_SUCCESS,
            "aclrtMemcpy");
    return values;
  }

  // From the first element on.
  SHMSIM_TESTING_IN_PLACE void write(const std::vector<T>& values) const {
    require(values.empty() ||
                aclrtMemcpy(data_, size_ * sizeof(T), values.data(), values.size() * sizeof(T),
                            ACL_MEMCPY_HOST_TO_DEVICE) == ACL_SUCCESS,
            "aclrtMemcpy");
  }

 private:
  T* data_;
  std::size_t size_;
};

// The PE on which a test's body runs.
class Pe {
 public:
  explicit Pe(aclshmemx_init_attr_t attributes);
  Pe(const Pe&) = delete;
  Pe& operator=(const Pe&) = delete;

  int id() const { return id_; }
  int count() const { return count_; }
  int left() const { return (id_ + count_ - 1) % count_; }
  int right() const { return (id_ + 1) % count_; }
  aclrtStream stream() const { return stream_; }

  // Collective. The buffer starts a cache line, and is filled on every PE before any returns.
  template <typename T>
  SHMSIM_TESTING_IN_PLACE Buffer<T> symmetric(const std::vector<T>& values) {
    const Buffer<T> buffer(static_cast<T*>(aclshmem_align(kLineBytes, values.size() * sizeof(T))),
                           values.size());
    require(buffer.data() != nullptr, "aclshmem_align");
    symmetric_.push_back(buffer.data());
    buffer.write(values);
    meet();
    return buffer;
  }

  template <typename T>
  SHMSIM_TESTING_IN_PLACE Buffer<T> symmetric(std::size_t size, T value = T()) {
    return symmetric(std::vector<T>(size, value));
  }

  // Memory that only this PE can address.
  template <typename T>
  SHMSIM_TESTING_IN_PLACE Buffer<T> device(const std::vector<T>& values) {
    void* data = nullptr;
    require(aclrtMalloc(&data, values.size() * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS,
            "aclrtMalloc");
    private_.push_back(data);
    const Buffer<T> buffer(static_cast<T*>(data), values.size());
    buffer.write(values);
    return buffer;
  }

  template <typename T>
  SHMSIM_TESTING_IN_PLACE Buffer<T> device(std::size_t size, T value = T()) {
    return device(std::vector<T>(size, value));
  }

  // Waits for this PE's kernels.
  SHMSIM_TESTING_IN_PLACE void wait() const {
    require(aclrtSynchronizeStream(stream_) == ACL_SUCCESS, "aclrtSynchronizeStream");
  }

  // Collective. Waits for the kernels of every PE.
  SHMSIM_TESTING_IN_PLACE void wait_all() const {
    wait();
    meet();
  }

  // Follows the test's body: frees the buffers and finalizes.
  void finish();

 private:
  static constexpr std::size_t kLineBytes = 64;

  // No barrier of SHMEM's spans servers.
  SHMSIM_TESTING_IN_PLACE void meet() const {
    spans_servers_ ? meet_by_hosts() : aclshmem_barrier_all();
  }
  static void meet_by_hosts();

  int id_;
  int count_;
  bool spans_servers_ = false;
  aclrtStream stream_ = nullptr;
  std::vector<void*> symmetric_;
  std::vector<void*> private_;
};

// How a body is run: once for each count of PEs and each seed, until a run fails.
class Job {
 public:
  struct ExpectedFinding {
    std::string kind;
    int line;
  };

  struct Plan {
    std::vector<int> pes = {2};
    std::uint64_t seeds = 0;
    std::optional<bool> check;
    std::uint64_t heap_bytes = std::uint64_t{64} << 20;
    unsigned engines = ACLSHMEM_DATA_OP_MTE;
    double timeout_seconds = 60;
    std::vector<std::pair<std::string, std::string>> variables;
    std::vector<ExpectedFinding> expected;
  };

  Job& pes(int count) { return pes(std::vector<int>{count}); }
  Job& pes(std::vector<int> counts);
  // After the plain run, also runs seeds 1 to `count`. With SHMSIM_SEED set, only that seed runs.
  Job& seeds(std::uint64_t count);
  // Without this the checker is on, unless SHMSIM_CHECK is 0.
  Job& check(bool on);
  Job& heap_bytes(std::uint64_t bytes);
  Job& engines(unsigned mask);  // Beside MTE, such as ACLSHMEM_DATA_OP_SDMA.
  Job& timeout(double seconds);
  Job& set(std::string variable, std::string value);  // Such as SHMSIM_CHIP.
  // Every run must report this kind, such as "race": at this line or called from it, unless 0.
  Job& expect_finding(std::string kind, int line = 0);

  // Within any GoogleTest test. What the body changes stays in its PE's process.
  void run(const std::function<void(Pe&)>& body, const char* file = __builtin_FILE(),
           int line = __builtin_LINE()) const;

 private:
  Plan plan_;
};

}  // namespace shmsim::testing

// A third argument is a chain of Job's settings, such as `pes(4).expect_finding("race")`.
#define SHMSIM_TEST(suite, name, ...)                               \
  static void shmsim_body_##suite##_##name(::shmsim::testing::Pe&); \
  TEST(suite, name) {                                               \
    ::shmsim::testing::Job() __VA_OPT__(.__VA_ARGS__)               \
        .run(shmsim_body_##suite##_##name, __FILE__, __LINE__);     \
  }                                                                 \
  static void shmsim_body_##suite##_##name([[maybe_unused]] ::shmsim::testing::Pe& pe)
