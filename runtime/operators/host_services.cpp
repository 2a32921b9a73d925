// What operators' host code asks of the installation: the chip by name, and a log.
#include <fmt/core.h>

#include <cstdarg>
#include <cstdio>
#include <map>

#include "aclnn/acl_meta.h"
#include "aclnn/opdev/platform.h"
#include "base/dlog_pub.h"
#include "device/findings/finding.h"
#include "device/os/process.h"
#include "device/timing/chip.h"
#include "platform/platform_infos_def.h"
#include "runtime/operators/types.h"
#include "shmsim/operators/registry.h"

namespace shmsim::operators {
namespace {

struct SocFacts {
  const char* short_name;
  op::SocVersion version;
};

SocFacts facts_of_chip() {
  static const std::map<std::string, SocFacts> kSocs = {
      {"ascend910b", {"Ascend910B", op::SocVersion::ASCEND910B}},
      {"ascend910_93", {"Ascend910_93", op::SocVersion::ASCEND910_93}},
      {"ascend950", {"Ascend950", op::SocVersion::ASCEND950}},
      {"ascend310p", {"Ascend310P", op::SocVersion::ASCEND310P}},
      {"", {"", op::SocVersion::RESERVED_VERSION}}};
  return kSocs.at(soc_of_chip());
}

}  // namespace

const char* platform_value(const char* label, const char* key) {
  const Chip& given = chip();
  const auto text = [](auto number) { return std::to_string(number); };
  const std::map<std::string, std::string> values = {
      {"version.SoC_version", given.soc_name},
      {"version.Short_SoC_version", facts_of_chip().short_name},
      {"version.NpuArch", text(raw(given.arch))},
      {"AICoreintrinsicDtypeMap.Intrinsic_fix_pipe_l0c2out",
       given.arch == abi::Arch::dav_2002 ? "" : "f322f16,f322bf16,f322f32,s322f16,s322s32,s322s8"},
      {"AICoreintrinsicDtypeMap.Intrinsic_data_move_l12bt",
       given.arch == abi::Arch::dav_3510   ? "bf16,f16,f32,s32"
       : given.arch == abi::Arch::dav_2201 ? "f16,f32,s32"
                                           : ""},
      {"SoCInfo.ai_core_cnt", text(given.cube_cores)},
      {"SoCInfo.cube_core_cnt", text(given.cube_cores)},
      {"SoCInfo.vector_core_cnt", text(given.vector_cores)},
      {"SoCInfo.l2_size", text(given.l2_bytes)},
      {"SoCInfo.memory_size", text(given.capacity(Space::gm))},
      {"AICoreSpec.ub_size", text(given.offered_ub_bytes())},
      {"AICoreSpec.l1_size", text(given.capacity(Space::l1))},
      {"AICoreSpec.l0_a_size", text(given.capacity(Space::l0a))},
      {"AICoreSpec.l0_b_size", text(given.capacity(Space::l0b))},
      {"AICoreSpec.l0_c_size", text(given.capacity(Space::l0c))},
      {"AICoreSpec.bt_size", text(given.capacity(Space::bias))},
      {"AICoreSpec.cube_freq", text(std::chrono::microseconds(1) / given.cycle)}};
  const auto found = values.find(fmt::format("{}.{}", label, key));
  if (found == values.end()) {
    report({FindingKind::unsupported,
            Gravity::harmless,
            {},
            fmt::format("shmsim lacks '{}' of '{}' in the platform's information", key, label)});
    return nullptr;
  }
  return keep(found->second.c_str());
}

}  // namespace shmsim::operators

op::SocVersion op::PlatformInfo::GetSocVersion() const {
  return shmsim::operators::facts_of_chip().version;
}

static void write_to_log(uint32_t module, int32_t level, const char* format, std::va_list values) {
  if (AlogCheckDebugLevel(module, level) != 0) {
    char line[MSG_LENGTH];
    std::vsnprintf(line, sizeof line, format, values);
    shmsim::print_error(fmt::format("[ERROR] {}\n", line));
  }
}

extern "C" {

int32_t AlogCheckDebugLevel(uint32_t, int32_t level) { return level == DLOG_ERROR ? 1 : 0; }

int32_t AlogRecord(uint32_t module, uint32_t, int32_t level, const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  write_to_log(module, level, format, values);
  va_end(values);
  return 0;
}

void DlogRecord(int32_t module, int32_t level, const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  write_to_log(module, level, format, values);
  va_end(values);
}

void DlogFlush() {}  // Each line is written at once.

// Packages need no setting up here, and all kinds of HCCL server are one.
aclnnStatus aclnnInit(const char*) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }
void NnopbaseSetHcclServerType(void*, int) {}

}  // extern "C"
