// A PE's connection to the hub. Calls block, and throw Error.
#pragma once

#include <chrono>
#include <memory>

#include "bootstrap/endpoint.h"
#include "bootstrap/tls.h"
#include "proto/rendezvous.pb.h"

namespace shmsim::bootstrap {

class Link {
 public:
  Link(const Endpoint& hub, const Protection& protection);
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
