// A captured graph as a JSON file.
#include <fstream>
#include <nlohmann/json.hpp>

#include "device/acl/graph.h"

namespace shmsim::acl {
namespace {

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
