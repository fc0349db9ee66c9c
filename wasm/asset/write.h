#pragma once

#include "anatomy/skeleton.h"
#include "asset/inheritance.h"
#include "asset/old_rig.h"
#include "asset/own_skin.h"
#include "asset/sockets.h"
#include "geometry/mesh_changes.h"
#include "gltf/open.h"
#include "rig/correctives.h"
#include "rig/move.h"
#include "skin/weights.h"

namespace marrow {

// Renames the joints whose name an earlier joint, or a node that shows no mesh, would share.
void makeNamesUnique(const Asset& asset, const OldRig& old, Skeleton& skeleton);

struct RigSetting {
  std::optional<Move> move;  // with one, the skeleton is that of the moved mesh
  // The rotation and uniform scale of a node above the skeleton. The joints stay where they are.
  Eigen::Matrix3d armature = Eigen::Matrix3d::Identity();
  // Of the asset's nodes, when the mesh was rigged in another pose than the one that they show.
  std::span<const Transform> worlds;
  const MeshChanges* changes = nullptr;      // the weights and the move are for the mesh after them
  const Inheritance* inheritance = nullptr;  // of an asset that has joints
  bool isFresh = true;  // whether the skeleton was fitted anew, and is not a version of the asset's own
  // NOLINTNEXTLINE(readability-redundant-member-init): a caller may leave it out
  std::span<const Socket> sockets = {};
};

struct Additions {
  std::span<const Corrective> correctives;  // they replace any that the asset has
  std::vector<bool> droppedClips;           // by animation; may be empty
  bool numbersVertices = false;
};

// By placement: whether it needs no skin, as it is a prop that is wholly on the heir of its joint, or is no
// part of the character whose skeleton has changed.
std::vector<bool> findStaying(const Asset& asset, const Weights& weights, const RigSetting& setting);

// The asset with a new skeleton in place of any old one. The weights are for the asset's mesh.
Document withNewRig(const Asset& asset, Skeleton skeleton, const Weights& weights,
                    const RigSetting& setting = {}, const Additions& additions = {});

// The asset with every mesh bound to its own skeleton. The weights index `own.skeleton`.
Document withNewWeights(const Asset& asset, const OwnSkin& own, Weights weights,
                        const Additions& additions = {});

}  // namespace marrow
