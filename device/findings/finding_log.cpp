#include "device/findings/finding_log.h"

#include <fmt/core.h>
#include <pthread.h>

#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "device/findings/finding_text.h"
#include "device/findings/findings_file.h"
#include "device/findings/suppressions.h"
#include "device/os/process.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

// A faulty helper can have hundreds of callers, and the first few tell the story.
constexpr std::uint64_t kMostChainsPrinted = 5;

// Counts the findings of one kind and severity that have the same line and callers; or else the
// different chains of callers that lead to such a line.
struct Tally {
  FindingKind kind;
  SourceLocation where;
  std::uint64_t key;  // The same in every process, and never 0.
  bool printed_here = false;
  std::uint64_t count = 0;
  SharedFindings::Entry* shared = nullptr;

  // Returns the job's count.
  std::uint64_t add() {
    ++count;
    return shared != nullptr ? ++shared->count : count;
  }
};

using Tallies = std::map<std::string, Tally>;

std::pair<Tally*, bool> tally_in(Tallies& tallies, const Finding& finding, bool is_error,
                                 const std::string& place) {
  const std::string key = fmt::format("{} {} {}", name_of(finding.kind), is_error, place);
  const auto [entry, is_new] = tallies.try_emplace(
      key, Tally{finding.kind, finding.where, std::hash<std::string>{}(key) | 1});
  return {&entry->second, is_new};
}

std::string place_of(const Finding& finding) {
  return finding.where.line != 0 ? line_and_callers(finding.where)
                                 : finding.where.file + ' ' + finding.text;
}

Suppressions load_suppressions() {
  try {
    return settings().suppressions.empty() ? Suppressions() : Suppressions(settings().suppressions);
  } catch (const std::invalid_argument& error) {
    give_up(ExitStatus::usage, error.what());
  }
}

class Log {
 public:
  void record(Finding finding, Site site, bool fatal) {
    if (g_fork_hint != nullptr) {
      finding.notes.push_back({{}, g_fork_hint});
    }
    const bool is_error = fatal || counts_as_error(finding.gravity);
    std::unique_lock lock(mutex_);
    Tally* tally = &suppressed_;
    bool is_first = false;
    if (fatal || !suppressions_.match(finding)) {
      std::tie(tally, is_first) = tally_in(tallies_, finding, is_error, place_of(finding));
    }
    if (site) {
      by_site_[{finding.kind, finding.gravity, site}] = tally;
    }
    if (is_first) {
      print_once(finding, is_error, fatal, *tally);
    }
    tally->add();
    const bool tell = is_first && tally->printed_here && listener_ != nullptr;
    lock.unlock();
    if (tell) {
      listener_(finding);
    }
    if (is_first && is_error && !fatal) {  // A fatal one stops there as it ends the process.
      shmsim_stop_in_debugger();
    }
  }

  bool count_repeat(FindingKind kind, Gravity gravity, Site site) {
    const std::lock_guard lock(mutex_);
    const auto found = by_site_.find({kind, gravity, site});
    if (found != by_site_.end()) {
      found->second->add();
    }
    return found != by_site_.end();
  }

  void share(SharedFindings* table, ClaimInJob claim) {
    const std::lock_guard lock(mutex_);
    take_shared_counts();
    table_ = table;
    claim_in_job_ = std::move(claim);
  }

  void listen(void (*listener)(const Finding&)) { listener_ = listener; }

  bool close() {
    const std::lock_guard lock(mutex_);
    take_shared_counts();
    std::string text;
    for (const auto& [key, tally] : tallies_) {
      if (tally.printed_here && tally.count > 1) {
        const std::string callers = positions_of(tally.where.callers);
        text += fmt::format("{}: note: the {} finding on this line occurred {} times{}\n",
                            position_of(tally.where), name_of(tally.kind), tally.count,
                            callers.empty() ? "" : " when called from " + callers);
      }
    }
    for (const auto& [key, chains] : chains_) {
      if (chains.printed_here) {
        text += fmt::format(
            "{}: note: the {} finding on this line occurred for {} chains of callers, of which {} "
            "are shown; --findings lists all\n",
            position_of(chains.where), name_of(chains.kind), chains.count, kMostChainsPrinted);
      }
    }
    if (errors_printed_ > 0) {
      text += fmt::format("shmsim: {} error{}", errors_printed_, errors_printed_ > 1 ? "s" : "");
      text += settings().seed ? fmt::format("; to repeat this run, use seed {}\n", *settings().seed)
                              : "\n";
    }
    print_error(text);
    return found_error_;
  }

 private:
  // Whether no other PE of this host has had this finding.
  bool claim(Tally& tally) {
    bool is_new = true;
    if (table_ != nullptr) {
      std::tie(is_new, tally.shared) = table_->claim(tally.key);
    }
    return is_new;
  }

  // Counts a chain that is new to the job. The PE that leaves out the first says so at the end.
  bool is_one_chain_too_many(const Finding& finding, bool is_error) {
    if (finding.where.callers.empty()) {
      return false;
    }
    const auto [chains, is_new] = tally_in(
        chains_, finding, is_error, fmt::format("{}:{}", finding.where.file, finding.where.line));
    if (is_new) {
      claim(*chains);
    }
    const std::uint64_t count = chains->add();
    chains->printed_here |= count == kMostChainsPrinted + 1;
    return count > kMostChainsPrinted;
  }

  void print_once(const Finding& finding, bool is_error, bool fatal, Tally& tally) {
    // Worded before the claim: a PE that loses it may end the job at once.
    const std::string text = as_text(finding, is_error);
    const std::string json = findings_file_.line_for(finding, is_error);
    const bool is_new_here = claim(tally);
    const auto in_job =
        is_new_here && claim_in_job_ ? claim_in_job_(tally.key, json) : std::nullopt;
    if (in_job.value_or(is_new_here)) {
      tally.printed_here = fatal || !is_one_chain_too_many(finding, is_error);
      if (tally.printed_here) {
        print_error(text);
      }
      // Or the file's reader would see a clean run.
      is_error |= !in_job && !findings_file_.append(json);
      errors_printed_ += is_error ? 1 : 0;
    }
    if (is_error && !std::exchange(found_error_, true)) {
      tell_launcher(LauncherNews::found_error);
    }
  }

  void take_shared_counts() {
    for (Tallies* tallies : {&tallies_, &chains_}) {
      for (auto& [key, tally] : *tallies) {
        if (tally.shared != nullptr) {
          tally.count = std::exchange(tally.shared, nullptr)->count;
        }
      }
    }
  }

  std::recursive_mutex mutex_;  // A claim that finds a host lost closes the log.
  Suppressions suppressions_ = load_suppressions();
  FindingsOutput findings_file_;  // After them, so that bad ones leave the file as it was.
  Tallies tallies_;
  Tallies chains_;
  std::map<std::tuple<FindingKind, Gravity, Site>, Tally*> by_site_;
  Tally suppressed_{};
  SharedFindings* table_ = nullptr;
  ClaimInJob claim_in_job_;
  void (*listener_)(const Finding&) = nullptr;
  std::uint32_t errors_printed_ = 0;
  bool found_error_ = false;
};

// Never destroyed, and dropped in a forked child, whose findings are its own.
std::atomic<Log*> g_log = nullptr;
[[maybe_unused]] const int kForgetOnFork =
    ::pthread_atfork(nullptr, nullptr, [] { g_log = nullptr; });

Log& the_log() {
  if (g_log == nullptr) {
    auto fresh = std::make_unique<Log>();
    Log* none = nullptr;
    if (g_log.compare_exchange_strong(none, fresh.get())) {
      return *fresh.release();
    }
  }
  return *g_log;
}

}  // namespace

bool counts_as_error(Gravity gravity) {
  return gravity == Gravity::certain || (gravity == Gravity::fault && settings().check);
}

void report(const Finding& finding) { the_log().record(finding, Site(), false); }

bool count_repeat(FindingKind kind, Gravity gravity, Site site) {
  return the_log().count_repeat(kind, gravity, site);
}

void report(FindingKind kind, Gravity gravity, Site site, std::string text,
            std::vector<Note> notes) {
  the_log().record({kind, gravity, site.locate(), std::move(text), std::move(notes)}, site, false);
}

void report_fatal(const Finding& finding) { the_log().record(finding, Site(), true); }

void fail(const Finding& finding) {
  report_fatal(finding);
  close_finding_log();
  end_process(static_cast<int>(ExitStatus::found_error));
}

void fail(FindingKind kind, Site site, std::string text, std::vector<Note> notes) {
  fail({kind, Gravity::certain, site.locate(), std::move(text), std::move(notes)});
}

std::pair<bool, SharedFindings::Entry*> SharedFindings::claim(std::uint64_t key) {
  for (std::size_t probe = 0; probe < entries.size(); ++probe) {
    Entry& entry = entries[(key / 2 + probe) % entries.size()];
    std::uint64_t there = 0;
    if (entry.key.compare_exchange_strong(there, key) || there == key) {
      return {there == 0, &entry};
    }
  }
  return {true, nullptr};
}

void share_findings(SharedFindings* table, ClaimInJob claim) {
  the_log().share(table, std::move(claim));
}

void listen_to_findings(void (*listener)(const Finding&)) { the_log().listen(listener); }

void open_finding_log() { the_log(); }

bool close_finding_log() { return g_log != nullptr && the_log().close(); }

}  // namespace shmsim
