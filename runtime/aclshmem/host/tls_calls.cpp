#include "runtime/aclshmem/host/tls_calls.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "bootstrap/error.h"
#include "host/init/shmem_host_init.h"

namespace shmsim::shmem {
namespace {

// The vendor documents TLS as on by default, yet its library meets in the clear, and programs that
// call neither setter run there. So it is on from the first call that does not turn it off.
struct TlsRequest {
  std::optional<bool> enabled;
  std::string info;
  std::string key;
  std::string password;
  aclshmem_decrypt_handler decrypt = nullptr;
};

TlsRequest& tls_request() {
  static TlsRequest request;
  return request;
}

[[noreturn]] void refuse_tls(const std::string& why) {
  throw bootstrap::Error(bootstrap::Cause::unprotected, "TLS is asked for, but " + why);
}

// A length may count the final zero.
std::string counted_text(const char* text, std::uint32_t length) {
  return text != nullptr ? std::string(text, ::strnlen(text, length)) : "";
}

// Without the blanks around them, and without the empty ones.
std::vector<std::string> parts_of(const std::string& text, char separator) {
  constexpr const char* kBlanks = " \t\r\n";
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    part.erase(part.find_last_not_of(kBlanks) + 1).erase(0, part.find_first_not_of(kBlanks));
    if (!part.empty()) {
      parts.push_back(part);
    }
  }
  return parts;
}

// "name: value; name: value". packagePath is where the vendor's library finds OpenSSL.
std::map<std::string, std::string> read_tls_info(const std::string& info) {
  std::map<std::string, std::string> values;
  for (const char* name : {"tlsCaPath", "tlsCaFile", "tlsCert", "tlsCrlPath", "tlsCrlFile", "tlsPk",
                           "tlsPkPwd", "packagePath"}) {
    values[name];
  }
  for (const std::string& item : parts_of(info, ';')) {
    const std::vector<std::string> pair = parts_of(item, ':');
    if (pair.empty() || pair.size() > 2 || !values.contains(pair[0])) {
      refuse_tls(fmt::format("'{}' in tls_info is no setting such as 'tlsCert: FILE'", item));
    }
    values[pair[0]] = pair.size() == 2 ? pair[1] : "";
  }
  return values;
}

std::vector<std::string> files_in(const std::filesystem::path& folder, const std::string& names) {
  std::vector<std::string> files = parts_of(names, ',');
  for (std::string& file : files) {
    file = folder / file;
  }
  return files;
}

std::string tls_file(const std::string& path) {
  const std::ifstream file(path);
  if (!file) {
    refuse_tls(fmt::format("'{}' cannot be read: {}", path, std::strerror(errno)));
  }
  return (std::ostringstream() << file.rdbuf()).str();
}

std::string plain_password(const TlsRequest& request, const std::string& file) {
  std::string stored = request.password;
  if (stored.empty() && !file.empty()) {
    stored = tls_file(file);
    stored.erase(stored.find_last_not_of("\r\n") + 1);
  }
  if (request.decrypt == nullptr || stored.empty()) {
    return stored;
  }
  constexpr std::size_t kLongestPassword = 1024;  // As OpenSSL has it.
  std::string plain(stored.size() + kLongestPassword, '\0');
  std::size_t length = plain.size();
  if (const int status = request.decrypt(stored.data(), stored.size(), plain.data(), length)) {
    refuse_tls(fmt::format("the handler that decrypts the key's password returns {}", status));
  }
  return counted_text(plain.data(), std::min(length, plain.size()));
}

bootstrap::TlsOptions tls_options(const TlsRequest& request) {
  std::map<std::string, std::string> info = read_tls_info(request.info);
  for (const char* needed : {"tlsCert", "tlsCaFile"}) {
    if (info[needed].empty()) {
      refuse_tls(fmt::format("the tls_info of aclshmemx_set_conf_store_tls has no {}", needed));
    }
  }
  if (request.key.empty() && info["tlsPk"].empty()) {
    refuse_tls("neither tlsPk nor aclshmemx_set_config_store_tls_key gives a private key");
  }
  return {files_in(info["tlsCaPath"], info["tlsCaFile"]),
          files_in(info["tlsCrlPath"], info["tlsCrlFile"]), info["tlsCert"],
          request.key.empty() ? tls_file(info["tlsPk"]) : request.key,
          plain_password(request, info["tlsPkPwd"])};
}

}  // namespace

std::function<bootstrap::TlsOptions()> asked_tls() {
  if (!tls_request().enabled.value_or(false)) {
    return {};
  }
  return [request = tls_request()] { return tls_options(request); };
}

}  // namespace shmsim::shmem

using namespace shmsim::shmem;

int32_t aclshmemx_set_conf_store_tls(bool enable, const char* tls_info, uint32_t tls_info_length) {
  tls_request().enabled = enable;
  tls_request().info = enable ? counted_text(tls_info, tls_info_length) : "";
  return ACLSHMEM_SUCCESS;
}

int32_t aclshmemx_set_config_store_tls_key(const char* key, uint32_t key_length,
                                           const char* password, uint32_t password_length,
                                           aclshmem_decrypt_handler decrypt) {
  TlsRequest& request = tls_request();
  request.enabled = request.enabled.value_or(true);
  request.key = counted_text(key, key_length);
  // A cipher text may hold any byte.
  request.password = decrypt != nullptr && password != nullptr
                         ? std::string(password, password_length)
                         : counted_text(password, password_length);
  request.decrypt = decrypt;
  return ACLSHMEM_SUCCESS;
}
