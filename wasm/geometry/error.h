#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "geometry/notice.h"

namespace marrow {

// A fault in the input. The message gives the cause and the remedy; the caller adds the file's name.
class Error : public std::runtime_error {
 public:
  Error(std::string code, const std::string& message) : std::runtime_error(message), code_(std::move(code)) {}
  // For a remedy that names an option or a verb, which each interface does in its own way.
  Error(std::string code, Notice reason)
      : std::runtime_error(reason.code), code_(std::move(code)), reason_(std::move(reason)) {}

  // One of the library's ErrorCode values.
  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] const std::optional<Notice>& reason() const { return reason_; }

 private:
  std::string code_;
  std::optional<Notice> reason_;
};

}  // namespace marrow
