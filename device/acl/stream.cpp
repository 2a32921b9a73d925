#include "device/acl/stream.h"

#include <algorithm>

#include "device/acl/graph.h"
#include "device/acl/kernel_settings.h"
#include "device/acl/services.h"

namespace shmsim::acl {
namespace {

AgentName next_stream_name() {
  struct StreamCount {
    std::uint32_t made = 0;
  };
  return {.kind = AgentKind::stream, .index = machine_state<StreamCount>().made++};
}

struct LiveStreams {
  std::uint32_t count = 0;
};

aclrtStream add_stream(std::shared_ptr<Stream> stream) {
  ++stream->device().state<LiveStreams>().count;
  return Handles<Stream>::add(std::move(stream));
}

aclrtStream create_stream_in(const std::shared_ptr<Context>& context) {
  return add_stream(std::make_shared<Stream>(context->device, context));
}

aclrtStream default_stream(Host& host) {
  const std::shared_ptr<Context> context = current_context(host);
  if (context->default_stream == nullptr) {
    context->default_stream = create_stream_in(context);
    Handles<Stream>::get(context->default_stream)->kernel_settings = context->settings_at_creation;
  }
  return context->default_stream;
}

void create_user_stream(Host& host, aclrtStream* stream) {
  aclrtStream& result = output(stream);
  const std::shared_ptr<Context> context = current_context(host);
  const std::uint32_t most = chip().arch == abi::Arch::dav_2002 ? 1024 : 1984;
  const std::uint32_t unmade_default = context->default_stream == nullptr ? 1 : 0;
  require(context->device.state<LiveStreams>().count + unmade_default < most,
          ACL_ERROR_RT_NO_STREAM_RESOURCE, "the device has its {} streams already; destroy some",
          most);
  result = create_stream_in(context);
}

Stream& destroyable_stream(Host& host, aclrtStream handle) {
  require(handle != nullptr, ACL_ERROR_INVALID_PARAM, "the stream is null");
  Stream& stream = *stream_for_work(host, handle);
  require(stream.context() == nullptr || stream.context()->default_stream != handle,
          ACL_ERROR_RT_PARAM_INVALID, "a default stream ends only with its context");
  require(stream.capture() == nullptr, ACL_ERROR_RT_STREAM_CAPTURED,
          "the stream is being captured");
  return stream;
}

void synchronize_stream(Host& host, aclrtStream handle, std::int32_t milliseconds) {
  const std::shared_ptr<Stream> stream = stream_named(host, handle);
  stream->wait(host, timeout_of(milliseconds));
  stream->pass_on_failure();
}

}  // namespace

Stream::Stream(Device& device, std::shared_ptr<Context> context)
    : kernel_settings(settings_for_new_streams(device)),
      device_(device),
      context_(std::move(context)),
      queue_(next_stream_name(), device) {}

void Stream::submit(Host& host, Command command, OnDrop on_drop) {
  if (capture_) {
    capture_->add(*this, std::move(command));
    return;
  }
  if (halt()) {
    throw *halt();
  }
  queue_.submit(host.agent, guarded(std::move(command), std::move(on_drop)));
}

void Stream::submit_to_branch(std::size_t index, Agent& from, Command command) {
  while (branches_.size() <= index) {
    branches_.push_back(std::make_unique<CommandQueue>(next_stream_name(), device_));
  }
  branches_[index]->submit(from, guarded(std::move(command), {}));
}

Command Stream::guarded(Command command, OnDrop on_drop) {
  Command result{command.name, command.site, {}};
  result.run = [this, aborts = aborts_, command = std::move(command),
                on_drop = std::move(on_drop)](Agent& agent) {
    if (aborts == aborts_ && !halt()) {
      run(command, agent);
    } else if (on_drop) {
      on_drop(halt().value_or(aborted()));
    }
  };
  return result;
}

bool Stream::run(const Command& command, Agent& agent) {
  const Time start = agent.free_at();
  try {
    command.run(agent);
  } catch (const Failure& failure) {
    note_failure(failure);
  }
  if (const auto& hear = machine_state<CommandListener>().hear) {
    hear(command, id(), start, agent.now());
  }
  return !halt();
}

// One stream that stops on failure makes all of its context do so.
void Stream::note_failure(const Failure& failure) {
  if (!failure_) {
    failure_ = failure;
  }
  std::vector<Stream*> kin{this};
  for (const auto& [handle, other] : Handles<Stream>::all()) {
    if (context_ && other->context_ == context_ && other.get() != this) {
      kin.push_back(other.get());
    }
  }
  if (std::ranges::any_of(kin, [](Stream* each) { return each->attributes.stops_on_failure; })) {
    halt() = failure;
    std::ranges::for_each(kin, &Stream::abort);
  }
}

Failure Stream::aborted() const {
  return {ACL_ERROR_RT_STREAM_ABORT, fmt::format("the work of stream {} was aborted", id())};
}

void Stream::wait(Host& host, std::optional<Duration> timeout) {
  require(!capture_, ACL_ERROR_RT_STREAM_CAPTURED,
          "stream {} is being captured, so its work has not been started", id());
  const std::uint64_t aborts = aborts_;
  if (!queue_.drain(host.agent, host.call.site, timeout)) {
    refuse(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "stream {} did not finish in time", id());
  }
  if (aborts != aborts_ && !halt()) {
    throw aborted();
  }
}

void Stream::pass_on_failure() {
  if (halt()) {
    throw *halt();
  }
  if (failure_) {
    throw *std::exchange(failure_, std::nullopt);
  }
}

void Stream::abort() {
  ++aborts_;
  queue_.interrupt();
  std::ranges::for_each(branches_, &CommandQueue::interrupt);
}

void Stream::finish(Host& host) {
  queue_.drain(host.agent, host.call.site);
  // Another thread may add a branch meanwhile.
  for (std::size_t index = 0; index < branches_.size(); ++index) {
    branches_[index]->drain(host.agent, host.call.site);
  }
}

std::shared_ptr<Stream> stream_named(Host& host, aclrtStream handle) {
  current_context(host);
  return Handles<Stream>::get(handle != nullptr ? handle : default_stream(host));
}

std::shared_ptr<Stream> stream_for_work(Host& host, aclrtStream handle) {
  std::shared_ptr<Stream> stream = stream_named(host, handle);
  require(stream->context() == nullptr || stream->context() == current_context(host).get(),
          ACL_ERROR_RT_STREAM_CONTEXT, "stream {} belongs to another context than the current one",
          stream->id());
  return stream;
}

std::optional<Duration> timeout_of(std::int32_t milliseconds) {
  require(milliseconds == kForEver || milliseconds > 0, ACL_ERROR_RT_PARAM_INVALID,
          "the timeout is {} ms, but must be above 0, or -1 to wait for ever", milliseconds);
  if (milliseconds == kForEver) {
    return std::nullopt;
  }
  return std::chrono::milliseconds(milliseconds);
}

aclrtStream create_stream(Host&, Device& device) {
  return add_stream(std::make_shared<Stream>(device, nullptr));
}

void destroy_stream(Host& host, aclrtStream handle) {
  const std::shared_ptr<Stream> stream = Handles<Stream>::find(handle);
  if (!stream) {
    return;
  }
  if (Graph* graph = stream->capture()) {
    graph->discard();
  }
  Handles<Stream>::destroy(handle);
  stream->finish(host);
  --stream->device().state<LiveStreams>().count;
}

aclError submit(Host& host, aclrtStream stream, Command command) {
  return code_of([&] { stream_for_work(host, stream)->submit(host, std::move(command)); });
}

aclError synchronize(Host& host, aclrtStream stream) {
  return code_of([&] { synchronize_stream(host, stream, kForEver); });
}

extern "C" {

aclError aclrtCreateStream(aclrtStream* stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { create_user_stream(host, stream); });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t flags) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    // The runtime makes an ordinary stream for flags that it does not know.
    constexpr uint32_t kOtherKinds = 0x4 | 0x10 | 0x20;  // Persistent, AI CPU's, device's own.
    require((flags & kOtherKinds) == 0, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "the stream flags {:#x} are not simulated", flags & kOtherKinds);
    create_user_stream(host, stream);
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    destroyable_stream(host, stream);
    destroy_stream(host, stream);
  });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    destroyable_stream(host, stream).abort();
    destroy_stream(host, stream);
  });
}

aclError aclrtStreamAbort(aclrtStream handle) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const std::shared_ptr<Stream> stream = stream_for_work(host, handle);
    require(stream->capture() == nullptr, ACL_ERROR_RT_STREAM_CAPTURED,
            "the stream is being captured");
    stream->abort();
    stream->finish(host);
  });
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { output(stream) = default_stream(host); });
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* id) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    output(id) = static_cast<int32_t>(stream_named(host, stream)->id());
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { synchronize_stream(host, stream, kForEver); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t milliseconds) {
  return call(SHMSIM_HOST_CALL,
              [&](Host& host) { synchronize_stream(host, stream, milliseconds); });
}

aclError aclrtStreamQuery(aclrtStream handle, aclrtStreamStatus* status) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const std::shared_ptr<Stream> stream = stream_named(host, handle);
    output(status) = stream->idle() ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
    if (stream->idle()) {
      stream->wait(host);
    } else {
      host_polled(host);
    }
  });
}

}  // extern "C"
}  // namespace shmsim::acl
