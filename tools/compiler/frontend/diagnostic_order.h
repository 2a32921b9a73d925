// The passes of a file run side by side, but their diagnostics read as if they ran one after
// another, and one that several passes raise is printed once.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <llvm/ADT/StringSet.h>

#include <condition_variable>
#include <memory>
#include <mutex>

namespace shmsim::compiler {

class DiagnosticOrder {
 public:
  // Where a device pass stands. It leads once the passes before it are over, and only then prints.
  enum class Turn { behind, leading, abandoned };

  // Goes in front of the host's printer, through which all passes print.
  std::unique_ptr<clang::DiagnosticConsumer> without_repeats(
      std::unique_ptr<clang::DiagnosticConsumer> printer);

  // For a device pass. A diagnostic holds it up until another pass has printed the same, or until
  // `turn`, which only set() may change, has come.
  std::unique_ptr<clang::DiagnosticConsumer> in_turn(const Turn& turn,
                                                     clang::DiagnosticConsumer& host);
  void set(Turn& turn, Turn value);
  bool is_abandoned(const Turn& turn);

 private:
  class RepeatFilter;
  class TurnTaker;

  std::mutex mutex_;
  std::condition_variable changed_;
  llvm::StringSet<> printed_;
};

}  // namespace shmsim::compiler
