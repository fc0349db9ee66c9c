// For any skeleton or file, the clip is valid or an error is thrown.
#include <doctest/doctest.h>

#include <random>

#include "animation/key_reduction.h"
#include "animation/moves/solve.h"
#include "animation/retarget/retarget.h"
#include "formats/bvh/bvh.h"
#include "geometry/error.h"
#include "pose/mannequin.h"

namespace marrow {
namespace {

// Legs and arms of two bones each, on hips that move.
constexpr std::string_view kBvh = R"(HIERARCHY
ROOT Hips { OFFSET 0 0 0 CHANNELS 4 Xposition Yposition Zposition Yrotation
JOINT LeftUpLeg { OFFSET 1 0 0 CHANNELS 1 Xrotation
JOINT LeftLeg { OFFSET 0 -4 0 CHANNELS 1 Xrotation End Site { OFFSET 0 -4 0 } } }
JOINT RightUpLeg { OFFSET -1 0 0 CHANNELS 1 Xrotation
JOINT RightLeg { OFFSET 0 -4 0 CHANNELS 1 Xrotation End Site { OFFSET 0 -4 0 } } }
JOINT LeftArm { OFFSET 2 5 0 JOINT LeftForeArm { OFFSET 3 0 0 End Site { OFFSET 3 0 0 } } }
JOINT RightArm { OFFSET -2 5 0 JOINT RightForeArm { OFFSET -3 0 0 End Site { OFFSET -3 0 0 } } } }
MOTION
Frames: 3
Frame Time: 0.1
0 8 0 0 0 0 0 0
0 8 1 5 -30 40 9 0
1 7 2 9 -60 90 20 5
)";

bool isSound(const Clip& clip) {
  const auto isFinite = [](const Vec3& offset) { return offset.allFinite(); };
  const auto isTrack = [&](const auto& entry) {
    return entry.second.size() == clip.times.size() &&
           std::ranges::all_of(entry.second, [](const Eigen::Quaternionf& rotation) {
             return std::abs(rotation.norm() - 1) < 1e-3f;
           });
  };
  return clip.offsets.size() == clip.times.size() && std::ranges::all_of(clip.offsets, isFinite) &&
         std::ranges::all_of(clip.rotations, isTrack);
}

TEST_CASE("a damaged BVH file is refused or gives a sound clip") {
  const test::Mannequin body;
  const Actor actor(body.fit.skeleton, body.fit.bodyFrame);
  const std::string whole(kBvh);
  CHECK(retarget(readBvh(whole, "take"), actor, {}).clips.at(0).rotations.contains("mixamorig:LeftLeg"));
  constexpr std::array refusals{"INVALID_FILE", "NO_CLIP", "TOO_LARGE", "WRONG_BODY"};
  std::mt19937 random(6);
  for (int trial = 0; trial < 300; ++trial) {
    constexpr std::string_view marks = "0-9{} \ne.";
    std::string text = trial % 3 == 0 ? whole.substr(0, 1 + random() % whole.size()) : whole;
    text[random() % text.size()] = marks[random() % marks.size()];
    CAPTURE(text);
    try {
      const Retargeted made = retarget(readBvh(text, "take"), actor, {});
      CHECK(isSound(made.clips.at(0)));
    } catch (const Error& error) {
      CHECK(std::ranges::count(refusals, error.code()) == 1);
    }
  }
}

TEST_CASE("any tree of joints gets sound motion, even with bones of no length") {
  constexpr std::array names{"leg1_L", "leg1_R", "tail",  "wing_L", "spine",    "head",
                             "neck",   "ear_R",  "arm_L", "fin",    "tentacle", "x"};
  std::mt19937 random(6);
  for (int trial = 0; trial < 12; ++trial) {
    Skeleton skeleton{{"root", -1, {0, 1, 0}}};
    for (int chain = 0; chain < trial; ++chain) {
      const std::string name = names.at(random() % names.size());
      auto parent = static_cast<int>(random() % 3 == 0 ? random() % skeleton.size() : 0);
      for (auto left = 1 + random() % 4; left > 0; --left) {
        const auto step = [&] { return static_cast<float>(random() % 3) - 1; };
        skeleton.push_back({name, parent, skeleton[parent].position + Vec3{step(), step(), step()}});
        parent = static_cast<int>(skeleton.size()) - 1;
      }
    }
    const Actor actor(skeleton, Eigen::Matrix3f::Identity());
    CAPTURE(trial);
    Routine routine{.name = "any", .times = {0, 0.1f, 0.2f, 0.3f}, .tracks = {}, .gait = {}};
    const auto some = [&] { return static_cast<float>(random() % 200) / 100 - 1; };
    for (const char* track :
         {"hips", "pelvis", "turn", "graze", "loose", "wave", "rear", "spread", "left.foot"}) {
      for (size_t key = 0; key < routine.times.size(); ++key)
        routine.tracks[track].emplace_back(some(), some(), some());
    }
    CHECK(isSound(solveMove(actor, routine, {.rootMotion = true, .armSpacing = 10, .clipMap = {}})));
    routine.gait = Gait{{.stride = 1, .lift = 0.1f}};
    CHECK(isSound(solveMove(actor, routine, {})));
  }
}

TEST_CASE("a straightened track stays near its keys, and needs only its corners") {
  std::mt19937 random(1);
  std::vector<float> times;
  Rotations track;
  for (int key = 0; key < 1500; ++key) {
    times.push_back(static_cast<float>(key) / 60);
    const float angle = std::sin(times.back()) + static_cast<float>(random() % 100) * 1e-5f;
    track.emplace_back(Eigen::AngleAxisf(angle, Vec3(1, angle, 0).normalized()));
  }
  Rotations straight = track;
  straighten(times, straight, 0.01f);
  for (size_t key = 0; key < track.size(); ++key)
    REQUIRE(track[key].angularDistance(straight[key]) < 0.0101f);
  CHECK(findNeededKeys(times, straight, 2e-6f).size() < 200);
  CHECK(findNeededKeys(times, Rotations(times.size(), track[9]), 0) == std::vector<size_t>{0});
}

}  // namespace
}  // namespace marrow
