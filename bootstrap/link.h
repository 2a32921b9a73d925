// A PE's connection to the hub. Calls block, and throw Error.
#pragma once

#include <chrono>
#include <memory>

#include "bootstrap/endpoint.h"
#include "bootstrap/secret.h"
#include "proto/rendezvous.pb.h"

namespace shmsim::bootstrap {

class Link {
 public:
  // With a secret, the connection also breaks once the hub's host has been silent for this long.
  Link(const Endpoint& hub, const Secret& secret, std::chrono::milliseconds silence);
  ~Link();

  // Calls until PE 0 listens, and returns once every PE has come.
  rendezvous::Welcome join(const rendezvous::Hello& hello, std::chrono::milliseconds limit);

  rendezvous::Gathered exchange(const rendezvous::Contribution& contribution,
                                std::chrono::milliseconds limit);

  std::string own_ip() const;

 private:
  class Client;
  std::unique_ptr<Client> client_;
};

}  // namespace shmsim::bootstrap
