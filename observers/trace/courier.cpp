#include "observers/trace/courier.h"

#include "device/islands/channel.h"
#include "proto/trace.pb.h"

namespace shmsim::trace {
namespace {

void send_chunk(Channel& channel, std::string_view chunk) {
  while (!chunk.empty()) {
    const std::string_view part = chunk.substr(0, Outbox::kMostPayload);
    chunk.remove_prefix(part.size());
    channel.post(IslandId::root, request::AppendToTrace{chunk.empty()},
                 std::as_bytes(std::span(part)));
  }
}

}  // namespace

void Courier::serve(const Fabric& job, const TraceFile& file) {
  const std::uint64_t host = job.member(PeId{0}).process.host;
  const std::optional<TraceFile::Extent> first = file.first_chunk();
  if (!job.is_remote(PeId{0}) || roots_.contains(host) || !first) {
    return;
  }
  // It names this PE or a random group, so no other file has it.
  const std::string chunk = file.read(*first);
  if (job.channel()->ask<bool>(IslandId::root, request::OpenTrace{first->offset},
                               std::as_bytes(std::span(chunk)))) {
    roots_[host] = job.channel();
    file.for_each_chunk([&](const std::string& bytes) {
      if (wire::Chunk earlier;
          earlier.ParseFromString(bytes) && earlier.process() == file.process()) {
        send_chunk(*job.channel(), bytes);
      }
    });
  }
}

void Courier::deliver(std::string_view chunk) const {
  for (const auto& [host, channel] : roots_) {
    send_chunk(*channel, chunk);
  }
}

}  // namespace shmsim::trace
