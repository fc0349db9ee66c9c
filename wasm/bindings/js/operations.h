#pragma once

#include "pipeline/animating.h"
#include "pipeline/editing.h"
#include "pipeline/evidence.h"
#include "pipeline/exporting.h"
#include "pipeline/likeness.h"
#include "pipeline/posing.h"
#include "pipeline/revising.h"
#include "pipeline/rigging.h"

namespace marrow::js {

// Every function of the pipeline that JavaScript can call on an opened model, under its own name, with the
// names of its parameters. The binding itself supplies a `Model` and a `Job`.
void listOperations(auto& list) {
// NOLINTNEXTLINE(bugprone-macro-parentheses): a qualified name cannot have them.
#define MARROW_OPERATION(function, parameters) list.template add<&marrow::function>(#function, parameters)
  MARROW_OPERATION(summarise, "");
  MARROW_OPERATION(readTemplate, "file");
  MARROW_OPERATION(rigModel, "settings skeleton");
  MARROW_OPERATION(rigLike, "settings old isPiece");
  MARROW_OPERATION(readMesh, "rig");
  MARROW_OPERATION(skinModel, "settings hasSkeleton");

  MARROW_OPERATION(reweight, "joints settings previous");
  MARROW_OPERATION(applyJointEdits, "rig edits settings");
  MARROW_OPERATION(previewJointEdits, "rig edits");
  MARROW_OPERATION(touchWeights, "rig touches");
  MARROW_OPERATION(previewTouches, "rig touches");
  MARROW_OPERATION(selectSurface, "rig pick");
  MARROW_OPERATION(reviseRig, "rig revision settings");
  MARROW_OPERATION(carryPerformance, "rig from performance");
  MARROW_OPERATION(setCorrectives, "rig on");

  MARROW_OPERATION(reach, "rig pose joint target options");
  MARROW_OPERATION(lookAt, "rig pose target");
  MARROW_OPERATION(limitPose, "rig pose");
  MARROW_OPERATION(keepFeetPlanted, "rig pose from");
  MARROW_OPERATION(mirrorPose, "rig pose from");
  MARROW_OPERATION(completePose, "rig pose");
  MARROW_OPERATION(poseMesh, "rig pose rotations");

  MARROW_OPERATION(readPhysique, "rig");
  MARROW_OPERATION(solveMoves, "rig routines options");
  MARROW_OPERATION(retargetFile, "rig file take options");
  MARROW_OPERATION(readBoneMap, "rig");
  MARROW_OPERATION(setBoneMap, "rig map");
  MARROW_OPERATION(clipFromPoses, "rig name keys loops");
  MARROW_OPERATION(completeClip, "rig clip");
  MARROW_OPERATION(nameClips, "clips");
  MARROW_OPERATION(ownClips, "rig");

  MARROW_OPERATION(renderPicture, "rig size texture");
  MARROW_OPERATION(followVideo, "rig video without");
  MARROW_OPERATION(listTrackedVertices, "settings");
  MARROW_OPERATION(readTrackedPositions, "file vertices");
  MARROW_OPERATION(discover, "evidence settings");

  MARROW_OPERATION(readSavedWork, "");
  MARROW_OPERATION(readAuthorship, "");
  MARROW_OPERATION(listTextures, "");
  MARROW_OPERATION(exportRig, "rig contents output adapts");
  MARROW_OPERATION(exportWithClips, "rig clips pose output");
#undef MARROW_OPERATION
}

template <class Parameter>
concept Supplied =
    std::is_same_v<std::decay_t<Parameter>, Model> || std::is_same_v<std::decay_t<Parameter>, Job>;

}  // namespace marrow::js
