// torch_npu._native: what the Python packages need beyond PyTorch's own calls and ACL.
#include <pybind11/stl.h>
#include <torch/csrc/Exceptions.h>
#include <torch/csrc/utils/pybind.h>

#include <csignal>

#include "backend/blocks.h"
#include "backend/devices.h"
#include "backend/generator.h"
#include "backend/interpreter.h"
#include "bindings/callers.h"
#include "distributed/hccl_backend.h"
#include "torch_npu/csrc/aten/common/from_blob.h"
#include "torch_npu/csrc/core/npu/NPUFormat.h"

namespace shmsim::pytorch {
namespace {

void without_lock(c10::function_ref<void()> wait) {
  std::optional<py::gil_scoped_release> unlocked;
  if (PyGILState_Check() != 0) {
    unlocked.emplace();
  }
  wait();
}

constexpr Python kPython{find_python_callers, without_lock};

// Python's handler only takes note, for when the main thread is back in Python.
void watch_interrupts() {
  static void (*pythons)(int) = PyOS_getsig(SIGINT);
  PyOS_setsig(SIGINT, [](int signal) {
    pythons(signal);
    framework::interrupt_if_stuck(signal);
  });
}

void bind_process(py::module_& module) {
  module.def("begin", [](std::map<std::string, bool> folders) {
    sort_folders(std::move(folders));
    use_python(&kPython);
  });
  module.def("end", [] {
    stop_using_devices();
    use_python(nullptr);
  });
  module.def("watch_interrupts", watch_interrupts);
  module.def("prepare_to_exit", framework::prepare_to_exit);
  module.def("count_as_rank", framework::count_as_rank);
  module.def("is_in_bad_fork", is_in_bad_fork);
}

void bind_devices(py::module_& module) {
  module.def("device_count", c10_npu::device_count);
  module.def("chosen_device", chosen_device);
  module.def("set_device", c10_npu::set_device);
  module.def("is_open", is_open);
  module.def("synchronize", [](c10::DeviceIndex device) {
    const c10_npu::NPUGuard guard(device);
    c10_npu::npuSynchronizeDevice();
  });
  module.def("stream_handle", [](c10::Stream stream) {
    return reinterpret_cast<std::uintptr_t>(c10_npu::NPUStream(stream).stream());
  });
  module.def("default_generator", default_generator);
  module.def("seed_all_devices", seed_all_devices);

  py::class_<framework::Task>(module, "Task")
      .def_readonly("name", &framework::Task::name)
      .def_readonly("stream", &framework::Task::stream)
      .def_property_readonly("start_us",
                             [](const framework::Task& task) { return task.start.count(); })
      .def_property_readonly("duration_us",
                             [](const framework::Task& task) { return task.duration.count(); });
  module.def("start_recording", framework::start_recording);
  module.def("stop_recording", framework::stop_recording);
}

void bind_memory(py::module_& module) {
  module.def("bytes_at", [](std::uintptr_t address, std::int64_t count, c10::Device device) {
    return at_npu::native::from_blob(reinterpret_cast<void*>(address), count, at::dtype(c10::kByte),
                                     device);
  });
  module.def("get_npu_format", at_npu::native::get_npu_format);
  module.def("npu_format_cast", at_npu::native::npu_format_cast);
  py::class_<GraphMemory, std::shared_ptr<GraphMemory>>(module, "GraphMemory")
      .def_static("begin_capture", GraphMemory::begin_capture)
      .def_static("end_capture", GraphMemory::end_capture);
}

void bind_hccl(py::module_& module) {
  const py::object base = py::module_::import("torch._C._distributed_c10d").attr("Backend");
  py::class_<HcclBackend, c10::intrusive_ptr<HcclBackend>>(module, "ProcessGroupHCCL", base)
      .def(py::init([](c10::intrusive_ptr<c10d::Store> store, std::uint32_t rank,
                       std::uint32_t ranks, std::string name,
                       std::optional<std::uint32_t> window_mib) {
        return c10::make_intrusive<HcclBackend>(
            std::move(store),
            Channel::Plan{std::move(name), rank, ranks,
                          window_mib.value_or(HCCL_COMM_BUFFSIZE_CONFIG_NOT_SET)});
      }))
      .def(
          "get_hccl_comm",
          [](HcclBackend& backend, int) {
            return reinterpret_cast<std::uintptr_t>(backend.communicator());
          },
          py::arg("rankid"))
      .def(
          "get_hccl_comm_name",
          [](HcclBackend& backend, int, bool init_comm) {
            if (init_comm) {
              backend.communicator();
            }
            return backend.communicator_name();
          },
          py::arg("rankid"), py::arg("init_comm") = true);
}

}  // namespace
}  // namespace shmsim::pytorch

PYBIND11_MODULE(_native, module) {
  py::register_local_exception_translator(
      [](std::exception_ptr error) { torch::translate_exception_to_python(error); });
  shmsim::pytorch::bind_process(module);
  shmsim::pytorch::bind_devices(module);
  shmsim::pytorch::bind_memory(module);
  shmsim::pytorch::bind_hccl(module);
}
