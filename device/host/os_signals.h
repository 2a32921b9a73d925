// Signals: a crash in a kernel or a host's touch of device memory becomes a finding, and Ctrl-C
// shows where the job stands. Any other goes where it would have gone.
#pragma once

namespace shmsim {

void catch_signals();

// A core's stack may be what has overflowed, so the handler needs one of its own.
void catch_faults_on_this_thread();

}  // namespace shmsim
