// The timeline in the JSON trace event format, which Perfetto and chrome://tracing open. It is
// written as it goes, since it can be many times the size of the trace.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ostream>

#include "tools/report/json.h"
#include "tools/report/outputs.h"
#include "tools/report/tables.h"
#include "tools/report/timeline.h"
#include "tools/report/words.h"

namespace shmsim::report_tool {
namespace {

using std::chrono::nanoseconds;

struct KindNames {
  const char* category;
  const char* amount;
};
constexpr std::array<KindNames, 7> kKinds = {{{"operation", "bytes"},
                                              {"operation", "accesses"},
                                              {"wait", nullptr},
                                              {"wait", nullptr},
                                              {"call", nullptr},
                                              {"kernel", "blocks"},
                                              {"block", "block"}}};

// Perfetto counts whole nanoseconds. Rounding both ends alike keeps neighbours from overlapping.
nanoseconds rounded(Time time) { return std::chrono::floor<nanoseconds>(time.time_since_epoch()); }

std::string microseconds(nanoseconds time) {
  return fmt::format("{}.{:03}", time.count() / 1000, time.count() % 1000);
}

class Writer {
 public:
  Writer(std::ostream& out, const Trace& trace) : out_(out), trace_(trace) {
    for (const Label& label : trace.labels) {
      titles_.push_back(text_of(label.title()));
      details_.push_back(fmt::format(R"("operation":{},"at":{})", text_of(label.name),
                                     text_of(place_of(label.where))));
    }
  }

  void write() {
    const Json about = {{"run", headline(trace_)}, {"gaps", trace_.gaps}};
    out_ << R"({"displayTimeUnit":"ns","otherData":)" << text_of(about) << R"(,"traceEvents":[)";
    for (std::uint32_t row = 0; row < timeline_.rows.size(); ++row) {
      write_names(row);
      for (const Slice& slice : timeline_.rows[row].slices) {
        write_slice(row, slice);
      }
    }
    for (std::size_t id = 0; id < timeline_.arrows.size(); ++id) {
      write_arrow(timeline_.arrows[id], id);
    }
    out_ << "\n]}\n";
  }

 private:
  std::uint32_t process_of(std::uint32_t row) const {
    return trace_[timeline_.rows[row].track].process;
  }

  // A process takes the number of its first row, so that both sort as on the page.
  void write_names(std::uint32_t row) {
    const bool first = row == 0 || process_of(row) != process_of(row - 1);
    process_numbers_.push_back(first ? row + 1 : process_numbers_.back());
    if (first) {
      write_metadata(row, "process_name", {{"name", trace_.processes.at(process_of(row)).name}});
      write_metadata(row, "process_sort_index", {{"sort_index", row}});
    }
    write_metadata(row, "thread_name", {{"name", timeline_.rows[row].name}});
    write_metadata(row, "thread_sort_index", {{"sort_index", row}});
  }

  void write_metadata(std::uint32_t row, const char* name, const Json& arguments) {
    write_event(row, fmt::format(R"("ph":"M","name":"{}","args":{})", name, text_of(arguments)));
  }

  void write_slice(std::uint32_t row, const Slice& slice) {
    const Span& span = *slice.span;
    const KindNames& kind = kKinds[raw(span.kind)];
    std::string arguments = details_[raw(span.label)];
    if (kind.amount != nullptr) {
      arguments += fmt::format(R"(,"{}":{})", kind.amount, span.amount);
    } else if (span.kind == SpanKind::wait) {
      const Json whom = full_name(trace_, waited_for(trace_, span));
      arguments += R"(,"waited for":)" + text_of(whom);
    }
    write_event(
        row,
        fmt::format(R"("ph":"X","name":{},"cat":"{}","ts":{},"dur":{},"args":{{{}}})",
                    titles_[raw(span.label)], kind.category, microseconds(rounded(slice.start)),
                    microseconds(rounded(slice.end) - rounded(slice.start)), arguments));
  }

  // Each end belongs to the slice that encloses its time, and the start must not be the later one.
  void write_arrow(const Arrow& arrow, std::size_t id) {
    const auto inside = [](const Arrow::End& end) {
      return std::max(rounded(end.slice.start),
                      rounded(std::min(end.time, end.slice.end)) - nanoseconds(1));
    };
    const auto write_end = [&](std::uint32_t row, const char* phase, nanoseconds time) {
      write_event(row, fmt::format(R"({},"name":"signal","cat":"signal","id":{},"ts":{})", phase,
                                   id + 1, microseconds(time)));
    };
    write_end(arrow.from.row, R"("ph":"s")", inside(arrow.from));
    write_end(arrow.to.row, R"("ph":"f","bp":"e")", std::max(inside(arrow.to), inside(arrow.from)));
  }

  void write_event(std::uint32_t row, const std::string& fields) {
    out_ << fmt::format("{}\n{{{},\"pid\":{},\"tid\":{}}}", std::exchange(separator_, ","), fields,
                        process_numbers_[row], row + 1);
  }

  std::ostream& out_;
  const Trace& trace_;
  const Timeline timeline_ = lay_out(trace_);
  std::vector<std::string> titles_;
  std::vector<std::string> details_;
  std::vector<std::uint32_t> process_numbers_;  // By row.
  const char* separator_ = "";
};

}  // namespace

void write_perfetto(std::ostream& out, const Trace& trace) { Writer(out, trace).write(); }

}  // namespace shmsim::report_tool
