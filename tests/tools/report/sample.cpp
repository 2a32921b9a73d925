#include "tests/tools/report/sample.h"

#include "observers/trace/trace_file.h"
#include "proto/trace.pb.h"

namespace shmsim::test {
namespace {

namespace wire = trace::wire;
using wire::Event;

enum Tracks : std::uint32_t { kStream, kScalar, kMte3, kVector };
enum Labels : std::uint32_t { kKernel, kPut, kSignal, kWait, kLoad };

class Pe {
 public:
  Pe(const std::string& path, std::uint32_t pe, const std::string& source)
      : file_(path, "sample", 1 << 30) {
    wire::Identity& identity = *chunk.mutable_identity();
    identity.set_pe(pe);
    identity.set_program(kHostileName);
    identity.set_chip("chip");
    identity.set_cycle(1000);
    chunk.add_tracks()->set_kind(wire::STREAM);
    for (const wire::Pipe pipe : {wire::PIPE_S, wire::PIPE_MTE3, wire::PIPE_V}) {
      wire::Track& track = *chunk.add_tracks();
      track.set_kind(wire::PIPE);
      track.set_pipe(pipe);
      track.set_index(5);
    }
    for (const char* name : {kHostileName.c_str(), "put", "signal", "wait", "load \xFF\x1B[2J"}) {
      wire::Label& label = *chunk.add_labels();
      label.set_name(name);
      label.mutable_where()->set_file(source);
      label.mutable_where()->set_line(static_cast<std::uint32_t>(chunk.labels_size()));
    }
  }
  ~Pe() {
    chunk.set_last(true);
    flush();
  }

  Event& add(Tracks track, Event::Kind kind, Labels label, std::uint64_t start, std::uint64_t end) {
    Event& event = *chunk.add_events();
    event.set_kind(kind);
    event.set_track(track);
    event.set_label(label);
    event.set_start(start * 1000);
    event.set_duration((end - start) * 1000);
    return event;
  }

  void run_kernel(std::uint64_t end) {
    add(kStream, Event::BEGIN, kKernel, 100, 100).set_amount(1);
    add(kScalar, Event::HANDOVER, kKernel, 0, 200).set_cause_track(kStream);
    add(kScalar, Event::BEGIN, kKernel, 200, 200);
    add(kScalar, Event::END, kKernel, end, end);
    add(kStream, Event::END, kKernel, end, end);
  }

  void flush() {
    chunk.set_process(file_.process());
    file_.append(chunk.SerializeAsString());
    chunk.Clear();
  }

  wire::Chunk chunk;

 private:
  trace::TraceFile file_;
};

void add_sender(Pe&& pe) {
  pe.run_kernel(1000);
  pe.add(kMte3, Event::HANDOVER, kPut, 0, 200).set_cause_track(kScalar);
  Event& put = pe.add(kMte3, Event::OPERATION, kPut, 300, 700);
  put.set_amount(4096);
  put.set_l2_hit_bytes(1024);
  put.set_l2_miss_bytes(3072);
  wire::Traffic& traffic = *put.add_traffic();
  traffic.set_peer(1);
  traffic.set_sent(4096);
  pe.add(kScalar, Event::WAIT, kPut, 200, 250).set_cause_track(kVector);
  pe.add(kScalar, Event::WAIT, kPut, 250, 700).set_cause_track(kMte3);
  pe.add(kScalar, Event::OPERATION, kSignal, 700, 900);
}

void add_receiver(Pe&& pe) {
  pe.run_kernel(2000);
  wire::Writer& writer = *pe.add(kScalar, Event::WAIT, kWait, 200, 900).mutable_cause_writer();
  writer.mutable_track()->set_kind(wire::PIPE);
  pe.add(kScalar, Event::ACCESSES, kLoad, 900, 2000).set_amount(11);
  wire::Tally& tally = *pe.chunk.add_tallies();
  tally.set_track(kScalar);
  tally.set_label(kLoad);
  tally.set_count(11);
  tally.set_duration(1'100'000);
  wire::Finding& finding = *pe.chunk.add_findings();
  finding.set_kind("race");
  finding.set_error(true);
  finding.add_remarks()->set_text(kHostileName);
}

}  // namespace

Report::Report() {
  const std::string source = folder.write(
      "my kernel.cpp", "kernel() {\r\n  put(a < b);\r\n  signal();\r\n  wait();\r\n  load();\r\n");
  add_receiver(Pe(path, 1, source));
  add_sender(Pe(path, 0, source));
}

void Report::add_busy_pe(int operations) const {
  Pe pe(path, 2, folder / "my kernel.cpp");
  for (int done = 0; done < operations; ++done) {
    pe.add(kVector, Event::OPERATION, kPut, 2000 + done, 2001 + done).set_amount(done);
    if (done % 10'000 == 0) {
      pe.flush();
    }
  }
}

Result Report::report(const Words& options) const {
  Words arguments = {build_path("bin/shmsim"), "report", path};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return run({.arguments = arguments, .directory = folder.path()});
}

}  // namespace shmsim::test
