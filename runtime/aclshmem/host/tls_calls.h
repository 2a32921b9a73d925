// What the program has said about TLS.
#pragma once

#include <functional>

#include "bootstrap/tls.h"

namespace shmsim::shmem {

// Empty unless the program wants TLS. The function reads the files and decrypts the password, which
// a job on one host does not need, and throws bootstrap::Error.
std::function<bootstrap::TlsOptions()> asked_tls();

}  // namespace shmsim::shmem
