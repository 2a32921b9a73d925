#pragma once

#include <dlfcn.h>

#include <filesystem>

namespace shmsim {

// The tree that libshmsim stands in.
inline std::filesystem::path installed_prefix() {
  Dl_info library{};
  ::dladdr(reinterpret_cast<void*>(&installed_prefix), &library);
  return std::filesystem::canonical(library.dli_fname).parent_path().parent_path();
}

}  // namespace shmsim
