#include "driver/explore/PageServer.h"

#include "driver/common/Messages.h"
#include "frontend/jar/Manifest.h"
#include "frontend/support/Text.h"

#include <algorithm>
#include <netinet/in.h>
#include <poll.h>
#include <sys/random.h>
#include <unistd.h>

namespace jaot {
namespace {

/// Estimates, far above what a browser needs. The request has the cookies of all other servers on this host.
constexpr size_t kMostRequestBytes = 256 * size_t{1024}, kMostClients = 64;

std::string responseOf(std::string_view status, std::string_view type, std::string_view body) {
  return concat("HTTP/1.1 ", status, "\r\nContent-Type: ", type, "; charset=utf-8\r\nContent-Length: ", body.size(),
                "\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY"
                "\r\nReferrer-Policy: no-referrer\r\nConnection: close\r\n\r\n",
                body);
}

} // namespace

Checked<PageServer> PageServer::open(uint16_t port) {
  PageServer server;
  server.listener_ = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* place = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  int reuses = 1;
  uint64_t secret[2];
  if (server.listener_ < 0 || setsockopt(server.listener_, SOL_SOCKET, SO_REUSEADDR, &reuses, sizeof reuses) != 0 ||
      bind(server.listener_, place, size) != 0 || listen(server.listener_, SOMAXCONN) != 0 ||
      getsockname(server.listener_, place, &size) != 0 || getentropy(secret, sizeof secret) != 0)
    return systemFailure("cannot serve on", concat("port ", port));
  server.port_ = ntohs(address.sin_port);
  server.path_ = concat('/', secret[0], secret[1], '/');
  return server;
}

std::string PageServer::responseTo(std::string_view request, std::string_view page, std::string_view version) const {
  // Any port will do, since a tunnel may change it.
  bool namesThisHost =
      containsIgnoringCase(request, "\r\nhost: 127.0.0.1:") || containsIgnoringCase(request, "\r\nhost: localhost:");
  auto asksFor = [&](std::string_view name) {
    return namesThisHost && request.starts_with(concat("GET ", path_, name, ' '));
  };
  if (asksFor("")) return responseOf("200 OK", "text/html", page);
  if (asksFor("version")) return responseOf("200 OK", "text/plain", version);
  return responseOf("404 Not Found", "text/plain", "Open the address that jaot explore printed.\n");
}

bool PageServer::advance(Client& client, std::string_view page, std::string_view version) const {
  if (client.response.empty()) {
    char buffer[4096];
    ssize_t count = read(client.socket, buffer, sizeof buffer);
    if (count <= 0) return count < 0 && errno == EAGAIN;
    client.request.append(buffer, count);
    size_t end = client.request.find("\r\n\r\n");
    if (end == std::string::npos) return client.request.size() < kMostRequestBytes;
    client.response = responseTo(std::string_view(client.request).substr(0, end), page, version);
  }
  std::string_view rest = std::string_view(client.response).substr(client.sent);
  ssize_t count = send(client.socket, rest.data(), rest.size(), MSG_NOSIGNAL);
  if (count < 0) return errno == EAGAIN;
  client.sent += count;
  return client.sent < client.response.size();
}

void PageServer::serve(std::chrono::milliseconds wait, std::string_view page, std::string_view version) {
  std::vector<pollfd> awaited{{listener_, POLLIN}};
  for (const Client& client : clients_)
    awaited.push_back({client.socket, static_cast<short>(client.response.empty() ? POLLIN : POLLOUT)});
  poll(awaited.data(), awaited.size(), static_cast<int>(wait.count()));
  if (int socket = accept4(listener_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC); socket >= 0)
    clients_.push_back({socket});
  for (Client& client : clients_) {
    bool isCrowdedOut = &client == &clients_.front() && clients_.size() > kMostClients;
    if (isCrowdedOut || !advance(client, page, version)) close(std::exchange(client.socket, -1));
  }
  std::erase_if(clients_, [](const Client& client) { return client.socket < 0; });
}

} // namespace jaot
