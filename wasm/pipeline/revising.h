#pragma once

#include "pipeline/model.h"

// Rigging again without losing what a person has made.
namespace marrow {

struct Revision {
  // Each keeps more than the one before. `Body` is the joints but for the fingers, with the touches.
  enum class Keep : uint8_t { Parts, Body, Joints, Weights };

  Keep keep = Keep::Weights;
  std::vector<DeclaredPart> parts;       // to add
  std::vector<Eigen::Vector3d> markers;  // none, or the chin, the wrists and the ankles, on the rig's mesh
};

Task<Rig> reviseRig(Model& model, Job& job, Rig rig, Revision revision, RigSettings settings);

struct Performance {
  std::vector<Clip> clips;
  std::vector<NamedPose> poses;
};

// What moves the mesh on `rig` as these did on another rig of the model.
Performance carryPerformance(const Rig& rig, const Rig& from, Performance performance);

}  // namespace marrow
