#include "device/acl/stream.h"

#include "device/acl/graph.h"
#include "device/acl/kernel_settings.h"
#include "device/acl/services.h"

namespace shmsim::acl {
namespace {

// A stream's agent lives as long as the machine, so the library's streams are used again, lest each
// init leave one behind.
struct SpareStreams {
  std::vector<std::shared_ptr<Stream>> streams;
};

AgentName next_stream_name() {
  struct StreamCount {
    std::uint32_t made = 0;
  };
  return {.kind = AgentKind::stream, .index = machine_state<StreamCount>().made++};
}

aclrtStream create_stream_in(const std::shared_ptr<Context>& context) {
  return Handles<Stream>::add(std::make_shared<Stream>(context->device, context));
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
  result = create_stream_in(current_context(host));
}

void require_destroyable(aclrtStream handle) {
  const std::shared_ptr<Stream> stream = Handles<Stream>::get(handle);
  require(stream->context() == nullptr || stream->context()->default_stream != handle,
          ACL_ERROR_RT_PARAM_INVALID, "a default stream ends only with its context");
  require(stream->capture() == nullptr, ACL_ERROR_RT_STREAM_CAPTURED,
          "the stream is being captured");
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

void Stream::submit(Host& host, Command command) {
  if (capture_) {
    capture_->add(*this, std::move(command));
    return;
  }
  if (stopped()) {
    throw *failure_;
  }
  Command guarded{command.name, command.site, {}};
  guarded.run = [this, command = std::move(command)](Agent& agent) { run(command, agent); };
  queue_.submit(host.agent, std::move(guarded));
}

void Stream::run(const Command& command, Agent& agent) {
  if (stopped()) {
    return;
  }
  try {
    command.run(agent);
  } catch (Failure& failure) {
    if (!failure_) {
      failure_ = std::move(failure);
    }
  }
}

void Stream::wait(Host& host, std::optional<Duration> timeout) {
  require(!capture_, ACL_ERROR_RT_STREAM_CAPTURED,
          "stream {} is being captured, so its work has not been started", id());
  if (!queue_.drain(host.agent, host.call.site, timeout)) {
    refuse(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "stream {} did not finish in time", id());
  }
}

void Stream::pass_on_failure() {
  if (failure_) {
    throw stopped() ? *failure_ : *std::exchange(failure_, std::nullopt);
  }
}

void Stream::renew() {
  failure_.reset();
  stops_on_failure_ = false;
  subscriber.reset();
}

CommandQueue& Stream::branch(std::size_t index) {
  while (branches_.size() <= index) {
    branches_.push_back(std::make_unique<CommandQueue>(next_stream_name(), device_));
  }
  return *branches_[index];
}

std::shared_ptr<Stream> stream_named(Host& host, aclrtStream handle) {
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
  require(milliseconds >= kForEver, ACL_ERROR_RT_PARAM_INVALID,
          "the timeout is {} ms; -1 waits for ever", milliseconds);
  if (milliseconds <= 0) {
    return std::nullopt;
  }
  return std::chrono::milliseconds(milliseconds);
}

aclrtStream create_stream(Host&, Device& device) {
  auto& spare = device.state<SpareStreams>().streams;
  if (spare.empty()) {
    return Handles<Stream>::add(std::make_shared<Stream>(device, nullptr));
  }
  std::shared_ptr<Stream> stream = std::move(spare.back());
  spare.pop_back();
  stream->kernel_settings = settings_for_new_streams(device);
  return Handles<Stream>::add(std::move(stream));
}

void destroy_stream(Host& host, aclrtStream handle) {
  if (const std::shared_ptr<Stream> stream = Handles<Stream>::find(handle)) {
    Handles<Stream>::destroy(handle);
    stream->set_capture(nullptr);
    stream->wait(host);
    stream->renew();
    stream->device().state<SpareStreams>().streams.push_back(stream);
  }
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
    constexpr uint32_t kHints = ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC | ACL_STREAM_HUGE;
    require((flags & ~kHints) == 0, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "the stream flags {:#x} are not simulated", flags & ~kHints);
    create_user_stream(host, stream);
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require_destroyable(stream);
    destroy_stream(host, stream);
  });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    require_destroyable(stream);
    Handles<Stream>::destroy(stream);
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

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(mode <= ACL_STOP_ON_FAILURE, ACL_ERROR_INVALID_PARAM, "there is no mode {}", mode);
    stream_named(host, stream)->stop_on_failure(mode == ACL_STOP_ON_FAILURE);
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
