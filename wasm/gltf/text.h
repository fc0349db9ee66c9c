#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "geometry/error.h"

namespace marrow {

// Splits text at LF, CRLF or CR, past any UTF-8 byte order mark.
class Lines {
 public:
  explicit Lines(std::string_view text);

  std::optional<std::string_view> next();
  // Like next(), but joins a line that ends in a backslash to the following one. The view lasts until
  // the next call.
  std::optional<std::string_view> nextJoined();

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] size_t number() const { return number_; }
  // An error that names the line last read.
  [[nodiscard]] Error fault(const std::string& what) const;
  // Takes a finite number from the front of `words`, or throws a fault.
  float takeCoordinate(std::string_view& words) const;

 private:
  std::string_view rest_;
  size_t number_ = 0;
  std::string joined_;
};

std::string_view trim(std::string_view text);

// Removes the first word from `text` and returns it; empty at the end.
std::string_view takeWord(std::string_view& text);

// Reads a decimal point or comma, and the C libraries' spellings of NaN and infinity, all as NaN.
std::optional<double> parseNumber(std::string_view word);

// Removes the first word from `text` if it is a finite number.
std::optional<float> takeNumber(std::string_view& text);

std::string lowercase(std::string_view text);

// At most `longest` bytes, without splitting a character. All text in the core is UTF-8.
std::string truncated(std::string_view text, size_t longest);

// A piece of a file, short and in quotes, for a message.
std::string excerpt(std::string_view text);

}  // namespace marrow
