#include "tests/device/acl/fixture.h"

#include <algorithm>
#include <cstdlib>

#include "device/settings/settings.h"

namespace shmsim::test {
namespace {

constexpr abi::SourceSite kSite{"kernels.cpp", "test_kernel", nullptr, 7, 1};

struct Digit {
  std::uint32_t* word;
  std::uint32_t digit;
};

void append(const void* arguments) {
  const auto [word, digit] = *static_cast<const Digit*>(arguments);
  const std::uint64_t before = shmsim_load(word, sizeof *word, abi::kBypassCache);
  shmsim_store(word, before * 10 + digit, sizeof *word, abi::kBypassCache);
}

}  // namespace

std::string recent_message() {
  const char* message = aclGetRecentErrMsg();
  return message != nullptr ? message : "";
}

abi::Kernel kernel_of(abi::KernelEntry entry, abi::KernelType type) {
  return {abi::kVersion, abi::Arch::dav_2201, type, abi::kFlushCacheAtExit, 0, &kSite, entry,
          entry};
}

Acl::Acl() {
  EXPECT_OK(aclrtSetDevice(0));
  stream = new_stream();
}

Acl::~Acl() {
  EXPECT_OK(aclrtSetDevice(0));
  for (void* block : pinned_blocks_) {
    EXPECT_OK(aclrtFreeHost(block));
  }
  EXPECT_OK(aclrtResetDeviceForce(0));
  aclrtGetLastError(ACL_RT_THREAD_LEVEL);
  aclGetRecentErrMsg();
}

std::uint32_t* Acl::on_device(const Numbers& numbers) {
  const std::size_t bytes = numbers.size() * sizeof numbers[0];
  void* block = nullptr;
  EXPECT_OK(aclrtMalloc(&block, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  EXPECT_OK(aclrtMemcpy(block, bytes, numbers.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  return static_cast<std::uint32_t*>(block);
}

std::uint32_t* Acl::pinned(const Numbers& numbers) {
  void*& block = pinned_blocks_.emplace_back();
  EXPECT_OK(aclrtMallocHost(&block, numbers.size() * sizeof numbers[0]));
  std::ranges::copy(numbers, static_cast<std::uint32_t*>(block));
  return static_cast<std::uint32_t*>(block);
}

Numbers Acl::read(const std::uint32_t* address, std::size_t count) {
  Numbers numbers(count);
  const std::size_t bytes = count * sizeof *address;
  EXPECT_OK(aclrtMemcpy(numbers.data(), bytes, address, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  return numbers;
}

aclrtStream Acl::new_stream() {
  aclrtStream made = nullptr;
  EXPECT_OK(aclrtCreateStream(&made));
  return made;
}

aclrtEvent Acl::new_event() {
  aclrtEvent made = nullptr;
  EXPECT_OK(aclrtCreateEvent(&made));
  return made;
}

bool Acl::finished(aclrtStream stream) {
  aclrtStreamStatus status = ACL_STREAM_STATUS_RESERVED;
  EXPECT_OK(aclrtStreamQuery(stream, &status));
  return status == ACL_STREAM_STATUS_COMPLETE;
}

aclrtNotify Acl::gate() {
  if (gate_ == nullptr) {
    EXPECT_OK(aclrtCreateNotify(&gate_, ACL_NOTIFY_DEFAULT));
  }
  return gate_;
}

void Acl::hold(aclrtStream held) { EXPECT_OK(aclrtWaitAndResetNotify(gate(), held, 0)); }

void Acl::let_go() { EXPECT_OK(aclrtRecordNotify(gate(), new_stream())); }

void Acl::append_digit(std::uint32_t* word, std::uint32_t digit, aclrtStream on) {
  static const abi::Kernel kernel = kernel_of(append);
  launch(kernel, 1, on, Digit{word, digit});
}

Result Acl::in_child(const std::function<void()>& body, const Words& variables) {
  return Process([&]() -> int {
           for (const std::string& variable : variables) {
             putenv(const_cast<char*>(variable.c_str()));
           }
           reload_settings();
           EXPECT_OK(aclrtSetDevice(0));
           body();
           std::exit(testing::Test::HasFailure() ? 1 : 0);
         })
      .finish();
}

void Acl::expect_in_child(const std::function<void()>& body, const Words& variables) {
  const Result result = in_child(body, variables);
  EXPECT_EQ(result.status, 0) << result;
}

}  // namespace shmsim::test
