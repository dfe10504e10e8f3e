// Views of the metadata space in 6 bytes, where the standard ones take 16. Every field and method has several.
#pragma once

#include "runtime/memory/Metadata.h"

namespace jaot {

/// At most 65,535 elements.
template <class T> class [[gnu::packed, gnu::aligned(2)]] MetaSpan {
public:
  MetaSpan() = default;
  template <class U>
    requires std::is_convertible_v<std::span<U>, std::span<T>>
  MetaSpan(std::span<U> elements)
      : address_(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(elements.data()))), size_(elements.size()) {
    ASSERT(elements.size() == size_ && (empty() || elements.data() == data()));
  }

  T* data() const { return reinterpret_cast<T*>(uintptr_t{address_}); }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }
  T& operator[](size_t index) const { return data()[index]; }
  operator std::span<T>() const { return {data(), size()}; }

private:
  uint32_t address_ = 0;
  uint16_t size_ = 0;
};

class MetaText {
public:
  MetaText() = default;
  explicit MetaText(std::string_view text) : characters_(std::span(text)) {}

  std::string_view view() const { return {characters_.data(), characters_.size()}; }
  operator std::string_view() const { return view(); }
  size_t size() const { return characters_.size(); }
  template <class Text> bool starts_with(const Text& prefix) const { return view().starts_with(prefix); }
  template <class Text> bool ends_with(const Text& suffix) const { return view().ends_with(suffix); }
  bool operator==(std::string_view other) const { return view() == other; }
  bool operator==(const MetaText& other) const { return view() == other.view(); }

private:
  MetaSpan<const char> characters_;
};

} // namespace jaot
