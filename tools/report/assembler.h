// Puts the chunks of all processes together. It trusts nothing in them.
#pragma once

#include <map>
#include <vector>

#include "proto/trace.pb.h"
#include "tools/report/focus.h"
#include "tools/report/sightings.h"
#include "tools/report/trace.h"
#include "tools/report/writes.h"

namespace shmsim::report_tool {

struct Damage {
  const char* what;
};

inline void expect(bool condition, const char* otherwise) {
  if (!condition) {
    throw Damage{otherwise};
  }
}

class Assembler {
 public:
  explicit Assembler(const Focus* focus = nullptr) : focus_(focus) {}

  void add(const trace::wire::Chunk& chunk);  // Throws Damage.
  Trace finish();                             // So does this.

 private:
  // What a process means by its numbers.
  struct Numbering {
    std::vector<TrackId> tracks;
    std::vector<LabelId> labels;
  };

  bool is_in_focus(const trace::wire::Event& event, const Numbering& numbering) const;
  Duration counted(Duration duration);
  LabelId share(const trace::wire::Label& label);
  void add_event(const trace::wire::Event& event, const Numbering& numbering);
  void add_traffic(const trace::wire::Event& event, const Process& process);
  void add_write(const trace::wire::Event& event, SpanId id);
  void add_finding(const trace::wire::Finding& finding, std::uint32_t process);
  void sort_spans();
  void sort_tracks_by_pe();
  void name_processes();

  const Focus* focus_;
  Trace trace_;
  Duration total_{};
  std::map<std::uint32_t, Numbering> numberings_;
  std::map<std::string, LabelId> labels_;  // By their encoding.
  Writes writes_;
  Sightings sightings_;
};

}  // namespace shmsim::report_tool
