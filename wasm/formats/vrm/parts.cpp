#include "formats/vrm/parts.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <utility>

#include "anatomy/joint_names.h"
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
  std::string_view word;
  float stiffness;
  float drag;
  float gravity;
};

// An ear only quivers, and nothing but hair hangs by its weight.
constexpr std::array<Sway, 5> kSways{{{"hair", 0.8f, 0.4f, 0.05f},
                                      {"ponytail", 0.8f, 0.4f, 0.05f},
                                      {"braid", 0.8f, 0.4f, 0.05f},
                                      {"ear", 2.5f, 0.5f, 0},
                                      {"tail", 1.2f, 0.3f, 0}}};
constexpr float kHitRadius = 0.01f;  // metres

const Sway* swayOf(const Joint& joint) {
  const std::vector<std::string> words = wordsOf(joint.name);
  for (const Sway& sway : kSways) {
    if (std::ranges::count(words, sway.word) > 0) return &sway;
  }
  return nullptr;
}

// Chains may not share a joint, so at a fork one goes on and the others start anew.
std::vector<std::vector<int>> findChains(const Skeleton& skeleton, const Roles& roles) {
  std::vector<std::vector<int>> chains;
  for (int joint = 0; std::cmp_less(joint, skeleton.size()); ++joint) {
    if (std::ranges::any_of(roles, [&](int bone) { return carries(skeleton, joint, bone); })) continue;
    const auto open =
        std::ranges::find(chains, skeleton[joint].parent, [](const auto& chain) { return chain.back(); });
    if (open != chains.end()) {
      open->push_back(joint);
    } else if (swayOf(skeleton[joint]) != nullptr) {
      chains.push_back({joint});
    }
  }
  std::erase_if(chains, [](const auto& chain) { return chain.size() < 2; });
  return chains;
}

std::vector<double> numbersOf(const Eigen::Vector3d& vector) {
  return {vector.begin(), vector.end()};
}

// A capsule along a bone, within most of its flesh, and clear of every chain at rest. Null if none fits.
Json fitCollider(const OwnSkin& own, int joint, Segment axis, std::span<const Vec3> flesh,
                 const std::vector<std::vector<int>>& chains, double scale) {
  if (flesh.empty()) return nullptr;
  const auto distanceTo = [&](const Vec3& point) { return (point - axis.nearest(point)).norm(); };
  std::vector<float> distances(flesh.size());
  std::ranges::transform(flesh, distances.begin(), distanceTo);
  std::ranges::nth_element(distances, distances.begin() + std::ssize(distances) / 4);
  double radius = scale * distances[distances.size() / 4];
  for (const std::vector<int>& chain : chains) {
    for (const int end : std::span(chain).subspan(1))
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
                   const Weights& weights, const std::vector<std::vector<int>>& chains, double scale) {
  std::map<int, std::vector<Vec3>> flesh;
  for (size_t vertex = 0; vertex < positions.size(); ++vertex)
    flesh[weights.joints[vertex * weights.influences]].push_back(positions[vertex]);
  Json colliders = Json::array();
  for (const char* name :
       {"Hips", "Spine1", "Spine2", "Head", "LeftArm", "RightArm", "LeftUpLeg", "RightUpLeg"}) {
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

Json findSprings(const OwnSkin& own, const Roles& roles, std::span<const Vec3> positions,
                 const Weights& weights, double scale) {
  const std::vector<std::vector<int>> chains = findChains(own.skeleton, roles);
  if (chains.empty()) return nullptr;
  Json springs;
  springs["specVersion"] = "1.0";
  setOrErase(springs, "colliders", findColliders(own, roles, positions, weights, chains, scale));
  for (size_t collider = 0; collider < items(springs, "colliders").size(); ++collider)
    append(springs["colliderGroups"][0], "colliders", collider);
  for (const std::vector<int>& chain : chains) {
    const Sway& sway = *swayOf(own.skeleton[chain[0]]);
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
