#include "device/acl/graph.h"

#include <algorithm>

#include "device/acl/mark.h"

namespace shmsim::acl {
namespace {

aclmdlRICaptureMode& mode_of(Host& host) {
  return host.attachments.get<aclmdlRICaptureMode>();  // Value-initialised, a mode is GLOBAL.
}

void require_known(aclmdlRICaptureMode mode) {
  require(static_cast<unsigned>(mode) <= ACL_MODEL_RI_CAPTURE_MODE_RELAXED, ACL_ERROR_INVALID_PARAM,
          "there is no capture mode {}", static_cast<int>(mode));
}

void run_lane(const Graph::Lane& lane, std::vector<Mark>& links, Stream& stream, Agent& agent) {
  for (const Graph::Step& step : lane.steps) {
    if (const auto* command = std::get_if<Command>(&step)) {
      if (!stream.run(*command, agent)) {
        return;
      }
    } else if (const auto* departure = std::get_if<Graph::Departure>(&step)) {
      links[raw(departure->link)].reach(agent);
    } else if (const auto* arrival = std::get_if<Graph::Arrival>(&step)) {
      links[raw(arrival->link)].wait(agent, arrival->site, "an event of its graph");
    }
  }
}

std::shared_ptr<Graph> finished_graph(aclmdlRI handle) {
  std::shared_ptr<Graph> graph = Handles<Graph>::get(handle);
  require(!graph->capturing(), ACL_ERROR_RT_MODEL_CAPTURED, "the graph is still being captured");
  return graph;
}

std::shared_ptr<Stream> execute(Host& host, aclmdlRI handle, aclrtStream stream_handle) {
  const std::shared_ptr<Graph> graph = finished_graph(handle);
  std::shared_ptr<Stream> stream = stream_for_work(host, stream_handle);
  require(stream->capture() == nullptr, ACL_ERROR_RT_STREAM_CAPTURED,
          "a graph cannot run on a stream that is being captured");
  const auto run = [graph, on = stream.get(), site = host.call.site](Agent& agent) {
    graph->replay(*on, agent, site);
  };
  stream->submit(host, {host.call.name, host.call.site, run});
  return stream;
}

}  // namespace

void Graph::take_in(Stream& stream) {
  lanes_.push_back({stream.id()});
  for (Lane& lane : lanes_) {
    lane.commands_before.resize(lanes_.size());
  }
  stream.set_capture(shared_from_this());
}

std::size_t Graph::lane_of(const Stream& stream) const {
  return static_cast<std::size_t>(std::ranges::find(lanes_, stream.id(), &Lane::stream_id) -
                                  lanes_.begin());
}

void Graph::add(Stream& stream, Command command) {
  const std::size_t index = lane_of(stream);
  lanes_[index].steps.emplace_back(std::move(command));
  ++lanes_[index].commands_before[index];
}

Graph::Link Graph::depart(Stream& stream) {
  Lane& lane = lanes_[lane_of(stream)];
  const Link link{commands_before_link_.size()};
  commands_before_link_.push_back(lane.commands_before);
  lane.steps.emplace_back(Departure{link});
  return link;
}

void Graph::arrive(Stream& stream, Link link, Site site) {
  Lane& lane = lanes_[lane_of(stream)];
  lane.steps.emplace_back(Arrival{link, site});
  const std::vector<std::size_t>& learned = commands_before_link_[raw(link)];
  for (std::size_t index = 0; index < learned.size(); ++index) {
    lane.commands_before[index] = std::max(lane.commands_before[index], learned[index]);
  }
}

bool Graph::finish() {
  capturing_ = false;
  for (const auto& [stream_handle, stream] : Handles<Stream>::all()) {
    if (stream->capture() == this) {
      stream->set_capture(nullptr);
    }
  }
  for (std::size_t index = 0; index < lanes_.size(); ++index) {
    if (lanes_.front().commands_before[index] != lanes_[index].commands_before[index]) {
      return false;
    }
  }
  return true;
}

void Graph::discard() {
  finish();
  Handles<Graph>::destroy(handle);
}

void Graph::replay(Stream& stream, Agent& agent, Site site) const {
  const auto links = std::make_shared<std::vector<Mark>>(commands_before_link_.size());
  for (std::size_t index = 1; index < lanes_.size(); ++index) {
    const auto run = [graph = shared_from_this(), index, links, &stream](Agent& branch) {
      run_lane(graph->lanes_[index], *links, stream, branch);
    };
    stream.submit_to_branch(index - 1, agent, {"a branch of a graph", site, run});
  }
  run_lane(lanes_.front(), *links, stream, agent);
}

void destroy_graphs_of(const Device& device) { Handles<Graph>::destroy_all_on(device); }

void require_allowed_beside_captures(Host& host) {
  for (const auto& [handle, graph] : Handles<Graph>::all()) {
    if (!graph->capturing() || graph->mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) {
      continue;
    }
    const bool forbidden = graph->thread == host.agent.id()
                               ? mode_of(host) != ACL_MODEL_RI_CAPTURE_MODE_RELAXED
                               : graph->mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL &&
                                     mode_of(host) == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
    require(!forbidden, ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
            "this call would not be captured, which only the relaxed capture mode allows");
  }
}

extern "C" {

aclError aclmdlRICaptureBegin(aclrtStream handle, aclmdlRICaptureMode mode) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require_known(mode);
    const std::shared_ptr<Stream> stream = stream_for_work(host, handle);
    require(stream->capture() == nullptr, ACL_ERROR_RT_STREAM_CAPTURED,
            "the stream is being captured already");
    const auto graph = std::make_shared<Graph>(stream->device(), mode, host.agent.id());
    graph->handle = Handles<Graph>::add(graph);
    graph->take_in(*stream);
  });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status,
                                aclmdlRI* handle) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const Graph* graph = stream_named(host, stream)->capture();
    if (status != nullptr) {
      *status = graph ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
    }
    if (handle != nullptr) {
      *handle = graph ? graph->handle : nullptr;
    }
  });
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require_known(output(mode));
    std::swap(*mode, mode_of(host));
  });
}

aclError aclmdlRICaptureEnd(aclrtStream stream_handle, aclmdlRI* handle) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    output(handle) = nullptr;
    const std::shared_ptr<Stream> stream = stream_named(host, stream_handle);
    Graph* graph = stream->capture();
    require(graph != nullptr, ACL_ERROR_RT_STREAM_NOT_CAPTURED, "the stream is not being captured");
    require(graph->began_on(*stream), ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED,
            "the capture began on another stream");
    require(graph->mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED || graph->thread == host.agent.id(),
            ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD, "the capture began in another thread");
    if (!graph->finish()) {
      Handles<Graph>::destroy(graph->handle);
      refuse(ACL_ERROR_RT_STREAM_UNJOINED,
             "the first stream does not wait for all the work of the other captured streams");
    }
    *handle = graph->handle;
  });
}

aclError aclmdlRIExecuteAsync(aclmdlRI graph, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { execute(host, graph, stream); });
}

aclError aclmdlRIExecute(aclmdlRI graph, int32_t milliseconds) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const std::optional<Duration> timeout = timeout_of(milliseconds);
    const std::shared_ptr<Stream> stream = execute(host, graph, nullptr);
    stream->wait(host, timeout);
    stream->pass_on_failure();
  });
}

aclError aclmdlRIDestroy(aclmdlRI graph) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    finished_graph(graph);
    Handles<Graph>::destroy(graph);
  });
}

}  // extern "C"
}  // namespace shmsim::acl
