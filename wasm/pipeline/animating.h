#pragma once

#include "animation/footing.h"
#include "animation/moves/routine.h"
#include "pipeline/model.h"

// Making clips for a rig.
namespace marrow {

struct RetargetedClips {
  std::vector<Clip> clips;
  std::vector<std::string> unmapped;  // the file's bones that drive no joint
  Notices notices;
  std::vector<std::string> bones;  // all of the file's
  RoleNames clipMap;               // as it was read; empty unless it is a humanoid
};

struct PoseKey {
  float time = 0;  // seconds
  NamedPose pose;
};

// What the built-in moves need to know of the body, and those moves fitted to it.
Physique readPhysique(Model& model, const Rig& rig);
std::vector<Clip> solveMoves(Model& model, const Rig& rig, const std::vector<Routine>& routines,
                             const MotionOptions& options);

// Every take of a file, or the one named.
RetargetedClips retargetFile(Model& model, const Rig& rig, ModelFile file,
                             const std::optional<std::string>& take, const MotionOptions& options);

// Which joint is each bone of a humanoid, and the rig with that corrected.
RoleNames readBoneMap(const Model& model, const Rig& rig);
Rig setBoneMap(Model& model, Rig rig, const RoleNames& map);

// A shape that a key leaves out is at the model's own weight there. Neither of these needs the rig's weights.
Clip clipFromPoses(Model& model, const Rig& rig, const std::string& name, const std::vector<PoseKey>& keys,
                   bool loops);
// The clip with a track for each corrective.
Clip completeClip(const Rig& rig, Clip clip);

// Under the names that they get beside the file's own: see `nameNewClips`.
std::vector<Clip> nameClips(Model& model, std::vector<Clip> clips);

}  // namespace marrow
