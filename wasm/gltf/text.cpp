#include "gltf/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "gltf/limits.h"

namespace marrow {
namespace {

// Control characters count as space: some exporters pad with NUL or end with Ctrl-Z.
bool isSpace(char c) {
  return static_cast<unsigned char>(c) <= ' ';
}

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

bool takeOneOf(std::string_view& text, char a, char b) {
  if (text.empty() || (text[0] != a && text[0] != b)) return false;
  text.remove_prefix(1);
  return true;
}

double takeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  takeOneOf(text, '-', '+');
  return negative ? -1 : 1;
}

// Appends the leading digits to `value` and counts them.
int takeDigits(std::string_view& text, double& value) {
  int count = 0;
  for (; !text.empty() && isDigit(text[0]); text.remove_prefix(1), ++count)
    value = value * 10 + (text[0] - '0');
  return count;
}

double powerOfTen(double exponent) {
  static constexpr std::array kExact{1e0, 1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,
                                     1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17};
  return exponent < kExact.size() ? kExact[static_cast<size_t>(exponent)] : std::pow(10, exponent);
}

// Length of the UTF-8 sequence that starts the text, or 0 when it is malformed.
size_t sequenceLength(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  const size_t length = 2 + static_cast<size_t>(lead >= 0xE0) + static_cast<size_t>(lead >= 0xF0);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  uint32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  return overlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? 0 : length;
}

bool isUtf8(std::string_view text) {
  while (!text.empty()) {
    const size_t length = sequenceLength(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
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
  const double sign = takeSign(word);
  double digits = 0;
  const int whole = takeDigits(word, digits);
  const int decimals = takeOneOf(word, '.', ',') ? takeDigits(word, digits) : 0;
  double exponent = 0;
  if (takeOneOf(word, 'e', 'E')) {
    const double exponentSign = takeSign(word);
    if (takeDigits(word, exponent) == 0) return std::nullopt;
    exponent *= exponentSign;
  }
  if (!word.empty() || whole + decimals == 0) {
    const std::string rest = lowercase(word.substr(0, 3));
    if (whole == 0 ? rest != "nan" && rest != "inf" : !rest.starts_with('#')) return std::nullopt;
    return std::numeric_limits<double>::quiet_NaN();
  }
  exponent -= decimals;
  return sign * (exponent < 0 ? digits / powerOfTen(-exponent) : digits * powerOfTen(exponent));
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

std::string toUtf8(std::string_view text) {
  if (isUtf8(text)) return std::string(text);
  std::string utf8;
  for (const char c : text) {
    const auto code = static_cast<uint8_t>(c);
    if (code >= 0x80) utf8 += static_cast<char>(0xC0 | code >> 6);
    utf8 += static_cast<char>(code >= 0x80 ? code & 0xBF : code);
  }
  return utf8;
}

std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 60;
  return '"' + toUtf8(text.substr(0, kLongest)) + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace marrow
