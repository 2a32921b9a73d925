// What tells a job's own PEs from everybody else on the network. It never leaves the process: each
// side of a connection answers the other's challenge with an HMAC-SHA256 under it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace shmsim::bootstrap {

inline constexpr const char* kSecretVariable = "SHMSIM_SECRET";
inline constexpr std::size_t kSecretBytes = 16;  // Also of a nonce, and the least in the variable.

// The end of a sentence that tells the user how to give a job a secret.
inline constexpr std::string_view kAskForSecret =
    "set SHMSIM_SECRET to the same random text for every PE, such as that of 'openssl rand -hex "
    "16'";

std::string random_bytes(std::size_t count);
std::string in_hex(std::string_view bytes);

class Secret {
 public:
  enum class Prover : char { pe = 'P', hub = 'H' };

  Secret() = default;  // None, which keeps a job to one host.
  // Loads OpenSSL's libcrypto, which a job without a secret does not need. Throws Error.
  explicit Secret(std::string key);
  // None if the variable is unset or empty. Throws Error if it is too short.
  static Secret from_environment();

  explicit operator bool() const { return !key_.empty(); }

  std::string prove(Prover prover, std::string_view challenge) const;
  bool accepts(Prover prover, std::string_view challenge, std::string_view proof) const;

 private:
  std::string key_;
};

}  // namespace shmsim::bootstrap
