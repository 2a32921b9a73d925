// TLS 1.3 for the rendezvous, in which both ends show a certificate.
//
// It lies in a module of its own, bootstrap/tls, so that only a job that asks for it loads OpenSSL.
// A stream there touches no socket: bytes go in and out, and the caller carries them.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bootstrap/secret.h"

namespace shmsim::bootstrap {

// All in PEM.
struct TlsOptions {
  std::vector<std::string> authority_files;
  std::vector<std::string> revocation_files;
  std::string certificate_file;
  std::string key;
  std::string password;  // Of the key, if it has one.
};

class TlsStream {
 public:
  virtual ~TlsStream() = default;

  // What the peer has said in these bytes. Throws std::runtime_error, and the output then tells the
  // peer why.
  virtual std::string decrypt(std::string_view bytes) = 0;
  // The text waits for the end of the handshake.
  virtual void encrypt(std::string_view text) = 0;
  // What the two above have for the peer.
  virtual std::string take_output() = 0;
};

class Tls {
 public:
  enum class Role : bool { client, server };

  virtual ~Tls() = default;
  virtual std::unique_ptr<TlsStream> open(Role role) = 0;  // From any thread.
};

// Throws Cause::unprotected.
std::shared_ptr<Tls> start_tls(const TlsOptions& options);

// TLS starts with a record of its handshake, or an alert; a plain message, with a short length.
bool looks_like_tls(char first_byte);

// What both ends of a connection to the hub need. A job on one host needs none of it.
struct Protection {
  Secret secret = {};
  std::chrono::milliseconds silence =
      {};  // With a secret, a host that is silent for longer is lost.
  std::shared_ptr<Tls> tls = {};
};

}  // namespace shmsim::bootstrap

// The module's one function. Throws std::runtime_error.
extern "C" [[gnu::visibility("default")]] shmsim::bootstrap::Tls* shmsim_new_tls(
    const shmsim::bootstrap::TlsOptions& options);
