#include "tools/report/focus.h"

#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "device/base/abridged.h"

namespace shmsim::report_tool {
namespace {

bool is_called(const std::string& kernel, const std::string& pattern) {
  const std::string bare = kernel.substr(0, kernel.find('<'));
  const auto fits = [&](const std::string& name) {
    return name == pattern || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  };
  const std::size_t scope = bare.rfind(':') + 1;
  return fits(kernel) || fits(bare) || fits(kernel.substr(scope)) || fits(bare.substr(scope));
}

}  // namespace

Focus::Owner Focus::owner_of(const Track& track) {
  const bool has_scopes = track.kind == AgentKind::pipe || track.kind == AgentKind::stream;
  return has_scopes ? Owner{track.process, track.kind, track.device, track.core_type, track.index}
                    : Owner{track.process, AgentKind::junction, 0, {}, 0};
}

Focus::Focus(const Trace& whole, const std::string& name) : name_(name) {
  std::vector<bool> is_wanted;
  for (const Label& label : whole.labels) {
    is_wanted.push_back(includes(label));
  }
  std::set<std::string> launched;
  for (const Track& track : whole.tracks) {
    for (const Span& scope : track.scopes) {
      if (scope.kind == SpanKind::kernel) {
        launched.insert(abridged(whole[scope.label].name));
      }
      if (!is_wanted[raw(scope.label)]) {
        continue;
      }
      by_owner_[owner_of(track)].push_back({scope.start, scope.end});
      if (scope.kind == SpanKind::kernel) {
        by_owner_[{track.process, AgentKind::junction, 0, {}, 0}].push_back(
            {scope.start, scope.end});
        periods_.push_back({scope.start, scope.end});
      }
    }
  }
  if (periods_.empty()) {
    throw std::runtime_error(launched.empty() ? "has no kernel"
                                              : fmt::format("has no kernel '{}', but only: {}",
                                                            name, fmt::join(launched, "; ")));
  }
  description_ = fmt::format("This is only the time in which {} runs: {} launch{} over all PEs.",
                             name, periods_.size(), periods_.size() == 1 ? "" : "es");
  join_overlapping(periods_);
  for (auto& [owner, periods] : by_owner_) {
    join_overlapping(periods);
  }
}

bool Focus::includes(const Label& scope) const { return is_called(scope.name, name_); }

bool Focus::includes(const Track& track, Time start, Time end) const {
  const auto found = by_owner_.find(owner_of(track));
  if (found == by_owner_.end() || track.kind == AgentKind::host) {
    return false;
  }
  const auto period = std::ranges::lower_bound(found->second, end, {}, &Period::end);
  return period != found->second.end() && period->start <= start;
}

}  // namespace shmsim::report_tool
