#include "runtime/tools/commands/Attach.h"

#include "runtime/base/Options.h"
#include "runtime/base/Writing.h"
#include "runtime/java/Exceptions.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/threads/ToolEvents.h"
#include "runtime/tools/agents/Agents.h"
#include "runtime/tools/commands/Commands.h"
#include "runtime/tools/state/Flags.h"
#include "runtime/tools/state/HeapDump.h"
#include "runtime/tools/state/Library.h"
#include "runtime/tools/state/ThreadDump.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace jaot::attach {
namespace {

constexpr int kFailed = -1, kWrongVersion = 101;
/// The version, the operation and its three arguments, each ended by a zero.
constexpr size_t kRequestParts = 5;
/// Both are estimates: far more than a command line needs, and long enough for a client on a busy machine.
constexpr size_t kLongestRequest = 256 * kKiB;
constexpr timeval kPatience{.tv_sec = 10};

std::atomic<int> listener = -1;

std::string socketPath() { return concat("/tmp/.java_pid", getpid()); }

const ToolHook removeSocket{ToolEvent::VmEnding, [](const ToolEventDetails&) {
                              if (listener >= 0) unlink(socketPath().c_str());
                            }};

struct Reply {
  std::string text;
  int status = 0;
};

Reply refusal(std::string_view reason) { return {concat(printableLine(reason), '\n'), kFailed}; }
Reply replyWith(Result<std::string> output) {
  return output.ok() ? Reply{output.take()} : refusal(takeExceptionText());
}

Reply runCommands(const std::string& lines) {
  Reply reply;
  for (const std::string& line : splitAt(lines, '\n')) {
    if (line == "stop") break;
    if (line.find_first_not_of(' ') == line.npos || line.starts_with('#')) continue;
    Result<std::string> output = commands::execute(line, /*isRemote=*/false);
    if (!output.ok()) return {concat(reply.text, printable(takeExceptionText()), '\n')};
    reply.text += *output;
  }
  return reply;
}

Reply dumpHeapTo(const std::string& path, const std::string& which, const std::string& level) {
  HeapDumpRequest request{path, /*isLiveOnly=*/which != "-all"};
  if (path.empty()) return refusal("No dump file specified");
  if (!level.empty() && (!parseNumber(level, request.gzipLevel) || request.gzipLevel > 9))
    return refusal("Compression level out of range (0-9): " + level);
  Reply reply;
  dumpHeapAndReport(request, [&](const std::string& line) { reply.text += line; });
  return reply;
}

Reply inspectHeap(const std::string& which, const std::string& path) {
  std::string table = classHistogram(/*isLiveOnly=*/which != "-all");
  if (path.empty()) return {table};
  int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
  bool isWritten = file >= 0 && writeAll(file, table);
  Reply reply = isWritten ? Reply{concat("Heap inspection file created: ", printableLine(path), '\n')}
                          : refusal(concat("Unable to create ", path, ": ", std::strerror(errno)));
  if (file >= 0) close(file);
  return reply;
}

Reply loadAgent(const std::string& library, const std::string& isPath, const std::string& options) {
  Result<int> status = agents::attach({library, isPath == "true", options});
  return status.ok() ? Reply{concat("return code: ", *status, '\n')} : refusal(takeExceptionText());
}

Reply perform(const Words& request) {
  const std::string &operation = request[1], &first = request[2], &second = request[3], &third = request[4];
  if (request[0] != "1") return {"", kWrongVersion};
  if (operation == "jcmd") return runCommands(first);
  if (operation == "threaddump") return {dumpThreads(first.find('l') != first.npos)};
  if (operation == "datadump") return writeAll(STDOUT_FILENO, dumpThreads(/*withSynchronizers=*/false)), Reply{};
  if (operation == "dumpheap") return dumpHeapTo(first, second, third);
  if (operation == "inspectheap") return inspectHeap(first, second);
  if (operation == "load") return loadAgent(first, second, third);
  if (operation == "properties" || operation == "agentProperties")
    return replyWith(commands::serializedProperties(operation != "properties"));
  if (operation != "printflag" && operation != "setflag")
    return refusal(concat("Operation ", operation, " not recognized!"));
  const Flag* flag = findFlag(first);
  if (!flag) return {concat("no such flag '", printableLine(first), "'\n"), operation == "setflag" ? kFailed : 0};
  if (operation == "printflag") return {printableLine(flag->asOption()) + '\n'};
  Checked<> changed = flag->changeTo(second);
  return changed.ok() ? Reply{} : refusal(changed.error().message);
}

bool isOwnUser(uid_t user) { return user == geteuid() || user == 0; }

/// Empty if the client is another user, or sends no whole request.
Words receive(int client) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || !isOwnUser(peer.uid)) return {};
  for (int option : {SO_RCVTIMEO, SO_SNDTIMEO}) setsockopt(client, SOL_SOCKET, option, &kPatience, sizeof kPatience);
  std::string request;
  // Another version has other parts, and is answered at once.
  auto isComplete = [&] {
    size_t parts = std::ranges::count(request, '\0');
    return parts >= kRequestParts || (parts > 0 && std::strcmp(request.c_str(), "1") != 0);
  };
  while (!isComplete()) {
    char part[4 * kKiB];
    ssize_t count = TEMP_FAILURE_RETRY(read(client, part, sizeof part));
    if (count <= 0 || request.size() > kLongestRequest) return {};
    request.append(part, count);
  }
  Words parts = splitAt(request, '\0');
  parts.resize(kRequestParts);
  return parts;
}

void serve(int server) {
  Thread& self = Thread::current();
  while (listener == server) {
    int client = -1;
    Words request;
    self.blocking([&] {
      client = accept4(server, nullptr, nullptr, SOCK_CLOEXEC);
      // Waiting may bring a free descriptor.
      constexpr unsigned kRetryMicroseconds = 100'000;
      client < 0 ? void(usleep(kRetryMicroseconds)) : void(request = receive(client));
    });
    if (client < 0) continue;
    if (!request.empty()) {
      Reply reply = perform(request);
      self.blocking([&] { writeAll(client, concat(reply.status, '\n', reply.text)); });
    }
    close(client);
  }
  close(server);
}

/// It gets its name only once it is private and listening. -1 on failure, with errno set.
int openSocket() {
  std::string draft = socketPath() + ".tmp";
  sockaddr_un address{.sun_family = AF_UNIX};
  draft.copy(address.sun_path, sizeof address.sun_path - 1);
  int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (server < 0) return -1;
  unlink(draft.c_str());
  constexpr int kBacklog = 5;
  if (bind(server, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      chmod(draft.c_str(), S_IRUSR | S_IWUSR) == 0 && chown(draft.c_str(), geteuid(), getegid()) == 0 &&
      ::listen(server, kBacklog) == 0 && rename(draft.c_str(), socketPath().c_str()) == 0)
    return server;
  int error = errno;
  close(server);
  unlink(draft.c_str());
  errno = error;
  return -1;
}

} // namespace

bool isAskedFor() {
  return vmOptions.allowsAttaching && std::ranges::any_of(std::array{"", "/tmp/"}, [](const char* folder) {
           struct stat trigger{};
           return stat(concat(folder, ".attach_pid", getpid()).c_str(), &trigger) == 0 && isOwnUser(trigger.st_uid);
         });
}

Result<> listen() {
  if (listener >= 0 && access(socketPath().c_str(), F_OK) == 0) return {};
  int server = openSocket();
  if (server < 0)
    return throwNew("java/io/IOException", concat("cannot listen on ", socketPath(), ": ", std::strerror(errno)));
  // Something has cleaned /tmp of the earlier socket. This ends its thread.
  if (int earlier = listener.exchange(server); earlier >= 0) shutdown(earlier, SHUT_RDWR);
  if (threads::startService("Attach Listener", [=] { serve(server); }).ok()) return {};
  listener = -1;
  unlink(socketPath().c_str());
  close(server);
  return Thrown{};
}

} // namespace jaot::attach
