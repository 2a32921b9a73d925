// The page: its markup, style and script, and the run as data. Slices are packed columns of
// numbers, which a browser takes in far faster than JSON. The script puts names into the page only
// as text.
#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <ostream>
#include <span>

#include "page_files.h"
#include "tools/report/json.h"
#include "tools/report/kernel_profile.h"
#include "tools/report/outputs.h"
#include "tools/report/quotes.h"
#include "tools/report/tables.h"
#include "tools/report/timeline.h"
#include "tools/report/words.h"

namespace shmsim::report_tool {
namespace {

constexpr std::size_t kMostSlices = 2'000'000;
constexpr std::size_t kMostArrows = 500'000;
constexpr std::size_t kMostTableRows = 1000;
constexpr std::size_t kMostProfiles = 8;
constexpr std::uint32_t kNoSlice = ~0U;

double number(Time time) { return static_cast<double>(time.time_since_epoch().count()); }

std::size_t count_slices(const Timeline& timeline) {
  std::size_t count = 0;
  for (const Row& row : timeline.rows) {
    count += row.slices.size();
  }
  return count;
}

// Joins neighbours that together last at most `grain`, under the name of the longest.
void coarsen(Row& row, Duration grain) {
  std::vector<Slice> joined;
  for (const Slice& slice : row.slices) {
    if (joined.empty() || slice.end - joined.back().start > grain) {
      joined.push_back(slice);
      continue;
    }
    joined.back().end = slice.end;
    if (slice.span->duration() > joined.back().span->duration()) {
      joined.back().span = slice.span;
    }
  }
  row.slices = std::move(joined);
}

// The same for the steps of one track.
void coarsen(std::vector<Step>& steps, Duration grain) {
  std::vector<Step> joined;
  for (const Step& step : steps) {
    if (joined.empty() || step.track != joined.back().track || step.kind == StepKind::on_its_way ||
        step.end - joined.back().start > grain) {
      joined.push_back(step);
    }
    joined.back().end = step.end;
  }
  steps = std::move(joined);
}

// Returns what the reader must be told about it.
std::vector<std::string> fit_to_browser(Timeline& timeline, std::vector<Step>& steps,
                                        const Trace& trace) {
  std::vector<std::string> notices;
  Duration grain{};
  while (count_slices(timeline) > kMostSlices && Time(grain) <= trace.end) {
    grain = std::max<Duration>(2 * grain, std::chrono::nanoseconds(16));
    for (Row& row : timeline.rows) {
      coarsen(row, grain);
    }
  }
  if (grain > Duration{}) {
    coarsen(steps, grain);
    notices.push_back("The timeline joins slices within " + time_text(grain) +
                      " of each other, as the run is large. The tables count everything.");
  }
  if (timeline.arrows.size() > kMostArrows) {
    timeline.arrows.resize(kMostArrows);
    notices.push_back("The timeline has only the first " + std::to_string(kMostArrows) +
                      " arrows.");
  }
  return notices;
}

// The page numbers the slices of all rows together.
class SliceNumbers {
 public:
  explicit SliceNumbers(const Timeline& timeline) : timeline_(timeline) {
    for (const Row& row : timeline.rows) {
      firsts_.push_back(firsts_.back() + static_cast<std::uint32_t>(row.slices.size()));
    }
  }

  std::uint32_t of(const Arrow::End& end) const { return in_row(end.row, *end.slice.span); }
  std::uint32_t of(TrackId track, const Span* span) const {
    const std::uint32_t row = timeline_.row_of_track[raw(track)];
    const bool is_drawn = row != kNoRow && span != nullptr && span->kind != SpanKind::handover;
    return is_drawn ? in_row(row, *span) : kNoSlice;
  }

 private:
  std::uint32_t in_row(std::uint32_t number, const Span& span) const {
    const Row& row = timeline_.rows[number];
    return firsts_[number] + static_cast<std::uint32_t>(slice_of(row, span) - row.slices.begin());
  }

  const Timeline& timeline_;
  std::vector<std::uint32_t> firsts_ = {0};
};

// Without padding, which browsers do not need.
std::string base64(std::span<const std::byte> bytes) {
  namespace iterators = boost::archive::iterators;
  using Digits = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  const auto* first = reinterpret_cast<const char*>(bytes.data());
  return {Digits(first), Digits(first + bytes.size())};
}

template <typename Number, typename Items, typename Figure>
void write_column(std::ostream& out, const char* id, const Items& items, Figure figure) {
  std::vector<Number> column;
  for (const auto& item : items) {
    column.push_back(static_cast<Number>(figure(item)));
  }
  out << R"(<script type="text/plain" id=")" << id << "\">"
      << base64(std::as_bytes(std::span(column))) << "</script>\n";
}

void write_slices(std::ostream& out, const Trace& trace, const Timeline& timeline,
                  const SliceNumbers& numbers) {
  std::vector<Slice> slices;
  for (const Row& row : timeline.rows) {
    slices.insert(slices.end(), row.slices.begin(), row.slices.end());
  }
  static_assert(kMostSlices < 1 << 24, "a float must hold the number of a slice");
  write_column<double>(out, "slice-start", slices, [](auto& s) { return number(s.start); });
  write_column<float>(out, "slice-length", slices,
                      [](auto& s) { return (s.end - s.start).count(); });
  write_column<float>(out, "slice-lead", slices,
                      [](auto& s) { return (s.start - s.span->start).count(); });
  write_column<float>(out, "slice-amount", slices, [&](const Slice& slice) {
    if (slice.span->kind != SpanKind::wait) {
      return static_cast<double>(slice.span->amount);
    }
    const std::optional<Arrow::End> source = source_of(timeline, trace, *slice.span);
    return source ? numbers.of(*source) : -1.0;
  });
  write_column<std::uint32_t>(out, "slice-label", slices, [](auto& s) { return s.span->label; });
  write_column<std::uint8_t>(out, "slice-kind", slices, [](auto& s) { return s.span->kind; });

  std::vector<std::size_t> cut;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (slices[i].end != slices[i].span->end) {
      cut.push_back(i);
    }
  }
  write_column<std::uint32_t>(out, "cut-slice", cut, std::identity());
  write_column<double>(out, "cut-end", cut, [&](auto i) { return number(slices[i].span->end); });
}

void write_arrows(std::ostream& out, const std::vector<Arrow>& arrows,
                  const SliceNumbers& numbers) {
  write_column<double>(out, "arrow-start", arrows, [](auto& a) { return number(a.from.time); });
  write_column<double>(out, "arrow-end", arrows, [](auto& a) { return number(a.to.time); });
  write_column<std::uint32_t>(out, "arrow-from", arrows,
                              [&](auto& a) { return numbers.of(a.from); });
  write_column<std::uint32_t>(out, "arrow-to", arrows, [&](auto& a) { return numbers.of(a.to); });
}

void write_steps(std::ostream& out, const std::vector<Step>& steps, const Timeline& timeline,
                 const SliceNumbers& numbers) {
  write_column<double>(out, "path-start", steps, [](auto& s) { return number(s.start); });
  write_column<double>(out, "path-end", steps, [](auto& s) { return number(s.end); });
  write_column<std::uint32_t>(out, "path-row", steps,
                              [&](auto& s) { return timeline.row_of_track[raw(s.track)]; });
  write_column<std::uint32_t>(out, "path-slice", steps,
                              [&](auto& s) { return numbers.of(s.track, s.span); });
  write_column<std::uint8_t>(out, "path-kind", steps, [](auto& s) { return s.kind; });
}

// The wait or the kernel that fills a stretch, if one does.
const Span* span_at(const Trace& trace, const Stretch& stretch) {
  const Track& track = trace[stretch.track];
  for (const Span& span : std::ranges::equal_range(track.spans, stretch.start, {}, &Span::start)) {
    if (span.kind == SpanKind::wait && span.end == stretch.end) {
      return &span;
    }
  }
  const auto kernel = std::ranges::find_if(track.scopes, [&](const Span& scope) {
    return scope.kind == SpanKind::kernel && scope.start == stretch.start &&
           scope.end == stretch.end;
  });
  return kernel != track.scopes.end() ? &*kernel : nullptr;
}

void add_slice(Json& object, std::uint32_t slice) {
  if (slice != kNoSlice) {
    object["slice"] = slice;
  }
}

Json describe(const Table& table, const Trace& trace, const SliceNumbers& numbers) {
  Json columns = Json::array();
  for (const Table::Column& column : table.columns) {
    columns.push_back({{"title", column.title}, {"numeric", column.numeric}});
  }
  Json rows = Json::array();
  const std::size_t shown = std::min(table.rows.size(), kMostTableRows);
  for (const Table::Row& row : std::span(table.rows).first(shown)) {
    rows.push_back({{"cells", row.cells}, {"share", row.share}});
    if (const std::optional<Stretch>& place = row.on_timeline) {
      rows.back()["place"] = {{"start", number(place->start)}, {"end", number(place->end)}};
      add_slice(rows.back()["place"], numbers.of(place->track, span_at(trace, *place)));
    }
  }
  return {{"title", table.title},
          {"columns", columns},
          {"rows", rows},
          {"omitted", table.rows.size() - shown},
          {"notes", table.notes}};
}

Json describe(const RecordedFinding& finding, const Trace& trace, const SliceNumbers& numbers,
              Quotes& quotes) {
  const std::vector<std::string> lines = lines_of(finding);
  Json remarks = Json::array();
  for (const Remark& remark : finding.remarks) {
    remarks.push_back({{"text", lines[remarks.size()]},
                       {"line", remark.where.line},
                       {"source", quotes.of(remark)},
                       {"party", remark.is_party}});
    if (remark.span) {
      add_slice(remarks.back(), numbers.of(remark.span->track, &trace[*remark.span]));
    }
  }
  return {{"error", finding.error}, {"remarks", remarks}};
}

Json describe_rows(const Trace& trace, const Timeline& timeline) {
  constexpr const char* kSorts[] = {"host",   "stream", "pipe", "engine",
                                    "engine", "engine", "",     "engine"};
  static_assert(std::size(kSorts) == raw(AgentKind::hccl) + 1);
  Json rows = Json::array();
  for (const Row& row : timeline.rows) {
    const Track& track = trace[row.track];
    const bool on_core = track.kind == AgentKind::pipe;
    rows.push_back({{"process", track.process},
                    {"group", trace.processes.at(track.process).name},
                    {"name", row.name},
                    {"core", on_core ? core_name(trace, track) : ""},
                    {"sort", on_core ? name_of(track.pipe) : kSorts[raw(track.kind)]},
                    {"slices", row.slices.size()}});
  }
  return rows;
}

Json describe_run(const Trace& trace, const Timeline& timeline, const CriticalPath& path,
                  const SliceNumbers& numbers) {
  Quotes quotes(trace);
  Json labels = Json::array();
  for (const Label& label : trace.labels) {
    labels.push_back({{"title", label.title()},
                      {"name", label.name},
                      {"place", place_of(label.where)},
                      {"source", quotes.of(label)}});
  }
  Json links = Json::array();
  for (const auto& [link, bytes] : trace.link_bytes) {
    links.push_back(Json::array({raw(link.first), raw(link.second), bytes, bytes_text(bytes)}));
  }
  Json findings = Json::array();
  for (const RecordedFinding& finding : trace.findings) {
    findings.push_back(describe(finding, trace, numbers, quotes));
  }
  const Json tables = {{"kernels", describe(kernel_table(trace), trace, numbers)},
                       {"pipes", describe(pipe_table(trace), trace, numbers)},
                       {"waits", describe(wait_table(trace), trace, numbers)},
                       {"path-cost", describe(path_cost_table(trace, path), trace, numbers)},
                       {"path-route", describe(path_route_table(trace, path), trace, numbers)},
                       {"lines", describe(line_table(trace), trace, numbers)}};
  Json profiles = Json::array();
  for (const KernelUse& kernel : kernels_of(trace)) {
    if (profiles.size() == kMostProfiles) {
      profiles.back()["notes"].push_back("For the other kernels, report with --kernel NAME.");
      break;
    }
    profiles.push_back(describe(profile_table(trace, kernel), trace, numbers));
  }
  Json step_kinds = Json::array();
  for (int kind = 0; kind <= raw(StepKind::host_call); ++kind) {
    step_kinds.push_back(name_of(static_cast<StepKind>(kind)));
  }
  return {{"headline", headline(trace)},
          {"l2", l2_sentence(trace)},
          {"end", number(trace.end)},
          {"rows", describe_rows(trace, timeline)},
          {"labels", labels},
          {"links", links},
          {"findings", findings},
          {"tables", tables},
          {"profiles", profiles},
          {"stepKinds", step_kinds}};
}

// In JSON a `<` can only be inside a string, where an escape keeps it from ending the element.
void write_inside_script(std::ostream& out, const Json& value) {
  for (const char character : text_of(value)) {
    if (character == '<') {
      out << "\\u003c";
    } else {
      out << character;
    }
  }
}

}  // namespace

void write_page(std::ostream& out, const Trace& trace) {
  Timeline timeline = lay_out(trace);
  const CriticalPath path = find_critical_path(trace);
  std::vector<Step> steps = path.steps;
  std::vector<std::string> notices = fit_to_browser(timeline, steps, trace);
  notices.insert(notices.begin(), trace.gaps.begin(), trace.gaps.end());
  const SliceNumbers numbers(timeline);
  Json run = describe_run(trace, timeline, path, numbers);
  run["notices"] = notices;

  out << kPageMarkup << "<style>\n" << kPageStyle << "</style>\n";
  out << R"(<script type="application/json" id="run">)";
  write_inside_script(out, run);
  out << "</script>\n";
  write_slices(out, trace, timeline, numbers);
  write_arrows(out, timeline.arrows, numbers);
  write_steps(out, steps, timeline, numbers);
  out << "<script>\n" << kPageScript << "</script>\n";
}

}  // namespace shmsim::report_tool
