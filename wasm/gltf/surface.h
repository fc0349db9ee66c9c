#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/mesh.h"
#include "gltf/document.h"

namespace marrow {

enum class Drawing : uint8_t { Points = 0, Lines = 1, Triangles = 4 };

// One primitive from a format other than glTF. An attribute is empty or has a value for each position.
struct Surface {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;             // any length; zero where unknown
  std::vector<Eigen::Vector2f> uvs;      // origin at the bottom left
  std::vector<Eigen::Vector4f> colours;  // sRGB and alpha, 0 to 1
  std::vector<uint32_t> indices;
  bool hasPolygons = false;  // whether the triangle order encodes polygons
  Drawing drawing = Drawing::Triangles;
  std::optional<int> material;  // a plain matte one when absent
};

// Triangulates polygons over the surface's positions. `corners` holds one after another, `sizes` their
// lengths.
void setFaces(Surface& surface, std::span<const uint32_t> corners, std::span<const uint32_t> sizes);

// Stores a surface that draws something, and returns its glTF primitive.
Json addPrimitive(Document& document, Surface& surface);

// Adds a named node with this mesh to the document's scene.
void showMesh(Document& document, const std::string& name, Json mesh);

// The same for a mesh of those surfaces that draw something.
void addObject(Document& document, const std::string& name, std::vector<Surface> surfaces);

// A material as these formats assume it: not metal, and seen from both sides.
Json matteMaterial(const std::string& name);

// Whether a colour that stands beside a map is meant to multiply it. Exporters leave a grey there, even
// black.
bool isTint(const Eigen::Vector3d& colour);

// Returns the index of a texture that shows the picture.
int addTexture(Document& document, const Picture& picture, const std::string& name, bool clamped = false);

// For formats whose vertex colours are sRGB.
float srgbToLinear(float value);
float linearToSrgb(float value);

// Bare arrays as a document. The indices are checked when it is opened.
Document documentOf(const std::string& name, std::span<const float> xyz, std::vector<uint32_t> indices,
                    std::span<const float> uvs = {});

}  // namespace marrow
