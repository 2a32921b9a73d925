// The two calls that read or write JSON: aclInit with its configuration, and a graph's picture.
#include <fstream>
#include <nlohmann/json.hpp>

#include "device/acl/graph.h"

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

// In the trace event format, with one unit of time for each step.
nlohmann::json picture_of(const Graph& graph) {
  nlohmann::json events = nlohmann::json::array();
  for (const Graph::Lane& lane : graph.lanes()) {
    std::size_t position = 0;
    for (const Graph::Step& step : lane.steps) {
      const auto* command = std::get_if<Command>(&step);
      const char* link_name = std::holds_alternative<Graph::Departure>(step)
                                  ? "aclrtRecordEvent"
                                  : "aclrtStreamWaitEvent";
      events.push_back({{"name", command ? command->name : link_name},
                        {"ph", "X"},
                        {"pid", 0},
                        {"tid", lane.stream_id},
                        {"ts", position++},
                        {"dur", 1}});
    }
  }
  return events;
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

aclError aclmdlRIDebugJsonPrint(aclmdlRI graph, const char* path, uint32_t /*flags*/) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    require(path != nullptr, ACL_ERROR_INVALID_PARAM, "the path is null");
    const nlohmann::json picture = picture_of(*Handles<Graph>::get(graph));
    std::ofstream file(path);
    file << picture.dump(1) << std::endl;
    require(file.good(), ACL_ERROR_RT_FILE_WRITE, "cannot write {}", path);
  });
}

}  // extern "C"
}  // namespace shmsim::acl
