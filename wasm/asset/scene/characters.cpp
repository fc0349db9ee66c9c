#include "asset/scene/characters.h"

#include <map>
#include <set>

#include "anatomy/roles.h"
#include "asset/scene/extras.h"
#include "asset/skeleton_file.h"
#include "geometry/bounds.h"
#include "geometry/disjoint_sets.h"
#include "gltf/limits.h"

namespace marrow {
namespace {

// Shares of the largest part's longest side.
constexpr float kApart = 0.05f;
constexpr float kOtherSkeleton = 0.25f;  // between the middles of two rigged bodies
constexpr float kSmallest = 0.35f;
constexpr float kThinnest = 0.06f;
constexpr float kSameFloor = 0.1f;
// Beyond either, a scene is one body in pieces.
constexpr size_t kMostParts = 2000;
constexpr size_t kMostCharacters = 32;
constexpr size_t kFewestJoints = 8;

// Some placements that go together.
struct Group {
  std::vector<size_t> placements;
  Box bounds;
  int skin = -1;
  size_t vertices = 0;

  void add(const Group& other) {
    placements.insert(placements.end(), other.placements.begin(), other.placements.end());
    bounds.extend(other.bounds);
    if (skin < 0 || (other.skin >= 0 && other.skin < skin)) skin = other.skin;
    vertices += other.vertices;
  }
  [[nodiscard]] float size() const { return bounds.sizes().maxCoeff(); }
};

std::vector<Group> joined(std::span<const Group> parts, DisjointSets& sets) {
  const Groups found = sets.groups();
  std::vector<Group> groups(found.count);
  for (size_t part = 0; part < parts.size(); ++part) groups[found.of[part]].add(parts[part]);
  return groups;
}

// By node: the first skin that has it, or a joint above it, or -1. Skins that share a joint count as one.
std::vector<int> findSkins(const Asset& asset) {
  std::vector<int> skins(asset.model.nodes.size(), -1);
  for (int skin = static_cast<int>(asset.model.skins.size()) - 1; skin >= 0; --skin) {
    for (const int joint : asset.model.skins[skin].joints) skins[joint] = skin;
  }
  for (const int node : asset.tree.order) {
    if (const int parent = asset.tree.parents[node]; parent >= 0 && skins[parent] >= 0)
      skins[node] = skins[parent];
  }
  return skins;
}

// A part for each skeleton, and for each other mesh.
std::vector<Group> findParts(const Asset& asset, const std::vector<bool>& isWanted) {
  const std::vector<int> skins = findSkins(asset);
  std::map<int, Group> parts;
  for (size_t index = 0; index < asset.placements.size(); ++index) {
    const Placement& placement = asset.placements[index];
    if (!isWanted[placement.node]) continue;
    const int own = asset.model.nodes[placement.node].skin;
    Group part{{index},
               {},
               own < 0 || asset.model.skins[own].joints.empty() ? skins[placement.node]
                                                                : skins[asset.model.skins[own].joints[0]]};
    for (const VertexSet& set : placement.sets) {
      part.bounds.extend(boundsOf(std::span(asset.mesh.positions).subspan(set.first, set.count)));
      part.vertices += set.count;
    }
    parts[part.skin >= 0 ? -1 - part.skin : placement.node].add(part);
  }
  std::vector<Group> all;
  all.reserve(parts.size());
  for (auto& [key, part] : parts) all.push_back(std::move(part));
  return all;
}

bool isFlat(const Group& group) {
  return group.bounds.sizes().minCoeff() < kThinnest * group.size();
}

// A floor would touch everyone, so flat parts join nothing here.
std::vector<Group> joinTouching(const Asset& asset, const std::vector<Group>& parts) {
  float size = 0;
  for (const Group& part : parts) size = std::max(size, isFlat(part) ? 0 : part.size());
  const auto isRigged = [&](const Group& part) {
    return part.skin >= 0 && asset.model.skins[part.skin].joints.size() >= kFewestJoints;
  };
  DisjointSets sets(parts.size());
  for (uint32_t one = 0; one < parts.size(); ++one) {
    for (uint32_t other = 0; other < one; ++other) {
      const auto& [a, b] = std::tie(parts[one], parts[other]);
      const bool areOne =
          isRigged(a) && isRigged(b)
              ? (a.bounds.center() - b.bounds.center()).norm() < kOtherSkeleton * size ||
                    a.bounds.contains(b.bounds.center()) || b.bounds.contains(a.bounds.center())
              : !isFlat(a) && !isFlat(b) && a.bounds.exteriorDistance(b.bounds) < kApart * size;
      if (areOne) sets.join(one, other);
    }
  }
  return joined(parts, sets);
}

// What is too small for a character, or floats, goes with the nearest one.
std::vector<Group> findCharacters(const Asset& asset, const std::vector<bool>& isWanted) {
  const std::vector<Group> parts = findParts(asset, isWanted);
  const std::vector<Group> groups = parts.size() > kMostParts ? parts : joinTouching(asset, parts);
  const Group& largest = *std::ranges::max_element(
      groups, {}, [](const Group& group) { return std::pair(!isFlat(group), group.size()); });
  const auto standsAlone = [&](const Group& group) {
    const float step = (group.bounds.min() - largest.bounds.min()).tail<2>().cwiseAbs().minCoeff();
    const bool isBeside = group.skin >= 0 || (step < kSameFloor * largest.size() && !isFlat(group));
    return &group == &largest ||
           (parts.size() <= kMostParts && isBeside && group.size() > kSmallest * largest.size());
  };
  std::vector<Group> characters;
  std::ranges::copy_if(groups, std::back_inserter(characters), standsAlone);
  if (characters.size() > kMostCharacters) {
    Group whole;
    for (const Group& group : groups) whole.add(group);
    return {whole};
  }
  // Rigging one keeps the order of the meshes, and so the characters' numbers.
  const auto rank = [&](size_t placement) {
    const int node = asset.placements[placement].node;
    return std::pair(asset.model.nodes[node].mesh, node);
  };
  std::ranges::sort(characters, {},
                    [&](const Group& group) { return rank(std::ranges::min(group.placements, {}, rank)); });
  const std::vector<Group> cores = characters;
  for (const Group& rest : groups) {
    const auto gap = [&](const Group& core) { return core.bounds.exteriorDistance(rest.bounds.center()); };
    if (!standsAlone(rest)) characters[std::ranges::min_element(cores, {}, gap) - cores.begin()].add(rest);
  }
  return characters;
}

// With -1, the first becomes an empty skin.
void putSkinFirst(Json& json, int skin) {
  if (skin < 0) skin = append(json, "skins", {{"joints", Json::array()}});
  std::swap(json["skins"][0], json["skins"][skin]);
  for (Json& node : items(json, "nodes")) {
    if (Json* own = findMember(node, "skin"); own != nullptr && (*own == 0 || *own == skin))
      *own = skin - own->get<int>();
  }
}

// Some exporters write no skin for a body of rigid parts. Returns whether its empty nodes are a humanoid's
// bones.
bool addMissingSkin(Asset& asset) {
  std::set<int> holders;
  for (const Placement& placement : asset.placements) holders.insert(asset.tree.parents[placement.node]);
  if (!asset.model.skins.empty() || holders.size() < kFewestJoints || holders.contains(-1) ||
      asset.model.nodes.size() > kJointLimit.most)
    return false;
  const auto isEmpty = [&](int node) {
    return asset.model.nodes[node].mesh < 0 && asset.model.nodes[node].camera < 0;
  };
  if (!std::ranges::all_of(holders, isEmpty)) return false;
  const OwnSkin bones = readJoints(asset);
  if (!findRoles(bones.skeleton)) return false;
  std::vector<Eigen::Matrix4f> inverseBinds;
  inverseBinds.reserve(bones.skin.joints.size());
  for (const int node : bones.skin.joints)
    inverseBinds.emplace_back(asset.tree.worlds[node].inverse().matrix().cast<float>());
  const int accessor = addAccessor(asset.document, toBytes(inverseBinds), gl::kFloat, 16);
  append(asset.document.json, "skins", {{"joints", bones.skin.joints}, {"inverseBindMatrices", accessor}});
  return true;
}

int choose(std::span<const Group> characters, std::optional<int> wanted) {
  if (wanted && *wanted >= std::ssize(characters)) {
    throw Error("INVALID_ARGUMENT",
                Notice{"NO_SUCH_CHARACTER", {{"count", static_cast<double>(characters.size())}}});
  }
  const auto worth = [](const Group& group) { return std::pair(group.skin == 0, group.vertices); };
  return wanted.value_or(
      static_cast<int>(std::ranges::max_element(characters, {}, worth) - characters.begin()));
}

// `isBody` flags the character's nodes, and `isExtra` the shown ones that are no character's.
void setAside(Asset& asset, const std::vector<bool>& isBody, const std::vector<bool>& isExtra,
              const Box& bounds) {
  placeLowerLevels(asset);
  const std::vector<bool> isLevel = findLowerLevels(asset);
  const std::vector<bool> isCollider = findColliders(asset);
  const std::vector<int> skins = findSkins(asset);
  std::vector<bool> follows(isBody.size());
  std::vector<bool> stands(isBody.size());
  for (const int node : asset.tree.order) {
    const bool isSkinned = asset.model.nodes[node].skin >= 0;
    // What hangs from a joint moves with it already.
    follows[node] = !isBody[node] && (isLevel[node] || isExtra[node]) &&
                    (isSkinned || (!isCollider[node] && skins[node] < 0));
  }
  for (Placement placement :
       asset.characterCount > 1 ? findPlacements(asset, follows) : std::vector<Placement>()) {
    for (size_t first = 0; VertexSet& set : placement.sets)
      set.first = std::exchange(first, first + set.count);
    const Box own = boundsOf(gatherMesh(asset, asset.tree.worlds, {&placement, 1}).positions);
    follows[placement.node] = bounds.contains(own.center());
  }
  for (const int node : asset.tree.order)
    stands[node] = (asset.tree.shown[node] || isLevel[node]) && !isBody[node] && !follows[node];
  asset.followers = findPlacements(asset, follows);
  asset.bystanders = findPlacements(asset, stands);
  std::vector<Placement> own = findPlacements(asset, isBody);
  if (own.size() == asset.placements.size()) return;
  asset.placements = std::move(own);
  asset.mesh = gatherMesh(asset, asset.tree.worlds);
}

// The shown nodes that are hidden, colliders or lower levels. None if the scene has nothing else.
std::vector<bool> findExtras(const Asset& asset) {
  const std::array kinds{findHidden(asset), findColliders(asset), findLowerLevels(asset)};
  std::vector<bool> isExtra(asset.model.nodes.size());
  for (const int node : asset.tree.order)
    isExtra[node] = asset.tree.shown[node] && (kinds[0][node] || kinds[1][node] || kinds[2][node]);
  const auto isBody = [&](const Placement& placement) {
    const auto hasFaces = [&](const VertexSet& set) {
      return triangleCount(asset.model, asset.primitive(placement, set.primitives[0])) > 0;
    };
    return !isExtra[placement.node] && std::ranges::any_of(placement.sets, hasFaces);
  };
  return std::ranges::any_of(asset.placements, isBody) ? isExtra : std::vector<bool>(isExtra.size());
}

}  // namespace

Asset openCharacter(Document document, std::optional<int> character) {
  Asset asset = openAsset(std::move(document));
  if (addMissingSkin(asset)) asset = openAsset(std::move(asset.document));
  const std::vector<bool> isExtra = findExtras(asset);
  std::vector<bool> isBody = isExtra;
  isBody.flip();
  std::vector<Group> characters = findCharacters(asset, isBody);
  // Splats are one scan, with a way of its own to tell the figure.
  if (asset.mesh.triangles.empty()) characters.resize(1);
  const int chosen = choose(characters, character);
  const Group& own = characters[chosen];
  if (asset.mesh.triangles.empty()) return asset;
  isBody.assign(isBody.size(), false);
  for (const size_t placement : own.placements) isBody[asset.placements[placement].node] = true;
  if (characters.size() > 1 && !asset.model.skins.empty() && own.skin != 0) {
    putSkinFirst(asset.document.json, own.skin);
    asset = openAsset(std::move(asset.document));
  }
  asset.characterCount = static_cast<int>(characters.size());
  asset.character = chosen;
  setAside(asset, isBody, isExtra, own.bounds);
  return asset;
}

}  // namespace marrow
