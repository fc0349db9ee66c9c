#include "anatomy/roles.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "anatomy/joint_names.h"
#include "anatomy/roles_by_shape.h"
#include "anatomy/standard_bones.h"

namespace marrow {
namespace {

using Spellings = std::initializer_list<std::string_view>;

bool isAmong(std::string_view word, Spellings spellings) {
  return std::ranges::find(spellings, word) != spellings.end();
}

struct Label {
  std::string side;  // Left, Right or empty
  std::string stem;  // the words that are left, run together; empty for a helper or a tip

  // The side's initial may have run into the stem, as in `lshldr`.
  [[nodiscard]] bool names(const std::string& wantedSide, std::string_view wantedStem) const {
    if (!side.empty() || wantedSide.empty()) return side == wantedSide && stem == wantedStem;
    const char initial = wantedSide == "Left" ? 'l' : 'r';
    return stem == initial + std::string(wantedStem) || stem == std::string(wantedStem) + initial;
  }
};

bool isLetter(char c) {
  return std::isalpha(static_cast<unsigned char>(c)) != 0;
}

// Without a namespace, and without a prefix such as `Character1_` that most joints share.
std::vector<std::string> bareNames(const Skeleton& skeleton) {
  std::vector<std::string> names;
  for (const Joint& joint : skeleton) names.push_back(joint.name.substr(joint.name.find_last_of(":|") + 1));
  std::vector<std::string> bare;
  for (const std::string& name : names) {
    std::vector<size_t> shared;
    shared.reserve(names.size());
    for (const std::string& other : names)
      shared.push_back(std::ranges::mismatch(name, other).in1 - name.begin());
    std::ranges::sort(shared);
    // A prefix may end inside a word only if nearly all names share it.
    size_t length = shared[(shared.size() - 1) / 2];
    while (length > shared[shared.size() / 10] && isLetter(name[length - 1])) --length;
    bare.push_back(name.substr(length));
  }
  return bare;
}

// Splits a side off a name without capitals, such as `leftforearm`.
std::vector<std::string> wordsAndSide(const std::string& name) {
  std::vector<std::string> words;
  for (const std::string& word : wordsOf(name)) {
    const size_t side = (word.starts_with("left") ? 4 : 0) + (word.starts_with("right") ? 5 : 0);
    if (side > 0) words.push_back(word.substr(0, side));
    words.push_back(word.substr(side));
  }
  return words;
}

Label labelOf(const Joint& joint, const std::string& bareName) {
  const PartName part = readPartName(joint.name);
  Label label;
  if (part.isTwist || part.isHandle || !joint.deforms) return label;
  for (const std::string& word : wordsAndSide(bareName)) {
    if (isAmong(word, {"l", "left"})) {
      label.side = "Left";
    } else if (isAmong(word, {"r", "right"})) {
      label.side = "Right";
    } else if (word.size() > 1 && !isAmong(word, {"mixamorig", "def", "bip", "cc", "base", "bone", "joint",
                                                  "jnt", "bn", "armature", "rig", "bind"})) {
      label.stem += word;
    }
  }
  return label;
}

class RoleFinder {
 public:
  explicit RoleFinder(const Skeleton& skeleton) : skeleton_(skeleton), roles_(standardBones().size(), -1) {
    for (const std::string& name : bareNames(skeleton))
      labels_.push_back(labelOf(skeleton[labels_.size()], name));
  }

  std::optional<Roles> run() && {
    const bool isNamed = findLimbs("Left") && findLimbs("Right");
    if (isNamed) {
      role("Neck") = find("", {"neck"});
      role("Head") = find("", {"head"});
      role("Hips") = find("", {"hips", "hip", "pelvis"});
      if (facesBackward(skeleton_, roles_)) swapSides();
    } else {
      roles_ =
          (isCreatures() ? std::nullopt : findRolesByShape(skeleton_)).value_or(Roles(roles_.size(), -1));
    }
    takeGiven();
    if (!hasLimbs("Left") || !hasLimbs("Right")) return std::nullopt;
    for (const std::string side : {"Left", "Right"}) {
      findFingers(side);
      findFingersByShape(skeleton_, findStandardBone(side + "Hand"), roles_);
    }
    findTrunk();
    takeGiven();
    // A tip follows its bone in the table.
    for (int joint = 0; std::cmp_less(joint, skeleton_.size()); ++joint) {
      const auto above = std::ranges::find(roles_, skeleton_[joint].parent) - roles_.begin();
      if (skeleton_[joint].deforms || skeleton_[joint].parent < 0 || above + 1 >= std::ssize(roles_))
        continue;
      if (standardBones()[above + 1].isTip && roles_[above + 1] < 0) roles_[above + 1] = joint;
    }
    return std::move(roles_);
  }

 private:
  int& role(const std::string& name) { return roles_[findStandardBone(name)]; }

  // Marrow's own names for a creature's limbs, which say that it is no humanoid.
  [[nodiscard]] bool isCreatures() const {
    return std::ranges::any_of(skeleton_,
                               [](const Joint& joint) { return joint.name.starts_with("leg1_1"); });
  }

  void swapSides() {
    const Roles named = roles_;
    for (size_t bone = 0; bone < roles_.size(); ++bone) roles_[bone] = named[standardBones()[bone].twin];
  }

  void takeGiven() {
    for (int joint = 0; joint < std::ssize(skeleton_); ++joint) {
      if (skeleton_[joint].role < 0) continue;
      std::ranges::replace(roles_, joint, -1);
      roles_.at(skeleton_[joint].role) = joint;
    }
  }

  bool hasLimbs(const std::string& side) {
    return std::ranges::all_of(std::array{"Arm", "UpLeg"}, [&](const char* name) {
      const int upper = findStandardBone(side + name);
      return roles_[upper + 1] >= 0 && carries(skeleton_, roles_[upper], roles_[upper + 1]);
    });
  }

  // The first free joint with the earliest spelling.
  [[nodiscard]] int find(const std::string& side, Spellings spellings) const {
    for (const std::string_view stem : spellings) {
      for (int joint = 0; std::cmp_less(joint, labels_.size()); ++joint) {
        if (labels_[joint].names(side, stem) && std::ranges::count(roles_, joint) == 0) return joint;
      }
    }
    return -1;
  }

  // The lower bones go first, so `Leg` is the thigh where there is a knee, and `Shoulder` the upper arm
  // where nothing else is.
  bool findLimbs(const std::string& side) {
    role(side + "ForeArm") = find(side, {"forearm", "lowerarm", "armlower", "lowarm", "elbow"});
    role(side + "Arm") = find(side, {"upperarm", "armupper", "uparm", "arm", "shldr", "shoulder"});
    role(side + "Hand") = find(side, {"wrist", "hand", "palm", "fist"});
    role(side + "Leg") = find(side, {"lowerleg", "leglower", "lowleg", "calf", "shin", "knee", "leg"});
    role(side + "UpLeg") = find(side, {"upleg", "upperleg", "legupper", "thigh", "leg", "hip"});
    role(side + "Foot") = find(side, {"ankle", "foot"});
    role(side + "ToeBase") = find(side, {"toe", "toes", "ball"});
    fillGap(role(side + "Arm"), role(side + "ForeArm"), role(side + "Hand"));
    role(side + "Shoulder") = find(side, {"clavicle", "collar", "shoulder"});
    fillGap(role(side + "UpLeg"), role(side + "Leg"), role(side + "Foot"));
    if (!hasLimbs(side)) return false;
    for (const auto& [lower, last] : {std::pair("ForeArm", "Hand"), std::pair("Leg", "Foot")}) {
      if (role(side + last) < 0) role(side + last) = farthestChild(role(side + lower));
    }
    return true;
  }

  // One bone of a limb may have been renamed, and is then known by its position between the others.
  void fillGap(int& upper, int& lower, int last) const {
    if (last < 0 || skeleton_[last].parent < 0) return;
    const int middle = skeleton_[last].parent;
    const int top = skeleton_[middle].parent;
    if (top < 0 || labels_[top].stem.empty() || labels_[middle].stem.empty()) return;
    // A lone `Leg` was taken for the shin, and a lone `Shoulder` for the upper arm.
    if (lower == top && upper < 0) std::swap(upper, lower);
    if (lower < 0 && upper == top) lower = middle;
    if (lower == middle &&
        (upper < 0 || (upper == skeleton_[top].parent && labels_[upper].stem == "shoulder")))
      upper = top;
  }

  // Whatever its name, that is where a limb's bone ends. -1 if there is none but twist bones.
  [[nodiscard]] int farthestChild(int parent) const {
    int farthest = -1;
    float most = 0;
    for (int joint = parent + 1; std::cmp_less(joint, skeleton_.size()); ++joint) {
      const float length = (skeleton_[joint].position - skeleton_[parent].position).norm();
      if (skeleton_[joint].parent != parent || length <= most || readPartName(skeleton_[joint].name).isTwist)
        continue;
      farthest = joint;
      most = length;
    }
    return farthest;
  }

  void findFingers(const std::string& side) {
    constexpr std::array fingers{"Thumb", "Index", "Middle", "Ring", "Pinky"};
    constexpr std::array<std::array<std::string_view, 2>, 5> words{
        {{"thumb", "thumb"}, {"index", "index"}, {"middle", "mid"}, {"ring", "ring"}, {"pink", "little"}}};
    for (size_t finger = 0; finger < fingers.size(); ++finger) {
      std::vector<int> chain;
      for (int joint = 0; std::cmp_less(joint, labels_.size()); ++joint) {
        const std::string& stem = labels_[joint].stem;
        const auto mentions = [&](std::string_view word) { return stem.find(word) != std::string::npos; };
        // 3ds Max numbers them: Finger0 is the thumb, and Finger01 its second joint.
        const bool isNumbered =
            stem == "finger" &&
            skeleton_[joint].name.find("inger" + std::to_string(finger)) != std::string::npos;
        if (!(isNumbered || std::ranges::any_of(words.at(finger), mentions)) ||
            (finger > 0 && mentions("meta")))
          continue;
        if (carries(skeleton_, chain.empty() ? role(side + "ForeArm") : chain.back(), joint))
          chain.push_back(joint);
      }
      const int first = findStandardBone(side + "Hand" + fingers.at(finger) + "1");
      // A fourth joint is a tip if it ends the chain. Otherwise the first lies in the palm.
      if (chain.size() > 3 && std::ranges::count(skeleton_, chain.back(), &Joint::parent) > 0)
        chain.erase(chain.begin(), chain.end() - 3);
      std::copy_n(chain.begin(), std::min<size_t>(chain.size(), 4), roles_.begin() + first);
    }
  }

  void findNumberedNeck(int chest) {
    std::vector<int> chain;
    for (int joint = 0; std::cmp_less(joint, labels_.size()); ++joint) {
      if (labels_[joint].stem == "spine" && joint != chest && carries(skeleton_, chest, joint))
        chain.push_back(joint);
    }
    if (!chain.empty()) role("Head") = chain.back();
    if (chain.size() > 1) role("Neck") = chain.front();
  }

  void findTrunk() {
    const int fork = commonAncestor(skeleton_, role("LeftUpLeg"), role("RightUpLeg"));
    const int chest = commonAncestor(skeleton_, role("LeftArm"), role("RightArm"));
    // Rigify numbers the whole trunk as a spine, from the hips to the head.
    if (role("Hips") < 0 && fork >= 0 && fork != chest && labels_[fork].stem == "spine") role("Hips") = fork;
    if (role("Neck") < 0 && role("Head") < 0) findNumberedNeck(chest);
    const int hips = role("Hips");
    const bool hasSpine = role("Spine") >= 0;
    std::vector<int> spine;  // from the chest down
    for (int joint = chest; joint >= 0 && joint != hips && !carries(skeleton_, joint, fork);
         joint = skeleton_[joint].parent) {
      if (std::ranges::count(roles_, joint) == 0 && !hasSpine) spine.push_back(joint);
    }
    if (!spine.empty()) role("Spine") = spine.back();
    if (spine.size() > 1) role("Spine2") = spine.front();
    if (spine.size() > 2) role("Spine1") = spine[spine.size() / 2];
  }

  const Skeleton& skeleton_;
  std::vector<Label> labels_;
  Roles roles_;
};

}  // namespace

std::optional<Roles> findRoles(const Skeleton& skeleton) {
  return RoleFinder(skeleton).run();
}

}  // namespace marrow
