// Asio's TLS, over bytes in memory.
#include <fmt/core.h>

#include <array>
#include <asio/io_context.hpp>
#include <asio/ssl.hpp>
#include <asio/write.hpp>
#include <utility>

#include "bootstrap/tls.h"

namespace shmsim::bootstrap {
namespace {

// What a TLS stream takes for its socket. It never blocks, so each call on that stream can be made
// again once more bytes have come.
struct MemorySocket {
  using lowest_layer_type = MemorySocket;
  using executor_type = asio::io_context::executor_type;

  explicit MemorySocket(asio::io_context& context) : executor(context.get_executor()) {}

  MemorySocket& lowest_layer() { return *this; }
  executor_type get_executor() const { return executor; }

  std::size_t read_some(asio::mutable_buffer into, std::error_code& error) {
    const std::size_t bytes = asio::buffer_copy(into, asio::buffer(input));
    input.erase(0, bytes);
    error = bytes == 0 ? asio::error::would_block : std::error_code();
    return bytes;
  }

  std::size_t write_some(asio::const_buffer from, std::error_code& error) {
    output.append(static_cast<const char*>(from.data()), from.size());
    error = {};
    return from.size();
  }

  executor_type executor;
  std::string input;
  std::string output;
};

class AsioStream final : public TlsStream {
 public:
  AsioStream(asio::io_context& io, asio::ssl::context& context, Tls::Role role)
      : stream_(io, context), role_(role == Tls::Role::server ? stream_.server : stream_.client) {}

  std::string decrypt(std::string_view bytes) override {
    stream_.next_layer().input.append(bytes);
    std::string text;
    std::error_code error = shake_hands_and_send();
    for (std::array<char, 4096> piece; !error;) {
      text.append(piece.data(), stream_.read_some(asio::buffer(piece), error));
    }
    if (error != asio::error::would_block) {
      const long verdict = ::SSL_get_verify_result(stream_.native_handle());
      throw std::runtime_error(verdict != X509_V_OK
                                   ? fmt::format("its certificate is refused: {}",
                                                 ::X509_verify_cert_error_string(verdict))
                                   : error.message());
    }
    return text;
  }

  void encrypt(std::string_view text) override {
    unsent_.append(text);
    shake_hands_and_send();
  }

  std::string take_output() override { return std::exchange(stream_.next_layer().output, {}); }

 private:
  std::error_code shake_hands_and_send() {
    std::error_code error;
    if (!is_open_) {
      stream_.handshake(role_, error);
      is_open_ = !error;
    }
    if (is_open_) {
      asio::write(stream_, asio::buffer(std::exchange(unsent_, {})), error);
    }
    return error;
  }

  asio::ssl::stream<MemorySocket> stream_;
  const asio::ssl::stream_base::handshake_type role_;
  bool is_open_ = false;
  std::string unsent_;
};

// Any certificate of the authorities will do, whatever host it names: the PEs of a job commonly
// share one, and it is the secret that tells them from other jobs'.
class AsioTls final : public Tls {
 public:
  explicit AsioTls(const TlsOptions& options) {
    context_.set_verify_mode(asio::ssl::verify_peer | asio::ssl::verify_fail_if_no_peer_cert);
    ::SSL_CTX_set_num_tickets(context_.native_handle(), 0);
    std::error_code error;
    const auto check = [&](std::string_view what) {
      if (error) {
        throw std::runtime_error(fmt::format("{} cannot be used: {}", what, error.message()));
      }
    };
    for (const auto* files : {&options.authority_files, &options.revocation_files}) {
      for (const std::string& file : *files) {
        context_.load_verify_file(file, error);
        check(fmt::format("'{}'", file));
      }
    }
    if (!options.revocation_files.empty()) {
      ::X509_STORE_set_flags(::SSL_CTX_get_cert_store(context_.native_handle()),
                             X509_V_FLAG_CRL_CHECK);
    }
    context_.use_certificate_chain_file(options.certificate_file, error);
    check(fmt::format("the certificate '{}'", options.certificate_file));
    context_.set_password_callback(
        [password = options.password](std::size_t, auto) { return password; });
    context_.use_private_key(asio::buffer(options.key), asio::ssl::context::pem, error);
    check("the private key, with its password,");
    if (::SSL_CTX_check_private_key(context_.native_handle()) != 1) {
      throw std::runtime_error("the private key is not that of the certificate");
    }
  }

  std::unique_ptr<TlsStream> open(Role role) override {
    return std::make_unique<AsioStream>(io_, context_, role);
  }

 private:
  asio::io_context io_;  // Never runs.
  asio::ssl::context context_{asio::ssl::context::tlsv13};
};

}  // namespace
}  // namespace shmsim::bootstrap

shmsim::bootstrap::Tls* shmsim_new_tls(const shmsim::bootstrap::TlsOptions& options) {
  return new shmsim::bootstrap::AsioTls(options);
}
