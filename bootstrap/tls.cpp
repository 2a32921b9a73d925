#include "bootstrap/tls.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "bootstrap/error.h"
#include "device/base/installed_prefix.h"

namespace shmsim::bootstrap {

std::shared_ptr<Tls> start_tls(const TlsOptions& options) try {
  const std::filesystem::path path = installed_prefix() / "lib/shmsim/libshmsim-tls.so";
  void* module = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (module == nullptr) {
    throw std::runtime_error(::dlerror());
  }
  return std::shared_ptr<Tls>(
      reinterpret_cast<decltype(&shmsim_new_tls)>(::dlsym(module, "shmsim_new_tls"))(options));
} catch (const std::runtime_error& error) {
  throw Error(Cause::unprotected, fmt::format("TLS is asked for, but {}", error.what()));
}

bool looks_like_tls(char first_byte) {
  constexpr char kAlert = 21;
  constexpr char kHandshake = 22;
  return first_byte == kAlert || first_byte == kHandshake;
}

}  // namespace shmsim::bootstrap
