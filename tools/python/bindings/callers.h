// The Python lines of the calling thread, as a chain of calls.
#pragma once

#include <map>
#include <string>

#include "shmsim/abi.h"

namespace shmsim::pytorch {

// By folder, whether its files are the user's. The longest that holds a file decides for it.
void sort_folders(std::map<std::string, bool> is_users);

const abi::CallChain* find_python_callers();

}  // namespace shmsim::pytorch
