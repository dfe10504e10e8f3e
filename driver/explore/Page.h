// The page of `jaot explore`. Each VM that it needs runs in a child process, so this can be done again and again.
#pragma once

#include "driver/setup/CommandLine.h"

namespace jaot {

/// Blocks of data, as inspect/PageData.h describes them.
struct PageParts {
  std::string methods;
  /// Each is empty unless the command line asks for it.
  std::string run, otherVersion;

  std::string blocks() const { return methods + run + otherVersion; }
};

Checked<PageParts> makePageParts(const CommandLine& line);

/// The page of explorer/, without any data.
class EmptyPage {
public:
  static Checked<EmptyPage> read();
  std::string filledWith(std::string_view blocks) const;

private:
  std::string text_;
};

} // namespace jaot
