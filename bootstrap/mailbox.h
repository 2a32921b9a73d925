// Passing an open file from one process to another, over a Unix socket with no name on any disk.
//
// The sender pushes, so there is nothing that a stranger could ask. Each side has the kernel vouch
// for the other's process and user. Neither side blocks: the receiver is told when to look.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

#include "bootstrap/descriptor.h"
#include "bootstrap/guest.h"

namespace shmsim::bootstrap {

class Mailbox {
 public:
  Mailbox();

  std::string name() const;

  // The file that this process of our user has delivered. Throws Error if there is none.
  Descriptor collect(pid_t sender);

  // For an owner that keeps its callers. They are of our user, and their sockets do not block.
  struct Caller {
    Descriptor socket;
    pid_t process;
  };
  std::optional<Caller> accept();
  int descriptor() const { return listener_.get(); }  // Readable while one waits.

 private:
  Descriptor listener_;
  ClosedInChildren closed_in_children_{listener_.get()};
};

// A connection that hangs up when the mailbox is gone, unless its owner has collected since. Empty
// on failure, and errno is then ECONNREFUSED if this process of our user has no such mailbox.
Descriptor call(std::string_view mailbox, pid_t owner);

// False, with nothing sent, unless the mailbox belongs to this process of our user.
bool deliver(int file, std::string_view mailbox, pid_t owner);

}  // namespace shmsim::bootstrap
