#include "skeleton/extra_chains.h"

#include <algorithm>
#include <map>
#include <utility>

#include "geometry/nearest.h"
#include "skeleton/bone_axes.h"
#include "skeleton/creature.h"
#include "skeleton/medial/branches.h"
#include "skeleton/medial/centre_lines.h"
#include "skeleton/medial/spacing.h"

namespace marrow {
namespace {

struct Kind {
  const char* stem;
  const char* carrier;
  float shortest;  // from root to tip, as a share of the body's size
  int most;        // on one side, or in the middle
  bool isSided;
};

// By Extra.
constexpr std::array<Kind, 5> kKinds{{{"tail", "Hips", 0.1f, 3, false},
                                      {"ear", "Head", 0.1f, 1, true},
                                      {"hair", "Head", 0.16f, 4, false},
                                      {"wing", "Spine2", 0.14f, 1, true},
                                      {"extra_arm", "Spine1", 0.18f, 2, true}}};
constexpr Stride kBone{1, 0.08f};
constexpr float kMinChance = 0.4f;
constexpr float kTwinGap = 0.08f;  // of the body's size: tips nearer than this are one

struct Strand {
  NodePath path;  // to the tip
  int kind = 0;
};

// From each tip, back to where the network's label becomes a standard part.
std::vector<Strand> findStrands(const MedialTree& tree, const Cloud& body, const Landmarks& landmarks) {
  std::vector<Vec3> centres;
  centres.reserve(landmarks.extras.size());
  for (const Patch& patch : std::span(body.patches).first(landmarks.extras.size()))
    centres.emplace_back(patch.points[0] - patch.radius * patch.normals[0]);
  const NearestPoints patches(std::move(centres));
  std::vector<bool> isTip(tree.size(), true);
  for (const MedialNode& node : tree) {
    if (node.parent >= 0) isTip[node.parent] = false;
  }

  std::vector<Strand> strands;
  for (int tip = 0; std::cmp_less(tip, tree.size()); ++tip) {
    if (!isTip[tip]) continue;
    Strand best;
    NodePath path;
    ExtraChances sum = ExtraChances::Zero();
    float most = 0;
    for (int node = tip; node >= 0; node = tree[node].parent) {
      path.push_back(node);
      for (const uint32_t patch : patches.nearest(tree[node].position, 2)) sum += landmarks.extras[patch] / 2;
      if (const float worth = sum.sum() - kMinChance * static_cast<float>(path.size()); worth > most) {
        most = worth;
        best.path.assign(path.rbegin(), path.rend());
        sum.maxCoeff(&best.kind);
      }
    }
    if (best.path.size() > 2) strands.push_back(std::move(best));
  }
  std::ranges::stable_sort(strands, std::greater(), [](const Strand& strand) { return strand.path.size(); });
  return strands;
}

// What grows from the head is hair, whatever it looks like.
int plausibleKind(const Strand& strand, const Vec3& root, const Landmarks& landmarks) {
  const Segment skull{landmarks["Head"].position, landmarks["HeadTop_End"].position};
  const bool onHead = (root - skull.from).dot(skull.to - skull.from) > 0 &&
                      (root - skull.nearest(root)).norm() < (root - landmarks["Spine2"].position).norm();
  return onHead && static_cast<Extra>(strand.kind) != Extra::kEar ? static_cast<int>(Extra::kHair)
                                                                  : strand.kind;
}

void addChain(const Curve& curve, const std::vector<float>& arcs, const std::string& stem,
              const std::string& side, int parent, const Eigen::Matrix3f& bodyFrame, Skeleton& skeleton) {
  for (size_t index = 0; index < arcs.size(); ++index) {
    const Vec3 along =
        curve.direction(arcs[index], index + 1 < arcs.size() ? arcs[index + 1] : curve.length());
    std::string name = stem;
    name.append("_").append(std::to_string(index + 1)).append(side);
    skeleton.push_back({std::move(name), parent, curve.at(arcs[index]),
                        forwardRotation(along, bodyFrame.col(1), bodyFrame.col(2))});
    parent = static_cast<int>(skeleton.size()) - 1;
  }
  skeleton.push_back({tipName(skeleton[parent].name), parent, curve.end(), skeleton[parent].rotation, false});
}

// The curve and its mirror image, where the body has that too.
std::vector<Curve> withTwin(const Solid& solid, const Curve& curve, const Kind& kind) {
  const Curve image = curve.mirrored();
  const auto inside =
      std::ranges::count_if(image.points(), [&](const Vec3& point) { return solid.depthAt(point) > 0; });
  const bool isApart = (image.end() - curve.end()).norm() > kTwinGap * solid.size;
  if (solid.mirrored && isApart && std::cmp_greater(4 * inside, 3 * image.points().size()))
    return {curve, image};
  return {kind.isSided ? curve : snappedToMirror(solid, curve)};
}

}  // namespace

void addExtraChains(const Solid& solid, const Cloud& body, const Landmarks& landmarks,
                    const Eigen::Matrix3f& bodyFrame, Skeleton& skeleton) {
  if (std::ranges::none_of(landmarks.extras,
                           [](const ExtraChances& chances) { return chances.sum() > kMinChance; }))
    return;
  const MedialTree tree = traceMedialTree(solid);
  std::vector<bool> isTaken(tree.size());
  std::map<std::string, int> counts;
  std::vector<Vec3> tips;
  for (const Strand& strand : findStrands(tree, body, landmarks)) {
    const int index = plausibleKind(strand, tree[strand.path.front()].position, landmarks);
    const Kind& kind = kKinds[index];
    const Curve found = centred(solid, curveAlong(tree, strand.path));
    const auto taken = std::ranges::count_if(strand.path, [&](int node) -> bool { return isTaken[node]; });
    const auto isNear = [&](const Vec3& tip) { return (tip - found.end()).norm() < kTwinGap * solid.size; };
    if (std::cmp_greater(3 * taken, strand.path.size()) || std::ranges::any_of(tips, isNear) ||
        (found.end() - found.start()).norm() < kind.shortest * solid.size)
      continue;
    for (const int node : strand.path) isTaken[node] = true;

    const std::string& carrier = standardBones()[findStandardBone(kind.carrier)].name;
    const auto parent =
        static_cast<int>(std::ranges::find(skeleton, carrier, &Joint::name) - skeleton.begin());
    const std::vector<float> arcs = static_cast<Extra>(index) == Extra::kArm
                                        ? spaceLimb(solid, found, 3)
                                        : spaceChain(solid, found, kBone);
    for (const Curve& curve : withTwin(solid, found, kind)) {
      std::string side;
      if (kind.isSided)
        side = (curve.end() - skeleton[parent].position).dot(bodyFrame.col(0)) > 0 ? "_L" : "_R";
      const int number = ++counts[kind.stem + side];
      if (number > kind.most) continue;
      addChain(curve, arcs, kind.stem + (number > 1 ? std::to_string(number) : ""), side, parent, bodyFrame,
               skeleton);
      tips.push_back(curve.end());
    }
  }
}

}  // namespace marrow
