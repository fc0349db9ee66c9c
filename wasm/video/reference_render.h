#pragma once

#include <map>

#include "solver/image.h"
#include "solver/proxy_rig.h"

namespace marrow {

constexpr float kGamma = 2.2f;  // near enough to sRGB's curve

// A material's base colour.
struct BaseMaterial {
  Colour factor = Colour::Ones();  // linear
  int picture = -1;                // its texture's id
  float cutoff = 0;                // alpha below which nothing is drawn
};

// How a mesh is coloured.
struct MeshMaterials {
  std::vector<BaseMaterial> baseMaterials;
  std::vector<uint32_t> materialOf;  // by triangle
  std::vector<Vec2> uvs;             // by vertex, like `tints`
  std::vector<Colour> tints;         // linear
};

// A reference render: the view that shows most of the proxy rig's joints, lit, on a plain background and with
// room to move. Textures are by their ids. A material whose texture is absent has only its factor.
Image<Colour> renderReference(const Mesh& mesh, const MeshMaterials& materials,
                              const std::map<int, Image<Colour>>& textures, const ProxyRig& proxyRig,
                              int side);

}  // namespace marrow
