// aclInit, with its configuration file, and aclFinalize.
#include <fstream>
#include <nlohmann/json.hpp>

#include "device/acl/call.h"
#include "device/order/attachments.h"

namespace shmsim::acl {
namespace {

enum class Stage { fresh, initialised, finalised };

// The settings concern dumps, logs and the vendor's profiler, so only the file's form matters.
void check_configuration(const char* path) {
  std::ifstream file(path);
  std::string text;
  require(file && !std::getline(file, text, '\0').bad(), ACL_ERROR_INVALID_FILE, "cannot read {}",
          path);
  require(text.empty() || nlohmann::json::accept(text), ACL_ERROR_PARSE_FILE, "{} is not JSON",
          path);
}

}  // namespace

extern "C" {

aclError aclInit(const char* config_path) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    Stage& stage = machine_state<Stage>();
    require(stage != Stage::initialised, ACL_ERROR_REPEAT_INITIALIZE, "ACL is initialised already");
    if (config_path != nullptr && *config_path != '\0') {
      check_configuration(config_path);
    }
    stage = Stage::initialised;
  });
}

aclError aclFinalize() {
  return call(SHMSIM_HOST_CALL, [](Host&) {
    require(std::exchange(machine_state<Stage>(), Stage::finalised) != Stage::finalised,
            ACL_ERROR_REPEAT_FINALIZE, "ACL is finalised already");
  });
}

}  // extern "C"
}  // namespace shmsim::acl
