#include "bindings/callers.h"

#include <pybind11/pybind11.h>

#include <optional>
#include <ranges>
#include <vector>

namespace shmsim::pytorch {
namespace {

namespace py = pybind11;

// Under Python's lock. Sites last as long as the process, and so does the code that they name.
class Lines {
 public:
  static Lines& only() {
    static Lines& lines = *new Lines;
    return lines;
  }

  const abi::CallChain* chain_from(PyFrameObject* innermost) {
    std::vector<const abi::SourceSite*> sites;
    for (auto frame = steal(innermost); frame; frame = steal(PyFrame_GetBack(as_frame(frame)))) {
      if (const abi::SourceSite* site = site_of(as_frame(frame))) {
        sites.push_back(site);
      }
    }
    const abi::CallChain* chain = nullptr;
    for (const abi::SourceSite* site : std::views::reverse(sites)) {
      chain = &chains_.try_emplace({site, chain}, abi::CallChain{site, chain}).first->second;
    }
    return chain;
  }

  std::map<std::string, bool> folders;

 private:
  struct Place {
    py::object code;
    std::string file;
    std::string function;
    std::optional<abi::SourceSite> site = std::nullopt;
  };

  template <typename Object>
  static py::object steal(Object* object) {
    return py::reinterpret_steal<py::object>(reinterpret_cast<PyObject*>(object));
  }
  static PyFrameObject* as_frame(const py::object& frame) {
    return reinterpret_cast<PyFrameObject*>(frame.ptr());
  }

  bool is_users(const std::string& file) const {
    bool verdict = true;
    for (const auto& [folder, is_users] : folders) {  // A folder comes before those in it.
      verdict = file.starts_with(folder) ? is_users : verdict;
    }
    return verdict;
  }

  const abi::SourceSite* site_of(PyFrameObject* frame) {
    PyCodeObject* code = PyFrame_GetCode(frame);
    py::object owner = steal(code);
    const int offset = PyFrame_GetLasti(frame);
    auto found = places_.find({code, offset});
    if (found == places_.end()) {
      Place fresh{std::move(owner), py::bytes(steal(PyUnicode_EncodeFSDefault(code->co_filename))),
                  py::bytes(steal(PyUnicode_EncodeFSDefault(code->co_qualname)))};
      found = places_.emplace(std::pair(code, offset), std::move(fresh)).first;
      Place& place = found->second;
      int line = 0;
      int column = 0;
      int end = 0;
      PyCode_Addr2Location(code, offset, &line, &column, &end, &end);
      if (is_users(place.file) && line > 0) {
        place.site = {place.file.c_str(), place.function.c_str(), nullptr,
                      static_cast<std::uint32_t>(line), static_cast<std::uint32_t>(column + 1)};
      }
    }
    return found->second.site ? &*found->second.site : nullptr;
  }

  std::map<std::pair<PyCodeObject*, int>, Place> places_;
  std::map<std::pair<const abi::SourceSite*, const abi::CallChain*>, abi::CallChain> chains_;
};

}  // namespace

void sort_folders(std::map<std::string, bool> is_users) {
  Lines::only().folders = std::move(is_users);
}

const abi::CallChain* find_python_callers() {
  if (PyGILState_GetThisThreadState() == nullptr) {
    return nullptr;
  }
  const py::gil_scoped_acquire lock;
  const py::error_scope keep_pending_error;
  return Lines::only().chain_from(PyThreadState_GetFrame(PyThreadState_Get()));
}

}  // namespace shmsim::pytorch
