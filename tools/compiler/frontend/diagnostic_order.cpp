#include "tools/compiler/frontend/diagnostic_order.h"

namespace shmsim::compiler {
namespace {

using Level = clang::DiagnosticsEngine::Level;

llvm::SmallString<256> key_of(const clang::Diagnostic& diagnostic) {
  llvm::SmallString<256> key;
  diagnostic.FormatDiagnostic(key);
  if (diagnostic.getLocation().isValid()) {
    key += diagnostic.getLocation().printToString(diagnostic.getSourceManager());
  }
  return key;
}

}  // namespace

class DiagnosticOrder::RepeatFilter : public clang::DiagnosticConsumer {
 public:
  RepeatFilter(DiagnosticOrder& order, std::unique_ptr<clang::DiagnosticConsumer> printer)
      : order_(order), printer_(std::move(printer)) {}

  void HandleDiagnostic(Level level, const clang::Diagnostic& diagnostic) override {
    if (level != Level::Note) {
      const std::lock_guard lock(order_.mutex_);
      repeated_ = !order_.printed_.insert(key_of(diagnostic)).second;
      order_.changed_.notify_all();
    }
    if (!repeated_) {
      DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
      printer_->HandleDiagnostic(level, diagnostic);
    }
  }
  void EndSourceFile() override { printer_->EndSourceFile(); }
  void finish() override { printer_->finish(); }

 private:
  DiagnosticOrder& order_;
  std::unique_ptr<clang::DiagnosticConsumer> printer_;
  bool repeated_ = false;
};

class DiagnosticOrder::TurnTaker : public clang::DiagnosticConsumer {
 public:
  TurnTaker(DiagnosticOrder& order, const Turn& turn, clang::DiagnosticConsumer& host)
      : order_(order), turn_(turn), host_(host) {}

  void HandleDiagnostic(Level level, const clang::Diagnostic& diagnostic) override {
    if (level != Level::Note) {
      const llvm::SmallString<256> key = key_of(diagnostic);
      std::unique_lock lock(order_.mutex_);
      order_.changed_.wait(lock,
                           [&] { return turn_ != Turn::behind || order_.printed_.contains(key); });
      passes_ = turn_ == Turn::leading;
    }
    if (passes_) {
      host_.HandleDiagnostic(level, diagnostic);
    }
  }

 private:
  DiagnosticOrder& order_;
  const Turn& turn_;
  clang::DiagnosticConsumer& host_;
  bool passes_ = false;  // Notes share the fate of what they explain.
};

std::unique_ptr<clang::DiagnosticConsumer> DiagnosticOrder::without_repeats(
    std::unique_ptr<clang::DiagnosticConsumer> printer) {
  return std::make_unique<RepeatFilter>(*this, std::move(printer));
}

std::unique_ptr<clang::DiagnosticConsumer> DiagnosticOrder::in_turn(
    const Turn& turn, clang::DiagnosticConsumer& host) {
  return std::make_unique<TurnTaker>(*this, turn, host);
}

void DiagnosticOrder::set(Turn& turn, Turn value) {
  const std::lock_guard lock(mutex_);
  turn = value;
  changed_.notify_all();
}

bool DiagnosticOrder::is_abandoned(const Turn& turn) {
  const std::lock_guard lock(mutex_);
  return turn == Turn::abandoned;
}

}  // namespace shmsim::compiler
