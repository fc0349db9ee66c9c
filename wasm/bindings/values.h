#pragma once

#include <emscripten/val.h>

#include <span>
#include <string>
#include <vector>

#include "asset/write.h"
#include "bindings/arrays.h"
#include "gltf/glb.h"
#include "gltf/read.h"
#include "rig/finish.h"

// Copies between JavaScript's plain data, typed in web/worker/core.ts, and the core's values.
namespace marrow::js {

template <class Vector>
std::vector<Vector> toRows(const val& numbers) {
  const auto flat = toVector<typename Vector::Scalar>(numbers);
  std::vector<Vector> rows;
  rows.reserve(flat.size() / Vector::SizeAtCompileTime);
  for (size_t at = 0; at < flat.size(); at += Vector::SizeAtCompileTime) rows.emplace_back(&flat[at]);
  return rows;
}

template <class Vector>
val fromRows(std::span<const Vector> rows) {
  using Scalar = Vector::Scalar;
  return copyOf<Scalar>(
      {reinterpret_cast<const Scalar*>(rows.data()), rows.size() * Vector::SizeAtCompileTime});
}

template <class Vector>
val fromVector(const Vector& vector) {
  return val::global("Array").call<val>(
      "from", viewOf<typename Vector::Scalar>({vector.data(), Vector::SizeAtCompileTime}));
}

std::vector<val> itemsOf(const val& array);
std::string_view asText(const Bytes& bytes);
Vec3 toPoint(const val& xyz);
std::optional<Vec3> toOptionalPoint(const val& xyz);
Eigen::Quaternionf toRotation(const val& xyzw);
Eigen::Matrix3f toBodyFrame(const val& columns);
Picture toPicture(const val& picture);
GltfParts toGltfParts(const val& parts);
FitHints toHints(const val& hints);
Skeleton toSkeleton(const val& joints);
Weights toWeights(const val& rig);
FittedSkeleton toFit(const val& fit);
FinishOptions toFinishOptions(const val& options);
std::vector<Vec3> toPositions(const val& xyz);
RigSetting toRigSetting(const val& rig);
Eigen::Matrix3d toMatrix(const val& numbers);

val fromSkeleton(const Skeleton& skeleton);
val fromWeights(const Weights& weights);
val fromFit(const FittedSkeleton& fit);
val fromPositions(std::span<const Vec3> positions);
val fromFlaws(const std::vector<Flaw>& flaws);
// `mesh` and `flaws` are as they were before any move.
val fromFinished(const FinishedRig& rig, const Mesh& mesh, const val& flaws);
val fromMatrix(const Eigen::Matrix3d& matrix);
val fromTwists(const Skeleton& skeleton);
val fromStrings(const std::vector<std::string>& strings);

// Joins the pieces in JavaScript's memory. `pictures` holds their bytes by id.
val fromGlb(const Glb& glb, const val& pictures);

class ScriptedSideFiles : public SideFiles {
 public:
  explicit ScriptedSideFiles(val files) : files_(std::move(files)) {}

  std::optional<std::string> library(const std::string& name, bool required) override;
  std::optional<Picture> picture(const std::string& name, const std::string& library) override;

 private:
  val files_;
};

}  // namespace marrow::js
