// Passes one stream of one PE on in whole lines, so that those of different PEs never mix.
#pragma once

#include <string>
#include <string_view>

#include "bootstrap/descriptor.h"

namespace shmsim::launcher {

class LineRelay {
 public:
  // `source` does not block. Each line is written after the tag.
  LineRelay(bootstrap::Descriptor source, int target, std::string tag);

  int source() const { return source_.get(); }  // Negative after the end of the stream.

  // Passes on the lines that have come. Throws if the target cannot be written.
  void pump();

  // Passes on all that has come, ending an unfinished line, and takes no more.
  void finish();

 private:
  void pass_on_lines();
  void write(std::string_view text) const;

  bootstrap::Descriptor source_;
  int target_;
  std::string tag_;
  std::string unfinished_;
};

}  // namespace shmsim::launcher
