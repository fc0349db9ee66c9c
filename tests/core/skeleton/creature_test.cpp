#include "skeleton/creature.h"

#include "skeleton/bone_axes.h"
#include "support/soundness.h"

namespace marrow::test {
namespace {

using enum Organ;

// Adds a joint for each organ, a `step` apart, and a tip. Returns the first.
int addChain(Creature& creature, int parent, const std::vector<Organ>& organs, Vec3 position,
             const Vec3& step) {
  const auto first = static_cast<int>(creature.skeleton.size());
  for (size_t index = 0; index <= organs.size(); ++index, position += step) {
    creature.skeleton.push_back(
        {.name = "", .parent = parent, .position = position, .deforms = index < organs.size()});
    creature.organs.push_back(organs[std::min(index, organs.size() - 1)]);
    creature.twins.push_back(-1);
    parent = first + static_cast<int>(index);
  }
  return first;
}

Creature trunk() {
  Creature creature;
  addChain(creature, -1, {kSpine, kSpine, kSpine, kNeck, kHead}, {0, 0, -0.2f}, {0, 0, 0.12f});
  addChain(creature, 0, {kTail, kSpine, kTail, kTail}, {0, 0, -0.25f}, {0, 0, -0.08f});
  return creature;
}

// As on a posed body: the two are no mirror images, and the right one comes first.
void addPair(Creature& creature, int parent, const std::vector<Organ>& organs, const Vec3& step) {
  const Vec3 from = creature.skeleton[parent].position;
  addChain(creature, parent, organs, from - 0.05f * Vec3::UnitX(), Vec3(-step.x(), step.y(), 0.03f));
  addChain(creature, parent, organs, from + 0.05f * Vec3::UnitX(), step);
}

std::string namesOf(const Creature& creature) {
  std::string names;
  for (const Joint& joint : creature.skeleton) names += (names.empty() ? "" : " ") + joint.name;
  return names;
}

}  // namespace

TEST_CASE("a creature's names survive stray labels, and pair up as Blender wants") {
  Creature creature = trunk();
  addChain(creature, 4, {kJaw}, {0, -0.03f, 0.3f}, {0, 0, 0.1f});
  addPair(creature, 0, {kLeg, kArm, kLeg}, {0, -0.1f, 0});
  addPair(creature, 2, {kLeg}, {0, -0.3f, 0});
  addPair(creature, 2, {kWing}, {0.4f, 0, 0});
  CHECK(nameCreature(creature) == "winged quadruped");
  expectSound(creature.skeleton);
  CHECK(namesOf(creature) ==
        "root spine_1 spine_2 neck_1 head head_end tail_1 tail_2 tail_3 tail_4 tail_4_end jaw jaw_end "
        "leg2_1_R leg2_2_R leg2_3_R leg2_3_end_R leg2_1_L leg2_2_L leg2_3_L leg2_3_end_L "
        "leg1_1_R leg1_1_end_R leg1_1_L leg1_1_end_L wing1_1_R wing1_1_end_R wing1_1_L wing1_1_end_L");
}

TEST_CASE("the plan follows the limbs") {
  const auto planWith = [](const std::vector<Organ>& pairs) {
    Creature creature = trunk();
    for (const Organ organ : pairs) addPair(creature, 1, {organ}, {0.1f, -0.2f, 0});
    return nameCreature(creature);
  };
  CHECK(planWith({}) == "serpent");
  CHECK(planWith({kFin}) == "swimmer");
  CHECK(planWith({kWing}) == "flyer");
  CHECK(planWith({kLeg, kWing}) == "winged biped");
  CHECK(planWith({kLeg, kLeg, kEar}) == "quadruped");
  CHECK(planWith({kLeg, kLeg, kArm}) == "centaur");
  CHECK(planWith({kLeg, kLeg, kLeg}) == "multiped");
  CHECK(planWith({kTentacle, kTentacle}) == "tentacled");
}

TEST_CASE("four flat limbs are legs, unless the hind ones are much the shorter") {
  for (const float hind : {0.1f, 0.3f}) {
    Creature creature = trunk();
    addPair(creature, 0, {kFin}, {hind, 0, 0});
    addPair(creature, 2, {kFin}, {0.3f, 0, 0});
    CHECK(nameCreature(creature) == (hind < 0.2f ? "swimmer" : "quadruped"));
  }
}

TEST_CASE("one axis bends a whole chain, however far it curls") {
  Skeleton curl;
  for (int joint = 0; joint < 12; ++joint) {
    const float angle = 0.5f * static_cast<float>(joint);
    curl.push_back({.name = "", .parent = joint - 1, .position = {0, std::cos(angle), std::sin(angle)}});
  }
  alignBoneAxes(curl, Vec3::UnitY(), Vec3::UnitZ());
  for (const Joint& joint : curl) CHECK((joint.rotation * Vec3::UnitX()).x() == doctest::Approx(-1));
}

}  // namespace marrow::test
