#pragma once

#include <optional>
#include <string>
#include <vector>

#include "anatomy/skeleton.h"
#include "asset/merged_skin.h"
#include "geometry/notice.h"
#include "gltf/open.h"
#include "skin/weights.h"

namespace marrow {

// An asset's skeleton in the pose that its mesh was modelled in, which is where weights belong.
struct OwnSkin {
  MergedSkin skin;
  Skeleton skeleton;
  std::vector<uint16_t> slots;    // each joint's index in `skin`
  std::vector<Transform> worlds;  // of every node, in that pose
  // From the space of the skin's inverse binds to world space. None when they are of no use, and the
  // nodes' own pose is the bind pose.
  std::optional<Transform> fromBindSpace;
  std::optional<Mesh> mesh;  // none when the nodes rest in that pose, so the asset's mesh serves
  bool isMended = false;  // whether `skin` has other inverse binds than the file, for joints without weight
  Notices notices;

  [[nodiscard]] int nodeOf(size_t joint) const { return skin.joints[slots[joint]]; }
};

// Fills in `skeleton`'s names and parents, and `slots`, from `skin.joints`. The skin's own order is kept,
// except that parents come first.
void orderJoints(const Asset& asset, OwnSkin& own);

// Fills in `skeleton`'s positions and rotations from `worlds`.
void placeJoints(OwnSkin& own);

// Of the joint tree of one skin. Throws NO_SKELETON when the asset has none.
OwnSkin readOwnSkin(const Asset& asset, int skin = 0);

// Whether the body is rigid parts that hang from the joints, with no weights.
bool isInParts(const Asset& asset, const OwnSkin& own);

// For each placement, the joint that holds it as a prop, or -1 if it is to be skinned.
std::vector<int> findHolders(const Asset& asset, const OwnSkin& own);

// Puts each unskinned mesh that hangs under a joint, such as a staff in a hand, wholly on that joint.
// The weights index `own.skeleton`, or with `heirs` the joints that those lead to.
void pinProps(const Asset& asset, const OwnSkin& own, Weights& weights, std::span<const int> heirs = {});

}  // namespace marrow
