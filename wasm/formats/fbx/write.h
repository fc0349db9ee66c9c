#pragma once

#include <map>

#include "geometry/notice.h"
#include "gltf/glb.h"

namespace marrow {

struct FbxOptions {
  // The two channels of one of glTF's packed images, each as a grey picture.
  struct Unpacked {
    Picture roughness;
    Picture metalness;
  };

  bool isZUp = false;                // and facing -Y, in place of Y up and facing +Z
  bool inCentimetres = false;        // in place of metres
  bool dropsTips = false;            // leaves out the joints that only mark where a bone ends
  std::map<int, Unpacked> unpacked;  // by image
};

// A rigged document's skeleton, meshes, materials and clips as binary FBX. No bone rests with a scale.
// `notices` lists what FBX cannot hold.
Glb writeFbx(Document document, const FbxOptions& options, Notices& notices);

}  // namespace marrow
