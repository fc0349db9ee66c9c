#pragma once

#include <set>
#include <string>

namespace marrow {

// Hands out each name once.
class TakenNames {
 public:
  // The name itself, or if that is taken, with `mark` and the first free number from 2.
  std::string take(const std::string& wanted, char mark) {
    std::string name = wanted;
    for (int number = 2; !taken_.insert(name).second; ++number) name = wanted + mark + std::to_string(number);
    return name;
  }

 private:
  std::set<std::string> taken_;
};

}  // namespace marrow
