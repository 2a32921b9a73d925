// Gathers one process's events into chunks, and gives its agents and sites their numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "device/findings/finding.h"
#include "device/order/agent.h"
#include "observers/trace/courier.h"
#include "observers/trace/source_lines.h"
#include "observers/trace/trace_file.h"
#include "proto/trace.pb.h"

namespace shmsim::trace {

class ChunkBuilder {
 public:
  ChunkBuilder(std::string path, std::string_view run_name, std::uint64_t limit_bytes)
      : file_(std::move(path), run_name, limit_bytes) {}

  bool recording() const { return recording_; }

  void copy_to_root_of(const Fabric& fabric) { courier_.serve(fabric, file_); }

  void identify(std::optional<PeId> pe);
  void add_group(std::uint64_t group) { chunk_.add_groups(group); }
  std::uint32_t track_of(const Agent& agent);

  // `name` must outlive the run. The result is valid until the next call.
  wire::Event& add(const Agent& agent, wire::Event::Kind kind, const char* name, Site site,
                   Time start, Time end);
  // A scalar load or store. They are far too many for an event each, so those that follow each
  // other closely become one, and only their totals are kept by site.
  wire::Event& add_access(const Agent& agent, const char* name, Site site, Time start, Time end);
  // A step of a vector function, whose threads make millions of them. All that follow each other
  // become one run, which is named after the function. The result is that run, as for `add`.
  wire::Event& add_step(const Agent& agent, const char* function, Site call, const char* name,
                        Site site, Time start, Time end);
  void add(const Finding& finding, bool error);

  void flush(bool last = false);
  // For a moment that the host's timing chooses. The runs that may still grow stay for the next
  // chunk with their tallies, so that equal runs of a program give equal events.
  void flush_finished();

 private:
  struct LabelKey {
    const char* name;
    Site site;
    bool operator==(const LabelKey&) const = default;
  };
  struct LabelHash {
    std::size_t operator()(const LabelKey& key) const {
      return reinterpret_cast<std::uintptr_t>(key.name) * 31 + key.site.hash();
    }
  };
  struct TrackState {
    std::optional<std::uint32_t> number;
    int open_run = kNoRun;  // The place in `chunk_` of the track's latest event.
    bool run_has_one_site = false;
    bool is_listed = false;  // In `with_runs_`.
  };
  static constexpr int kNoRun = -1;

  static TrackState& state_of(const Agent& agent) { return agent.state<TrackState>(); }
  std::uint32_t label_of(const char* name, Site site);
  void open_run(const Agent& agent);  // With the latest event.
  wire::Event* open_run_of(const Agent& agent);
  wire::Tally& tally_of(std::uint32_t track, std::uint32_t label);
  void extend(wire::Event& run, std::uint32_t label, Time start, Time end);

  TraceFile file_;
  Courier courier_;
  SourceLines sources_;
  bool recording_ = true;
  wire::Chunk chunk_;
  std::string bytes_;
  // Those that have opened a run in `chunk_`, each once. They are pipes, which never end.
  std::vector<const Agent*> with_runs_;
  std::uint32_t track_count_ = 0;
  std::unordered_map<LabelKey, std::uint32_t, LabelHash> labels_;
  std::unordered_map<std::string, std::uint32_t> labels_by_bytes_;
  std::vector<std::uint32_t> lines_;                         // By label.
  std::unordered_map<std::uint64_t, wire::Tally*> tallies_;  // In `chunk_`, by track and label.
};

// Fields that mean nothing for the agent's kind stay 0, so that equal names have equal bytes.
void encode(const AgentName& name, wire::Track& track);

}  // namespace shmsim::trace
