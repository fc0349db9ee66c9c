#include "skin/part_names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

namespace marrow {
namespace {

struct Term {
  std::string_view spellings;  // between spaces; one may be two words run together
  Part part;
  std::string_view plain;
};

// The first match wins, so `LeftHandThumb1` is a thumb and `LeftForeArm` no mere arm.
constexpr auto kTerms = std::to_array<Term>({
    {" toe toes ball ", Part::kFoot, "toes"},
    {" thumb ", Part::kFinger, "thumb"},
    {" index ", Part::kFinger, "index finger"},
    {" handmiddle middlefinger fmiddle ", Part::kFinger, "middle finger"},
    {" ring ", Part::kFinger, "ring finger"},
    {" pinky pinkie little ", Part::kFinger, "little finger"},
    {" finger fingers digit ", Part::kFinger, "fingers"},
    {" brow eyebrow lid eyelid blink lip lips cheek nose tongue teeth mouth face ", Part::kFace, "face"},
    {" eye eyeball ", Part::kEye, "eye"},
    {" jaw chin ", Part::kJaw, "jaw"},
    {" ear ", Part::kTrimming, "ear"},
    {" hair ponytail ", Part::kTrimming, "hair"},
    {" skirt dress cape cloak coat cloth ", Part::kTrimming, "clothing"},
    {" tail ", Part::kTail, "tail"},
    {" wing feather ", Part::kWing, "wing"},
    {" fin flipper ", Part::kWing, "fin"},
    {" hand wrist palm ", Part::kHand, "hand"},
    {" foot ankle heel paw hoof ", Part::kFoot, "foot"},
    {" shoulder clavicle collar collarbone scapula ", Part::kShoulder, "shoulder"},
    {" forearm lowerarm elbow ", Part::kArm, "forearm"},
    {" arm upperarm ", Part::kArm, "arm"},
    {" thigh upleg upperleg ", Part::kLeg, "thigh"},
    {" shin calf knee lowerleg ", Part::kLeg, "shin"},
    {" leg ", Part::kLeg, "leg"},
    {" head skull ", Part::kHead, "head"},
    {" snout ", Part::kFace, "snout"},
    {" neck ", Part::kNeck, "neck"},
    {" hip hips pelvis ", Part::kHips, "hip"},
    {" chest breast ribs ribcage ", Part::kSpine, "chest"},
    {" spine torso abdomen belly waist body ", Part::kSpine, "torso"},
    {" middle ", Part::kFinger, "middle finger"},
    {" root ", Part::kUnknown, "body"},
    {" tentacle ", Part::kUnknown, "tentacle"},
    {" limb ", Part::kUnknown, "limb"},
});

bool mentions(const std::vector<std::string>& words, std::string_view spellings) {
  const auto listed = [&](const std::string& word) {
    return spellings.find(' ' + word + ' ') != std::string::npos;
  };
  for (size_t index = 0; index < words.size(); ++index) {
    if (listed(words[index]) || (index > 0 && listed(words[index - 1] + words[index]))) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> wordsOf(std::string_view name) {
  const auto is = [&](size_t index, int (*test)(int)) {
    return index < name.size() && test(static_cast<unsigned char>(name[index])) != 0;
  };
  std::vector<std::string> words;
  for (size_t index = 0; index < name.size(); ++index) {
    if (!is(index, std::isalpha)) continue;
    const bool afterLetter = index > 0 && is(index - 1, std::isalpha);
    const bool capital =
        is(index, std::isupper) && (is(index - 1, std::islower) || is(index + 1, std::islower));
    if (!afterLetter || capital) words.emplace_back();
    words.back() += static_cast<char>(std::tolower(static_cast<unsigned char>(name[index])));
  }
  return words;
}

PartName readPartName(std::string_view name) {
  const std::vector<std::string> words = wordsOf(name);
  PartName read{.isTwist = mentions(words, " twist roll "),
                .isHandle = mentions(words, " ik pole target ctrl control "),
                .plain = '"' + std::string(name) + '"'};
  size_t first = 0;
  while (first < kTerms.size() && !mentions(words, kTerms[first].spellings)) ++first;
  if (first == kTerms.size()) return read;
  read.part = kTerms[first].part;
  read.plain = "the ";
  if (mentions(words, " l left "))
    read.plain += "left ";
  else if (mentions(words, " r right "))
    read.plain += "right ";
  read.plain += kTerms[first].plain;
  return read;
}

}  // namespace marrow
