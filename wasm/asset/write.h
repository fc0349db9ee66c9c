#pragma once

#include "anatomy/skeleton.h"
#include "asset/old_rig.h"
#include "asset/own_skin.h"
#include "gltf/open.h"
#include "rig/correctives.h"
#include "rig/move.h"
#include "skin/weights.h"

namespace marrow {

// Renames the joints whose name another node, or an earlier joint, would share.
void makeNamesUnique(const Asset& asset, const OldRig& old, Skeleton& skeleton);

struct RigSetting {
  std::optional<Move> move;  // with one, the skeleton is that of the moved mesh
  // The rotation and uniform scale of a node above the skeleton. The joints stay where they are.
  Eigen::Matrix3d armature = Eigen::Matrix3d::Identity();
  // Of the asset's nodes, when the mesh was rigged in another pose than the one that they show.
  std::span<const Transform> worlds;
};

struct Additions {
  std::span<const Corrective> correctives;  // they replace any that the asset has
  std::vector<bool> droppedClips;           // by animation; may be empty
};

// The asset with a new skeleton in place of any old one. The weights are for the asset's mesh.
Document withNewRig(const Asset& asset, Skeleton skeleton, const Weights& weights,
                    const RigSetting& setting = {}, const Additions& additions = {});

// The asset with every mesh bound to its own skeleton. The weights index `own.skeleton`.
Document withNewWeights(const Asset& asset, const OwnSkin& own, Weights weights,
                        const Additions& additions = {});

}  // namespace marrow
