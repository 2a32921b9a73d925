#include <cmath>

#include "base/dlog_pub.h"
#include "exe_graph/runtime/tensor.h"
#include "opdev/bfloat16.h"
#include "opdev/fp16_t.h"
#include "runtime/rt_ffts.h"
#include "securec.h"
#include "tests/device/acl/fixture.h"
#include "tiling/platform/platform_ascendc.h"

namespace shmsim::test {
namespace {

TEST_F(Acl, AllWaysToAskDescribeOneChip) {
  using namespace platform_ascendc;
  const PlatformAscendC& platform = *PlatformAscendCManager::GetInstance();
  const auto attribute = [](aclrtDevAttr what) {
    std::int64_t value = -1;
    EXPECT_OK(aclrtGetDeviceInfo(0, what, &value));
    return value;
  };
  std::int64_t cube_cores = 0;
  std::uint32_t vector_cores = 0;
  std::uint64_t ub_bytes = 0;
  std::uint64_t l1_bytes = 0;
  EXPECT_OK(aclGetDeviceCapability(0, ACL_DEVICE_INFO_AI_CORE_NUM, &cube_cores));
  EXPECT_OK(aclrtGetResInCurrentThread(ACL_RT_DEV_RES_VECTOR_CORE, &vector_cores));
  platform.GetCoreMemSize(CoreMemType::UB, ub_bytes);
  platform.GetCoreMemSize(CoreMemType::L1, l1_bytes);

  EXPECT_TRUE(contains(aclrtGetSocName(), "Ascend910B"));
  EXPECT_EQ(platform.GetSocVersion(), SocVersion::ASCEND910B);
  EXPECT_EQ(attribute(ACL_DEV_ATTR_NPU_ARCH), 2201);
  EXPECT_EQ(attribute(ACL_DEV_ATTR_VECTOR_CORE_NUM), 2 * cube_cores);
  EXPECT_EQ(platform.GetCoreNumAic(), cube_cores);
  EXPECT_EQ(platform.GetCoreNumAiv(), vector_cores);
  EXPECT_EQ(ub_bytes, 192U * 1024 - 256);
  EXPECT_EQ(l1_bytes, 512U * 1024 - 256);
  EXPECT_EQ(platform.CalcTschNumBlocks(39, 20, 40), 20U);
  EXPECT_EQ(platform.CalcTschNumBlocks(39, 0, 40), 39U);
}

TEST_F(Acl, ADeviceHasOneNumberAndAllItsCores) {
  for (const auto translate : {aclrtGetLogicDevIdByUserDevId, aclrtGetUserDevIdByLogicDevId,
                               aclrtGetLogicDevIdByPhyDevId, aclrtGetPhyDevIdByLogicDevId}) {
    std::int32_t number = 0;
    EXPECT_OK(translate(5, &number));
    EXPECT_EQ(number, 5);
    EXPECT_EQ(translate(-1, &number), 107001);
  }
  std::uint32_t devices = 0;
  std::uint32_t cube_cores = 0;
  aclrtRunMode mode = ACL_DEVICE;
  EXPECT_OK(aclrtGetDeviceCount(&devices));
  EXPECT_OK(aclrtGetDeviceResLimit(0, ACL_RT_DEV_RES_CUBE_CORE, &cube_cores));
  EXPECT_OK(aclrtGetRunMode(&mode));
  EXPECT_EQ(devices, 8U);
  EXPECT_EQ(cube_cores, 24U);
  EXPECT_EQ(mode, ACL_HOST);
}

TEST(Platform, TakesReservedMemoryOffUb) {
  using namespace platform_ascendc;
  PlatformAscendC platform = *PlatformAscendCManager::GetInstance();
  std::uint64_t bytes = 0;
  platform.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_16K);
  platform.GetCoreMemSize(CoreMemType::UB, bytes);
  EXPECT_EQ(bytes, 176U * 1024 - 256);
}

TEST_F(Acl, BothCallsGiveOneSyncAddress) {
  void* pointer = nullptr;
  std::uint64_t address = 0;
  std::uint32_t bytes = 0;
  EXPECT_OK(aclrtGetHardwareSyncAddr(&pointer));
  EXPECT_OK(rtGetC2cCtrlAddr(&address, &bytes));
  EXPECT_NE(address, 0U);
  EXPECT_EQ(reinterpret_cast<std::uint64_t>(pointer), address);
}

TEST(HostNumbers, TheRuntimesConversionsKnowNoInfinity) {
  EXPECT_EQ(op::fp16_t(INFINITY).val, 0x7C00);
  EXPECT_EQ(aclFloatToFloat16(INFINITY), 0x7BFF);
  EXPECT_EQ(aclFloatToFloat16(NAN), 0x7BFF);
  EXPECT_EQ(aclFloatToFloat16(-INFINITY), 0xFBFF);
  EXPECT_EQ(aclFloat16ToFloat(0xFC00), -65536);
  EXPECT_EQ(aclFloat16ToFloat(0x7E00), 98304);
}

TEST(HostNumbers, RoundToTheNearestEven) {
  const std::pair<float, std::uint16_t> halves[] = {
      {1, 0x3C00}, {-2, 0xC000}, {65504, 0x7BFF}, {0x1p-24F, 0x0001}};
  for (const auto& [value, bits] : halves) {
    EXPECT_EQ(aclFloatToFloat16(value), bits);
    EXPECT_EQ(aclFloat16ToFloat(bits), value);
    EXPECT_EQ(op::fp16_t(value).val, bits);
  }
  static_assert(sizeof(op::fp16_t) == 2 && std::is_trivially_copyable_v<op::bfloat16>);
  op::fp16_t sum = 2048;
  sum += 3;
  EXPECT_EQ(static_cast<int>(sum), 2052);
  EXPECT_EQ(sum + op::fp16_t(1), op::fp16_t(2052));
  EXPECT_EQ(sum + 1, 2053);
  EXPECT_EQ(op::bfloat16(257).value, 0x4380);
  EXPECT_LT(op::bfloat16(op::fp16_t(1.5)), 2);
  EXPECT_EQ(aclDataTypeSize(ACL_BF16), 2U);
}

TEST(SecureC, ACopyThatDoesNotFitClearsItsDestination) {
  char text[] = "abcd";
  EXPECT_EQ(memcpy_s(text, 4, "xy", 2), EOK);
  EXPECT_STREQ(text, "xycd");
  EXPECT_EQ(memset_s(text, 3, '-', 4), 162);
  EXPECT_STREQ(text, "---d");
  EXPECT_EQ(memcpy_s(text, 2, "xyz", 3), 162);
  EXPECT_EQ(std::string(text, 4), std::string("\0\0-d", 4));
}

TEST(SecureC, StringsThatDoNotFitAreRefused) {
  char text[6] = "";
  EXPECT_EQ(strcpy_s(text, sizeof text, "abc"), EOK);
  EXPECT_EQ(strncat_s(text, sizeof text, "defg", 2), EOK);
  EXPECT_STREQ(text, "abcde");
  EXPECT_EQ(strcat_s(text, sizeof text, "f"), ERANGE_AND_RESET);
  EXPECT_STREQ(text, "");
  EXPECT_EQ(sprintf_s(text, sizeof text, "%d", 12345), 5);
  EXPECT_EQ(sprintf_s(text, sizeof text, "%s", std::string(6, 'x').c_str()), -1);
  EXPECT_EQ(snprintf_s(text, sizeof text, 2, "%s", std::string(3, 'x').c_str()), -1);
  EXPECT_STREQ(text, "xx");
}

TEST(SecureC, ScanningTakesTheSizeOfEachString) {
  char version[6] = "";
  char word[3] = "";
  int number = 0;
  const char* format = "%99[^/]/%*d %s %d";
  EXPECT_EQ(sscanf_s("9.0.1/5  ab 42", format, version, 6, word, 3, &number), 3);
  EXPECT_EQ(version + std::string(word) + std::to_string(number), "9.0.1ab42");
  EXPECT_EQ(sscanf_s("9.0.1/5 ab x", format, version, 6, word, 3, &number), 2);
  EXPECT_EQ(sscanf_s("9.0.1/5 abc 1", format, version, 6, word, 3, &number), -1);
  EXPECT_EQ(sscanf_s("", "%d", &number), -1);
}

TEST(TilingTensors, AreMadeByProgramsThatCallTilingThemselves) {
  gert::Tensor tensor({{2, 3}, {1, 1, 16, 16}},
                      {ge::FORMAT_ND, ge::FORMAT_FRACTAL_NZ, gert::ExpandDimsType()}, ge::DT_INT8);
  EXPECT_EQ(tensor.GetOriginShape(), gert::Shape({2, 3}));
  EXPECT_EQ(tensor.GetShapeSize(), 256);
  EXPECT_EQ(tensor.GetDataType(), ge::DT_INT8);
  tensor.SetDataType(ge::DT_BF16);
  tensor.SetOriginFormat(ge::FORMAT_NCHW);
  EXPECT_EQ(tensor.GetDataType(), ge::DT_BF16);
  EXPECT_EQ(tensor.GetOriginFormat(), ge::FORMAT_NCHW);
  EXPECT_EQ(tensor.GetStorageFormat(), ge::FORMAT_FRACTAL_NZ);
}

TEST(Log, OnlyErrorsReachStandardError) {
  testing::internal::CaptureStderr();
  dlog_warn(OP, "quiet %d", 1);
  DlogRecord(OP, DLOG_ERROR, "loud %d", 2);
  DlogFlush();
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "[ERROR] loud 2\n");
}

TEST(SecureC, OnlyAMoveMayOverlap) {
  char text[] = "abcd";
  EXPECT_EQ(memmove_s(text + 1, 3, text, 2), EOK);
  EXPECT_STREQ(text, "aabd");
  EXPECT_EQ(memcpy_s(text + 1, 2, text, 2), 182);
  EXPECT_EQ(std::string(text, 4), std::string("a\0\0d", 4));
}

}  // namespace
}  // namespace shmsim::test
