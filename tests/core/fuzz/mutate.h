#pragma once

#include <random>
#include <string>
#include <string_view>

// Changes that keep an input's syntax, and so get past the checks that stop most changes of a byte.
namespace marrow::fuzz {

using Random = std::minstd_rand;

// Replaces a number, written or binary, or removes or repeats a line.
std::string mutateText(std::string input, Random& random);

// Replaces, removes, repeats or grafts a value in the JSON that the input starts with.
std::string mutateJson(std::string_view input, Random& random);

}  // namespace marrow::fuzz
