#include "bootstrap/secret.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <unistd.h>

#include "bootstrap/error.h"
#include "bootstrap/launch_record.h"

namespace shmsim::bootstrap {
namespace {

class Crypto {
  // Local, so that a program's own copy of OpenSSL stays the one that it calls.
  static void* open() {
    void* library = ::dlopen("libcrypto.so.3", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
      throw Error(Cause::unprotected,
                  fmt::format("a job with a secret needs OpenSSL 3: {}", ::dlerror()));
    }
    return library;
  }

  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(::dlsym(library_, name));
  }

  void* const library_ = open();

 public:
  decltype(HMAC)* const hmac = find<decltype(HMAC)>("HMAC");
  decltype(EVP_sha256)* const sha256 = find<decltype(EVP_sha256)>("EVP_sha256");
  decltype(CRYPTO_memcmp)* const compare = find<decltype(CRYPTO_memcmp)>("CRYPTO_memcmp");
};

const Crypto& crypto() {
  static const Crypto library;
  return library;
}

}  // namespace

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  if (::getentropy(bytes.data(), count) != 0) {
    throw_system_error("draw random bytes");
  }
  return bytes;
}

std::string in_hex(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    text += fmt::format("{:02x}", byte);
  }
  return text;
}

Secret::Secret(std::string key) : key_(std::move(key)) {
  if (*this) {
    prove(Prover::pe, {});  // What can fail does so here, and not on the hub's thread.
  }
}

Secret Secret::from_environment() {
  const std::string key = variable(kSecretVariable);
  if (!key.empty() && key.size() < kSecretBytes) {
    throw Error(Cause::unprotected,
                fmt::format("{} has fewer than {} characters, and could be guessed; {}",
                            kSecretVariable, kSecretBytes, kAskForSecret));
  }
  return Secret(key);
}

std::string Secret::prove(Prover prover, std::string_view challenge) const {
  const std::string text = std::string(1, static_cast<char>(prover)).append(challenge);
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned bytes = 0;
  if (crypto().hmac(crypto().sha256(), key_.data(), static_cast<int>(key_.size()),
                    reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest,
                    &bytes) == nullptr) {
    throw Error(Cause::unprotected, "OpenSSL cannot compute an HMAC-SHA256");
  }
  return {digest, digest + bytes};
}

bool Secret::accepts(Prover prover, std::string_view challenge, std::string_view proof) const {
  const std::string right = prove(prover, challenge);
  return proof.size() == right.size() &&
         crypto().compare(proof.data(), right.data(), right.size()) == 0;
}

}  // namespace shmsim::bootstrap
