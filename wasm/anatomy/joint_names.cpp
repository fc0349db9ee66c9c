#include "anatomy/joint_names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>
#include <utility>

#include "anatomy/standard_bones.h"

namespace marrow {
namespace {

struct Term {
  std::string_view spellings;  // between spaces; one may be two words run together
  Part part;
  std::string_view plain;
};

// The first match wins, so `LeftHandThumb1` is a thumb and `LeftForeArm` no mere arm.
constexpr auto kTerms = std::to_array<Term>({
    {" hair ponytail ", Part::kAccessory, "hair"},
    {" skirt dress cape cloak coat cloth ", Part::kAccessory, "clothing"},
    {" toe toes ball ", Part::kFoot, "forefoot"},
    {" thumb ", Part::kFinger, "thumb"},
    {" index ", Part::kFinger, "index finger"},
    {" handmiddle middlefinger fmiddle ", Part::kFinger, "middle finger"},
    {" ring ", Part::kFinger, "ring finger"},
    {" pinky pinkie little ", Part::kFinger, "little finger"},
    {" finger fingers digit ", Part::kFinger, "finger"},
    {" brow eyebrow lid eyelid blink lip lips cheek nose tongue teeth mouth face ", Part::kFace, "face"},
    {" eye eyeball ", Part::kEye, "eye"},
    {" jaw chin ", Part::kJaw, "jaw"},
    {" ear ", Part::kAccessory, "ear"},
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

// Words that tell a creature's organs apart more finely than its parts. They count first, so `wing_finger1`
// is a wing and `tail_fin` a fin.
constexpr auto kOrganTerms = std::to_array<std::pair<std::string_view, Organ>>({
    {" wing wings feather feathers ", Organ::kWing},
    {" fin fins flipper fluke ", Organ::kFin},
    {" tentacle tentacles ", Organ::kTentacle},
    {" ear ears antenna antennae ", Organ::kEar},
    {" lowermouth mouthlower ", Organ::kJaw},
    {" horn whisker palp fang stomach belly breast limb ", Organ::kLimb},
    {" teeth tongue lip lips cheek eyes brow eyebrow lid eyelid ", Organ::kLimb},
    {" sting stinger ", Organ::kTail},
    {" legs feet femur ", Organ::kLeg},
    {" humerus ", Organ::kArm},
    {" nose face snout ", Organ::kHead},
    {" thorax root ", Organ::kSpine},
});

// MikuMikuDance's names. A longer one comes before any that it holds.
constexpr auto kJapanese = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"左", "left"},         {"右", "right"},   {"ＩＫ", "ik"},     {"捩", "twist"},     {"先端", "end"},
    {"つま先", "toe"},      {"足先", "toe"},   {"先", "end"},      {"下半身", "hips"},  {"上半身", "spine"},
    {"センター", "center"}, {"手首", "wrist"}, {"足首", "ankle"},  {"首", "neck"},      {"頭", "head"},
    {"肩", "shoulder"},     {"腕", "arm"},     {"ひじ", "elbow"},  {"肘", "elbow"},     {"ひざ", "knee"},
    {"膝", "knee"},         {"足", "thigh"},   {"親指", "thumb"},  {"人差指", "index"}, {"人指", "index"},
    {"中指", "middle"},     {"薬指", "ring"},  {"小指", "little"}, {"目", "eye"},       {"髪", "hair"},
    {"スカート", "skirt"},  {"尻尾", "tail"},
});

std::string inEnglish(std::string name) {
  if (std::ranges::all_of(name, [](char letter) { return static_cast<unsigned char>(letter) < 0x80; }))
    return name;
  for (const auto& [word, meaning] : kJapanese) {
    if (const size_t at = name.find(word); at != std::string::npos)
      name.replace(at, word.size(), ' ' + std::string(meaning) + ' ');
  }
  return name;
}

// By Part. A shoulder, like a hip with a side, belongs to the limb that it carries, which its name does not
// give.
constexpr std::array<std::optional<Organ>, static_cast<size_t>(Part::kCount)> kOrganOfPart{
    std::nullopt, Organ::kSpine, Organ::kSpine, Organ::kNeck, Organ::kHead, Organ::kJaw,
    Organ::kLimb, std::nullopt,  std::nullopt,  Organ::kArm,  Organ::kArm,  Organ::kArm,
    Organ::kLeg,  Organ::kLeg,   Organ::kTail,  Organ::kWing, Organ::kLimb};

bool mentions(const std::vector<std::string>& words, std::string_view spellings) {
  for (size_t from = 1, to = 0; (to = spellings.find(' ', from)) != std::string_view::npos; from = to + 1) {
    const std::string_view spelling = spellings.substr(from, to - from);
    for (size_t index = 0; index < words.size(); ++index) {
      if (words[index][0] != spelling[0] || !spelling.starts_with(words[index])) continue;
      const std::string_view rest = spelling.substr(words[index].size());
      if (rest.empty() || (index + 1 < words.size() && rest == words[index + 1])) return true;
    }
  }
  return false;
}

// For names such as `frontleg` and `bhead`. Other short spellings are too often part of an unrelated word.
bool runsInto(const std::vector<std::string>& words, std::string_view spellings) {
  for (const auto letters : std::views::split(spellings, ' ')) {
    const std::string_view spelling(letters.begin(), letters.end());
    const auto holds = [&](const std::string& word) { return word.find(spelling) != std::string::npos; };
    if ((spelling.size() > 3 || spelling == "leg") && std::ranges::any_of(words, holds)) return true;
  }
  return false;
}

// Words end at anything but a letter, and before a capital that follows or precedes a small letter.
std::vector<std::string_view> splitWords(std::string_view name) {
  const auto is = [&](size_t index, int (*test)(int)) {
    return index < name.size() && test(static_cast<unsigned char>(name[index])) != 0;
  };
  std::vector<std::string_view> words;
  for (size_t index = 0; index < name.size(); ++index) {
    if (!is(index, std::isalpha)) continue;
    const bool capital =
        is(index, std::isupper) && (is(index - 1, std::islower) || is(index + 1, std::islower));
    if (!is(index - 1, std::isalpha) || capital) words.push_back(name.substr(index, 0));
    words.back() = {words.back().data(), words.back().size() + 1};
  }
  return words;
}

struct SideWord {
  Side side = Side::Centre;
  std::string_view word;  // within the name
  std::string_view opposite;
};

// A whole word counts before an initial, and a later one before an earlier.
SideWord findSide(std::string_view name) {
  constexpr std::array<std::array<std::string_view, 2>, 5> spellings{
      {{"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"}}};
  const std::vector<std::string_view> words = splitWords(name);
  for (const auto& [left, right] : spellings) {
    for (const std::string_view word : std::views::reverse(words)) {
      if (word == left) return {Side::Left, word, right};
      if (word == right) return {Side::Right, word, left};
    }
  }
  if (const size_t at = name.find("左"); at != std::string_view::npos)
    return {Side::Left, name.substr(at, 3), "右"};
  if (const size_t at = name.find("右"); at != std::string_view::npos)
    return {Side::Right, name.substr(at, 3), "左"};
  return {Side::Centre, name.substr(0, 0), {}};
}

}  // namespace

std::vector<std::string> wordsOf(std::string_view name) {
  std::vector<std::string> words;
  const std::string english = inEnglish(std::string(name));
  for (const std::string_view word : splitWords(english)) {
    for (char& letter : words.emplace_back(word)) letter = static_cast<char>(std::tolower(letter));
  }
  return words;
}

PartName readPartName(std::string_view name) {
  const std::vector<std::string> words = wordsOf(name);
  PartName read{.isTwist = mentions(words, " twist roll "),
                .isHandle = mentions(words, " ik pole target ctrl control "),
                .isThumb = name.find("humb") != std::string::npos,
                .plain = '"' + std::string(name) + '"',
                .joint = std::string(name)};
  for (const Term& term : kTerms) {
    if (!mentions(words, term.spellings)) continue;
    const Side side = sideInName(name);
    read.part = term.part;
    read.plain = side == Side::Centre ? "the " : std::string("the ") + nameOf(side) + ' ';
    read.plain += term.plain;
    break;
  }
  // Marrow numbers a creature's girdle bone zero, as in `leg1_0_L`.
  read.isGirdle =
      read.part == Part::kShoulder || read.part == Part::kHips || name.find("_0_") != std::string::npos;
  return read;
}

std::optional<LimbKind> kindInName(std::string_view name) {
  const std::vector<std::string> words = wordsOf(name);
  for (const LimbKind kind : {LimbKind::Tentacle, LimbKind::Fin, LimbKind::Ear, LimbKind::Toe}) {
    if (std::ranges::count(words, nameOf(kind)) > 0) return kind;
  }
  switch (readPartName(name).part) {
    case Part::kLeg:
    case Part::kFoot:
      return LimbKind::Leg;
    case Part::kArm:
    case Part::kHand:
      return LimbKind::Arm;
    case Part::kFinger:
      return LimbKind::Finger;
    case Part::kTail:
      return LimbKind::Tail;
    case Part::kWing:
      return LimbKind::Wing;
    case Part::kJaw:
    case Part::kEye:
    case Part::kFace:
    case Part::kAccessory:
      return LimbKind::Other;
    default:
      return std::nullopt;
  }
}

std::optional<Organ> organInName(std::string_view name) {
  const std::vector<std::string> words = wordsOf(name);
  for (const auto matches : {mentions, runsInto}) {
    for (const auto& [spellings, organ] : kOrganTerms) {
      if (matches(words, spellings)) return organ;
    }
    for (const Term& term : kTerms) {
      if (!matches(words, term.spellings)) continue;
      if (term.part == Part::kHips && sideInName(name) != Side::Centre) return std::nullopt;
      return kOrganOfPart.at(static_cast<size_t>(term.part));
    }
  }
  return std::nullopt;
}

Side sideInName(std::string_view name) {
  return findSide(name).side;
}

std::string mirroredName(std::string_view name) {
  const SideWord found = findSide(name);
  return std::string(name).replace(found.word.data() - name.data(), found.word.size(), found.opposite);
}

bool isTipName(std::string_view name) {
  // Mixamo's `LeftHandIndex4` is one too.
  if (const int bone = findStandardBone(name); bone >= 0) return standardBones()[bone].isTip;
  return std::ranges::any_of(wordsOf(name),
                             [](const std::string& word) { return word == "end" || word == "nub"; });
}

bool isStiffName(std::string_view name) {
  return mentions(wordsOf(name),
                  " horn antler tusk limb prop weapon sword shield gun bow staff socket armor armour ");
}

bool isFloorRootName(std::string_view name) {
  return name == "root" || name == "Root";
}

}  // namespace marrow
