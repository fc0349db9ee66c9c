#include "bindings/python/labelled_body.h"

#include "bindings/python/calls.h"

namespace marrow::python {
namespace {

LabelledBody& opened() {
  static LabelledBody body;
  return body;
}

// The surface network's inputs; none if the mesh is the last one again.
Tensors openMesh(const Tensors& request) {
  LabelledBody& body = opened();
  Mesh mesh = toMesh(request);
  if (mesh.positions == body.mesh.positions && mesh.triangles == body.mesh.triangles) return {};
  body.recogniser = std::make_unique<Recogniser>(std::make_shared<Solid>(buildSolid(mesh)));
  body.mesh = std::move(mesh);
  return body.recogniser->inputs(Eigen::Matrix3f::Identity());
}

// Takes that network's outputs.
Tensors label(const Tensors& outputs) {
  opened().seen = readSurface(outputs, Eigen::Matrix3f::Identity());
  return {};
}

}  // namespace

const Solid& LabelledBody::solid() const {
  if (!recogniser) throw std::logic_error("Call body_open first.");
  return recogniser->solid();
}

const LabelledBody& labelledBody() {
  return opened();
}

Calls bodyCalls() {
  return {{"body_open", openMesh}, {"body_label", label}};
}

}  // namespace marrow::python
