// The text of the lines that ran. A line whose text is in doubt is not quoted.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

class Quotes {
 public:
  explicit Quotes(const Trace& trace) : trace_(trace) {}

  // No lines if it has been touched since the trace was written.
  const std::vector<std::string>& untouched_file(const std::string& path);

  // Without the blanks around it. Where the trace keeps no text, it comes from a source file that
  // has not been touched since the trace was written.
  std::string of(const Label& label);
  std::string of(const Remark& remark);

 private:
  std::string from_file(const SourceLocation& where);

  const Trace& trace_;
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace shmsim::report_tool
