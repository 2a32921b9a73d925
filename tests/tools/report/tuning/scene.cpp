#include "tests/tools/report/tuning/scene.h"

#include <gtest/gtest.h>

#include <regex>

#include "observers/trace/trace_file.h"
#include "tests/support/files.h"

namespace shmsim::test {

Scene::Scene() {
  wire::Identity& identity = *chunk_.mutable_identity();
  identity.set_program("scene");
  identity.set_chip("chip");
  identity.set_cycle(1000);
  identity.set_cube_cores(2);
  identity.set_vector_cores(4);
}

std::uint32_t Scene::track_of(const wire::Track& track) {
  const auto [entry, fresh] = tracks_.try_emplace(track.SerializeAsString(), tracks_.size());
  if (fresh) {
    *chunk_.add_tracks() = track;
  }
  return entry->second;
}

std::uint32_t Scene::track_of(Core core, wire::Pipe pipe) {
  wire::Track track;
  track.set_kind(wire::PIPE);
  track.set_core_type(core.type);
  track.set_pipe(pipe);
  track.set_index(core.index);
  return track_of(track);
}

std::uint32_t Scene::label_of(const Line& line) {
  wire::Label& label = *chunk_.add_labels();
  label.set_name(line.name);
  label.set_source(line.text);
  label.mutable_where()->set_file("k.cpp");
  label.mutable_where()->set_function(line.function);
  label.mutable_where()->set_line(line.number);
  return static_cast<std::uint32_t>(chunk_.labels_size() - 1);
}

wire::Event& Scene::add(std::uint32_t track, wire::Event::Kind kind, const Line& line, int start,
                        int end) {
  wire::Event& event = *chunk_.add_events();
  event.set_kind(kind);
  event.set_track(track);
  event.set_label(label_of(line));
  event.set_start(std::uint64_t{1000} * start);
  event.set_duration(std::uint64_t{1000} * (end - start));
  return event;
}

void Scene::launch(const std::string& kernel, std::uint32_t blocks, int start, int end,
                   std::uint32_t stream) {
  wire::Track track;
  track.set_kind(wire::STREAM);
  track.set_index(stream);
  add(track_of(track), wire::Event::BEGIN, {kernel}, start, start).set_amount(blocks);
  add(track_of(track), wire::Event::END, {kernel}, end, end);
}

void Scene::block(const std::string& kernel, Core core, std::uint32_t number, int start, int end) {
  add(track_of(core, wire::PIPE_S), wire::Event::BEGIN, {kernel}, start, start).set_amount(number);
  add(track_of(core, wire::PIPE_S), wire::Event::END, {kernel}, end, end);
}

wire::Event& Scene::work(Core core, wire::Pipe pipe, const Line& line, int start, int end) {
  return add(track_of(core, pipe), wire::Event::OPERATION, line, start, end);
}

void Scene::wait(Core core, wire::Pipe pipe, const Line& line, int start, int end, Core cause) {
  add(track_of(core, pipe), wire::Event::WAIT, line, start, end)
      .set_cause_track(track_of(cause, wire::PIPE_MTE2));
}

void Scene::tally(Core core, wire::Pipe pipe, const Line& line, int duration) {
  wire::Tally& tally = *chunk_.add_tallies();
  tally.set_track(track_of(core, pipe));
  tally.set_label(label_of(line));
  tally.set_duration(std::uint64_t{1000} * duration);
}

void Scene::simple_launch(const std::string& kernel, const Line& load, int start, int end) {
  launch(kernel, 1, start, end);
  block(kernel, vector_core(0), 0, start, end);
  work(vector_core(0), wire::PIPE_MTE2, load, start, end);
  // Waits of one name that touch would be read as one.
  wait(vector_core(0), wire::PIPE_S, {"end at " + std::to_string(end)}, start, end, vector_core(0));
}

std::string Scene::write(const std::string& path) {
  trace::TraceFile file(path, "scene " + std::to_string(++writes_), 1 << 30);
  chunk_.set_process(file.process());
  chunk_.set_last(true);
  file.append(chunk_.SerializeAsString());
  return path;
}

Result run_report(const Words& arguments) {
  Words command = {build_path("bin/shmsim"), "report"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Result result = run({command});
  result.out = std::regex_replace(result.out, std::regex(" +"), " ");
  return result;
}

void expect_lines(const Result& result, const Words& lines) {
  EXPECT_EQ(result.status, 0) << result;
  for (const std::string& line : lines) {
    EXPECT_TRUE(contains(result.out, line + "\n")) << line << '\n' << result;
  }
}

}  // namespace shmsim::test
