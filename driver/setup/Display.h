// Showing what a class file says, so that it stays text wherever it is printed.
#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// Modified or standard UTF-8 as standard UTF-8, with \uXXXX for controls, direction marks and lone surrogates.
std::string displayText(std::string_view text);
/// The same as a Java string literal.
std::string quotedText(std::string_view text);

/// As "1.5 MB", in powers of 1024.
std::string sizeText(uint64_t bytes);

std::string padLeft(std::string_view text, size_t width);
std::string padRight(std::string_view text, size_t width);
std::string trimEnd(std::string_view text);

enum class Style : uint8_t { Heading = 1, Comment = 2, Removed = 31, Added = 32, Mnemonic = 36 };

/// Whether this is a terminal, and NO_COLOR does not forbid colour.
bool allowsColour(int descriptor);
/// Colours text if standard output is a terminal.
std::string styled(Style style, std::string_view text);

Checked<> printOutput(std::string_view text);

} // namespace jaot
