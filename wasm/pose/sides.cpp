#include "pose/sides.h"

#include <array>
#include <cctype>

namespace marrow {
namespace {

struct Spelling {
  std::string_view left;
  std::string_view right;
};

constexpr std::array<Spelling, 5> kSpellings{
    {{"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"}}};

// Words end at anything but a letter, and before a capital that follows or precedes a small letter.
bool isWordEdge(std::string_view name, size_t at) {
  const auto is = [&](size_t index, int (*test)(int)) {
    return index < name.size() && test(static_cast<unsigned char>(name[index])) != 0;
  };
  if (!is(at - 1, std::isalpha) || !is(at, std::isalpha)) return true;
  return is(at, std::isupper) && (is(at - 1, std::islower) || is(at + 1, std::islower));
}

struct Mention {
  Side side = Side::Centre;
  size_t at = 0;
  std::string_view word;
  std::string_view opposite;
};

Mention findSide(std::string_view name) {
  for (const auto& [left, right] : kSpellings) {
    for (size_t at = name.size(); at-- > 0;) {
      for (const Mention& mention :
           {Mention{Side::Left, at, left, right}, Mention{Side::Right, at, right, left}}) {
        if (name.substr(at).starts_with(mention.word) && isWordEdge(name, at) &&
            isWordEdge(name, at + mention.word.size()))
          return mention;
      }
    }
  }
  return {};
}

}  // namespace

Side sideInName(std::string_view name) {
  return findSide(name).side;
}

std::string mirroredName(std::string_view name) {
  const Mention mention = findSide(name);
  return std::string(name).replace(mention.at, mention.word.size(), mention.opposite);
}

}  // namespace marrow
