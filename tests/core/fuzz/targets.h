#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Each parser, followed by what the library goes on to do with its result.
namespace marrow::fuzz {

struct Target {
  std::string_view name;
  // Returns whether the input was accepted. Only the errors that the bindings turn into coded ones are
  // caught, and a result that is not sound throws `std::logic_error`.
  bool (*run)(std::string_view input);
  std::vector<std::string> (*seeds)();  // each of them is accepted
};

std::span<const Target> targets();

// The quickest way from a glTF input to both kinds of rig.
bool rewrites(std::string_view gltf);

}  // namespace marrow::fuzz
