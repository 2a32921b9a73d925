// A recorded run, in memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "device/base/operation.h"
#include "device/base/site.h"
#include "device/base/units.h"
#include "device/findings/finding.h"

namespace shmsim::report_tool {

enum class TrackId : std::uint32_t {};
enum class LabelId : std::uint32_t {};
inline constexpr TrackId kNoTrack{~0U};
inline constexpr std::uint32_t kNoSpan = ~0U;

struct SpanId {
  TrackId track;
  std::uint32_t index;  // In its `spans`.

  bool operator==(const SpanId&) const = default;
};

// What happens, and where in the program. All processes share equal ones.
struct Label {
  std::string name;
  std::string callee;
  SourceLocation where;
  std::optional<std::string> source;  // The text of the line, unless the trace keeps none.

  // As the program spells it, where that is known.
  const std::string& title() const { return callee.empty() ? name : callee; }
};

enum class SpanKind : std::uint8_t { operation, accesses, wait, handover, call, kernel, block };

struct Span {
  Time start;
  Time end;
  std::uint64_t amount;  // As in the file.
  TrackId cause;         // Who ended a wait or a handover, if that is in the trace.
  LabelId label;
  SpanKind kind;
  std::uint32_t write = kNoSpan;  // For a wait on memory, that of the cause's spans which ended it.

  Duration duration() const { return end - start; }
  bool works() const { return kind == SpanKind::operation || kind == SpanKind::accesses; }
};

struct Period {
  Time start;
  Time end;

  Duration duration() const { return end - start; }
};

// Gives each moment of a period to the first span that covers it. Spans come by their start.
class Cover {
 public:
  explicit Cover(Period period) : rest_(period) {}

  Period add(const Span& span) {
    const Time start = std::max(span.start, rest_.start);
    rest_.start = std::max(start, std::min(span.end, rest_.end));
    return {start, rest_.start};
  }

 private:
  Period rest_;
};

// Leaves them in order and apart.
inline void join_overlapping(std::vector<Period>& periods) {
  std::ranges::sort(periods, {}, &Period::start);
  std::vector<Period> joined;
  for (const Period& period : periods) {
    if (joined.empty() || period.start > joined.back().end) {
      joined.push_back(period);
    }
    joined.back().end = std::max(joined.back().end, period.end);
  }
  periods = std::move(joined);
}

struct Cost {
  std::uint64_t count = 0;  // Operations.
  Duration busy{};
  Duration waiting{};

  Cost& operator+=(const Cost& more) {
    count += more.count;
    busy += more.busy;
    waiting += more.waiting;
    return *this;
  }
};

// What one operation or run found in L2.
struct CacheUse {
  Time start;
  std::uint64_t hit_bytes;
  std::uint64_t miss_bytes;
};

struct Track {
  std::uint32_t process;
  AgentKind kind;
  CoreType core_type;
  Pipe pipe;
  std::uint32_t index;
  std::uint32_t device;
  std::vector<Span> spans = {};   // By start. Operations may overlap.
  std::vector<Span> scopes = {};  // The kernels of a stream, or the blocks of a scalar pipe.
  std::map<LabelId, Cost> costs = {};
  std::vector<CacheUse> cache_uses = {};  // In no order.

  bool shares_core_with(const Track& other) const {
    return process == other.process && kind == other.kind && device == other.device &&
           core_type == other.core_type && index == other.index;
  }
};

struct Process {
  std::optional<PeId> pe;
  std::string name;  // "PE 3", or "process 0" outside a job.
  bool ended = false;
  bool has_many_devices = false;
};

struct Remark : Note {
  std::optional<std::string> source = {};  // As in a label.
  std::optional<SpanId> span = {};         // What ran at its place, if the trace has that.
  bool is_party = false;                   // The fault is in this access or call.
};

struct RecordedFinding {
  std::string kind;
  bool error;
  std::vector<Remark> remarks;  // The finding itself, then its notes.
};

struct Trace {
  const Track& operator[](TrackId id) const { return tracks[raw(id)]; }
  const Label& operator[](LabelId id) const { return labels[raw(id)]; }
  const Span& operator[](SpanId id) const { return tracks[raw(id.track)].spans[id.index]; }

  Duration shown() const {
    Duration sum{};
    for (const Period& period : periods) {
      sum += period.end - period.start;
    }
    return sum;
  }

  std::string program;
  std::string chip;
  Duration cycle{1};
  std::uint32_t cube_cores = 0;  // Of the chip; 0 if the trace does not say.
  std::uint32_t vector_cores = 0;
  std::map<std::uint32_t, Process> processes;
  std::vector<Track> tracks;  // By PE.
  std::vector<Label> labels;
  std::map<std::pair<PeId, PeId>, std::uint64_t> link_bytes;  // From, to.
  std::uint64_t l2_hit_bytes = 0;
  std::uint64_t l2_miss_bytes = 0;
  std::vector<RecordedFinding> findings;
  std::uint64_t events = 0;
  Time end{};
  std::vector<Period> periods;    // The time that is shown, in order: all of it, or one kernel's.
  std::timespec written{};        // When the file was last written to, if that is known.
  std::vector<std::string> gaps;  // Sentences on what the trace lacks.
};

// Of several jobs that were started by hand it reads one, counted from 1: by default the last.
// Given the name of a kernel, it leaves out all other work; see focus.h.
// Throws std::runtime_error for a file that is missing, foreign, damaged or of another version.
Trace read_trace(const std::string& path, std::optional<std::uint32_t> job = std::nullopt,
                 const std::string& kernel = {});

}  // namespace shmsim::report_tool
