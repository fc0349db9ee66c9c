#include "recognition/declared_parts.h"

namespace marrow {

using Kind = DeclaredPart::Kind;

std::vector<int> partsByVertex(std::span<const DeclaredPart> parts, size_t vertexCount) {
  std::vector<int> partOf(vertexCount, -1);
  for (int part = 0; part < std::ssize(parts); ++part) {
    for (const uint32_t vertex : parts[part].vertices) {
      if (vertex < vertexCount) partOf[vertex] = part;
    }
  }
  return partOf;
}

std::vector<int> partsOnProxy(std::span<const DeclaredPart> parts, const Proxy& proxy) {
  std::vector<int> onProxy(proxy.mesh.positions.size(), -1);
  for (size_t vertex = 0; const int part : partsByVertex(parts, proxy.vertexOf.size())) {
    int& standIn = onProxy[proxy.vertexOf[vertex++]];
    if (part >= 0 && parts[part].kind != Kind::Scenery) standIn = std::max(standIn, part);
  }
  return onProxy;
}

void labelDeclared(std::span<const DeclaredPart> parts, const Recogniser& recogniser, const Vec3& left,
                   LabelTable& labels) {
  if (parts.empty()) return;
  const Proxy& proxy = recogniser.solid().proxy;
  const Cloud& cloud = recogniser.cloud();
  const std::vector<int> partOf = partsOnProxy(parts, proxy);
  const NearestPoints nearest(proxy.mesh.positions);
  for (Eigen::Index index = 0; index < labels.cols(); ++index) {
    const Vec3& point = cloud.patches[index / kPatchPoints].points.at(index % kPatchPoints);
    const int part = partOf[nearest.nearest(point)];
    if (part < 0 || (parts[part].kind != Kind::Prop && parts[part].kind != Kind::Cloth)) continue;
    const bool isLeft = left.dot(proxy.frame.axes * (point - cloud.frame.origin)) > 0;
    const SurfaceLabel held = isLeft ? SurfaceLabel::kLeftProp : SurfaceLabel::kRightProp;
    labels.col(index) =
        LabelChances::Unit(indexOf(parts[part].kind == Kind::Prop ? held : SurfaceLabel::kCloth));
  }
}

}  // namespace marrow
