#include "frontend/jar/Manifest.h"

#include <algorithm>
#include <charconv>
#include <filesystem>

namespace jaot {
namespace {

/// A line's ending counts towards its length.
constexpr size_t kMaxNameLength = 70, kMaxLineLength = 512;

char lowerCase(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

std::string inLowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lowerCase);
  return lower;
}

bool isAttributeName(std::string_view name) {
  auto legal = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_'; };
  return !name.empty() && name.size() <= kMaxNameLength && std::ranges::all_of(name, legal, lowerCase);
}

std::string decodeUrl(std::string_view url) {
  std::string text;
  for (size_t at = 0; at < url.size(); at++) {
    const char* digits = url.data() + at + 1;
    uint8_t byte = 0;
    bool escaped =
        url[at] == '%' && at + 2 < url.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    text += escaped ? static_cast<char>(byte) : url[at];
    if (escaped) at += 2;
  }
  return text;
}

/// The path of a relative or file: URL; nothing for one that names another scheme or another host.
std::optional<std::string> localPath(std::string_view url) {
  url = url.substr(0, url.find('#'));
  if (size_t colon = url.find(':'); colon < url.find('/')) {
    if (!equalIgnoringCase(url.substr(0, colon), "file")) return {};
    url.remove_prefix(colon + 1);
  }
  if (url.starts_with("//")) {
    std::string_view host = url.substr(2, url.find('/', 2) - 2);
    if (!host.empty() && !equalIgnoringCase(host, "localhost")) return {};
    url.remove_prefix(2 + host.size());
  }
  return decodeUrl(url);
}

std::optional<std::string> valueIn(const auto& attributes, std::string_view name) {
  auto found = attributes.find(inLowerCase(name));
  return found == attributes.end() ? std::nullopt : std::optional(found->second);
}

class LineReader {
public:
  explicit LineReader(std::string_view text) : text_(text) {}

  bool isAtEnd() const { return text_.empty(); }
  Error error(std::string_view problem) const { return {concat("line ", number_, " of the manifest ", problem)}; }

  /// The next line, joined with those that continue it. It is empty at the end of a section, and of the text.
  Checked<std::string> takeJoined() {
    std::string joined(TRY(take()));
    size_t colon = joined.find(':');
    if (!joined.empty() && (colon == joined.npos || joined[colon + 1] != ' ')) return error(kNoAttribute);
    while (!joined.empty() && text_.starts_with(' ')) {
      std::string_view more = TRY(take());
      if (more.empty()) return std::string();
      joined += more.substr(1);
    }
    return joined;
  }

  /// Consumes the rest of a section.
  Checked<> takeAttributes(std::map<std::string, std::string>& attributes) {
    for (std::string line; !(line = TRY(takeJoined())).empty();) {
      size_t colon = line.find(": ");
      std::string_view name = std::string_view(line).substr(0, colon);
      if (!isAttributeName(name)) return error(kNoAttribute);
      attributes[inLowerCase(name)] = line.substr(colon + 2);
    }
    return {};
  }

private:
  static constexpr std::string_view kNoAttribute = "is not of the form \"Name: value\"";

  Checked<std::string_view> take() {
    ++number_;
    std::string_view window = text_.substr(0, kMaxLineLength);
    size_t end = window.find_first_of("\r\n");
    if (end == window.npos && window.size() == kMaxLineLength) return error("is too long");
    if (end == window.npos) return text_ = {};
    text_.remove_prefix(end + (window.substr(end).starts_with("\r\n") ? 2 : 1));
    return window.substr(0, end);
  }

  std::string_view text_;
  unsigned number_ = 0;
};

} // namespace

bool equalIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lowerCase, lowerCase);
}

bool containsIgnoringCase(std::string_view text, std::string_view part) {
  return !std::ranges::search(text, part, {}, lowerCase, lowerCase).empty();
}

std::string ClassPathReference::resolveFrom(std::string_view jarPath) const {
  std::filesystem::path resolved = (std::filesystem::path(jarPath).parent_path() / path).lexically_normal();
  if (resolved.filename() == "." || resolved.filename() == "..") resolved /= "";
  return resolved;
}

Checked<Manifest> Manifest::parseMain(std::string_view text) {
  Manifest manifest;
  TRY(LineReader(text).takeAttributes(manifest.main_));
  return manifest;
}

Checked<Manifest> Manifest::parse(std::string_view text) {
  constexpr std::string_view kSectionStart = "Name: ";
  if (text.starts_with("\xef\xbb\xbf")) return Error{"the manifest starts with a byte-order mark, which Java rejects"};
  Manifest manifest;
  LineReader lines(text);
  TRY(lines.takeAttributes(manifest.main_));
  while (!lines.isAtEnd()) {
    std::string line = TRY(lines.takeJoined());
    if (line.empty()) continue;
    if (!equalIgnoringCase(line.substr(0, kSectionStart.size()), kSectionStart))
      return lines.error("starts a section without \"Name: \"");
    std::string name = line.substr(kSectionStart.size());
    Attributes ofFile;
    TRY(lines.takeAttributes(name.ends_with('/') ? manifest.packages_[name.substr(0, name.size() - 1)] : ofFile));
  }
  return manifest;
}

std::optional<std::string> Manifest::value(std::string_view name) const { return valueIn(main_, name); }

std::optional<std::string> Manifest::packageValue(std::string_view package, std::string_view name) const {
  auto section = packages_.find(package);
  std::optional<std::string> own = section == packages_.end() ? std::nullopt : valueIn(section->second, name);
  return own ? own : value(name);
}

std::vector<std::string> Manifest::words(std::string_view name) const {
  std::string text = value(name).value_or("");
  std::vector<std::string> words;
  for (size_t start = 0; (start = text.find_first_not_of(" \t\f", start)) != std::string::npos;) {
    size_t end = text.find_first_of(" \t\f", start);
    words.push_back(text.substr(start, end - start));
    start = end;
  }
  return words;
}

bool Manifest::hasValue(std::string_view text) const {
  return std::ranges::any_of(main_, [&](const auto& attribute) { return attribute.second == text; });
}

std::string Manifest::mainClass() const {
  std::string name = value("Main-Class").value_or("");
  name.erase(name.find_last_not_of(" \t") + 1);
  return name.erase(0, name.find_first_not_of(" \t"));
}

bool Manifest::isMultiRelease() const { return equalIgnoringCase(value("Multi-Release").value_or(""), "true"); }

bool Manifest::seals(std::string_view package) const {
  return !package.empty() && equalIgnoringCase(packageValue(package, "Sealed").value_or(""), "true");
}

std::vector<ClassPathReference> Manifest::classPath() const {
  std::vector<ClassPathReference> references;
  for (const std::string& url : words("Class-Path"))
    if (std::optional<std::string> path = localPath(url); path && !path->empty()) references.push_back({url, *path});
  return references;
}

} // namespace jaot
