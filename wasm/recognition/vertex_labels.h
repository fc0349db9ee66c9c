#pragma once

#include "recognition/label_field.h"

namespace marrow {

// Carries a cloud's labels to the vertices of the solid's proxy. They change at creases, where any are near.
LabelTable proxyChances(const Solid& solid, const LabelField& field);
// The likeliest of each.
std::vector<SurfaceLabel> labelProxy(const Solid& solid, const LabelField& field);

// A mesh, with what is known of its parts.
struct LabelledMesh {
  const Mesh& mesh;
  const Solid& solid;        // of all of it but any base
  LabelTable chances;        // by vertex of the solid's proxy
  std::vector<bool> isBase;  // by vertex of the mesh; empty without a base

  // By vertex of the proxy.
  [[nodiscard]] std::vector<float> chancesOf(std::initializer_list<SurfaceLabel> labels) const;
};

}  // namespace marrow
