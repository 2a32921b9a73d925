// What got faster or slower from one run to another: by kernel, by pipe and by source line.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "device/base/abridged.h"
#include "tools/report/kernel_profile.h"
#include "tools/report/terminal.h"
#include "tools/report/tuning/line_times.h"
#include "tools/report/tuning/outputs.h"
#include "tools/report/tuning/pairing.h"
#include "tools/report/words.h"

namespace shmsim::report_tool {
namespace {

constexpr std::size_t kComparedLines = 20;
constexpr const char* kAbsent = "-";

std::string without_arguments(const std::string& name) { return name.substr(0, name.find('<')); }

// A tile's size is often a template argument, and a new version often has a new name.
constexpr Likeness<KernelUse> kKernelLikenesses[] = {
    [](const KernelUse& kernel) { return kernel.name; },
    [](const KernelUse& kernel) { return without_arguments(kernel.name); },
    [](const KernelUse&) { return std::string("the only one that is left"); }};

std::string with_text(const LineTime& line, const std::string& more) {
  return line.text.empty() ? "" : line.text + '\n' + more;
}

std::string with_calls(const LineTime& line, const std::string& more) {
  return fmt::format("{}\n{}", fmt::join(line.calls, "\n"), more);
}

// An edit moves the lines below it, so a line is known by its text before its number.
constexpr Likeness<LineTime> kLineLikenesses[] = {
    [](const LineTime& line) { return with_text(line, without_arguments(line.where.function)); },
    [](const LineTime& line) { return with_text(line, line.text_above); },
    [](const LineTime& line) { return with_text(line, ""); },
    [](const LineTime& line) { return with_calls(line, without_arguments(line.where.function)); },
    [](const LineTime& line) { return with_calls(line, place_of(line.where)); },
    [](const LineTime& line) { return with_calls(line, ""); }};

// "old -> new", or just one where they are equal or the other is absent.
template <typename Item, typename Describe>
std::string from_to(const Counterparts<Item>& pair, Describe describe) {
  if (pair.before == nullptr || pair.after == nullptr) {
    return describe(pair.before != nullptr ? *pair.before : *pair.after, pair.after != nullptr);
  }
  const std::string before = describe(*pair.before, false);
  const std::string after = describe(*pair.after, true);
  return before == after ? after : before + " -> " + after;
}

std::string difference_text(Duration change) {
  return change == Duration{}
             ? ""
             : (change < Duration{} ? "-" : "+") + time_text(std::chrono::abs(change));
}

Duration mean_duration(const KernelUse* kernel) {
  return kernel != nullptr ? kernel->duration / kernel->launches : Duration{};
}

std::string outcome_of(const Counterparts<KernelUse>& kernel) {
  if (kernel.before == nullptr || kernel.after == nullptr) {
    return kernel.before == nullptr ? "new" : "gone";
  }
  const Duration before = mean_duration(kernel.before);
  const Duration after = mean_duration(kernel.after);
  if (before == after) {
    return "the same";
  }
  const auto [shorter, longer] = std::minmax(before, after);
  return fmt::format("{}, {:.2f} times as {}", after < before ? "faster" : "slower",
                     ratio(longer, std::max(shorter, Duration(1))),
                     after < before ? "fast" : "long");
}

std::string kernel_names(const Counterparts<KernelUse>& kernel) {
  return from_to(kernel, [](const KernelUse& use, bool) { return abridged(use.name); });
}

class Comparison {
 public:
  Comparison(const Trace& before, const Trace& after) : before_(before), after_(after) {
    std::ranges::stable_sort(kernels_, std::greater{}, [](const Counterparts<KernelUse>& kernel) {
      return std::chrono::abs(mean_duration(kernel.after) - mean_duration(kernel.before));
    });
  }

  void write(std::ostream& out) const {
    for (const auto& [word, trace] : {std::pair("Old: ", &before_), std::pair("New: ", &after_)}) {
      print_line(out, word + headline(*trace));
      for (const std::string& gap : trace->gaps) {
        print_line(out, "  " + gap);
      }
    }
    print_table(out, kernel_changes(), kernels_.size());
    for (const Counterparts<KernelUse>& kernel : kernels_) {
      if (kernel.before != nullptr && kernel.after != nullptr) {
        if (const Table table = counter_changes(kernel); !table.rows.empty()) {
          print_table(out, table, table.rows.size());
        }
      }
    }
    print_table(out, line_changes(), kComparedLines);
  }

 private:
  Table kernel_changes() const {
    Table table{"Kernels, by the mean duration of a launch",
                {{"kernel"},
                 {"launches", true},
                 {"old", true},
                 {"new", true},
                 {"change", true},
                 {"outcome"},
                 {"bound by"}}};
    const auto mean_text = [](const KernelUse* use) {
      return use != nullptr ? time_text(mean_duration(use)) : kAbsent;
    };
    for (const Counterparts<KernelUse>& kernel : kernels_) {
      table.rows.push_back(
          {{kernel_names(kernel),
            from_to(kernel,
                    [](const KernelUse& use, bool) { return std::to_string(use.launches); }),
            mean_text(kernel.before), mean_text(kernel.after),
            difference_text(mean_duration(kernel.after) - mean_duration(kernel.before)),
            outcome_of(kernel), from_to(kernel, [&](const KernelUse& use, bool is_new) {
              return bound_of(is_new ? after_ : before_, use).word;
            })}});
    }
    return table;
  }

  Table counter_changes(const Counterparts<KernelUse>& kernel) const {
    Table table{"What changed in " + kernel_names(kernel),
                {{"column"}, {"old", true}, {"new", true}, {"change", true}}};
    const std::vector<Counter> before = all_counters(before_, *kernel.before);
    const std::vector<Counter> after = all_counters(after_, *kernel.after);
    for (std::size_t column = 0; column < after.size(); ++column) {
      if (before[column].text() == after[column].text()) {
        continue;
      }
      Counter change = after[column];
      change.value = change.value && before[column].value
                         ? std::optional(*change.value - *before[column].value)
                         : std::nullopt;
      table.rows.push_back({{change.name, before[column].text(), after[column].text(),
                             (change.value > 0 ? "+" : "") + change.text()}});
    }
    table.notes = bound_of(after_, *kernel.after).sentences;
    table.notes.front().replace(0, 1, "Now b");
    return table;
  }

  Table line_changes() const {
    const std::vector<LineTime> before = line_times_of(before_);
    const std::vector<LineTime> after = line_times_of(after_);
    Table table{"Source lines that changed, each on the pipe or queue where it takes longest",
                {{"line"},
                 {"busy", true},
                 {"change", true},
                 {"waiting", true},
                 {"change", true},
                 {"source"}}};
    const LineTime nothing;
    for (const auto& line : pair_up<LineTime>(before, after, kLineLikenesses, SIZE_MAX)) {
      const LineTime& was = line.before != nullptr ? *line.before : nothing;
      const LineTime& is = line.after != nullptr ? *line.after : nothing;
      const Duration busy = is.busy - was.busy;
      const Duration waiting = is.waiting - was.waiting;
      if (busy == Duration{} && waiting == Duration{}) {
        continue;
      }
      const std::string place =
          from_to(line, [](const LineTime& each, bool) { return place_of(each.where); }) +
          (line.before == nullptr ? " (new)" : "") + (line.after == nullptr ? " (gone)" : "");
      const auto time_or_none = [](Duration time) {
        return time == Duration{} ? kAbsent : time_text(time);
      };
      table.rows.push_back(
          {{place, time_or_none(is.busy), difference_text(busy), time_or_none(is.waiting),
            difference_text(waiting), is.text.empty() ? was.text : is.text},
           {},
           std::abs(in_microseconds(busy)) + std::abs(in_microseconds(waiting))});
    }
    std::ranges::stable_sort(table.rows, std::greater{}, &Table::Row::share);
    return table;
  }

  const Trace& before_;
  const Trace& after_;
  const std::vector<KernelUse> old_kernels_ = kernels_of(before_);
  const std::vector<KernelUse> new_kernels_ = kernels_of(after_);
  std::vector<Counterparts<KernelUse>> kernels_ =
      pair_up<KernelUse>(old_kernels_, new_kernels_, kKernelLikenesses, 1);
};

}  // namespace

void write_comparison(std::ostream& out, const Trace& before, const Trace& after) {
  Comparison(before, after).write(out);
}

}  // namespace shmsim::report_tool
