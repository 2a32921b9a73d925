// Writes the trace of one made-up process. Times are in ns, and a cycle is 1 ns.
#pragma once

#include <map>
#include <string>

#include "proto/trace.pb.h"
#include "tests/support/process.h"

namespace shmsim::test {

namespace wire = trace::wire;

class Scene {
 public:
  struct Core {
    wire::CoreType type;
    std::uint32_t index;
  };
  struct Line {
    std::string name;
    std::uint32_t number = 0;
    std::string text = {};
    std::string function = {};
  };

  // The chip has 2 cube cores and 4 vector cores.
  Scene();

  void launch(const std::string& kernel, std::uint32_t blocks, int start, int end,
              std::uint32_t stream = 0);
  void block(const std::string& kernel, Core core, std::uint32_t number, int start, int end);
  wire::Event& work(Core core, wire::Pipe pipe, const Line& line, int start, int end);
  void wait(Core core, wire::Pipe pipe, const Line& line, int start, int end, Core cause);
  void tally(Core core, wire::Pipe pipe, const Line& line, int duration);

  // A kernel whose only block, on vector core 0, waits for one load from start to end.
  void simple_launch(const std::string& kernel, const Line& load, int start, int end);

  std::string write(const std::string& path);  // Returns the path.

 private:
  std::uint32_t track_of(const wire::Track& track);
  std::uint32_t track_of(Core core, wire::Pipe pipe);
  std::uint32_t label_of(const Line& line);
  wire::Event& add(std::uint32_t track, wire::Event::Kind kind, const Line& line, int start,
                   int end);

  wire::Chunk chunk_;
  std::map<std::string, std::uint32_t> tracks_;
  int writes_ = 0;  // Each is a run of its own, and replaces the last.
};

constexpr Scene::Core vector_core(std::uint32_t index) { return {wire::VECTOR_CORE, index}; }
constexpr Scene::Core cube_core(std::uint32_t index) { return {wire::CUBE_CORE, index}; }

// `shmsim report`, with each run of blanks in its output as one.
Result run_report(const Words& arguments);
void expect_lines(const Result& result, const Words& lines);

}  // namespace shmsim::test
