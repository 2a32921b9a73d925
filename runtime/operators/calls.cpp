// The life of executors, and how aclnn calls fail.
#include <map>
#include <mutex>

#include "device/acl/call.h"
#include "device/findings/finding.h"
#include "runtime/operators/executor.h"

namespace shmsim::operators {
namespace {

class Executors {
 public:
  static Executors& all() {
    static Executors& executors = *new Executors;
    return executors;
  }

  aclOpExecutor* add(const std::shared_ptr<aclOpExecutor>& executor) {
    const std::lock_guard lock(mutex_);
    return (live_[executor.get()] = executor).get();
  }
  std::shared_ptr<aclOpExecutor> find(aclOpExecutor* executor) {
    const std::lock_guard lock(mutex_);
    const auto found = live_.find(executor);
    acl::require(found != live_.end(), ACLNN_ERR_PARAM_NULLPTR,
                 "its executor is null, or has served its one launch");
    return found->second;
  }
  void remove(aclOpExecutor* executor) {
    const std::lock_guard lock(mutex_);
    live_.erase(executor);
  }

 private:
  std::mutex mutex_;
  std::map<aclOpExecutor*, std::shared_ptr<aclOpExecutor>> live_;
};

// A program may be testing that bad arguments are refused. Anything else is a fault of the project.
aclnnStatus status_of(const HostCall& call, FunctionRef<void()> body) {
  return acl::answer(call.name, [&] {
    try {
      body();
    } catch (const acl::Failure& failure) {
      const bool is_for_arguments = failure.code == ACLNN_ERR_PARAM_NULLPTR ||
                                    failure.code == ACLNN_ERR_PARAM_INVALID ||
                                    failure.code == ACLNN_ERR_INNER_TILING_ERROR;
      report(FindingKind::api_misuse, is_for_arguments ? Gravity::fault : Gravity::certain,
             call.site, fmt::format("{} fails: {}", call.name, failure.why));
      throw;
    }
  });
}

}  // namespace

aclnnStatus prepare(const Package& package, const char* type, const char* call,
                    std::initializer_list<const void*> arguments, uint64_t* workspace_bytes,
                    aclOpExecutor** executor, const void* caller) {
  return status_of({call, Site::called_from(caller)}, [&] {
    acl::require(workspace_bytes != nullptr && executor != nullptr, ACLNN_ERR_PARAM_NULLPTR,
                 "a pointer for a result is null");
    *executor = Executors::all().add(
        std::make_shared<aclOpExecutor>(package, operator_named(type), arguments));
    *workspace_bytes = (*executor)->workspace_bytes;
  });
}

aclnnStatus execute(const char* call, void* workspace, uint64_t workspace_bytes,
                    aclOpExecutor* executor, aclrtStream stream, const void* caller) {
  const HostCall host_call{call, Site::called_from(caller)};
  return status_of(host_call, [&] {
    const std::shared_ptr<aclOpExecutor> found = Executors::all().find(executor);
    if (!found->is_repeatable) {
      Executors::all().remove(executor);
    }
    found->launch(host_call, workspace, workspace_bytes, stream);
  });
}

extern "C" aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return status_of(SHMSIM_HOST_CALL,
                   [&] { Executors::all().find(executor)->is_repeatable = true; });
}

extern "C" aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return status_of(SHMSIM_HOST_CALL,
                   [&] { Executors::all().remove(Executors::all().find(executor).get()); });
}

}  // namespace shmsim::operators
