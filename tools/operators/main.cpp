// What the CMake functions for operator projects run. It loads a library of the project's, whose
// operators then register themselves.
//
//   operator-tool declare LIBRARY FOLDER PREFIX   writes the aclnn calls of its definitions
//   operator-tool check LIBRARY SYMBOL            compiles a variant of each kernel of a package
#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "device/acl/call.h"
#include "runtime/operators/types.h"
#include "runtime/operators/variant.h"
#include "tools/operators/declarations.h"

namespace shmsim::operators {
namespace {

namespace fs = std::filesystem;

void write_if_different(const fs::path& path, const std::string& text) {
  std::ostringstream old;
  old << std::ifstream(path).rdbuf();
  if (old.str() != text && !(std::ofstream(path) << text << std::flush)) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

void declare(const fs::path& folder, const std::string& prefix) {
  if (defined_operators().empty()) {
    throw std::runtime_error("no source defines an operator with OP_ADD");
  }
  fs::create_directories(folder);
  for (const Operator* op : defined_operators()) {
    const CallFiles files = call_files_for(*op, prefix);
    write_if_different(folder / (files.stem + ".h"), files.header);
    write_if_different(folder / (files.stem + ".cpp"), files.source);
  }
}

// An operator that needs what shmsim lacks fails when it is called, so that the others can be used.
bool check(const Package& package) {
  bool is_right = true;
  for (const Operator* op : defined_operators()) {
    const auto soc = std::ranges::find_if(package.socs, [&](const char* one) {
      return configuration_for(*op, simulated_soc(one)).has_value();
    });
    try {
      if (soc != package.socs.end()) {
        Variant::first(package, *op, simulated_soc(*soc)).check_syntax();
      }
    } catch (const acl::Failure& failure) {
      const bool is_lack = failure.why.find("shmsim lacks") != std::string::npos;
      fmt::print(stderr, "{}: {}\n", is_lack ? "warning: calls will fail, as" : "error",
                 failure.why);
      is_right &= is_lack;
    }
  }
  return is_right;
}

int run(const std::vector<std::string>& words) {
  void* library = ::dlopen(words.at(1).c_str(), RTLD_LAZY);
  if (library == nullptr) {
    throw std::runtime_error(::dlerror());
  }
  if (words.front() == "declare") {
    declare(words.at(2), words.at(3));
    return 0;
  }
  const auto* package = static_cast<const Package* const*>(::dlsym(library, words.at(2).c_str()));
  return check(**package) ? 0 : 1;
}

}  // namespace
}  // namespace shmsim::operators

int main(int count, char** values) try {
  return shmsim::operators::run({values + 1, values + count});
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
