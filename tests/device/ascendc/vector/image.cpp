#include "tests/device/ascendc/vector/image.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <random>

#include "acl/acl.h"
#include "device/settings/settings.h"
#include "tests/support/process.h"

namespace shmsim::test {
namespace {

std::map<std::string_view, Launcher>& kernels() {
  static std::map<std::string_view, Launcher> all;
  return all;
}

Image inputs() {
  Image image;
  std::mt19937 random(7);
  const auto number = [&] { return static_cast<float>(random() % 1000003) / 10000 - 50; };
  for (unsigned char& byte : image.bytes) {
    byte = static_cast<unsigned char>(random());
  }
  for (std::uint32_t index = 0; index < kSlotBytes / 4; ++index) {
    image.at<float>(kFloats)[index] = number();
    image.at<float>(kMoreFloats)[index] = number();
    image.at<int>(kInts)[index] = static_cast<int>(number() * 20);
    image.at<std::uint32_t>(kOffsets)[index] = index * 37 % (kSlotBytes / 4) * 4;
  }
  for (std::uint32_t index = 0; index < kSlotBytes / 2; ++index) {
    image.at<half>(kHalves)[index] = static_cast<half>(number());
    image.at<half>(kMoreHalves)[index] = static_cast<half>(number());
  }
  return image;
}

Result run_kernel_alone(std::string_view kernel, Checking checking) {
  return Process([&] {
           setenv("SHMSIM_CHECK", checking == Checking::on ? "1" : "0", 1);
           reload_settings();
           run_kernel(kernel);
           return 0;
         })
      .finish();
}

}  // namespace

Image run_kernel(std::string_view name) {
  Image image = inputs();
  void* device = nullptr;
  EXPECT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtMalloc(&device, kImageBytes, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  aclrtMemcpy(device, kImageBytes, &image, kImageBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  kernels().at(name)(static_cast<std::uint8_t*>(device), nullptr);
  EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
  aclrtMemcpy(&image, kImageBytes, device, kImageBytes, ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtFree(device);
  return image;
}

bool add_kernel(const char* name, Launcher launcher) {
  return kernels().emplace(name, launcher).second;
}

void expect_like(std::string_view kernel, void (*reference)(Image&)) {
  Image expected = inputs();
  reference(expected);
  const Image found = run_kernel(kernel);
  for (std::uint32_t slot = 0; slot < kImageBytes; slot += kSlotBytes) {
    for (std::uint32_t byte = 0; byte < kSlotBytes; ++byte) {
      if (found.bytes[slot + byte] != expected.bytes[slot + byte]) {
        ADD_FAILURE() << kernel << " differs at byte " << byte << " of slot " << slot / kSlotBytes
                      << ": " << +found.bytes[slot + byte] << " instead of "
                      << +expected.bytes[slot + byte];
        break;
      }
    }
  }
}

void expect_nothing_found(std::string_view kernel) {
  const Result result = run_kernel_alone(kernel, Checking::on);
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
}

void expect_finding(std::string_view kernel, std::initializer_list<std::string_view> parts,
                    Checking checking) {
  const Result result = run_kernel_alone(kernel, checking);
  EXPECT_TRUE(contains(result.err, "_kernels.cpp:")) << result;
  for (const std::string_view part : parts) {
    EXPECT_TRUE(contains(result.err, part)) << part << result;
  }
}

}  // namespace shmsim::test
