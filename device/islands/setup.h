// How a host's first PE talks to the gateway that it has started; see proto/gateway.proto.
#pragma once

#include <google/protobuf/message_lite.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <string>

namespace shmsim {

// The gateway's descriptors.
inline constexpr int kSetupSocket = 0;
inline constexpr int kJobFile = 3;

// These block, and fail if the other side has gone.
inline bool send_message(int socket, const google::protobuf::MessageLite& message) {
  const auto length = static_cast<std::uint32_t>(message.ByteSizeLong());
  std::string bytes(reinterpret_cast<const char*>(&length), sizeof length);
  message.AppendToString(&bytes);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent = TEMP_FAILURE_RETRY(::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) {
      return false;
    }
    rest.remove_prefix(sent);
  }
  return true;
}

inline bool receive_message(int socket, google::protobuf::MessageLite& message) {
  const auto receive = [&](void* into, std::size_t bytes) {
    for (auto* next = static_cast<char*>(into); bytes != 0;) {
      const ssize_t received = TEMP_FAILURE_RETRY(::recv(socket, next, bytes, 0));
      if (received <= 0) {
        return false;
      }
      next += received;
      bytes -= received;
    }
    return true;
  };
  std::uint32_t length = 0;
  if (!receive(&length, sizeof length)) {
    return false;
  }
  std::string bytes(length, '\0');
  return receive(bytes.data(), length) && message.ParseFromString(bytes);
}

}  // namespace shmsim
