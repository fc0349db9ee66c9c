#pragma once

#include <string>

#include "recognition/recogniser.h"

namespace marrow {

// What a person says that some of the surface is. It overrules the labels.
struct DeclaredPart {
  enum class Kind : uint8_t { Limb, Prop, Cloth, Rigid, Scenery };

  Kind kind = Kind::Rigid;
  std::string joint;  // of its limb, its hand or its bone. If there is no such joint, the nearest is meant
  std::vector<uint32_t> vertices;

  bool operator==(const DeclaredPart&) const = default;
};

// By vertex: the index of the last part that has it, or -1.
std::vector<int> partsByVertex(std::span<const DeclaredPart> parts, size_t vertexCount);
// The same by vertex of a proxy, but for scenery, which has none.
std::vector<int> partsOnProxy(std::span<const DeclaredPart> parts, const Proxy& proxy);

// Labels the cloud's props and cloth, so that the networks put no joint in them. `left` is in model space.
void labelDeclared(std::span<const DeclaredPart> parts, const Recogniser& recogniser, const Vec3& left,
                   LabelTable& labels);

}  // namespace marrow
