#pragma once

#include <set>
#include <string>

#include "anatomy/skeleton.h"

namespace marrow {

// Hands out each name once.
class UniqueNames {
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

// What a clip calls each joint: its name, with a number if an earlier joint has the same.
inline std::vector<std::string> trackNames(const Skeleton& skeleton) {
  UniqueNames taken;
  std::vector<std::string> names;
  for (const Joint& joint : skeleton) names.push_back(taken.take(joint.name, '#'));
  return names;
}

}  // namespace marrow
