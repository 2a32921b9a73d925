// Questions about the simulated chip.
#include <array>

#include "device/acl/context.h"
#include "device/timing/chip.h"
#include "runtime/rt.h"

namespace shmsim::acl {
namespace {

// What a server reports. Any higher number can be set as well, so that a job of any size can give
// each PE the device of its own number.
constexpr std::uint32_t kDevicesPerServer = 8;

std::int64_t attribute(DeviceId device, aclrtDevAttr what) {
  const Chip& part = chip();
  const bool has_threads = part.arch == abi::Arch::dav_3510;
  switch (what) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return part.cube_cores;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return part.vector_cores;
    case ACL_DEV_ATTR_WARP_SIZE:
      return has_threads ? kWarpLanes : 0;
    case ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE:
    case ACL_DEV_ATTR_MAX_THREADS_PER_BLOCK:
      return has_threads ? kMaxThreadsPerBlock : 0;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:
      return static_cast<std::int64_t>(part.offered_ub_bytes());
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
      return static_cast<std::int64_t>(part.capacity(Space::gm));
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return static_cast<std::int64_t>(part.l2_bytes);
    case ACL_DEV_ATTR_PHY_CHIP_ID:
      return raw(device);
    case ACL_DEV_ATTR_IS_VIRTUAL:
      return 0;
    case ACL_DEV_ATTR_NPU_ARCH:
      return raw(part.arch);
  }
  refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "attribute {} is not simulated", static_cast<int>(what));
}

std::uint32_t core_limit(aclrtDevResLimitType what) {
  require(static_cast<unsigned>(what) <= ACL_RT_DEV_RES_VECTOR_CORE, ACL_ERROR_INVALID_PARAM,
          "there is no resource {}", static_cast<int>(what));
  return what == ACL_RT_DEV_RES_CUBE_CORE ? chip().cube_cores : chip().vector_cores;
}

// A device has one number, whoever counts.
aclError same_number(const char* name, std::int32_t device, std::int32_t* result) {
  return answer(name, [&] { output(result) = static_cast<std::int32_t>(raw(device_id(device))); });
}

}  // namespace

extern "C" {

const char* aclrtGetSocName() { return chip().soc_name.c_str(); }

aclError aclrtGetVersion(int32_t* major, int32_t* minor, int32_t* patch) {
  return answer(__func__, [&] {
    output(major) = ACL_MAJOR_VERSION;
    output(minor) = ACL_MINOR_VERSION;
    output(patch) = ACL_PATCH_VERSION;
  });
}

aclError aclrtGetRunMode(aclrtRunMode* mode) {
  return answer(__func__, [&] { output(mode) = ACL_HOST; });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return answer(__func__, [&] { output(count) = kDevicesPerServer; });
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr what, int64_t* value) {
  return answer(__func__, [&] { output(value) = attribute(device_id(device), what); });
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo what, int64_t* value) {
  return answer(__func__, [&] {
    constexpr std::array kAttributes = {ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM,
                                        ACL_DEV_ATTR_L2_CACHE_SIZE};
    const auto index = static_cast<std::size_t>(what);
    require(index < kAttributes.size(), ACL_ERROR_INVALID_PARAM, "there is no capability {}",
            static_cast<int>(what));
    output(value) = attribute(device_id(device), kAttributes[index]);
  });
}

aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType what, uint32_t* value) {
  return answer(__func__, [&] {
    device_id(device);
    output(value) = core_limit(what);
  });
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType what, uint32_t* value) {
  return answer(__func__, [&] { output(value) = core_limit(what); });
}

aclError aclrtGetLogicDevIdByUserDevId(int32_t device, int32_t* result) {
  return same_number(__func__, device, result);
}

aclError aclrtGetUserDevIdByLogicDevId(int32_t device, int32_t* result) {
  return same_number(__func__, device, result);
}

aclError aclrtGetLogicDevIdByPhyDevId(int32_t device, int32_t* result) {
  return same_number(__func__, device, result);
}

aclError aclrtGetPhyDevIdByLogicDevId(int32_t device, int32_t* result) {
  return same_number(__func__, device, result);
}

rtError_t rtGetSocVersion(char* name, uint32_t room) {
  return answer(__func__, [&] {
    const std::string& soc = chip().soc_name;
    require(room > soc.size(), ACL_ERROR_RT_PARAM_INVALID, "the name needs {} bytes",
            soc.size() + 1);
    std::ranges::copy_n(soc.c_str(), std::ssize(soc) + 1, &output(name));
  });
}

rtError_t rtGetDeviceInfo(uint32_t device, int32_t module, int32_t information, int64_t* value) {
  constexpr int32_t kNumberInSuperNode = 26;
  return answer(__func__, [&] {
    require(module == 0 && information == kNumberInSuperNode, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "shmsim lacks information {} of module {}", information, module);
    output(value) = raw(device_id(device));
  });
}

rtError_t rtGetPairDevicesInfo(uint32_t device, uint32_t other, int32_t information,
                               int64_t* value) {
  constexpr int64_t kHccs = 0;
  return answer(__func__, [&] {
    require(information == 0, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "shmsim lacks information {}",
            information);
    require(device_id(device) != device_id(other), ACL_ERROR_RT_PARAM_INVALID,
            "the two devices are one");
    output(value) = kHccs;
  });
}

}  // extern "C"
}  // namespace shmsim::acl
