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
#include "tools/report/outputs.h"
#include "tools/report/tables.h"
#include "tools/report/timeline.h"
#include "tools/report/words.h"

namespace shmsim::report_tool {
namespace {

constexpr std::size_t kMostSlices = 2'000'000;
constexpr std::size_t kMostArrows = 500'000;
constexpr std::size_t kMostTableRows = 200;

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

// Returns what the reader must be told about it.
std::vector<std::string> fit_to_browser(Timeline& timeline, const Trace& trace) {
  std::vector<std::string> notices;
  Duration grain{};
  while (count_slices(timeline) > kMostSlices && Time(grain) <= trace.end) {
    grain = std::max<Duration>(2 * grain, std::chrono::nanoseconds(16));
    for (Row& row : timeline.rows) {
      coarsen(row, grain);
    }
  }
  if (grain > Duration{}) {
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

void write_columns(std::ostream& out, const Timeline& timeline, const CriticalPath& path) {
  std::vector<Slice> slices;
  for (const Row& row : timeline.rows) {
    slices.insert(slices.end(), row.slices.begin(), row.slices.end());
  }
  write_column<double>(out, "slice-start", slices, [](auto& s) { return number(s.start); });
  write_column<float>(out, "slice-length", slices,
                      [](auto& s) { return (s.end - s.start).count(); });
  write_column<float>(out, "slice-amount", slices, [](auto& s) { return s.span->amount; });
  write_column<std::uint32_t>(out, "slice-label", slices, [](auto& s) { return s.span->label; });
  write_column<std::uint8_t>(out, "slice-kind", slices, [](auto& s) { return s.span->kind; });

  const std::vector<Arrow>& arrows = timeline.arrows;
  write_column<double>(out, "arrow-time", arrows, [](auto& a) { return number(a.to.time); });
  write_column<double>(out, "arrow-start", arrows,
                       [](auto& a) { return number(a.from.slice.start); });
  write_column<std::uint32_t>(out, "arrow-from", arrows, [](auto& a) { return a.from.row; });
  write_column<std::uint32_t>(out, "arrow-to", arrows, [](auto& a) { return a.to.row; });

  std::vector<Stretch> stretches;
  std::ranges::copy_if(path.stretches, std::back_inserter(stretches), [&](const Stretch& stretch) {
    return timeline.row_of_track[raw(stretch.track)] != kNoRow;
  });
  write_column<double>(out, "path-start", stretches, [](auto& s) { return number(s.start); });
  write_column<double>(out, "path-end", stretches, [](auto& s) { return number(s.end); });
  write_column<std::uint32_t>(out, "path-row", stretches,
                              [&](auto& s) { return timeline.row_of_track[raw(s.track)]; });
}

Json describe(const Table& table, const Timeline& timeline) {
  Json columns = Json::array();
  for (const Table::Column& column : table.columns) {
    columns.push_back({{"title", column.title}, {"numeric", column.numeric}});
  }
  Json rows = Json::array();
  const std::size_t shown = std::min(table.rows.size(), kMostTableRows);
  for (const Table::Row& row : std::span(table.rows).first(shown)) {
    rows.push_back({{"cells", row.cells}, {"share", row.share}});
    if (const std::optional<Stretch>& place = row.on_timeline) {
      rows.back()["place"] = {{"row", timeline.row_of_track[raw(place->track)]},
                              {"start", number(place->start)},
                              {"end", number(place->end)}};
    }
  }
  return {{"title", table.title},
          {"columns", columns},
          {"rows", rows},
          {"omitted", table.rows.size() - shown}};
}

Json describe_rows(const Trace& trace, const Timeline& timeline) {
  constexpr const char* kSorts[] = {"host", "stream", "pipe", "engine", "engine", "engine"};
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

Json describe_run(const Trace& trace, const Timeline& timeline, const CriticalPath& path) {
  Json labels = Json::array();
  for (const Label& label : trace.labels) {
    labels.push_back(Json::array({label.title(), label.name, place_of(label.where)}));
  }
  Json links = Json::array();
  for (const auto& [link, bytes] : trace.link_bytes) {
    links.push_back(Json::array({raw(link.first), raw(link.second), bytes, bytes_text(bytes)}));
  }
  Json findings = Json::array();
  for (const RecordedFinding& finding : trace.findings) {
    findings.push_back({{"error", finding.error}, {"lines", lines_of(finding)}});
  }
  const Json tables = {{"kernels", describe(kernel_table(trace), timeline)},
                       {"pipes", describe(pipe_table(trace), timeline)},
                       {"waits", describe(wait_table(trace), timeline)},
                       {"path-cost", describe(path_cost_table(trace, path), timeline)},
                       {"path-route", describe(path_route_table(trace, path), timeline)},
                       {"lines", describe(line_table(trace), timeline)}};
  return {{"headline", headline(trace)},
          {"l2", l2_sentence(trace)},
          {"end", number(trace.end)},
          {"rows", describe_rows(trace, timeline)},
          {"labels", labels},
          {"links", links},
          {"findings", findings},
          {"tables", tables}};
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
  std::vector<std::string> notices = fit_to_browser(timeline, trace);
  notices.insert(notices.begin(), trace.gaps.begin(), trace.gaps.end());
  const CriticalPath path = find_critical_path(trace);
  Json run = describe_run(trace, timeline, path);
  run["notices"] = notices;

  out << kPageMarkup << "<style>\n" << kPageStyle << "</style>\n";
  out << R"(<script type="application/json" id="run">)";
  write_inside_script(out, run);
  out << "</script>\n";
  write_columns(out, timeline, path);
  out << "<script>\n" << kPageScript << "</script>\n";
}

}  // namespace shmsim::report_tool
