#include "accessories/cloth.h"

#include <numeric>

#include "anatomy/accessory_names.h"
#include "anatomy/standard_bones.h"
#include "geometry/measures.h"
#include "pose/curves.h"
#include "skeleton/bone_axes.h"
#include "skeleton/creature.h"
#include "skin/transfer.h"
#include "skin/vertex_weights.h"

namespace marrow {
namespace {

struct Garment {
  const char* stem;
  const char* suffix;
  SurfaceLabel label;
  const char* centre;                // the joint that it hangs around
  std::vector<const char*> sources;  // the joints whose weight it takes. It hangs from the first
  std::vector<float> headings;       // of its chains: degrees from the front, towards the left
  float spread;                      // degrees to either side, over which a chain's weight fades
  float shortest;                    // of the body's size
};

const std::vector<Garment>& garments() {
  static const std::vector<Garment> all{
      {"skirt", "_L", SurfaceLabel::kCloth, "Hips", {"LeftUpLeg"}, {30, 90, 150}, 60, 0.09f},
      {"skirt", "_R", SurfaceLabel::kCloth, "Hips", {"RightUpLeg"}, {-30, -90, -150}, 60, 0.09f},
      {"cape",
       "",
       SurfaceLabel::kCloth,
       "Spine2",
       {"Spine2", "Spine1", "Spine", "Hips"},
       {150, -150},
       60,
       0.25f},
      {"hair", "", SurfaceLabel::kHair, "Head", {"Head", "Neck"}, {180}, 110, 0.1f},
      {"beard", "", SurfaceLabel::kHair, "Head", {"Head", "Neck"}, {0}, 70, 0.08f}};
  return all;
}

constexpr float kMinArea = 0.006f;   // of the surface, for each chain
constexpr float kLongChain = 0.22f;  // of the body's size: it has three bones, and a shorter one two
constexpr float kStrays = 0.03f;     // of a chain's area, above its top and below its end

float sureness(float chance) {
  return ease(chance, 0.4f, 0.8f);
}

struct Chain {
  float heading;
  float top;
  float boneLength;
  int first;  // joint
  int bones;
};

// One garment on one body. Places are in the body's frame, about the garment's centre.
class Drape {
 public:
  Drape(const Garment& garment, const LabelledMesh& labelled, const Eigen::Matrix3f& bodyFrame,
        Skeleton& skeleton)
      : garment_(garment),
        labelled_(labelled),
        skeleton_(skeleton),
        frame_{skeleton[jointNamed(garment.centre)].position, bodyFrame},
        chances_(labelled.chancesOf({garment.label})),
        isSource_(skeleton.size()) {
    for (const char* name : garment.sources) isSource_[jointNamed(name)] = true;
  }

  // `onProxy` are of the skeleton as it was before any chain. Returns whether it has any.
  bool addChains(std::span<const Influences> onProxy, std::span<const float> areas) {
    const Proxy& proxy = labelled_.solid.proxy;
    const float least = kMinArea * std::accumulate(areas.begin(), areas.end(), 0.0f);
    for (const float heading : garment_.headings) {
      std::vector<std::pair<Vec3, float>> cloth;  // places and areas
      float area = 0;
      for (size_t vertex = 0; vertex < areas.size(); ++vertex) {
        if (sureness(chances_[vertex]) * shareOf(onProxy[vertex], isSource_) < 0.3f) continue;
        const Vec3 place = frame_.enter(proxy.frame.leave(proxy.mesh.positions[vertex]));
        if (nearness(place, heading) > 0.5f) area += cloth.emplace_back(place, areas[vertex]).second;
      }
      if (area > least) addChain(heading, std::move(cloth), area);
    }
    return !chains_.empty();
  }

  void takeWeight(const Vec3& position, uint32_t standIn, size_t vertex, Weights& weights) const {
    const float mask = sureness(chances_[standIn]);
    if (mask == 0) return;
    const Influences old = influencesOf(weights, vertex);
    const Vec3 place = frame_.enter(position);
    std::vector<Influence> others;
    std::vector<Influence> family;
    float share = 0;
    for (const Influence& influence : old.all()) {
      const bool isTaken = std::cmp_less(influence.joint, isSource_.size()) && isSource_[influence.joint];
      (isTaken ? family : others).push_back(influence);
      share += isTaken ? influence.amount : 0;
    }
    if (family.empty()) return;
    const size_t sources = family.size();
    float taken = 0;
    for (const Chain& chain : chains_) {
      const float along = (chain.top - place.y()) / chain.boneLength;
      const float part = mask * nearness(place, chain.heading) * ease(along, 0, 0.7f);
      const float between = std::clamp(along - 0.5f, 0.0f, static_cast<float>(chain.bones - 1));
      for (int bone = 0; bone < chain.bones; ++bone) {
        const float amount = part * (1 - std::abs(between - static_cast<float>(bone)));
        if (amount > 0) family.push_back({chain.first + bone, share * amount});
      }
      taken += part;
    }
    for (size_t source = 0; source < sources; ++source) family[source].amount *= std::max(1 - taken, 0.0f);
    // What finds no slot stays in the family, whose joints all move alike until the chains are driven.
    std::ranges::stable_sort(family, std::greater(), &Influence::amount);
    family.resize(std::min(family.size(), weights.influences - others.size()));
    float kept = 0;
    for (const Influence& influence : family) kept += influence.amount;
    Influences all;
    for (const auto& [joint, amount] : others) all.offer(joint, amount);
    for (const auto& [joint, amount] : family) all.offer(joint, amount * share / kept);
    setInfluences(weights, vertex, all);
  }

 private:
  [[nodiscard]] int jointNamed(const char* bone) const {
    const std::string& name = standardBones()[findStandardBone(bone)].name;
    return static_cast<int>(std::ranges::find(skeleton_, name, &Joint::name) - skeleton_.begin());
  }

  [[nodiscard]] float nearness(const Vec3& place, float heading) const {
    return ease(degreesBetween(level(place), yaw(heading) * Vec3::UnitZ()), garment_.spread, 0);
  }

  void addChain(float heading, std::vector<std::pair<Vec3, float>> cloth, float area) {
    std::ranges::stable_sort(cloth, std::greater(), [](const auto& each) { return each.first.y(); });
    const auto heightAfter = [&](float share) {
      float left = share * area;
      const auto found =
          std::ranges::find_if(cloth, [&](const auto& each) { return (left -= each.second) <= 0; });
      return (found == cloth.end() ? cloth.back() : *found).first.y();
    };
    const float top = heightAfter(kStrays);
    const float length = top - heightAfter(1 - kStrays);
    const float size = labelled_.solid.size * labelled_.solid.proxy.frame.unit;
    if (length < garment_.shortest * size) return;
    const int bones = length > kLongChain * size ? 3 : 2;
    const Chain& chain = chains_.emplace_back(
        Chain{heading, top, length / static_cast<float>(bones), static_cast<int>(skeleton_.size()), bones});

    std::vector<Vec3> joints;
    for (int index = 0; index <= bones; ++index) {
      const float height = top - static_cast<float>(index) * chain.boneLength;
      Eigen::Vector4f sum = Eigen::Vector4f::Zero();
      for (const auto& [place, weight] : cloth)
        sum +=
            weight / (std::pow((place.y() - height) / chain.boneLength, 4.0f) + 0.01f) * place.homogeneous();
      joints.push_back(frame_.leave({sum.x() / sum.w(), height, sum.z() / sum.w()}));
    }
    const std::string stem = std::string(kClothStem) + garment_.stem + std::to_string(chains_.size()) + '_';
    int parent = jointNamed(garment_.sources[0]);
    for (int index = 0; index < bones; ++index) {
      skeleton_.push_back(
          {stem + std::to_string(index + 1) + garment_.suffix, parent, joints[index],
           forwardRotation(joints[index + 1] - joints[index], frame_.axes.col(1), frame_.axes.col(2))});
      parent = chain.first + index;
    }
    skeleton_.push_back(
        {tipName(skeleton_[parent].name), parent, joints.back(), skeleton_[parent].rotation, false});
  }

  const Garment& garment_;
  const LabelledMesh& labelled_;
  Skeleton& skeleton_;
  Frame frame_;
  std::vector<float> chances_;
  std::vector<bool> isSource_;
  std::vector<Chain> chains_;
};

}  // namespace

void addClothChains(const LabelledMesh& labelled, const MeshChanges& changes,
                    const Eigen::Matrix3f& bodyFrame, Skeleton& skeleton, Weights& weights) {
  const Proxy& proxy = labelled.solid.proxy;
  const std::vector<Influences> onProxy = gatherWeights(proxy, weights);
  const std::vector<float> areas = vertexAreas(proxy.mesh);
  const std::vector<Vec3> positions = changes.apply(labelled.mesh).positions;
  std::vector<uint32_t> standIns = proxy.vertexOf;
  extend(standIns, changes.sources);
  for (const Garment& garment : garments()) {
    Drape drape(garment, labelled, bodyFrame, skeleton);
    if (!drape.addChains(onProxy, areas)) continue;
    for (size_t vertex = 0; vertex < positions.size(); ++vertex)
      drape.takeWeight(positions[vertex], standIns[vertex], vertex, weights);
  }
}

}  // namespace marrow
