#include "bootstrap/framing.h"

#include <arpa/inet.h>

namespace shmsim::bootstrap {

std::string frame(std::string_view message) {
  const std::uint32_t length = htonl(static_cast<std::uint32_t>(message.size()));
  return std::string(reinterpret_cast<const char*>(&length), sizeof length).append(message);
}

std::optional<std::string> FrameReader::next() {
  std::uint32_t length = 0;
  if (unread_.copy(reinterpret_cast<char*>(&length), sizeof length) < sizeof length) {
    return std::nullopt;
  }
  length = ntohl(length);
  if (length > most_bytes_) {
    throw TooLong();
  }
  if (unread_.size() - sizeof length < length) {
    return std::nullopt;
  }
  std::string message = unread_.substr(sizeof length, length);
  unread_.erase(0, sizeof length + length);
  return message;
}

}  // namespace shmsim::bootstrap
