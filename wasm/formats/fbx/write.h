#pragma once

#include <map>

#include "geometry/notice.h"
#include "gltf/glb.h"

namespace marrow {

// In FBX a map replaces a factor, and each channel has a map of its own. The host makes those.
struct MapBake {
  int texture = 0;
  std::optional<int> channel;              // to make a grey map of; none for a colour map, which is sRGB
  std::vector<double> factor{1, 1, 1, 1};  // linear
  bool seeksAlpha = false;

  auto operator<=>(const MapBake&) const = default;
};

struct BakedMap {
  std::optional<Picture> picture;  // none where the texture cannot be decoded
  bool hasAlpha = false;           // whether any of it is clear
};

// Those that a document's materials need, each once.
std::vector<MapBake> listMapBakes(const Json& json);

struct FbxOptions {
  enum class Engine : uint8_t { Any, Unity, Unreal };

  std::string creator = "Marrow";
  Engine engine = Engine::Any;
  bool clipsOnly = false;      // whether the meshes are left out
  bool isZUp = false;          // and facing -Y, in place of Y up and facing +Z
  bool inCentimetres = false;  // in place of metres
  bool dropsTips = false;      // leaves out the joints that only mark where a bone ends
  std::map<MapBake, BakedMap> baked;
};

// A rigged document's skeletons, meshes, sockets, materials and clips as binary FBX. No bone rests with a
// scale. `notices` lists what FBX cannot hold.
Glb writeFbx(Document document, const FbxOptions& options, Notices& notices);

}  // namespace marrow
