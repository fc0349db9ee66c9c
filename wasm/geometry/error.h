#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace marrow {

// A fault in the input. The message gives the cause and the remedy; the caller adds the file's name.
class Error : public std::runtime_error {
 public:
  Error(std::string code, const std::string& message) : std::runtime_error(message), code_(std::move(code)) {}

  // One of the library's ErrorCode values.
  [[nodiscard]] const std::string& code() const { return code_; }

 private:
  std::string code_;
};

}  // namespace marrow
