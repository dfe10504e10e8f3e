// The protocol by which jcmd, jstack, jmap, jinfo and agents reach a running VM.
//
// A client makes a file .attach_pid<pid> and sends SIGQUIT. The VM then listens on the socket /tmp/.java_pid<pid>, and
// serves one request for each connection.
#pragma once

#include "runtime/base/Result.h"

namespace jaot::attach {

/// Whether the process's own user has made that file, and attaching is allowed.
bool isAskedFor();
/// Starts the listener, unless its socket is in place already.
Result<> listen();

} // namespace jaot::attach
