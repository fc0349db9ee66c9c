#include "formats/vrm/parts.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <utility>

#include "anatomy/standard_bones.h"
#include "asset/clips.h"
#include "geometry/segment.h"
#include "gltf/text.h"
#include "rig/correctives.h"

namespace marrow {
namespace {

// Each of VRM's expressions, then what VRoid, VRChat, ARKit and Oculus call it, in letters only.
constexpr std::array<std::array<std::string_view, 5>, 13> kExpressions{{
    {"blink", "fcleyeclose", "eyesclosed", "eyeblink"},
    {"blinkLeft", "fcleyeclosel", "vrcblinkleft", "eyeblinkleft", "blinkl"},
    {"blinkRight", "fcleyecloser", "vrcblinkright", "eyeblinkright", "blinkr"},
    {"aa", "fclmtha", "vrcvaa", "visemeaa", "jawopen"},
    {"ih", "fclmthi", "vrcvih", "visemei"},
    {"ou", "fclmthu", "vrcvou", "visemeu"},
    {"ee", "fclmthe", "vrcve", "visemee"},
    {"oh", "fclmtho", "vrcvoh", "visemeo"},
    {"happy", "fclalljoy", "joy", "smile"},
    {"angry", "fclallangry"},
    {"sad", "fclallsorrow", "sorrow"},
    {"relaxed", "fclallfun", "fun"},
    {"surprised", "fclallsurprised"},
}};

std::string lettersOf(std::string_view name) {
  std::string letters = lowercase(name);
  std::erase_if(letters, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  return letters;
}

struct Sway {
  float stiffness;
  float drag;
  float gravity;
};

struct Spring {
  std::vector<int> joints;
  Sway sway;
};

constexpr float kHitRadius = 0.01f;  // metres

// An ear only quivers, and a tail holds itself up. A skirt is stiff, as it follows its leg already.
Sway swayOf(const LimbChain& limb) {
  if (limb.kind == LimbKind::Ear) return {2.5f, 0.5f, 0};
  if (limb.kind < LimbKind::Ear) return {1.2f, 0.3f, 0};
  return limb.carrier >= 0 ? Sway{1.6f, 0.6f, 0.05f} : Sway{0.8f, 0.4f, 0.05f};
}

std::vector<Spring> findChains(const Skeleton& skeleton, const Roles& roles, const BodyParts& parts) {
  std::vector<Spring> chains;
  for (const LimbChain& limb : parts.limbs) {
    const auto isCarried = [&](int bone) { return carries(skeleton, limb.joints[0], bone); };
    if (limb.swings && std::ranges::none_of(roles, isCarried)) chains.push_back({limb.joints, swayOf(limb)});
  }
  std::ranges::sort(chains, {}, &Spring::joints);
  return chains;
}

std::vector<double> numbersOf(const Eigen::Vector3d& vector) {
  return {vector.begin(), vector.end()};
}

// A capsule along a bone, within most of its flesh, and clear of every chain at rest. Null if none fits.
Json fitCollider(const OwnSkin& own, int joint, Segment axis, std::span<const Vec3> flesh,
                 std::span<const Spring> chains, double scale) {
  if (flesh.empty()) return nullptr;
  const auto distanceTo = [&](const Vec3& point) { return (point - axis.nearest(point)).norm(); };
  std::vector<float> distances(flesh.size());
  std::ranges::transform(flesh, distances.begin(), distanceTo);
  std::ranges::nth_element(distances, distances.begin() + std::ssize(distances) / 4);
  double radius = scale * distances[distances.size() / 4];
  for (const Spring& chain : chains) {
    for (const int end : std::span(chain.joints).subspan(1))
      radius = std::min(radius, scale * distanceTo(own.skeleton[end].position) - kHitRadius);
  }
  const int node = own.nodeOf(joint);
  const Transform toNode = own.worlds[node].inverse();
  // Players disagree on whether a node's scale applies to the radius.
  if (radius <= 0 || std::abs(toNode.linear().col(0).norm() / scale - 1) > 0.01) return nullptr;
  Json collider;
  collider["node"] = node;
  Json& capsule = collider["shape"]["capsule"];
  capsule["offset"] = numbersOf(toNode * axis.from.cast<double>());
  capsule["tail"] = numbersOf(toNode * axis.to.cast<double>());
  capsule["radius"] = radius;
  return collider;
}

Json findColliders(const OwnSkin& own, const Roles& roles, std::span<const Vec3> positions,
                   const Weights& weights, std::span<const Spring> chains, double scale) {
  std::map<int, std::vector<Vec3>> flesh;
  for (size_t vertex = 0; vertex < positions.size(); ++vertex)
    flesh[weights.joints[vertex * weights.influences]].push_back(positions[vertex]);
  Json colliders = Json::array();
  for (const char* name : {"Hips", "Spine1", "Spine2", "Head", "LeftArm", "RightArm", "LeftUpLeg",
                           "RightUpLeg", "LeftLeg", "RightLeg"}) {
    // In the table, each of these is followed by the joint at its far end.
    const int joint = roles[findStandardBone(name)];
    const int next = roles[findStandardBone(name) + 1];
    if (joint < 0 || next < 0) continue;
    const Segment bone{own.skeleton[joint].position, own.skeleton[next].position};
    Json collider = fitCollider(own, joint, {bone.at(0.3f), bone.at(0.7f)}, flesh[joint], chains, scale);
    if (!collider.is_null()) colliders.push_back(std::move(collider));
  }
  return colliders;
}

}  // namespace

Json findExpressions(const Asset& asset) {
  std::map<std::string, Json> binds;  // by a morph target's name
  std::set<int> nodes;
  for (const Placement& placement : asset.placements) nodes.insert(placement.node);
  for (const int node : nodes) {
    const Json& mesh = asset.document.json.at("meshes").at(asset.model.nodes[node].mesh);
    for (int index = 0; const std::string& name : morphNames(mesh)) {
      const Json bind = {{"node", node}, {"index", index++}, {"weight", 1}};
      if (!name.starts_with(kCorrectivePrefix)) append(binds[name], "morphTargetBinds", bind);
    }
  }
  Json presets = Json::object();
  for (const auto& spellings : kExpressions) {
    for (const std::string_view spelling : spellings) {
      const std::string wanted = lowercase(spelling);
      const auto found =
          std::ranges::find(binds, wanted, [](const auto& entry) { return lettersOf(entry.first); });
      if (wanted.empty() || found == binds.end()) continue;
      presets[spellings[0]] = std::move(found->second);
      binds.erase(found);
      break;
    }
  }
  if (!presets.contains("blink") && presets.contains("blinkLeft") && presets.contains("blinkRight")) {
    presets["blink"] = presets["blinkLeft"];
    for (const Json& bind : items(presets["blinkRight"], "morphTargetBinds"))
      append(presets["blink"], "morphTargetBinds", bind);
  }
  Json expressions;
  if (!presets.empty()) expressions["preset"] = std::move(presets);
  if (!binds.empty()) expressions["custom"] = binds;
  return expressions;
}

Json findSprings(const OwnSkin& own, const Roles& roles, const BodyParts& parts,
                 std::span<const Vec3> positions, const Weights& weights, double scale) {
  const std::vector<Spring> chains = findChains(own.skeleton, roles, parts);
  if (chains.empty()) return nullptr;
  Json springs;
  springs["specVersion"] = "1.0";
  setOrErase(springs, "colliders", findColliders(own, roles, positions, weights, chains, scale));
  for (size_t collider = 0; collider < items(springs, "colliders").size(); ++collider)
    append(springs["colliderGroups"][0], "colliders", collider);
  for (const auto& [chain, sway] : chains) {
    Json spring;
    spring["name"] = own.skeleton[chain[0]].name;
    if (springs.contains("colliders")) append(spring, "colliderGroups", 0);
    for (const int joint : chain) {
      append(spring, "joints",
             {{"node", own.nodeOf(joint)},
              {"hitRadius", kHitRadius},
              {"stiffness", sway.stiffness},
              {"dragForce", sway.drag},
              {"gravityPower", sway.gravity}});
    }
    append(springs, "springs", std::move(spring));
  }
  return springs;
}

}  // namespace marrow
