#include "gltf/text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "gltf/limits.h"

namespace marrow {
namespace {

// Control characters count as space: some exporters pad with NUL or end with Ctrl-Z.
bool isSpace(char c) {
  return static_cast<unsigned char>(c) <= ' ';
}

}  // namespace

Lines::Lines(std::string_view text) : rest_(text) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
}

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  size_t end = 0;
  while (end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r') ++end;
  const std::string_view line = rest_.substr(0, end);
  rest_.remove_prefix(end);
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(1, rest_.size()));
  ++number_;
  return line;
}

std::optional<std::string_view> Lines::nextJoined() {
  const auto first = next();
  if (!first) return std::nullopt;
  const std::string_view line = trim(*first);
  if (!line.ends_with('\\') || line.starts_with('#')) return line;
  joined_ = line;
  while (joined_.ends_with('\\')) {
    joined_.back() = ' ';
    joined_ += trim(next().value_or(""));
  }
  return joined_;
}

Error Lines::fault(const std::string& what) const {
  return damaged("line " + std::to_string(number_) + " " + what);
}

float Lines::takeCoordinate(std::string_view& words) const {
  if (const auto number = takeNumber(words)) return *number;
  const std::string_view word = takeWord(words);
  throw fault(word.empty() ? "has too few numbers"
                           : "has " + excerpt(word) + " where a finite number belongs");
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view takeWord(std::string_view& text) {
  size_t start = 0;
  while (start < text.size() && isSpace(text[start])) ++start;
  size_t end = start;
  while (end < text.size() && !isSpace(text[end])) ++end;
  const std::string_view word = text.substr(start, end - start);
  text.remove_prefix(end);
  return word;
}

// Emscripten's libc++ has no floating-point from_chars, and its strtod works in software quad precision.
std::optional<double> parseNumber(std::string_view word) {
  using fast_float::chars_format;
  const fast_float::parse_options options(chars_format::general | chars_format::allow_leading_plus,
                                          std::ranges::count(word, ',') > 0 ? ',' : '.');
  double number = 0;
  const char* const first = word.data();
  const char* const end = first + word.size();
  const auto [rest, error] = fast_float::from_chars_advanced(first, end, number, options);
  if (error == std::errc::invalid_argument) return std::nullopt;
  // Visual C++ writes `-1.#IND00`.
  if (!std::isfinite(number) || (rest != end && *rest == '#'))
    return std::numeric_limits<double>::quiet_NaN();
  return rest == end ? std::optional(number) : std::nullopt;
}

std::optional<float> takeNumber(std::string_view& text) {
  std::string_view rest = text;
  const auto number = parseNumber(takeWord(rest));
  if (!number || !std::isfinite(static_cast<float>(*number))) return std::nullopt;
  text = rest;
  return static_cast<float>(*number);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string truncated(std::string_view text, size_t longest) {
  while (longest > 0 && longest < text.size() && (text[longest] & 0xC0) == 0x80) --longest;
  return std::string(text.substr(0, longest));
}

std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 60;
  return '"' + truncated(text, kLongest) + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace marrow
