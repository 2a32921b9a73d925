// On an idle stream an operator is computed at once, and the CPU's kernel decides the shapes of its
// results. Behind other work the host must go on, as it would on a card, so the results are made
// from what the operator's meta kernel says. Only where that cannot tell does the host wait.
#include "backend/fallback.h"

#include <ATen/native/CPUFallback.h>
#include <c10/core/InferenceMode.h>
#include <torch/library.h>

#include <algorithm>

#include "backend/cpu_call.h"
#include "backend/devices.h"
#include "backend/footprint.h"
#include "backend/formats.h"
#include "backend/generator.h"
#include "backend/interpreter.h"
#include "backend/postponed.h"

namespace shmsim::pytorch {
namespace {

// For operators that touch no data, or only through other operators.
void call_cpu_kernel(const c10::OperatorHandle& op, Values* stack) {
  op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
}

bool makes_view(const c10::FunctionSchema& schema) {
  return std::ranges::any_of(schema.returns(), [](const c10::Argument& result) {
    return result.alias_info() != nullptr && !is_written(result);
  });
}

c10::Device device_of(const c10::OperatorHandle& op, const Values& arguments) {
  std::optional<c10::Device> found;
  for (const at::Tensor& tensor : tensors_in(arguments)) {
    if (tensor.is_privateuseone()) {
      TORCH_CHECK(tensor.device() == found.value_or(tensor.device()),
                  "Expected all tensors to be on the same device, but ", op.schema().name(),
                  " has got some on ", *found, " and some on ", tensor.device());
      found = tensor.device();
    }
  }
  const auto named = std::ranges::find_if(arguments, &c10::IValue::isDevice);
  return found.value_or(named != arguments.end() ? named->toDevice() : npu(chosen_device()));
}

at::Tensor empty_like_on(c10::Device device, const at::Tensor& tensor) {
  const at::TensorOptions options = at::TensorOptions(device).dtype(tensor.dtype());
  return tensor.is_non_overlapping_and_dense()
             ? at::empty_strided(tensor.sizes(), tensor.strides(), options)
             : at::empty(tensor.sizes(), options);
}

class Invocation {
 public:
  Invocation(const c10::OperatorHandle& op, Values arguments)
      : op_(op), arguments_(std::move(arguments)), guard_(device_of(op, arguments_)) {
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
      const c10::Argument& argument = op.schema().arguments()[index];
      c10::IValue& value = arguments_[index];
      if (is_written(argument)) {
        std::ranges::copy(tensors_in(value), std::back_inserter(written_));
      } else if (is_generator(argument)) {
        seed_ = draw_seed(value.toOptional<at::Generator>(), chosen_device());
      } else {
        value = map_tensors(value, in_base_format);
      }
    }
    for (const at::Tensor& tensor : written_) {
      require_base_format(tensor, op.schema().name());
    }
  }

  Values run() {
    CpuCall call(op_, arguments_, seed_);
    if (is_worth_postponing(call.work()) && has_its_results()) {
      postpone(stream_, queued({}), written_.front().storage().data());
      return with_written(Values(op_.schema().returns().size()));
    }
    if (std::optional<Values> results = compute(call, /*only_if_idle=*/true)) {
      return *std::move(results);
    }
    if (const std::optional<Values> results = predict()) {
      NPU_CHECK_ERROR(framework::submit(stream_, queued(*results)));
      return with_written(*results);
    }
    return compute(call, /*only_if_idle=*/false).value();
  }

 private:
  // On a card the host has to wait for such a one.
  bool shows_data_to_host() const {
    return !has_its_results() && (op_.hasTag(at::Tag::data_dependent_output) ||
                                  op_.hasTag(at::Tag::dynamic_output_shape));
  }

  // Whether all that it writes is there and has its size, as for most: PyTorch has seen to that.
  bool has_its_results() const {
    return std::ranges::all_of(op_.schema().returns(), is_written) &&
           std::ranges::none_of(written_, [](const at::Tensor& out) { return out.numel() == 0; });
  }

  // Puts the caller's own arguments where the operator returns them.
  Values with_written(Values results) const {
    const std::vector<c10::Argument>& declared = op_.schema().arguments();
    for (std::size_t index = 0; index < results.size(); ++index) {
      if (const c10::Argument& result = op_.schema().returns()[index]; is_written(result)) {
        const auto same = std::ranges::find_if(declared, [&](const c10::Argument& argument) {
          return is_written(argument) && *argument.alias_info() == *result.alias_info();
        });
        results[index] = arguments_.at(same - declared.begin());
      }
    }
    return results;
  }

  Values only_new(Values results) const {
    for (std::size_t index = 0; index < results.size(); ++index) {
      if (is_written(op_.schema().returns()[index])) {
        results[index] = c10::IValue();
      }
    }
    return results;
  }

  std::optional<Values> compute(CpuCall& call, bool only_if_idle) {
    Values results;
    std::vector<std::pair<at::Tensor, at::Tensor>> resized;
    std::exception_ptr error;
    framework::Work work = call.work();
    work.compute = [&] {
      try {
        results = only_new(call.run());
        for (std::size_t index = 0; index < written_.size(); ++index) {
          if (call.has_resized(index)) {
            resized.emplace_back(written_[index], call.written()[index].clone());
          }
        }
      } catch (...) {
        error = std::current_exception();
      }
    };
    bool is_done = true;
    blocking([&] {
      NPU_CHECK_ERROR(only_if_idle ? framework::compute_if_idle(stream_, work, &is_done)
                                   : framework::compute(stream_, work));
    });
    if (error) {
      std::rethrow_exception(error);
    }
    if (!is_done) {
      return std::nullopt;
    }
    if (shows_data_to_host()) {
      c10_npu::getCurrentNPUStream().synchronize();
    }
    for (const auto& [out, on_cpu] : resized) {
      deliver(out.resize_(on_cpu.sizes()), on_cpu.contiguous());
    }
    for (c10::IValue& result : results) {
      result = map_tensors(result, [&](const at::Tensor& on_cpu) {
        const at::Tensor dense =
            on_cpu.is_non_overlapping_and_dense() ? on_cpu : on_cpu.contiguous();
        return deliver(empty_like_on(guard_.current_device(), dense),
                       dense.resolve_conj().resolve_neg());
      });
    }
    return with_written(std::move(results));
  }

  // The two have one dense layout.
  at::Tensor deliver(const at::Tensor& result, const at::Tensor& on_cpu) const {
    if (result.numel() != 0) {
      NPU_CHECK_ERROR(
          framework::submit(stream_, {.name = op_.schema().name().c_str(),
                                      .writes = {footprint_of(result)},
                                      .is_sequel = true,
                                      .compute = [to = result.const_data_ptr(), on_cpu] {
                                        std::memcpy(framework::bytes_at(to),
                                                    on_cpu.const_data_ptr(), on_cpu.nbytes());
                                      }}));
    }
    return result;
  }

  // Gives the written arguments their sizes, and makes the other results.
  std::optional<Values> predict() const {
    if (has_its_results()) {
      return Values(op_.schema().returns().size());
    }
    if (shows_data_to_host() || !op_.hasComputedKernelForDispatchKey(c10::DispatchKey::Meta)) {
      return std::nullopt;
    }
    Values values;
    std::vector<at::Tensor> written;
    for (const c10::IValue& value : arguments_) {
      const c10::Argument& argument = op_.schema().arguments()[values.size()];
      values.push_back(value.isDevice()         ? c10::Device(c10::kMeta)
                       : is_generator(argument) ? c10::IValue()
                                                : map_tensors(value, on_meta));
      if (is_written(argument)) {
        std::ranges::copy(tensors_in(values.back()), std::back_inserter(written));
      }
    }
    try {
      op_.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::Meta), &values);
    } catch (const std::exception&) {
      return std::nullopt;  // The CPU's kernel will say what is wrong, if anything is.
    }
    values = only_new(std::move(values));
    if (!std::ranges::all_of(values, [](const c10::IValue& result) {
          return result.isNone() || result.isTensor() || result.isTensorList();
        })) {
      return std::nullopt;
    }
    for (std::size_t index = 0; index < written.size(); ++index) {
      written_[index].resize_(written[index].sizes());
    }
    for (c10::IValue& result : values) {
      result = map_tensors(result, [&](const at::Tensor& tensor) {
        return empty_like_on(guard_.current_device(), tensor);
      });
    }
    return values;
  }

  static at::Tensor on_meta(const at::Tensor& tensor) {
    return tensor.is_privateuseone()
               ? at::empty_strided(tensor.sizes(), tensor.strides(),
                                   at::TensorOptions(c10::kMeta).dtype(tensor.dtype()))
               : tensor;
  }

  framework::Work queued(const Values& results) const {
    const auto call = std::make_shared<CpuCall>(op_, arguments_, seed_);
    Values places;
    for (const c10::IValue& result : results) {
      places.push_back(
          map_tensors(result, [&](const at::Tensor& tensor) { return call->add_result(tensor); }));
    }
    framework::Work work = call->work();
    work.compute = [call, places] {
      try {
        fill(places, call->run());
      } catch (const c10::Error& error) {
        throw std::runtime_error(error.what_without_backtrace());
      }
      for (std::size_t index = 0; index < call->written().size(); ++index) {
        if (call->has_resized(index)) {
          throw std::runtime_error("its `out` has elements, and the wrong shape");
        }
      }
    };
    return work;
  }

  // The CPU leaves some results out that other devices have, such as an unused workspace.
  static void fill(const Values& places, const Values& results) {
    const c10::InferenceMode no_autograd;
    for (std::size_t index = 0; index < places.size(); ++index) {
      const std::vector<at::Tensor> to = tensors_in(places[index]);
      const std::vector<at::Tensor> from = tensors_in(results[index]);
      for (std::size_t each = 0; each < std::min(to.size(), from.size()); ++each) {
        if (to[each].numel() != 0 && from[each].numel() != 0) {
          to[each].copy_(from[each].reshape(to[each].sizes()));
        }
      }
    }
  }

  const c10::OperatorHandle& op_;
  Values arguments_;
  c10::DeviceGuard guard_;
  aclrtStream stream_ = c10_npu::getCurrentNPUStream();
  std::vector<at::Tensor> written_;
  std::uint64_t seed_ = 0;
};

void fall_back(const c10::OperatorHandle& op, Values* stack) {
  TORCH_CHECK_NOT_IMPLEMENTED(op.hasComputedKernelForDispatchKey(c10::DispatchKey::CPU),
                              op.operator_name(), " has no kernel for an NPU, nor for the CPU");
  if (makes_view(op.schema())) {
    call_cpu_kernel(op, stack);
  } else if (op.schema().name().starts_with("aten::")) {
    run_on_cpu(op, stack);
  } else {
    at::native::cpu_fallback(op, stack);  // On this thread, as its kernel may be in Python.
  }
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<fall_back>());
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  // PyTorch's generic kernels of these only ask for the device's own.
  for (const char* name : {"_convolution", "convolution_backward"}) {
    library.impl(name, torch::CppFunction::makeFromBoxedFunction<run_on_cpu>());
  }
  for (const char* name :
       {"is_set_to", "native_dropout", "set_.source_Storage", "set_.source_Tensor"}) {
    library.impl(name, torch::CppFunction::makeFromBoxedFunction<call_cpu_kernel>());
  }
}

}  // namespace

void run_on_cpu(const c10::OperatorHandle& op, Values* stack) {
  Values results = Invocation(op, torch::jit::pop(*stack, op.schema().arguments().size())).run();
  std::ranges::move(results, std::back_inserter(*stack));
}

}  // namespace shmsim::pytorch
