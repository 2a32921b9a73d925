#include "device/job/picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <tuple>

#include "device/base/number_ranges.h"
#include "device/base/patience.h"
#include "device/findings/finding_text.h"

namespace shmsim {
namespace {

using Role = WaiterRecord::Role;
using Numbers = std::set<std::uint32_t>;

constexpr std::size_t kMostDetails = 8;

// A set of agents of one kind, on any PEs.
class Crowd {
 public:
  void add(PeId pe, const AgentName& who) {
    sample_ = who;
    members_[raw(pe)].insert(who.index);
  }

  bool is_one() const { return members_.size() == 1 && members_.begin()->second.size() == 1; }

  std::string names(bool in_job) const {
    if (is_one()) {
      return in_job ? describe(PeId{members_.begin()->first}, sample_) : describe(sample_);
    }
    std::map<Numbers, Numbers> pes_by_agents;
    for (const auto& [pe, agents] : members_) {
      pes_by_agents[agents].insert(pe);
    }
    std::string text;
    for (const auto& [agents, pes] : pes_by_agents) {
      text += text.empty() ? "" : " and ";
      if (in_job && sample_.kind == AgentKind::host && agents == Numbers{0}) {
        text += fmt::format("the host{} of {}", pes.size() > 1 ? "s" : "", numbered("PE", pes));
      } else {
        text += (in_job ? numbered("PE", pes) + ", " : "") + name_agents(agents);
      }
    }
    return text;
  }

 private:
  std::string name_agents(const Numbers& agents) const {
    if (sample_.kind == AgentKind::pipe) {
      return numbered(sample_.core_type == CoreType::cube ? "cube core" : "core", agents);
    }
    std::string text;
    for (AgentName name = sample_; const std::uint32_t index : agents) {
      name.index = index;
      text += (text.empty() ? "" : ", ") + describe(name);
    }
    return text;
  }

  AgentName sample_;
  std::map<std::uint32_t, Numbers> members_;
};

struct Alike {
  SourceLocation where;
  Crowd crowd;
  std::vector<std::pair<std::string, Crowd>> details;

  void add(PeId pe, const WaiterRecord& record) {
    crowd.add(pe, record.who);
    std::istringstream lines(record.detail.data());
    // A last line without its end was cut short.
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
      auto same = std::ranges::find(details, line, &std::pair<std::string, Crowd>::first);
      (same != details.end() ? *same : details.emplace_back(line, Crowd()))
          .second.add(pe, record.who);
    }
  }

  WaiterGroup worded(Role role, const std::string& words, bool in_job) const {
    WaiterGroup group{
        role,
        where,
        fmt::format("{} {} {}", crowd.names(in_job), crowd.is_one() ? "is" : "are", words),
        {}};
    for (const auto& [line, who] : details) {
      if (group.details.size() == kMostDetails) {
        group.details.push_back(fmt::format("and {} more words", details.size() - kMostDetails));
        break;
      }
      group.details.push_back(
          fmt::format("{} {} {}", who.names(in_job), who.is_one() ? "reads" : "read", line));
    }
    return group;
  }
};

// Empty for a PE that has described itself.
std::string why_missing(const Board& board, const Slot& slot) {
  if (slot.picture_round == board.header().picture_round && !Board::is_retired(slot)) {
    return {};
  }
  if (slot.fate == Fate::exited) {
    return fmt::format("exited with status {} without finalizing", slot.exit_status.load());
  }
  if (slot.fate == Fate::left) {
    return "finalized and left the job";
  }
  return slot.is_guest ? "busy in another instance" : "no answer (stopped, or in a debugger?)";
}

}  // namespace

std::vector<WaiterGroup> group_waiters(const Board& board, std::span<const Slot> slots,
                                       bool in_job) {
  using Key =
      std::tuple<Role, std::string, std::uint32_t, std::string, std::string, AgentKind, CoreType>;
  std::map<Key, Alike> alike;
  std::map<std::string, Numbers> missing;
  for (std::uint32_t pe = 0; pe < board.members(); ++pe) {
    if (const std::string why = why_missing(board, slots[pe]); !why.empty()) {
      missing[why].insert(raw(slots[pe].number.load()));
      continue;
    }
    const Picture& picture = board.picture(PeId{pe});
    for (const WaiterRecord& record : std::span(picture.waiters).first(picture.count)) {
      const SourceLocation where = unpack_location(record.where.data());
      Alike& waiters = alike[{record.role, where.file, where.line, positions_of(where.callers),
                              record.words.data(), record.who.kind, record.who.core_type}];
      waiters.where = where;
      waiters.add(slots[pe].number, record);
    }
  }
  std::vector<WaiterGroup> groups;
  for (const auto& [key, waiters] : alike) {
    groups.push_back(waiters.worded(std::get<0>(key), std::get<4>(key), in_job));
  }
  for (const auto& [why, pes] : missing) {
    groups.push_back({Role::running, {}, fmt::format("{}: {}", numbered("PE", pes), why), {}});
  }
  return groups;
}

void append_notes(const WaiterGroup& group, std::vector<Note>& notes) {
  notes.push_back({group.where, group.text});
  for (const std::string& detail : group.details) {
    notes.push_back({group.where, detail});
  }
}

std::vector<Finding> deadlock_findings(const std::vector<WaiterGroup>& groups) {
  std::vector<Finding> findings;
  for (const WaiterGroup& group : groups) {
    const bool leads = group.role == groups.front().role;
    // A place is reported once, so a second group there joins the first.
    const bool same_place = !findings.empty() && line_and_callers(findings.back().where) ==
                                                     line_and_callers(group.where);
    if (leads && !same_place) {
      std::vector<Note> notes;
      append_notes(group, notes);
      notes.erase(notes.begin());
      findings.push_back({FindingKind::deadlock, Gravity::certain, group.where,
                          "deadlock: " + group.text, std::move(notes)});
    } else {
      append_notes(group, findings.back().notes);
    }
  }
  return findings;
}

std::optional<Finding> stall_finding(const std::vector<WaiterGroup>& groups) {
  if (groups.empty() || groups.front().role > Role::host) {
    return std::nullopt;
  }
  Finding finding{FindingKind::deadlock, Gravity::harmless, groups.front().where,
                  fmt::format("no progress for {} s, so the job may hang: {}",
                              patience::kStall.count(), groups.front().text)};
  for (const WaiterGroup& group : groups) {
    append_notes(group, finding.notes);
  }
  finding.notes.erase(finding.notes.begin());
  return finding;
}

}  // namespace shmsim
