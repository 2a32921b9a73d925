#include "tests/examples/recorded.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "observers/trace/format.h"
#include "tests/support/files.h"

namespace shmsim::test {

using trace::wire::Event;

std::vector<trace::wire::Chunk> chunks_in(const std::string& path) {
  const std::string bytes = read_file(path);
  std::vector<trace::wire::Chunk> chunks;
  trace::FrameHead head{};
  for (std::size_t at = sizeof(trace::Header); at < bytes.size(); at += sizeof head + head.bytes) {
    std::memcpy(&head, &bytes[at], sizeof head);
    if (!chunks.emplace_back().ParseFromString(bytes.substr(at + sizeof head, head.bytes))) {
      throw std::runtime_error(path + " is damaged");
    }
  }
  return chunks;
}

std::span<const Act> Lane::near(std::int64_t start, std::int64_t end) const {
  const auto first = std::ranges::lower_bound(acts, start, {}, &Act::latest_so_far);
  return {first, std::ranges::upper_bound(first, acts.end(), end, {}, &Act::earliest_to_come)};
}

namespace {

void add_bounds(std::vector<Act>& acts) {
  std::int64_t latest = 0;
  for (Act& act : acts) {
    const trace::wire::Landing& landing = act.event.landing();
    latest = act.latest_so_far = std::max(
        {latest, act.end(), act.start() + landing.first() + std::int64_t(landing.spread())});
  }
  std::int64_t earliest = INT64_MAX;
  for (auto act = acts.rbegin(); act != acts.rend(); ++act) {
    earliest = act->earliest_to_come = std::min(earliest, act->start());
  }
}

}  // namespace

Recorded::Recorded(const std::string& path) {
  struct Block {
    std::string kernel;
    int index = 0;
    std::map<std::uint32_t, int> calls;  // By line.
  };
  const std::vector<trace::wire::Chunk> chunks = chunks_in(path);
  std::map<std::uint32_t, int> pes;
  for (const trace::wire::Chunk& chunk : chunks) {
    if (chunk.identity().has_pe()) {
      pes[chunk.process()] = static_cast<int>(chunk.identity().pe());
    }
  }
  std::map<std::uint32_t, std::vector<trace::wire::Label>> labels;
  std::map<std::tuple<std::uint32_t, int, std::uint32_t>, Block> blocks;  // By core.
  Block outside;
  for (const trace::wire::Chunk& chunk : chunks) {
    const std::uint32_t process = chunk.process();
    for (const trace::wire::Track& track : chunk.tracks()) {
      processes[process].push_back({pes[process], track, {}});
    }
    labels[process].insert(labels[process].end(), chunk.labels().begin(), chunk.labels().end());
    for (const Event& event : chunk.events()) {
      Lane& lane = processes[process].at(event.track());
      const trace::wire::Label& label = labels[process].at(event.label());
      Block& block = lane.track.kind() == trace::wire::PIPE
                         ? blocks[{process, lane.track.core_type(), lane.track.index()}]
                         : outside;
      if (event.kind() == Event::BEGIN) {
        block = {label.name(), static_cast<int>(event.amount()), {}};
      }
      int& calls = block.calls[label.where().line()];
      lane.acts.push_back({event, label, lane.pe, block.kernel, block.index, calls});
      const bool is_call = event.has_landing() || event.kind() == Event::CALL ||
                           (event.kind() == Event::OPERATION && label.name() == "wait");
      calls += is_call ? 1 : 0;
      end = std::max(end, lane.acts.back().end());
    }
  }
  for (auto& [process, lanes] : processes) {
    for (Lane& lane : lanes) {
      add_bounds(lane.acts);
    }
  }
}

}  // namespace shmsim::test
