#pragma once

#include <compare>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace marrow {

// A warning as data. The core writes no sentence for it: web/api/notices.ts has one for each code.
struct Notice {
  using Value = std::variant<double, std::string, std::vector<std::string>>;
  using Values = std::map<std::string, Value>;

  std::string code;
  // NOLINTBEGIN(readability-redundant-member-init): the compiler then lets a caller leave them out.
  Values values = {};
  std::vector<std::string> joints = {};  // by name
  // NOLINTEND(readability-redundant-member-init)

  auto operator<=>(const Notice&) const = default;
};

using Notices = std::vector<Notice>;

}  // namespace marrow
