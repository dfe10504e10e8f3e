#pragma once

#include "frontend/support/Support.h"

#include <chrono>
#include <vector>

namespace jaot {

/// Serves one page on the loopback address, and its version at "version" beside it. Its path is a secret, and a request
/// must name this host, so neither another user nor another site's script can read it.
class PageServer {
public:
  /// Port 0 stands for any free one.
  static Checked<PageServer> open(uint16_t port);

  std::string address() const { return concat("http://127.0.0.1:", port_, path_); }
  /// Waits at most so long for something to do, and does it. It never blocks on a client.
  void serve(std::chrono::milliseconds wait, std::string_view page, std::string_view version);

private:
  struct Client {
    int socket;
    std::string request, response;
    size_t sent = 0;
  };

  std::string responseTo(std::string_view request, std::string_view page, std::string_view version) const;
  /// False when it is done with.
  bool advance(Client& client, std::string_view page, std::string_view version) const;

  int listener_ = -1;
  uint16_t port_ = 0;
  std::string path_;
  std::vector<Client> clients_;
};

} // namespace jaot
