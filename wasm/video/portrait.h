#pragma once

#include <map>

#include "fit/image.h"
#include "fit/puppet.h"

namespace marrow {

constexpr float kGamma = 2.2f;  // near enough to sRGB's curve

// A material's base colour.
struct Coat {
  Colour factor = Colour::Ones();  // linear
  int picture = -1;                // its texture's id
  float cutoff = 0;                // alpha below which nothing is drawn
};

// How a mesh is coloured.
struct Paintwork {
  std::vector<Coat> coats;
  std::vector<uint32_t> coatOf;  // by triangle
  std::vector<Vec2> uvs;         // by vertex, like `tints`
  std::vector<Colour> tints;     // linear
};

// The view that shows most of the puppet's joints, lit, on a plain background and with room to move.
// Textures are by their ids. A coat whose texture is absent has only its factor.
Image<Colour> drawPortrait(const Mesh& mesh, const Paintwork& paintwork,
                           const std::map<int, Image<Colour>>& textures, const Puppet& puppet, int side);

}  // namespace marrow
