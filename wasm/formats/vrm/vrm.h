#pragma once

#include "gltf/open.h"

namespace marrow {

struct VrmOptions {
  Json meta;                  // as the specification has it
  Eigen::Matrix3f bodyFrame;  // columns: the body's left, up and front
  bool isPlaced = false;      // whether it already stands on the origin, at the size that it should have
  // Of the file that the document was written from, with the same meshes and materials. If that is a VRM, its
  // expressions, gaze and toon materials are kept.
  const Json* source = nullptr;
};

// Makes a rigged humanoid a VRM 1.0. One that is not in a T, or not placed, is posed and placed by its nodes,
// and keeps its bind pose. Throws WRONG_BODY if it lacks a bone that VRM requires.
Document toVrm(Document document, const VrmOptions& options);

// Points each texture that has a PNG or a JPEG at that alone. Avatar apps read no texture extension.
void usePlainImages(Document& document);

}  // namespace marrow
