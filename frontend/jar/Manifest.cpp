#include "frontend/jar/Manifest.h"

#include <algorithm>
#include <charconv>
#include <filesystem>

namespace jaot {
namespace {

constexpr size_t kMaxNameLength = 70;

char lowerCase(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

bool equalIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lowerCase, lowerCase);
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

std::optional<std::string> lastValue(const auto& section, std::string_view name) {
  for (size_t index = section.size(); index-- > 0;)
    if (equalIgnoringCase(section[index].first, name)) return section[index].second;
  return {};
}

} // namespace

Checked<Manifest::Section> Manifest::parseSection(std::string_view& text) {
  Section section;
  for (unsigned number = 1;; number++) {
    size_t end = text.find_first_of("\r\n");
    if (end == std::string_view::npos) {
      if (text.starts_with(' ') && !section.empty()) section.pop_back();
      text = {};
      return section;
    }
    std::string_view line = text.substr(0, end);
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    if (line.empty()) return section;
    if (line[0] == ' ' && !section.empty()) {
      section.back().second += line.substr(1);
      continue;
    }
    size_t colon = line.find(": ");
    if (colon == std::string_view::npos || !isAttributeName(line.substr(0, colon)))
      return Error{concat("line ", number, " of the manifest is not of the form \"Name: value\"")};
    section.emplace_back(line.substr(0, colon), line.substr(colon + 2));
  }
}

Checked<Manifest> Manifest::parse(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) return Error{"the manifest starts with a byte-order mark, which Java rejects"};
  Manifest manifest;
  manifest.main_ = TRY(parseSection(text));
  while (!text.empty()) {
    Checked<Section> section = parseSection(text);
    if (!section.ok() || section->empty() || !equalIgnoringCase(section->front().first, "Name")) continue;
    std::string name = section->front().second;
    manifest.sections_.emplace(std::move(name), section.take());
  }
  return manifest;
}

std::optional<std::string> Manifest::value(std::string_view name) const { return lastValue(main_, name); }

std::optional<std::string> Manifest::sectionValue(std::string_view section, std::string_view name) const {
  std::optional<std::string> latest;
  for (auto [entry, end] = sections_.equal_range(section); entry != end; ++entry)
    if (std::optional<std::string> found = lastValue(entry->second, name)) latest = found;
  return latest;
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

std::string Manifest::mainClass() const {
  std::string name = value("Main-Class").value_or("");
  name.erase(name.find_last_not_of(" \t") + 1);
  return name.erase(0, name.find_first_not_of(" \t"));
}

bool Manifest::isMultiRelease() const { return equalIgnoringCase(value("Multi-Release").value_or(""), "true"); }

std::vector<std::string> Manifest::classPath(std::string_view jarPath) const {
  std::filesystem::path folder = std::filesystem::path(jarPath).parent_path();
  std::vector<std::string> paths;
  for (const std::string& url : words("Class-Path")) {
    std::optional<std::string> path = localPath(url);
    if (!path || path->empty()) continue;
    std::filesystem::path resolved = (folder / *path).lexically_normal();
    if (resolved.filename() == "." || resolved.filename() == "..") resolved /= "";
    paths.push_back(resolved);
  }
  return paths;
}

} // namespace jaot
