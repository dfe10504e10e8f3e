#pragma once

#include "frontend/support/Support.h"

#include <atomic>
#include <bitset>
#include <mutex>

namespace jaot {

/// A graph with a node for each name of a lock, and an edge to each lock that has been taken while that one was held.
/// It never has a cycle. It is thread-safe, and allocates only to describe a failure.
class LockOrder {
public:
  /// Nodes are numbered from 1. A new name must outlive the graph.
  unsigned nodeFor(const char* name);
  /// Fails if the edge would close a cycle. An edge from a node to itself is ignored.
  Checked<> addEdge(unsigned earlier, unsigned later);

private:
  static constexpr unsigned kMostNodes = 128;
  using Nodes = std::bitset<kMostNodes>;

  /// The names on a path between the two, or nothing if there is none.
  std::string pathBetween(unsigned from, unsigned to, Nodes& visited) const;

  /// Not a Mutex, which would come back here.
  std::mutex lock_;
  const char* names_[kMostNodes] = {};
  /// Edges are only added, so a known one is read without the lock.
  std::atomic<bool> edges_[kMostNodes][kMostNodes] = {};
  unsigned count_ = 0;
};

} // namespace jaot
