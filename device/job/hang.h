// Collects the picture of where every PE and core of a job stands, and stops the job with it.
#pragma once

#include <vector>

#include "device/job/picture.h"
#include "device/order/part.h"

namespace shmsim {

class Hangs : public Part<Hangs> {
 public:
  explicit Hangs(void (*record_waiters)(Picture&)) : record_waiters_(record_waiters) {}

  // These return only if another PE is already drawing the picture with which the job ends.
  void stop_on_deadlock();
  void stop_on_timeout();
  void stop_on_signal(int signal);

  void warn_of_stall();

  // Describes this PE's waiters, if the one that draws has asked.
  void answer_request();

 private:
  std::vector<WaiterGroup> draw();
  [[noreturn]] void stop_with_picture(int status, const std::string& why);

  void (*record_waiters_)(Picture&);
};

}  // namespace shmsim
